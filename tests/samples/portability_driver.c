/* The driver in $WRAPPED_DRIVER, as one that has VK_KHR_portability_subset and insists on it. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

static const VkExtensionProperties subset = {"VK_KHR_portability_subset", 1};
static PFN_vkEnumerateDeviceExtensionProperties driver_list;
static PFN_vkCreateDevice driver_create;

static VKAPI_ATTR VkResult VKAPI_CALL list(VkPhysicalDevice device, const char *layer,
                                           uint32_t *count, VkExtensionProperties *extensions)
{
    uint32_t room = *count, own = 0;
    driver_list(device, layer, &own, NULL);
    if (extensions && room <= own)
        return driver_list(device, layer, count, extensions) < 0 ? VK_ERROR_UNKNOWN : VK_INCOMPLETE;
    *count = own + 1;
    if (!extensions)
        return VK_SUCCESS;
    extensions[own] = subset;
    return driver_list(device, layer, &own, extensions);
}

static VKAPI_ATTR VkResult VKAPI_CALL create(VkPhysicalDevice physical,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *device)
{
    const char *names[64];
    VkDeviceCreateInfo rest = *info;
    rest.ppEnabledExtensionNames = names;
    rest.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount && i < 64; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], subset.extensionName) != 0)
            names[rest.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    if (rest.enabledExtensionCount == info->enabledExtensionCount)
        return VK_ERROR_INITIALIZATION_FAILED;
    return driver_create(physical, &rest, allocator, device);
}

/* A current loader asks this for everything else, the negotiation included. */
__attribute__((visibility("default"))) VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL
vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
    void *driver = dlopen(getenv("WRAPPED_DRIVER"), RTLD_NOW);
    if (!strncmp(name, "vk_icd", strlen("vk_icd")))
        return (PFN_vkVoidFunction)dlsym(driver, name);
    PFN_vkVoidFunction own = ((PFN_vkGetInstanceProcAddr)dlsym(driver, __func__))(instance, name);
    if (!strcmp(name, "vkEnumerateDeviceExtensionProperties")) {
        driver_list = (PFN_vkEnumerateDeviceExtensionProperties)own;
        return (PFN_vkVoidFunction)list;
    }
    if (!strcmp(name, "vkCreateDevice")) {
        driver_create = (PFN_vkCreateDevice)own;
        return (PFN_vkVoidFunction)create;
    }
    return own;
}
