/* Divides a double by three on the first device, with no layer. The program carries its shader in
 * two forms, and picks one by the device's features. */
#include "divide.h"

#include <stdio.h>
#include <stdlib.h>

static const uint32_t native[] = {
#include "native/third.spv.inc"
};

static const uint32_t emulated[] = {
#include "emulated/third.spv.inc"
};

int main(void)
{
    VkInstance instance = create_instance(NULL);
    VkPhysicalDevice physical = first_device(instance);
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(physical, &features);
    printf("Doubles are %s\n", features.shaderFloat64 ? "native" : "emulated");
    divide_by_three(physical, features.shaderFloat64 ? (shader){native, sizeof native, true}
                                                     : (shader){emulated, sizeof emulated, false});
    vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}
