/* Graphics pipelines that draw one pixel into no attachment: their shaders report through buffers.
 */
#ifndef GRAPHICS_H
#define GRAPHICS_H

#include "testbed.h"

enum {
    TEST_MAX_STAGES = 5,
};

/* A create-info and all that it points to. Change any of it, but do not move it. */
typedef struct test_graphics {
    VkGraphicsPipelineCreateInfo info;
    VkPipelineShaderStageCreateInfo stages[TEST_MAX_STAGES];
    VkPipelineVertexInputStateCreateInfo vertex_input;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineTessellationStateCreateInfo tessellation;
    VkPipelineViewportStateCreateInfo viewport;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineDynamicStateCreateInfo dynamic;
    VkPipelineRenderingCreateInfo rendering;
} test_graphics;

/* Triangles, no vertex attributes and no stages. */
void test_graphics_init(test_graphics *graphics, VkPipelineLayout layout);

/* The entry point is "main". A tessellation stage turns the triangles into patches. */
VkPipelineShaderStageCreateInfo *
test_graphics_add(test_graphics *graphics, VkShaderStageFlagBits stage, VkShaderModule module);

VkPipeline test_graphics_create(test_device *device, const test_graphics *graphics);

/* One of the four parts, with the stages that belong to it. */
VkPipeline test_graphics_library(test_device *device, const test_graphics *graphics,
                                 VkGraphicsPipelineLibraryFlagsEXT part);

/* Creates each of the four parts as a library of its own, and links them. The caller destroys
 * `libraries` too. Needs VK_EXT_graphics_pipeline_library and VK_KHR_pipeline_library. */
VkPipeline test_graphics_link(test_device *device, const test_graphics *graphics,
                              VkPipeline libraries[4]);

/* A command buffer that is rendering, with the descriptors bound. Draw, then submit it. */
VkCommandBuffer test_render_begin(test_device *device, const test_descriptors *descriptors);
void test_render_submit(test_device *device, VkCommandBuffer commands);

#ifdef VK_EXT_shader_object
/* The entry point is "main". */
VkShaderCreateInfoEXT test_shader_object_info(VkShaderStageFlagBits stage, test_code code,
                                              const test_descriptors *descriptors);

/* Sets for shader objects the state that test_graphics_init gives a pipeline. */
void test_render_set_state(test_device *device, VkCommandBuffer commands);
#endif

#endif
