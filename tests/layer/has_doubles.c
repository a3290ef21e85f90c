/* has-doubles [LAYER]: says whether the first device has shaderFloat64, with LAYER enabled. */
#include "testbed.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .enabledLayerCount = (uint32_t)argc - 1,
                                       .ppEnabledLayerNames = (const char *const *)argv + 1};
    VkInstance instance;
    TEST_VK(vkCreateInstance(&info, NULL, &instance));
    VkPhysicalDevice physical;
    TEST_VK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(physical, &features);
    printf("doubles: %s\n", features.shaderFloat64 ? "yes" : "no");
    vkDestroyInstance(instance, NULL);
    return 0;
}
