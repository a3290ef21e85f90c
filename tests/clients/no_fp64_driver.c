/* The driver in $WRAPPED_DRIVER, less shaderFloat64. On it Zink falls back on its own emulation. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

#define EXPORT __attribute__((visibility("default")))

static void *driver;
static PFN_vkGetPhysicalDeviceFeatures2 driver_features;

static VKAPI_ATTR void VKAPI_CALL get_features2(VkPhysicalDevice device,
                                                VkPhysicalDeviceFeatures2 *features)
{
    driver_features(device, features);
    features->features.shaderFloat64 = VK_FALSE;
}

static VKAPI_ATTR void VKAPI_CALL get_features(VkPhysicalDevice device,
                                               VkPhysicalDeviceFeatures *features)
{
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    get_features2(device, &all);
    *features = all.features;
}

EXPORT VKAPI_ATTR VkResult VKAPI_CALL vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    driver = dlopen(getenv("WRAPPED_DRIVER"), RTLD_NOW);
    if (!driver)
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    return ((PFN_vkNegotiateLoaderICDInterfaceVersion)dlsym(driver, __func__))(version);
}

EXPORT VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                          const char *name)
{
    if (strcmp(name, "vk_icdNegotiateLoaderICDInterfaceVersion") == 0)
        return (PFN_vkVoidFunction)vk_icdNegotiateLoaderICDInterfaceVersion;
    PFN_vkVoidFunction own = ((PFN_vkGetInstanceProcAddr)dlsym(driver, __func__))(instance, name);
    if (own && strstr(name, "vkGetPhysicalDeviceFeatures2")) {
        driver_features = (PFN_vkGetPhysicalDeviceFeatures2)own;
        return (PFN_vkVoidFunction)get_features2;
    }
    return strcmp(name, "vkGetPhysicalDeviceFeatures") ? own : (PFN_vkVoidFunction)get_features;
}
