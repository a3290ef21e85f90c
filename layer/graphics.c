#include "batch.h"
#include "chain.h"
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

static bool reads_vertex_input_state(const VkGraphicsPipelineCreateInfo *info,
                                     VkGraphicsPipelineLibraryFlagsEXT parts)
{
    if (!(parts & VERTEX_INPUT_PART))
        return false;
    const VkPipelineDynamicStateCreateInfo *dynamic = info->pDynamicState;
    for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++)
        if (dynamic->pDynamicStates[i] == VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)
            return false;
    for (uint32_t i = 0; (parts & SHADER_PARTS) && info->pStages && i < info->stageCount; i++)
        if (info->pStages[i].stage == VK_SHADER_STAGE_MESH_BIT_EXT)
            return false;
    return true;
}

static VkResult prepare_groups(struct call *call, VkGraphicsPipelineCreateInfo *info,
                               bool vertex_input)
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
        result = call_prepare_stages(call, info, groups[i].stageCount, &groups[i].pStages);
        if (result == VK_SUCCESS && vertex_input)
            result = vertex_input_prepare(call, &groups[i].pVertexInputState);
    }
    return result;
}

static VkResult prepare(struct call *call, void *copy)
{
    VkGraphicsPipelineCreateInfo *info = copy;
    VkGraphicsPipelineLibraryFlagsEXT parts = defined_parts(info);
    bool vertex_input = reads_vertex_input_state(info, parts);
    VkResult result =
        vertex_input ? vertex_input_prepare(call, &info->pVertexInputState) : VK_SUCCESS;
    if (result != VK_SUCCESS || !(parts & SHADER_PARTS))
        return result;
    result = call_prepare_stages(call, info, info->stageCount, &info->pStages);
    if (result == VK_SUCCESS && chain_find(info->pNext, SHADER_GROUPS))
        result = prepare_groups(call, info, vertex_input);
    return result;
}

const struct pipeline_family graphics_family =
    PIPELINE_FAMILY(VkGraphicsPipelineCreateInfo, prepare);

BATCH_HOOK(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo, graphics_family)
