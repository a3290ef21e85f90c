#include "batch.h"

#include "chain.h"

#include <string.h>

#define CHAINED_FLAGS VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR

VkPipelineCreateFlags pipeline_flags(const void *info)
{
    struct pipeline_info head;
    memcpy(&head, info, sizeof head);
    const VkPipelineCreateFlags2CreateInfoKHR *chained = chain_find(head.pNext, CHAINED_FLAGS);
    return chained ? (VkPipelineCreateFlags)chained->flags : head.flags;
}

VkResult pipeline_set_flags(struct call *call, void *info, VkPipelineCreateFlags flags, bool set)
{
    struct pipeline_info head;
    memcpy(&head, info, sizeof head);
    if (chain_find(head.pNext, CHAINED_FLAGS)) {
        VkPipelineCreateFlags2CreateInfoKHR *chained =
            chain_edit(&call->scratch, &head.pNext, CHAINED_FLAGS);
        if (!chained)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        chained->flags = set ? chained->flags | flags : chained->flags & ~(VkFlags64)flags;
    }
    head.flags = set ? head.flags | flags : head.flags & ~flags;
    /* The next member of the create-info lies in what is padding here. */
    memcpy(info, &head, offsetof(struct pipeline_info, flags) + sizeof head.flags);
    return VK_SUCCESS;
}

/* An error outranks VK_PIPELINE_COMPILE_REQUIRED, which outranks success. */
static VkResult worse(VkResult first, VkResult second)
{
    return first < VK_SUCCESS || (first > VK_SUCCESS && second >= VK_SUCCESS) ? first : second;
}

/* A derivative names its base by an index, which shifts once a pipeline has been left out. */
static VkResult rebase(struct call *call, const struct batch *batch, void *info, int32_t *base)
{
    if (!(pipeline_flags(info) & VK_PIPELINE_CREATE_DERIVATIVE_BIT) || *base < 0)
        return VK_SUCCESS;
    for (uint32_t i = 0; i < batch->count; i++) {
        if (batch->origins[i] == (uint32_t)*base) {
            *base = (int32_t)i;
            return VK_SUCCESS;
        }
    }
    *base = -1;
    return pipeline_set_flags(call, info, VK_PIPELINE_CREATE_DERIVATIVE_BIT, false);
}

/* Vulkan wants the valid bit set or cleared, also for a pipeline that the driver never hears of. */
static void clear_feedback(const void *info)
{
    const VkPipelineCreationFeedbackCreateInfo *feedback =
        chain_find(info, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    if (!feedback)
        return;
    *feedback->pPipelineCreationFeedback = (VkPipelineCreationFeedback){0};
    for (uint32_t i = 0; i < feedback->pipelineStageCreationFeedbackCount; i++)
        feedback->pPipelineStageCreationFeedbacks[i] = (VkPipelineCreationFeedback){0};
}

struct batch batch_prepare(struct call *call, const struct pipeline_family *family, uint32_t count,
                           const void *infos, VkPipeline *pipelines)
{
    struct batch batch = {.pipelines = pipelines, .total = count, .info_size = family->info_size};
    for (uint32_t i = 0; i < count; i++)
        clear_feedback((const char *)infos + i * family->info_size);
    if (call) {
        batch.infos = scratch_allocate(&call->scratch, count, family->info_size);
        batch.origins = scratch_allocate(&call->scratch, count, sizeof *batch.origins);
    }
    if (!batch.infos || !batch.origins) {
        batch.result = VK_ERROR_OUT_OF_HOST_MEMORY;
        return batch;
    }
    for (uint32_t i = 0; i < count; i++) {
        const void *original = (const char *)infos + i * family->info_size;
        char *info = (char *)batch.infos + batch.count * family->info_size;
        memcpy(info, original, family->info_size);
        VkResult result = family->prepare(call, info);
        if (result == VK_SUCCESS && batch.count < i)
            result = rebase(call, &batch, info, (int32_t *)(info + family->base_index_offset));
        batch.result = worse(batch.result, result);
        if (result == VK_SUCCESS)
            batch.origins[batch.count++] = i;
        else if (pipeline_flags(original) & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return batch;
}

/* Whether the driver returned early from a pipeline that precedes all that failed in the layer. */
static bool driver_returned_first(const struct batch *batch)
{
    for (uint32_t i = 0; i < batch->count && batch->origins[i] == i; i++) {
        const void *info = (const char *)batch->infos + i * batch->info_size;
        if (!batch->pipelines[i] &&
            (pipeline_flags(info) & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT))
            return true;
    }
    return false;
}

VkResult batch_finish(const struct batch *batch, VkResult driver_result)
{
    VkResult own_result =
        driver_result != VK_SUCCESS && driver_returned_first(batch) ? VK_SUCCESS : batch->result;
    /* From the end, since a pipeline only ever moves that way. */
    uint32_t made = batch->count;
    for (uint32_t i = batch->total; i > made; i--) {
        bool sent = made && batch->origins[made - 1] == i - 1;
        batch->pipelines[i - 1] = sent ? batch->pipelines[--made] : VK_NULL_HANDLE;
    }
    return worse(driver_result, own_result);
}
