#include "batch.h"

static VkResult prepare(struct call *call, void *copy)
{
    VkComputePipelineCreateInfo *info = copy;
    return call_prepare_stage(call, info, &info->stage);
}

const struct pipeline_family compute_family = PIPELINE_FAMILY(VkComputePipelineCreateInfo, prepare);

BATCH_HOOK(CreateComputePipelines, VkComputePipelineCreateInfo, compute_family)

#ifdef VK_NV_device_generated_commands_compute
/* The driver must size the pipeline that it will be asked to create. */
VKAPI_ATTR void VKAPI_CALL hook_GetPipelineIndirectMemoryRequirementsNV(
    VkDevice handle, const VkComputePipelineCreateInfo *info, VkMemoryRequirements2 *requirements)
{
    struct device *device = device_of(handle);
    struct call *call = call_begin(device, NULL);
    VkComputePipelineCreateInfo copy = *info;
    if (call && prepare(call, &copy) == VK_SUCCESS)
        device->next.GetPipelineIndirectMemoryRequirementsNV(handle, &copy, requirements);
    else /* This command cannot fail, but the pipeline's creation will. */
        requirements->memoryRequirements = (VkMemoryRequirements){1, 1, UINT32_MAX};
    call_end(call);
}
#endif
