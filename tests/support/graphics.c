#include "graphics.h"

static const VkViewport viewport = {.width = 1, .height = 1, .maxDepth = 1};
static const VkRect2D pixel = {.extent = {1, 1}};

void test_graphics_init(test_graphics *graphics, VkPipelineLayout layout)
{
    *graphics = (test_graphics){
        .info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                 .pNext = &graphics->rendering,
                 .pStages = graphics->stages,
                 .pVertexInputState = &graphics->vertex_input,
                 .pInputAssemblyState = &graphics->assembly,
                 .pTessellationState = &graphics->tessellation,
                 .pViewportState = &graphics->viewport,
                 .pRasterizationState = &graphics->rasterization,
                 .pMultisampleState = &graphics->multisample,
                 .pDepthStencilState = &graphics->depth,
                 .pDynamicState = &graphics->dynamic,
                 .layout = layout},
        .vertex_input = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .assembly = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                     .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .tessellation = {.sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                         .patchControlPoints = 3},
        .viewport = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                     .viewportCount = 1,
                     .pViewports = &viewport,
                     .scissorCount = 1,
                     .pScissors = &pixel},
        .rasterization = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                          .lineWidth = 1},
        .multisample = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .depth = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO},
        .dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO},
        .rendering = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO},
    };
}

VkPipelineShaderStageCreateInfo *
test_graphics_add(test_graphics *graphics, VkShaderStageFlagBits stage, VkShaderModule module)
{
    assert_true(graphics->info.stageCount < TEST_MAX_STAGES);
    if (stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
        graphics->assembly.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    VkPipelineShaderStageCreateInfo *added = &graphics->stages[graphics->info.stageCount++];
    *added = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = module,
        .pName = "main",
    };
    return added;
}

static VkPipeline create(test_device *device, const VkGraphicsPipelineCreateInfo *info)
{
    VkPipeline pipeline;
    TEST_VK(vkCreateGraphicsPipelines(device->device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    device->made_pipeline = true;
    return pipeline;
}

VkPipeline test_graphics_create(test_device *device, const test_graphics *graphics)
{
    return create(device, &graphics->info);
}

VkPipeline test_graphics_library(test_device *device, const test_graphics *graphics,
                                 VkGraphicsPipelineLibraryFlagsEXT part)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT library = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .pNext = (void *)graphics->info.pNext,
        .flags = part,
    };
    VkPipelineShaderStageCreateInfo stages[TEST_MAX_STAGES];
    VkGraphicsPipelineCreateInfo info = graphics->info;
    info.pNext = &library;
    info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    info.pStages = stages;
    info.stageCount = 0;
    for (uint32_t i = 0; i < graphics->info.stageCount; i++) {
        if (part == (graphics->stages[i].stage == VK_SHADER_STAGE_FRAGMENT_BIT
                         ? VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
                         : VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT))
            stages[info.stageCount++] = graphics->stages[i];
    }
    return create(device, &info);
}

VkPipeline test_graphics_link(test_device *device, const test_graphics *graphics,
                              VkPipeline libraries[4])
{
    for (uint32_t i = 0; i < 4; i++)
        libraries[i] = test_graphics_library(device, graphics, 1U << i);
    const VkPipelineLibraryCreateInfoKHR parts = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
        .libraryCount = 4,
        .pLibraries = libraries,
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &parts,
        .layout = graphics->info.layout,
    };
    return create(device, &info);
}

VkCommandBuffer test_render_begin(test_device *device, const test_descriptors *descriptors)
{
    const VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = pixel, .layerCount = 1};
    VkCommandBuffer commands = test_commands_begin(device);
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, descriptors->layout, 0, 1,
                            &descriptors->set, 0, NULL);
    return commands;
}

void test_render_submit(test_device *device, VkCommandBuffer commands)
{
    vkCmdEndRendering(commands);
    test_commands_submit(device, commands);
}

#ifdef VK_EXT_shader_object
VkShaderCreateInfoEXT test_shader_object_info(VkShaderStageFlagBits stage, test_code code,
                                              const test_descriptors *descriptors)
{
    static const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, TEST_PUSH_SIZE};
    return (VkShaderCreateInfoEXT){
        .sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
        .stage = stage,
        .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
        .codeSize = code.size,
        .pCode = code.words,
        .pName = "main",
        .setLayoutCount = 1,
        .pSetLayouts = &descriptors->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &range,
    };
}

void test_render_set_state(test_device *device, VkCommandBuffer commands)
{
    vkCmdSetViewportWithCount(commands, 1, &viewport);
    vkCmdSetScissorWithCount(commands, 1, &pixel);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetPrimitiveRestartEnable(commands, VK_FALSE);
    vkCmdSetRasterizerDiscardEnable(commands, VK_FALSE);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    vkCmdSetDepthTestEnable(commands, VK_FALSE);
    vkCmdSetDepthWriteEnable(commands, VK_FALSE);
    vkCmdSetDepthBiasEnable(commands, VK_FALSE);
    vkCmdSetDepthBoundsTestEnable(commands, VK_FALSE);
    vkCmdSetStencilTestEnable(commands, VK_FALSE);
#define SET(state, ...) TEST_DEVICE_CALL(device, vkCmdSet##state##EXT)(commands, __VA_ARGS__)
    SET(VertexInput, 0, NULL, 0, NULL);
    SET(PolygonMode, VK_POLYGON_MODE_FILL);
    SET(RasterizationSamples, VK_SAMPLE_COUNT_1_BIT);
    SET(SampleMask, VK_SAMPLE_COUNT_1_BIT, &(VkSampleMask){1});
    SET(AlphaToCoverageEnable, VK_FALSE);
    SET(AlphaToOneEnable, VK_FALSE);
    SET(DepthClampEnable, VK_FALSE);
    SET(LogicOpEnable, VK_FALSE);
#undef SET
}
#endif
