#include "renderer.h"

#include "cube.frag.h"
#include "cube.vert.h"

#define SAMPLES VK_SAMPLE_COUNT_4_BIT

static const VkAttachmentDescription attachments[ATTACHMENT_COUNT] = {
    [COLOUR] = {.format = VK_FORMAT_R8G8B8A8_SRGB,
                .samples = SAMPLES,
                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                .finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
    [DEPTH] = {.format = VK_FORMAT_D16_UNORM,
               .samples = SAMPLES,
               .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
               .finalLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL},
    [RESOLVED] = {.format = VK_FORMAT_R8G8B8A8_SRGB,
                  .samples = VK_SAMPLE_COUNT_1_BIT,
                  .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                  .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
};

static void create_attachment(renderer *renderer, int index)
{
    VkDevice device = renderer->gpu->device;
    const VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = attachments[index].format,
        .extent = {renderer->size.width, renderer->size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = attachments[index].samples,
        .usage = index == DEPTH
                     ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                     : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    CHECK(vkCreateImage(device, &image, NULL, &renderer->images[index]));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, renderer->images[index], &needs);
    renderer->memories[index] = gpu_allocate(renderer->gpu, needs, 0);
    CHECK(vkBindImageMemory(device, renderer->images[index], renderer->memories[index], 0));

    VkImageAspectFlags aspect =
        index == DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = renderer->images[index],
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = image.format,
                                        .subresourceRange = {aspect, 0, 1, 0, 1}};
    CHECK(vkCreateImageView(device, &view, NULL, &renderer->views[index]));
}

static void create_pass(renderer *renderer)
{
    const VkImageLayout drawing = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){COLOUR, drawing},
        .pResolveAttachments = &(VkAttachmentReference){RESOLVED, drawing},
        .pDepthStencilAttachment = &(VkAttachmentReference){DEPTH, attachments[DEPTH].finalLayout},
    };
    const VkSubpassDependency before_copy = {
        .dstSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
    };
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = ATTACHMENT_COUNT,
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &before_copy};
    CHECK(vkCreateRenderPass(renderer->gpu->device, &pass, NULL, &renderer->pass));
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = renderer->pass,
                                                 .attachmentCount = ATTACHMENT_COUNT,
                                                 .pAttachments = renderer->views,
                                                 .width = renderer->size.width,
                                                 .height = renderer->size.height,
                                                 .layers = 1};
    CHECK(vkCreateFramebuffer(renderer->gpu->device, &framebuffer, NULL, &renderer->framebuffer));
}

static void create_pipeline(renderer *renderer, VkBool32 use_floats)
{
    const gpu *gpu = renderer->gpu;
    const VkSpecializationMapEntry entry = {0, 0, sizeof use_floats};
    const VkPipelineShaderStageCreateInfo stages[] = {
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = VK_SHADER_STAGE_VERTEX_BIT,
         .module = gpu_shader(gpu, cube_vert, sizeof cube_vert),
         .pName = "main",
         .pSpecializationInfo = &(VkSpecializationInfo){1, &entry, sizeof use_floats, &use_floats}},
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
         .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
         .module = gpu_shader(gpu, cube_frag, sizeof cube_frag),
         .pName = "main"},
    };
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, renderer->size.width, renderer->size.height, 0, 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = renderer->size}};
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = SAMPLES};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .layout = renderer->binding.layout,
        .renderPass = renderer->pass,
    };
    CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL,
                                    &renderer->pipeline));
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
}

renderer renderer_create(const gpu *gpu, VkExtent2D size, VkBool32 use_floats)
{
    renderer renderer = {.gpu = gpu, .size = size};
    for (int i = 0; i < ATTACHMENT_COUNT; i++)
        create_attachment(&renderer, i);
    create_pass(&renderer);
    renderer.uniforms = buffer_create(gpu, sizeof(scene), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    renderer.binding = binding_create(gpu, &renderer.uniforms, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                      VK_SHADER_STAGE_VERTEX_BIT);
    create_pipeline(&renderer, use_floats);
    return renderer;
}

void renderer_destroy(renderer *renderer)
{
    VkDevice device = renderer->gpu->device;
    vkDestroyPipeline(device, renderer->pipeline, NULL);
    binding_destroy(renderer->gpu, &renderer->binding);
    buffer_destroy(renderer->gpu, &renderer->uniforms);
    vkDestroyFramebuffer(device, renderer->framebuffer, NULL);
    vkDestroyRenderPass(device, renderer->pass, NULL);
    for (int i = 0; i < ATTACHMENT_COUNT; i++) {
        vkDestroyImageView(device, renderer->views[i], NULL);
        vkDestroyImage(device, renderer->images[i], NULL);
        vkFreeMemory(device, renderer->memories[i], NULL);
    }
}

void renderer_draw(const renderer *renderer, const scene *scene)
{
    const uint32_t faces = 6, vertices_per_face = 6 * 6 * 6; /* 6 by 6 tiles of 2 triangles */
    *(struct scene *)renderer->uniforms.data = *scene;
    const VkClearValue clear[] = {
        [COLOUR].color.float32 = {0.0012f, 0.0024f, 0.013f, 1}, [DEPTH].depthStencil.depth = 1};
    const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = renderer->pass,
                                         .framebuffer = renderer->framebuffer,
                                         .renderArea.extent = renderer->size,
                                         .clearValueCount = 2,
                                         .pClearValues = clear};
    VkCommandBuffer commands = renderer->gpu->commands;
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->binding.layout, 0,
                            1, &renderer->binding.set, 0, NULL);
    vkCmdDraw(commands, vertices_per_face, faces, 0, 0);
    vkCmdEndRenderPass(commands);
}
