#include "audit.h"
#include "chain.h"
#include "log.h"

#include <string.h>

#define CHAINED_QUERIES VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME
#define DEVICE_GROUPS VK_KHR_DEVICE_GROUP_CREATION_EXTENSION_NAME

/* In Vulkan 1.0 it takes the first to ask which driver a device has, and both to have addresses. */
static const char *const wanted_extensions[] = {CHAINED_QUERIES, DEVICE_GROUPS};

/* Loaders honour this variable only where they would have turned the layer on by themselves. */
static bool is_disabled(void)
{
    char value[8];
    return platform_variable("VKREFIT_DISABLE", value, sizeof value) && strcmp(value, "0") != 0;
}

bool is_among(const char *name, uint32_t count, const char *const *names)
{
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(names[i], name))
            return true;
    return false;
}

bool names_add(struct scratch *scratch, uint32_t *count, const char *const **names,
               const char *name)
{
    if (is_among(name, *count, *names))
        return true;
    const char **longer = (const char **)scratch_allocate(scratch, *count + 1, sizeof *longer);
    if (!longer)
        return false;
    for (uint32_t i = 0; i < *count; i++)
        longer[i] = (*names)[i];
    longer[(*count)++] = name;
    *names = longer;
    return true;
}

static uint32_t version_of(const VkInstanceCreateInfo *info)
{
    return info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0;
}

static bool enables(const VkInstanceCreateInfo *info, const char *extension)
{
    return is_among(extension, info->enabledExtensionCount, info->ppEnabledExtensionNames);
}

static VkResult create_as_given(struct instance *instance, const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    instance->api_version = version_of(info);
    instance->has_chained_queries = enables(info, CHAINED_QUERIES);
    instance->has_device_groups = enables(info, DEVICE_GROUPS);
    PFN_vkVoidFunction create = instance->next.GetInstanceProcAddr(NULL, "vkCreateInstance");
    return ((PFN_vkCreateInstance)create)(info, allocator, handle);
}

static VkResult create_with(struct instance *instance, VkInstanceCreateInfo info, size_t added,
                            const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    struct scratch scratch = {
        .heap = heap_select(NULL, &instance->heap, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND)};
    bool is_whole = true;
    for (size_t i = 0; i < added; i++)
        is_whole &= names_add(&scratch, &info.enabledExtensionCount, &info.ppEnabledExtensionNames,
                              wanted_extensions[i]);
    VkResult result = is_whole ? create_as_given(instance, &info, allocator, handle)
                               : VK_ERROR_OUT_OF_HOST_MEMORY;
    scratch_release(&scratch);
    return result;
}

/* A driver may have addresses only as part of Vulkan 1.2, as SwiftShader does. */
static bool wants_later_version(const struct instance *instance)
{
    return !instance->disabled && instance->api_version < VK_API_VERSION_1_2 &&
           plans_may_use_addresses(&instance->settings);
}

/* No command tells a layer which versions and extensions there are, so it tries with less and less.
 */
static VkResult create_below(struct instance *instance, VkLayerInstanceCreateInfo *link,
                             const VkInstanceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkApplicationInfo later = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
    if (info->pApplicationInfo)
        later = *info->pApplicationInfo;
    later.apiVersion = VK_API_VERSION_1_2;
    VkInstanceCreateInfo request = *info;
    if (wants_later_version(instance))
        request.pApplicationInfo = &later;
    bool wants_more = !instance->disabled && instance->api_version < VK_API_VERSION_1_1;
    size_t added = wants_more ? sizeof wanted_extensions / sizeof *wanted_extensions : 0;

    for (VkLayerInstanceLink *rest = link->u.pLayerInfo->pNext;;) {
        link->u.pLayerInfo = rest;
        VkResult result = create_with(instance, request, added, allocator, handle);
        if (result == VK_ERROR_INCOMPATIBLE_DRIVER && request.pApplicationInfo == &later)
            request.pApplicationInfo = info->pApplicationInfo;
        else if (result == VK_ERROR_EXTENSION_NOT_PRESENT && added)
            added--;
        else
            return result;
    }
}

static void free_instance(struct instance *instance)
{
    if (instance->log_file)
        (void)fclose(instance->log_file);
    struct heap heap = instance->heap;
    heap_release(&heap, instance);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        chain_find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    struct heap heap = heap_select(allocator, NULL, VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE);
    struct instance *instance = heap_allocate(&heap, sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    *instance = (struct instance){
        .heap = heap,
        .next.GetInstanceProcAddr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr,
        .disabled = is_disabled(),
        .has_debug_utils = enables(info, VK_EXT_DEBUG_UTILS_EXTENSION_NAME),
        .api_version = version_of(info),
        .application_version = version_of(info),
        .creation_chain = info->pNext,
        .messengers_lock = PLATFORM_LOCK_INIT,
    };
    VkResult result = instance->disabled || instance_configure(instance, info)
                          ? create_below(instance, link, info, allocator, handle)
                          : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        free_instance(instance);
        return result;
    }
    instance->handle = *handle;
    instance_register(instance);
    instance->creation_chain = NULL;
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                const VkAllocationCallbacks *allocator)
{
    struct instance *instance = instance_of(handle);
    if (!instance)
        return;
    audit_abandon(instance);
    instance_unregister(instance);
    instance->next.DestroyInstance(handle, allocator);
    messengers_forget_all(instance);
    free_instance(instance);
}
