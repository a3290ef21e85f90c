/* The bytes that go into a vertex shader as attributes, and come out through transform feedback. */
#include <stdlib.h>
#include <string.h>

#include "graphics.h"
#include "link.h"

enum {
    VERTICES = 3,
    INSTANCES = 2,
    ATTRIBUTE_COUNT = 10,
    VERTEX_WORDS = 42,
    INSTANCE_WORDS = 8,
    FEEDBACK_STRIDE = 192,
    UNTOUCHED = 0xA5,
};

static const VkVertexInputBindingDescription bindings[] = {
    {0, VERTEX_WORDS * 4, VK_VERTEX_INPUT_RATE_VERTEX},
    {1, INSTANCE_WORDS * 4, VK_VERTEX_INPUT_RATE_INSTANCE},
};

#define ATTRIBUTES(LAST_TWO)                                                                      \
    {                                                                                             \
        {14, 1, VK_FORMAT_R64G64B64A64_SFLOAT, 0}, {0, 0, VK_FORMAT_R64_SFLOAT, 0},               \
            {1, 0, VK_FORMAT_R64G64B64_SFLOAT, 8}, {3, 0, VK_FORMAT_R32_UINT, 32},                \
            {4, 0, VK_FORMAT_R64G64_SFLOAT, 40}, {5, 0, VK_FORMAT_R64G64B64_SFLOAT, 56},          \
            {7, 0, VK_FORMAT_R64G64B64_SFLOAT, 80}, {9, 0, VK_FORMAT_R64G64B64A64_SFLOAT, 104},   \
            {11, 0, VK_FORMAT_R64_##LAST_TWO, 136}, {12, 0, VK_FORMAT_R64G64B64_##LAST_TWO, 144}, \
    }

/* No driver here has the integer formats, so they are there only while int64 is emulated. */
static const VkVertexInputAttributeDescription *attributes_of(const link_bed *bed)
{
    static const VkVertexInputAttributeDescription sets[][ATTRIBUTE_COUNT] = {ATTRIBUTES(SFLOAT),
                                                                              ATTRIBUTES(SINT)};
    return sets[bed->device->forbid_int64];
}

static const char *shader_of(const link_bed *bed)
{
    return bed->device->forbid_int64 ? "attributes.vert.1" : "attributes.vert.0";
}

static void begin_without_rasterization(link_bed *bed, test_graphics *graphics, const char *shader)
{
    test_graphics_init(graphics, bed->descriptors.layout);
    graphics->rasterization.rasterizerDiscardEnable = VK_TRUE;
    test_graphics_add(graphics, VK_SHADER_STAGE_VERTEX_BIT, link_module(bed, shader));
}

static void begin_with_attributes(link_bed *bed, test_graphics *graphics)
{
    const VkVertexInputAttributeDescription *attributes = attributes_of(bed);
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        VkFormatProperties properties;
        vkGetPhysicalDeviceFormatProperties(bed->device->physical, attributes[i].format,
                                            &properties);
        assert_true(properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
    }
    begin_without_rasterization(bed, graphics, shader_of(bed));
    graphics->vertex_input.vertexBindingDescriptionCount = TEST_COUNT(bindings);
    graphics->vertex_input.pVertexBindingDescriptions = bindings;
    graphics->vertex_input.vertexAttributeDescriptionCount = ATTRIBUTE_COUNT;
    graphics->vertex_input.pVertexAttributeDescriptions = attributes;
}

static void set_vertex_input(link_bed *bed, VkCommandBuffer commands)
{
    const VkVertexInputAttributeDescription *attributes = attributes_of(bed);
    VkVertexInputBindingDescription2EXT bindings2[TEST_COUNT(bindings)];
    VkVertexInputAttributeDescription2EXT attributes2[ATTRIBUTE_COUNT];
    for (size_t i = 0; i < TEST_COUNT(bindings); i++) {
        bindings2[i] = (VkVertexInputBindingDescription2EXT){
            .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
            .binding = bindings[i].binding,
            .stride = bindings[i].stride,
            .inputRate = bindings[i].inputRate,
            .divisor = 1,
        };
    }
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        attributes2[i] = (VkVertexInputAttributeDescription2EXT){
            .sType = VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT,
            .location = attributes[i].location,
            .binding = attributes[i].binding,
            .format = attributes[i].format,
            .offset = attributes[i].offset,
        };
    }
    PFN_vkCmdSetVertexInputEXT set = TEST_DEVICE_CALL(bed->device, vkCmdSetVertexInputEXT);
    set(commands, TEST_COUNT(bindings), bindings2, ATTRIBUTE_COUNT, attributes2);
}

static VkCommandBuffer begin_drawing(link_bed *bed, VkPipeline pipeline)
{
    VkCommandBuffer commands = test_render_begin(bed->device, &bed->descriptors);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    return commands;
}

static void draw_attributes(link_bed *bed, VkCommandBuffer commands)
{
    struct {
        uint32_t vertices[VERTICES][VERTEX_WORDS];
        uint32_t instances[INSTANCES][INSTANCE_WORDS];
    } data;
    for (uint32_t i = 0; i < VERTICES; i++)
        link_words(bed, i, 0, VERTEX_WORDS, data.vertices[i]);
    for (uint32_t i = 0; i < INSTANCES; i++)
        link_words(bed, 10 + i, 0, INSTANCE_WORDS, data.instances[i]);
    bed->links->reports[0].given = VERTEX_WORDS;
    bed->links->reports[1].given = INSTANCE_WORDS;

    test_buffer buffer = test_buffer_create(bed->device, &data, sizeof data, 0);
    vkCmdBindVertexBuffers(commands, 0, 2, (VkBuffer[]){buffer.buffer, buffer.buffer},
                           (VkDeviceSize[]){0, sizeof data.vertices});
    vkCmdDraw(commands, VERTICES, INSTANCES, 0, 0);
    test_render_submit(bed->device, commands);
    test_buffer_destroy(bed->device, &buffer);
    link_expect(bed, 3);
}

void test_static_vertex_input(void **state)
{
    link_bed *bed = *state;
    test_graphics graphics;
    begin_with_attributes(bed, &graphics);
    VkPipeline pipeline = test_graphics_create(bed->device, &graphics);
    draw_attributes(bed, begin_drawing(bed, pipeline));
    link_finish(bed, pipeline);
}

void test_dynamic_vertex_input(void **state)
{
    link_bed *bed = *state;
    link_require(bed, "VK_EXT_vertex_input_dynamic_state");
    test_graphics graphics;
    begin_without_rasterization(bed, &graphics, shader_of(bed));
    graphics.info.pVertexInputState = NULL;
    graphics.dynamic.dynamicStateCount = 1;
    graphics.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_VERTEX_INPUT_EXT};
    VkPipeline pipeline = test_graphics_create(bed->device, &graphics);
    VkCommandBuffer commands = begin_drawing(bed, pipeline);
    set_vertex_input(bed, commands);
    draw_attributes(bed, commands);
    link_finish(bed, pipeline);
}

void test_vertex_input_library(void **state)
{
    link_bed *bed = *state;
    link_require(bed, "VK_EXT_graphics_pipeline_library");
    test_graphics graphics;
    VkPipeline libraries[4];
    begin_with_attributes(bed, &graphics);
    VkPipeline pipeline = test_graphics_link(bed->device, &graphics, libraries);
    draw_attributes(bed, begin_drawing(bed, pipeline));
    link_finish(bed, pipeline);
    for (size_t i = 0; i < TEST_COUNT(libraries); i++)
        vkDestroyPipeline(bed->device->device, libraries[i], NULL);
}

void test_vertex_input_of_shader_object(void **state)
{
    link_bed *bed = *state;
    link_require(bed, "VK_EXT_shader_object");
#ifdef VK_EXT_shader_object
    test_code code = link_code(shader_of(bed));
    const VkShaderCreateInfoEXT info =
        test_shader_object_info(VK_SHADER_STAGE_VERTEX_BIT, code, &bed->descriptors);
    const VkShaderStageFlagBits stages[] = {
        VK_SHADER_STAGE_VERTEX_BIT,
        VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
        VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
        VK_SHADER_STAGE_GEOMETRY_BIT,
        VK_SHADER_STAGE_FRAGMENT_BIT,
        VK_SHADER_STAGE_TASK_BIT_EXT,
        VK_SHADER_STAGE_MESH_BIT_EXT,
    };
    VkShaderEXT shaders[TEST_COUNT(stages)] = {0};
    VkDevice device = bed->device->device;
    TEST_VK(TEST_DEVICE_CALL(bed->device, vkCreateShadersEXT)(device, 1, &info, NULL, shaders));
    free(code.words);

    VkCommandBuffer commands = test_render_begin(bed->device, &bed->descriptors);
    TEST_DEVICE_CALL(bed->device, vkCmdBindShadersEXT)
    (commands, TEST_COUNT(stages), stages, shaders);
    test_render_set_state(bed->device, commands);
    set_vertex_input(bed, commands);
    draw_attributes(bed, commands);
    TEST_DEVICE_CALL(bed->device, vkDestroyShaderEXT)(device, shaders[0], NULL);
#else
    skip();
#endif
}

typedef uint8_t feedback[2][VERTICES][FEEDBACK_STRIDE];

static void expect_feedback(const link_bed *bed, const void *captured)
{
    /* The outputs of feedback.vert, in the order that it gives them. */
    static const struct {
        uint32_t buffer, offset, words;
    } outputs[] = {
        {0, 0, 6},  {0, 32, 2}, {0, 24, 1}, {0, 40, 12}, {0, 96, 12}, {0, 152, 8}, {1, 8, 1},
        {1, 16, 6}, {1, 40, 2}, {1, 48, 1}, {1, 56, 6},  {1, 80, 8},  {1, 112, 2},
    };
    feedback expected;
    memset(expected, UNTOUCHED, sizeof expected);
    for (uint32_t vertex = 0; vertex < VERTICES; vertex++) {
        for (uint32_t i = 0, cursor = 0; i < TEST_COUNT(outputs); cursor += outputs[i++].words)
            link_words(bed, vertex, cursor, outputs[i].words,
                       &expected[outputs[i].buffer][vertex][outputs[i].offset]);
    }
    link_expect_bytes(bed, captured, expected, sizeof expected);
}

void test_transform_feedback(void **state)
{
    link_bed *bed = *state;
    link_require(bed, "VK_EXT_transform_feedback");
    test_graphics graphics;
    begin_without_rasterization(bed, &graphics, "feedback.vert");
    VkPipeline pipeline = test_graphics_create(bed->device, &graphics);
    test_buffer buffer = test_buffer_create(bed->device, NULL, sizeof(feedback),
                                            VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT);
    memset(buffer.data, UNTOUCHED, buffer.size);

    VkCommandBuffer commands = begin_drawing(bed, pipeline);
    PFN_vkCmdBindTransformFeedbackBuffersEXT bind =
        TEST_DEVICE_CALL(bed->device, vkCmdBindTransformFeedbackBuffersEXT);
    const VkDeviceSize half = buffer.size / 2;
    bind(commands, 0, 2, (VkBuffer[]){buffer.buffer, buffer.buffer}, (VkDeviceSize[]){0, half},
         (VkDeviceSize[]){half, half});
    TEST_DEVICE_CALL(bed->device, vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    vkCmdDraw(commands, VERTICES, 1, 0, 0);
    TEST_DEVICE_CALL(bed->device, vkCmdEndTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    test_render_submit(bed->device, commands);

    feedback captured;
    memcpy(captured, buffer.data, sizeof captured);
    test_buffer_destroy(bed->device, &buffer);
    link_finish(bed, pipeline);
    expect_feedback(bed, captured);
}
