/* One command that passes shaders to the driver: owns the copies of the application's structures,
 * and holds on to the rewritten code and its modules, until the driver is done with them. */
#ifndef VKREFIT_LAYER_CALL_H
#define VKREFIT_LAYER_CALL_H

#include "shader.h"

struct call {
    struct table_node node; /* keyed on the deferred operation, if there is one */
    struct device *device;
    struct scratch scratch;
    struct held *held;
    const struct double_attributes *converted; /* by the vertex stage in hand; may be NULL */
    bool identify; /* name each stage by its identifier, instead of rewriting it */
};

/* NULL: out of memory. A lasting call may outlive its command, and so uses the device's memory. */
struct call *call_begin(struct device *device, const VkAllocationCallbacks *allocator);
struct call *call_begin_lasting(struct device *device);

/* Accepts NULL. */
void call_end(struct call *call);

/* Keeps a lasting call until its operation is destroyed or used again. */
void call_defer(struct call *call, VkDeferredOperationKHR operation);
void call_end_deferred(struct device *device, VkDeferredOperationKHR operation);
void calls_end_deferred(struct device *device);

/* Describes code that comes without a module. Its name, if any, is in `chain`. */
struct shader call_inline_shader(const void *code, size_t size, const void *chain);

/* False if the stage has no code that the layer knows. */
bool call_find_shader(struct device *device, const VkPipelineShaderStageCreateInfo *stage,
                      struct shader *shader);

/* Then its stages' code is ignored. */
bool is_made_from_binaries(const void *pipeline_info);

/* As shader_rewrite; the call holds the result. */
VkResult call_rewrite(struct call *call, const struct shader *shader,
                      const struct rewritten **rewritten);

/* Changes a copy of one of the pipeline's stages to what the driver should get.
 * VK_PIPELINE_COMPILE_REQUIRED if it has only an identifier. */
VkResult call_prepare_stage(struct call *call, const void *pipeline_info,
                            VkPipelineShaderStageCreateInfo *stage);

/* The same for a list, which it copies first. */
VkResult call_prepare_stages(struct call *call, const void *pipeline_info, uint32_t count,
                             const VkPipelineShaderStageCreateInfo **stages);

#endif
