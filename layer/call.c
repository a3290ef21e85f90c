#include "call.h"

#include "chain.h"
#include "log.h"
#include "modules.h"

#define INLINE_CODE VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO
#define IDENTIFIER VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT

struct held {
    struct held *next;
    struct rewritten *rewritten;
    struct cache_entry *module;
};

/* ---- Lifetime ---- */

static struct call *begin(struct device *device, const VkAllocationCallbacks *allocator,
                          VkSystemAllocationScope scope)
{
    struct scratch scratch = {.heap = heap_select(allocator, &device->heap, scope)};
    struct call *call = scratch_allocate(&scratch, 1, sizeof *call);
    if (call)
        *call = (struct call){.device = device, .scratch = scratch};
    return call;
}

struct call *call_begin(struct device *device, const VkAllocationCallbacks *allocator)
{
    return begin(device, allocator, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
}

struct call *call_begin_lasting(struct device *device)
{
    return begin(device, NULL, VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
}

void call_end(struct call *call)
{
    if (!call)
        return;
    struct device *device = call->device;
    for (const struct held *held = call->held; held; held = held->next) {
        cache_release(&device->cache, held->module);
        cache_release(&device->cache, (struct cache_entry *)held->rewritten);
    }
    struct scratch scratch = call->scratch; /* which holds the call too */
    scratch_release(&scratch);
}

void call_defer(struct call *call, VkDeferredOperationKHR operation)
{
    struct device *device = call->device;
    call->node.key = key_of_handle(HANDLE_BITS(operation));
    platform_acquire(&device->lock);
    table_insert(&device->deferred_calls, &call->node, &device->heap);
    platform_release(&device->lock);
}

void call_end_deferred(struct device *device, VkDeferredOperationKHR operation)
{
    platform_acquire(&device->lock);
    struct call *call =
        table_remove(&device->deferred_calls, key_of_handle(HANDLE_BITS(operation)));
    platform_release(&device->lock);
    call_end(call);
}

void calls_end_deferred(struct device *device)
{
    struct table_node *node = table_drain(&device->deferred_calls, &device->heap);
    while (node) {
        struct call *call = (struct call *)node;
        node = node->next;
        call_end(call);
    }
}

/* ---- Stages ---- */

struct shader call_inline_shader(const void *code, size_t size, const void *chain)
{
    struct shader shader = {.code = code, .size = size, .hash = key_of_bytes(code, size)};
    const VkDebugUtilsObjectNameInfoEXT *name =
        chain_find(chain, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    if (name)
        copy_text(shader.name, sizeof shader.name, name->pObjectName);
    return shader;
}

VkResult call_rewrite(struct call *call, const struct shader *shader,
                      const struct rewritten **rewritten)
{
    *rewritten = NULL;
    struct held *held = scratch_allocate(&call->scratch, 1, sizeof *held);
    if (!held)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *held = (struct held){.next = call->held};
    call->held = held;
    VkResult result = shader_rewrite(call->device, shader, &call->scratch.heap, &held->rewritten);
    *rewritten = held->rewritten;
    return result;
}

/* For the latest rewrite. Inline code would be cheaper, but needs a feature that may be off. */
static VkResult replace_module(struct call *call, VkPipelineShaderStageCreateInfo *stage,
                               const char *name)
{
    struct held *held = call->held;
    VkResult result = module_for_rewritten(call->device, held->rewritten, name, &held->module);
    if (result == VK_SUCCESS)
        stage->module = held->module->module;
    return result;
}

static VkResult replace_inline_code(struct call *call, VkPipelineShaderStageCreateInfo *stage,
                                    const void *code, size_t size)
{
    VkShaderModuleCreateInfo *info = chain_edit(&call->scratch, &stage->pNext, INLINE_CODE);
    if (!info)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    info->pCode = code;
    info->codeSize = size;
    return VK_SUCCESS;
}

/* Takes the stage's code away, and chains the code's identifier in its place. */
static VkResult identify(struct call *call, VkPipelineShaderStageCreateInfo *stage, struct key hash)
{
    if (!chain_remove(&call->scratch, &stage->pNext, INLINE_CODE) ||
        !chain_remove(&call->scratch, &stage->pNext, IDENTIFIER))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        IDENTIFIER, stage->pNext, sizeof hash, scratch_copy(&call->scratch, &hash, 1, sizeof hash)};
    stage->module = VK_NULL_HANDLE;
    stage->pNext = scratch_copy(&call->scratch, &identifier, 1, sizeof identifier);
    return identifier.pIdentifier && stage->pNext ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

bool call_find_shader(struct device *device, const VkPipelineShaderStageCreateInfo *stage,
                      struct shader *shader)
{
    const VkShaderModuleCreateInfo *info =
        stage->module ? NULL : chain_find(stage->pNext, INLINE_CODE);
    *shader =
        info ? call_inline_shader(info->pCode, info->codeSize, stage->pNext) : (struct shader){0};
    shader->stage = stage->stage;
    shader->entry_point = stage->pName;
    shader->specialization = stage->pSpecializationInfo;
    shader->may_be_saved = device->has_binaries;
    return stage->module ? module_describe(device, stage->module, shader) : info != NULL;
}

/* Vulkan says that code beside binaries is ignored, but validation reads it all the same, and
 * would find a placeholder or doubles. */
static VkResult hide_code(struct call *call, VkPipelineShaderStageCreateInfo *stage)
{
    if (!call->device->plan.barred && !call->device->plan.emulated_atomics)
        return VK_SUCCESS;
    stage->module = VK_NULL_HANDLE;
    return chain_remove(&call->scratch, &stage->pNext, INLINE_CODE) ? VK_SUCCESS
                                                                    : VK_ERROR_OUT_OF_HOST_MEMORY;
}

bool is_made_from_binaries(const void *pipeline_info)
{
    const VkPipelineBinaryInfoKHR *binaries =
        chain_find(pipeline_info, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    return binaries && binaries->binaryCount;
}

VkResult call_prepare_stage(struct call *call, const void *pipeline_info,
                            VkPipelineShaderStageCreateInfo *stage)
{
    if (is_made_from_binaries(pipeline_info))
        return hide_code(call, stage);
    struct shader shader;
    if (!call_find_shader(call->device, stage, &shader)) {
        /* An identifier names the original, which no cache of the driver has seen. */
        const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier =
            chain_find(stage->pNext, IDENTIFIER);
        bool needs_code = identifier && identifier->identifierSize && !call->identify;
        return needs_code ? VK_PIPELINE_COMPILE_REQUIRED : VK_SUCCESS;
    }
    if (call->identify)
        return identify(call, stage, shader.hash);

    if (stage->stage == VK_SHADER_STAGE_VERTEX_BIT)
        shader.converted = call->converted;
    const struct rewritten *rewritten;
    VkResult result = call_rewrite(call, &shader, &rewritten);
    if (!rewritten)
        return result;

    VkPipelineShaderStageCreateInfo changed = *stage;
    changed.pSpecializationInfo = NULL;
    result = stage->module ? replace_module(call, &changed, shader.name)
                           : replace_inline_code(call, &changed, rewritten->code, rewritten->size);
    if (result == VK_SUCCESS)
        *stage = changed;
    return shader.converted || shader_is_barred(call->device, shader.code, shader.size)
               ? result
               : VK_SUCCESS;
}

VkResult call_prepare_stages(struct call *call, const void *pipeline_info, uint32_t count,
                             const VkPipelineShaderStageCreateInfo **stages)
{
    if (!count || !*stages)
        return VK_SUCCESS;
    VkPipelineShaderStageCreateInfo *copy =
        scratch_copy(&call->scratch, *stages, count, sizeof *copy);
    if (!copy)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *stages = copy;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = call_prepare_stage(call, pipeline_info, &copy[i]);
    return result;
}
