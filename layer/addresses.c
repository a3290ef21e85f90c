/* Enables buffer device addresses for the layer's own memory, in any version of Vulkan. */
#include "chain.h"
#include "layer.h"

#define CORE_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES
#define OWN_FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES

static bool has_use_for_them(const struct device *device, const VkDeviceCreateInfo *info)
{
    bool has_tables = device->plan.emulated && device->instance->settings.compact != COMPACT_NEVER;
    /* An address names memory on one device of a group, and the EXT extension forbids the others.
     */
    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    return (has_tables || device->plan.audits || device->plan.emulated_atomics) &&
           !(group && group->physicalDeviceCount > 1) &&
           !is_among(VK_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME, info->enabledExtensionCount,
                     info->ppEnabledExtensionNames);
}

/* Those that bring addresses to that version, and then NULL. */
static const char *const *extensions_for(uint32_t version)
{
    static const char *const extensions[] = {VK_KHR_DEVICE_GROUP_EXTENSION_NAME,
                                             VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME, NULL};
    return extensions + (version >= VK_API_VERSION_1_1) + (version >= VK_API_VERSION_1_2);
}

static bool has_feature(const struct instance *instance, VkPhysicalDevice physical,
                        uint32_t version)
{
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {.sType = OWN_FEATURES};
    if (version >= VK_API_VERSION_1_1 || instance->has_device_groups)
        features_ask_driver(instance, physical, version, &addresses);
    return addresses.bufferDeviceAddress;
}

/* In whichever structure the application has, since a chain may not have both. */
static bool enable_feature(struct scratch *scratch, const void **chain)
{
    if (chain_find(*chain, CORE_FEATURES)) {
        VkPhysicalDeviceVulkan12Features *core = chain_edit(scratch, chain, CORE_FEATURES);
        if (core)
            core->bufferDeviceAddress = VK_TRUE;
        return core != NULL;
    }
    VkPhysicalDeviceBufferDeviceAddressFeatures *own =
        chain_edit_or_add(scratch, chain, OWN_FEATURES);
    if (own)
        own->bufferDeviceAddress = VK_TRUE;
    return own != NULL;
}

static void note_families(struct device_memory *memory, const VkDeviceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        uint32_t family = info->pQueueCreateInfos[i].queueFamilyIndex, at = 0;
        while (at < memory->family_count && memory->families[at] != family)
            at++;
        if (at == memory->family_count && at < DEVICE_MEMORY_FAMILIES)
            memory->families[memory->family_count++] = family;
    }
}

VkResult addresses_request(struct device *device, VkPhysicalDevice physical,
                           struct scratch *scratch, VkDeviceCreateInfo *info)
{
    if (!has_use_for_them(device, info))
        return VK_SUCCESS;
    const struct instance *instance = device->instance;
    const char *const *names = extensions_for(device->api_version);
    VkResult result = check_extensions(instance, physical, scratch, names);
    if (result != VK_SUCCESS || !has_feature(instance, physical, device->api_version))
        return result == VK_ERROR_OUT_OF_HOST_MEMORY ? result : VK_SUCCESS;

    device->memory.is_enabled = true;
    device->memory.by_extension = *names != NULL;
    instance->next.GetPhysicalDeviceMemoryProperties(physical, &device->memory.properties);
    note_families(&device->memory, info);
    for (; *names; names++)
        if (!names_add(scratch, &info->enabledExtensionCount, &info->ppEnabledExtensionNames,
                       *names))
            return VK_ERROR_OUT_OF_HOST_MEMORY;
    return enable_feature(scratch, &info->pNext) ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}
