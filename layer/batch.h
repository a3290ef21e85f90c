/* What all vkCreate*Pipelines commands share: Vulkan's rules for a batch in which some fail. */
#ifndef VKREFIT_LAYER_BATCH_H
#define VKREFIT_LAYER_BATCH_H

#include "call.h"

/* How the create-info of every kind of pipeline starts. */
struct pipeline_info {
    VkStructureType sType;
    const void *pNext;
    VkPipelineCreateFlags flags;
};

struct pipeline_family {
    size_t info_size;
    size_t base_index_offset;
    /* Changes a shallow copy of a create-info to what the driver should get. */
    VkResult (*prepare)(struct call *call, void *info);
};

#define PIPELINE_FAMILY(type, prepare)                           \
    {                                                            \
        sizeof(type), offsetof(type, basePipelineIndex), prepare \
    }

extern const struct pipeline_family compute_family, graphics_family, ray_tracing_family;

/* Flags may be in the create-info or chained to it. Only the first 32 are reached here. */
VkPipelineCreateFlags pipeline_flags(const void *info);
VkResult pipeline_set_flags(struct call *call, void *info, VkPipelineCreateFlags flags, bool set);

struct batch {
    /* What to give the driver: the pipelines that did not fail in the layer. */
    uint32_t count;
    void *infos;
    VkPipeline *pipelines;

    VkResult result;   /* of those that did */
    uint32_t *origins; /* each one's index in the application's batch */
    uint32_t total;
    size_t info_size;
};

/* Takes a NULL call as a lack of memory. */
struct batch batch_prepare(struct call *call, const struct pipeline_family *family, uint32_t count,
                           const void *infos, VkPipeline *pipelines);

/* Moves the pipelines to their places, and gives the result for the application. */
VkResult batch_finish(const struct batch *batch, VkResult driver_result);

/* Defines the hook of a command that cannot be deferred. */
#define BATCH_HOOK(name, info_type, family)                                                       \
    VKAPI_ATTR VkResult VKAPI_CALL hook_##name(                                                   \
        VkDevice handle, VkPipelineCache cache, uint32_t count, const info_type *infos,           \
        const VkAllocationCallbacks *allocator, VkPipeline *pipelines)                            \
    {                                                                                             \
        struct device *device = device_of(handle);                                                \
        struct call *call = call_begin(device, allocator);                                        \
        struct batch batch = batch_prepare(call, &(family), count, infos, pipelines);             \
        VkResult result = VK_SUCCESS;                                                             \
        if (batch.count)                                                                          \
            result =                                                                              \
                device->next.name(handle, cache, batch.count, batch.infos, allocator, pipelines); \
        result = batch_finish(&batch, result);                                                    \
        call_end(call);                                                                           \
        return result;                                                                            \
    }

#endif
