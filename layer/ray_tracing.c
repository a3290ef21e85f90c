#include "batch.h"

static VkResult prepare(struct call *call, void *copy)
{
    VkRayTracingPipelineCreateInfoKHR *info = copy;
    return call_prepare_stages(call, info, info->stageCount, &info->pStages);
}

const struct pipeline_family ray_tracing_family =
    PIPELINE_FAMILY(VkRayTracingPipelineCreateInfoKHR, prepare);

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *pipelines)
{
    struct device *device = device_of(handle);
    if (operation)
        call_end_deferred(device, operation);
    struct call *call = operation ? call_begin_lasting(device) : call_begin(device, allocator);
    struct batch batch = batch_prepare(call, &ray_tracing_family, count, infos, pipelines);

    /* A batch with gaps is made at once, because its pipelines have to be moved afterwards. */
    VkDeferredOperationKHR deferral = batch.count == count ? operation : VK_NULL_HANDLE;
    VkResult result = VK_SUCCESS;
    if (batch.count)
        result = device->next.CreateRayTracingPipelinesKHR(handle, deferral, cache, batch.count,
                                                           batch.infos, allocator, pipelines);
    if (result == VK_OPERATION_DEFERRED_KHR) {
        call_defer(call, operation);
        return result;
    }
    result = batch_finish(&batch, result);
    call_end(call);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyDeferredOperationKHR(VkDevice handle,
                                                            VkDeferredOperationKHR operation,
                                                            const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    call_end_deferred(device, operation);
    device->next.DestroyDeferredOperationKHR(handle, operation, allocator);
}

static VkResult prepare_nv(struct call *call, void *copy)
{
    VkRayTracingPipelineCreateInfoNV *info = copy;
    return call_prepare_stages(call, info, info->stageCount, &info->pStages);
}

static const struct pipeline_family nv_family =
    PIPELINE_FAMILY(VkRayTracingPipelineCreateInfoNV, prepare_nv);

BATCH_HOOK(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV, nv_family)
