#include "chain.h"
#include "log.h"

#include <string.h>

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

    PFN_vkGetInstanceProcAddr get = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateInstance)get(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS) {
        heap_release(&heap, instance);
        return result;
    }

    *instance = (struct instance){
        .handle = *handle,
        .heap = heap,
        .next.GetInstanceProcAddr = get,
        .disabled = is_disabled(),
        .has_debug_utils = is_among(VK_EXT_DEBUG_UTILS_EXTENSION_NAME, info->enabledExtensionCount,
                                    info->ppEnabledExtensionNames),
        .api_version = info->pApplicationInfo ? info->pApplicationInfo->apiVersion : 0,
        .creation_chain = info->pNext,
        .messengers_lock = PLATFORM_LOCK_INIT,
    };
    instance_register(instance);
    if (!instance->disabled)
        instance_configure(instance, info);
    instance->creation_chain = NULL;
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyInstance(VkInstance handle,
                                                const VkAllocationCallbacks *allocator)
{
    struct instance *instance = instance_of(handle);
    if (!instance)
        return;
    instance_unregister(instance);
    instance->next.DestroyInstance(handle, allocator);
    messengers_forget_all(instance);
    if (instance->log_file)
        (void)fclose(instance->log_file);
    struct heap heap = instance->heap;
    heap_release(&heap, instance);
}
