/* has-doubles [LAYER]: says whether the first device has shaderFloat64, with LAYER and all
 * instance extensions enabled. */
#include "testbed.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    VkExtensionProperties extensions[64];
    const char *names[TEST_COUNT(extensions)];
    uint32_t count = TEST_COUNT(extensions);
    TEST_VK(vkEnumerateInstanceExtensionProperties(NULL, &count, extensions));
    for (uint32_t i = 0; i < count; i++)
        names[i] = extensions[i].extensionName;
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .enabledLayerCount = (uint32_t)argc - 1,
                                       .ppEnabledLayerNames = (const char *const *)argv + 1,
                                       .enabledExtensionCount = count,
                                       .ppEnabledExtensionNames = names};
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
