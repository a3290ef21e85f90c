/* The library's only symbols. Desktop loaders negotiate; Android's, which has no manifests, looks
 * up the next six. Nothing in the layer refers to them, as the loader exports the same names. */
#include "layer.h"

#define EXPORT(type) PLATFORM_EXPORT VKAPI_ATTR type VKAPI_CALL

enum {
    LOADER_INTERFACE_VERSION = 2
};

EXPORT(VkResult) vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion >= LOADER_INTERFACE_VERSION) {
        pVersionStruct->loaderLayerInterfaceVersion = LOADER_INTERFACE_VERSION;
        pVersionStruct->pfnGetInstanceProcAddr = hook_GetInstanceProcAddr;
        pVersionStruct->pfnGetDeviceProcAddr = hook_GetDeviceProcAddr;
        pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    }
    return VK_SUCCESS;
}

EXPORT(PFN_vkVoidFunction) vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    return hook_GetInstanceProcAddr(instance, name);
}

EXPORT(PFN_vkVoidFunction) vkGetDeviceProcAddr(VkDevice device, const char *name)
{
    return hook_GetDeviceProcAddr(device, name);
}

EXPORT(VkResult) vkEnumerateInstanceLayerProperties(uint32_t *count, VkLayerProperties *layers)
{
    return hook_EnumerateInstanceLayerProperties(count, layers);
}

EXPORT(VkResult)
vkEnumerateDeviceLayerProperties(VkPhysicalDevice physical, uint32_t *count,
                                 VkLayerProperties *layers)
{
    return hook_EnumerateDeviceLayerProperties(physical, count, layers);
}

EXPORT(VkResult)
vkEnumerateInstanceExtensionProperties(const char *layer, uint32_t *count,
                                       VkExtensionProperties *extensions)
{
    return hook_EnumerateInstanceExtensionProperties(layer, count, extensions);
}

EXPORT(VkResult)
vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                     VkExtensionProperties *extensions)
{
    return hook_EnumerateDeviceExtensionProperties(physical, layer, count, extensions);
}

/* Named in the manifest. */
EXPORT(VkResult)
vkEnumeratePreInstanceExtensionProperties(const VkEnumerateInstanceExtensionPropertiesChain *chain,
                                          const char *layer, uint32_t *count,
                                          VkExtensionProperties *extensions)
{
    return filter_instance_extensions(chain, layer, count, extensions);
}
