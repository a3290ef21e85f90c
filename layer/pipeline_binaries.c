/* The commands that take a pipeline's create-info in order to find its binaries. */
#include "batch.h"

#ifdef VK_KHR_pipeline_binary

static const struct pipeline_family *family_of(const VkBaseInStructure *info)
{
    switch (info ? info->sType : VK_STRUCTURE_TYPE_MAX_ENUM) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return &compute_family;
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return &graphics_family;
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        return &ray_tracing_family;
    default:
        return NULL;
    }
}

static VkResult prepare(struct call *call, VkPipelineCreateInfoKHR *wrapper)
{
    const struct pipeline_family *family = family_of(wrapper->pNext);
    if (!family)
        return VK_SUCCESS;
    void *info = call ? scratch_copy(&call->scratch, wrapper->pNext, 1, family->info_size) : NULL;
    if (!info)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    wrapper->pNext = info;
    VkResult result = family->prepare(call, info);
    if (result == VK_SUCCESS && call->identify) /* which identifiers require */
        result = pipeline_set_flags(call, info,
                                    VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT, true);
    return result;
}

static VkResult get_pipeline_key(struct device *device, VkPipelineCreateInfoKHR wrapper,
                                 VkPipelineBinaryKeyKHR *key)
{
    struct call *call = call_begin(device, NULL);
    /* A module and its identifier must give one key, and only the first leads to the second. */
    if (call)
        call->identify = device->has_identifiers;
    VkResult result = prepare(call, &wrapper);
    if (result == VK_SUCCESS)
        result = device->next.GetPipelineKeyKHR(device->handle, &wrapper, key);
    call_end(call);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetPipelineKeyKHR(VkDevice handle,
                                                      const VkPipelineCreateInfoKHR *info,
                                                      VkPipelineBinaryKeyKHR *key)
{
    struct device *device = device_of(handle);
    if (info)
        return get_pipeline_key(device, *info, key);
    /* The global key tells the application whether the binaries that it has saved are valid. */
    VkResult result = device->next.GetPipelineKeyKHR(handle, NULL, key);
    if (result == VK_SUCCESS)
        key_salt(device->plan.salt, key->key, key->keySize);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreatePipelineBinariesKHR(
    VkDevice handle, const VkPipelineBinaryCreateInfoKHR *info,
    const VkAllocationCallbacks *allocator, VkPipelineBinaryHandlesInfoKHR *binaries)
{
    struct device *device = device_of(handle);
    if (!info->pPipelineCreateInfo)
        return device->next.CreatePipelineBinariesKHR(handle, info, allocator, binaries);

    struct call *call = call_begin(device, allocator);
    VkPipelineCreateInfoKHR wrapper = *info->pPipelineCreateInfo;
    VkPipelineBinaryCreateInfoKHR copy = *info;
    copy.pPipelineCreateInfo = &wrapper;
    VkResult result = prepare(call, &wrapper);
    if (result == VK_SUCCESS) {
        result = device->next.CreatePipelineBinariesKHR(handle, &copy, allocator, binaries);
    } else {
        for (uint32_t i = 0; binaries->pPipelineBinaries && i < binaries->pipelineBinaryCount; i++)
            binaries->pPipelineBinaries[i] = VK_NULL_HANDLE;
        if (!binaries->pPipelineBinaries)
            binaries->pipelineBinaryCount = 0;
    }
    call_end(call);
    return result == VK_PIPELINE_COMPILE_REQUIRED ? VK_PIPELINE_BINARY_MISSING_KHR : result;
}

#endif
