#include "batch.h"
#include "chain.h"
#include "libraries.h"
#include "vertex_input.h"

#define SHADER_GROUPS VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV

enum {
    VERTEX_INPUT_PART = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    SHADER_PARTS = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                   VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
};

/* The parts of a pipeline that the create-info itself defines. Pointers to the state of other parts
 * are ignored, and may point anywhere. */
static VkGraphicsPipelineLibraryFlagsEXT defined_parts(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (parts)
        return parts->flags;
    const VkPipelineLibraryCreateInfoKHR *linked =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if ((linked && linked->libraryCount) ||
        (pipeline_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR))
        return 0;
    return VERTEX_INPUT_PART | SHADER_PARTS;
}

static bool has_dynamic_vertex_input(const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineDynamicStateCreateInfo *dynamic =
        defined_parts(info) & VERTEX_INPUT_PART ? info->pDynamicState : NULL;
    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++)
        if (dynamic->pDynamicStates[i] == VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)
            return true;
    return false;
}

static bool reads_vertex_input_state(const VkGraphicsPipelineCreateInfo *info)
{
    VkGraphicsPipelineLibraryFlagsEXT parts = defined_parts(info);
    for (uint32_t i = 0; (parts & SHADER_PARTS) && info->pStages && i < info->stageCount; i++)
        if (info->pStages[i].stage == VK_SHADER_STAGE_MESH_BIT_EXT)
            return false;
    return (parts & VERTEX_INPUT_PART) && !has_dynamic_vertex_input(info);
}

/* ---- Doubles that are read as floats ---- */

/* All but the floats of its own shader, which take time to find. */
static struct vertex_parts vertex_parts_of(struct device *device,
                                           const VkGraphicsPipelineCreateInfo *info)
{
    struct vertex_parts parts = {.has_input = defined_parts(info) & VERTEX_INPUT_PART};
    if (!(device->plan.emulated & VKREFIT_FEATURE_FLOAT64))
        return parts;
    parts.is_dynamic = has_dynamic_vertex_input(info);
    if (reads_vertex_input_state(info))
        parts.doubles = vertex_input_doubles(device, info->pVertexInputState);
    libraries_collect(device, info, &parts);
    return parts;
}

static bool has_own_code(const VkGraphicsPipelineCreateInfo *info)
{
    return (defined_parts(info) & SHADER_PARTS) && !is_made_from_binaries(info);
}

static VkResult prepare_stages(struct call *call, const VkGraphicsPipelineCreateInfo *info,
                               const struct vertex_parts *parts, uint32_t count,
                               const VkPipelineShaderStageCreateInfo **stages)
{
    struct float_inputs floats = {0};
    if (has_own_code(info) && (parts->is_dynamic || parts->doubles.count) &&
        float_inputs_of_stages(call, count, *stages, &floats) != VK_SUCCESS)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (parts->is_dynamic)
        float_inputs_note_shader(call->device, &floats);
    const struct double_attributes converted = float_inputs_select(&floats, &parts->doubles);
    call->converted = converted.count ? &converted : NULL;
    VkResult result = call_prepare_stages(call, info, count, stages);
    call->converted = NULL;
    return result;
}

/* ---- Pipelines ---- */

static VkResult prepare_groups(struct call *call, VkGraphicsPipelineCreateInfo *info,
                               struct vertex_parts parts)
{
    VkGraphicsPipelineShaderGroupsCreateInfoNV *list =
        chain_edit(&call->scratch, &info->pNext, SHADER_GROUPS);
    VkGraphicsShaderGroupCreateInfoNV *groups =
        list ? scratch_copy(&call->scratch, list->pGroups, list->groupCount, sizeof *groups) : NULL;
    if (!groups)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    list->pGroups = groups;
    if (!list->groupCount)
        return VK_SUCCESS;

    /* The first group must equal the pipeline, down to its module handles. */
    groups[0].pStages = info->pStages;
    groups[0].pVertexInputState = info->pVertexInputState;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 1; i < list->groupCount && result == VK_SUCCESS; i++) {
        if (reads_vertex_input_state(info)) {
            parts.doubles = vertex_input_doubles(call->device, groups[i].pVertexInputState);
            result = vertex_input_prepare(call, &groups[i].pVertexInputState);
        }
        if (result == VK_SUCCESS)
            result = prepare_stages(call, info, &parts, groups[i].stageCount, &groups[i].pStages);
    }
    return result;
}

/* `assumed` is NULL, or has the attributes for which a library's twin is being made. */
static VkResult prepare_for(struct call *call, VkGraphicsPipelineCreateInfo *info,
                            const struct double_attributes *assumed)
{
    struct vertex_parts parts = vertex_parts_of(call->device, info);
    if (assumed)
        parts.doubles = *assumed;
    if (parts.is_dynamic)
        float_inputs_note_shader(call->device, &parts.floats);
    VkResult result = parts.doubles.count && parts.floats.locations
                          ? libraries_link_twin(call, info, &parts.doubles, assumed != NULL)
                          : VK_SUCCESS;
    if (result == VK_SUCCESS && reads_vertex_input_state(info))
        result = vertex_input_prepare(call, &info->pVertexInputState);
    /* It is ignored then, but validation would object to its formats. */
    if (call->device->plan.emulated && !(defined_parts(info) & VERTEX_INPUT_PART))
        info->pVertexInputState = NULL;
    if (result != VK_SUCCESS || !(defined_parts(info) & SHADER_PARTS))
        return result;
    result = prepare_stages(call, info, &parts, info->stageCount, &info->pStages);
    if (result == VK_SUCCESS && chain_find(info->pNext, SHADER_GROUPS))
        result = prepare_groups(call, info, parts);
    return result;
}

static VkResult prepare(struct call *call, void *copy)
{
    return prepare_for(call, copy, NULL);
}

const struct pipeline_family graphics_family =
    PIPELINE_FAMILY(VkGraphicsPipelineCreateInfo, prepare);

/* ---- Libraries ---- */

struct new_library {
    struct call *call;
    VkPipelineCache cache;
    const VkGraphicsPipelineCreateInfo *info;
};

static VkPipeline make_twin(void *user, const struct double_attributes *attributes)
{
    const struct new_library *library = user;
    struct call *call = library->call;
    VkGraphicsPipelineCreateInfo info = *library->info;
    VkPipeline twin = VK_NULL_HANDLE;
    if (chain_remove(&call->scratch, &info.pNext,
                     VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO) &&
        pipeline_set_flags(call, &info, VK_PIPELINE_CREATE_DERIVATIVE_BIT, false) == VK_SUCCESS &&
        prepare_for(call, &info, attributes) == VK_SUCCESS)
        call->device->next.CreateGraphicsPipelines(call->device->handle, library->cache, 1, &info,
                                                   NULL, &twin);
    return twin;
}

static VkResult remember(struct new_library library, VkPipeline handle)
{
    const VkGraphicsPipelineCreateInfo *info = library.info;
    struct device *device = library.call->device;
    struct vertex_parts parts = vertex_parts_of(device, info);
    bool has_vertex_shader =
        defined_parts(info) & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
    VkResult result =
        has_vertex_shader && has_own_code(info) && !parts.has_input
            ? float_inputs_of_stages(library.call, info->stageCount, info->pStages, &parts.floats)
            : VK_SUCCESS;
    return result == VK_SUCCESS ? library_remember(device, handle, &parts, make_twin, &library)
                                : result;
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    struct device *device = device_of(handle);
    struct call *call = call_begin(device, allocator);
    struct batch batch = batch_prepare(call, &graphics_family, count, infos, pipelines);
    VkResult result = batch.count
                          ? device->next.CreateGraphicsPipelines(handle, cache, batch.count,
                                                                 batch.infos, allocator, pipelines)
                          : VK_SUCCESS;
    result = batch_finish(&batch, result);
    for (uint32_t i = 0; call && i < count; i++) {
        if (pipelines[i] && (pipeline_flags(&infos[i]) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
            remember((struct new_library){call, cache, &infos[i]}, pipelines[i]) != VK_SUCCESS) {
            device->next.DestroyPipeline(handle, pipelines[i], allocator);
            pipelines[i] = VK_NULL_HANDLE;
            result = VK_ERROR_OUT_OF_HOST_MEMORY;
        }
    }
    call_end(call);
    return result;
}
