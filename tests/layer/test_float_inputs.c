/* A vertex shader that reads floats from attributes of doubles gets what it gets from floats, by
 * every way of setting vertex input; or the layer warns. Validation is below it. */
#include "graphics.h"
#include "probe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FLOATS TEST_BINARY_DIR "/floats.vert"
#define LIBRARIES "VK_EXT_graphics_pipeline_library VK_KHR_pipeline_library"

enum {
    ATTRIBUTES = 9,
    REPORTED = 28,
    INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    SHADER = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    FRAGMENTS = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
};

/* Of floats.vert. Some have the next location free for their second half, and some do not. */
static const struct {
    uint32_t location, components;
    bool stays_floats;
} layout[ATTRIBUTES] = {{0, 3, false}, {1, 1, false}, {2, 4, false}, {3, 4, true}, {4, 3, false},
                        {6, 4, false}, {7, 2, false}, {8, 2, false}, {9, 3, false}};

struct vertex {
    union {
        double doubles[4];
        float floats[4];
    } attributes[ATTRIBUTES];
};

static struct {
    test_device *device;
    char log[512];
    test_buffer report;
    test_descriptors descriptors;
    test_code code;
    VkShaderModule module;
    test_graphics graphics;
    VkVertexInputAttributeDescription attributes[ATTRIBUTES];
    struct vertex vertex;
    float expected[REPORTED];
    VkPipeline made[16];
    size_t made_count;
} bed;

static const VkVertexInputBindingDescription binding = {0, sizeof(struct vertex),
                                                        VK_VERTEX_INPUT_RATE_VERTEX};

static void describe_vertex(bool in_doubles)
{
    static const double position[] = {1.5, -20.25, 300.1, -1e-3};
    for (uint32_t i = 0; i < ATTRIBUTES; i++) {
        bool is_wide = in_doubles && !layout[i].stays_floats;
        VkFormat single = is_wide ? VK_FORMAT_R64_SFLOAT : VK_FORMAT_R32_SFLOAT;
        bed.attributes[i] = (VkVertexInputAttributeDescription){
            layout[i].location, 0, single + 3 * (layout[i].components - 1),
            i * sizeof *bed.vertex.attributes};
        for (uint32_t k = 0; k < 4; k++) {
            double value = position[k] + i / 3.0;
            if (is_wide)
                bed.vertex.attributes[i].doubles[k] = value;
            else
                bed.vertex.attributes[i].floats[k] = (float)value;
        }
    }
}

static void draw(VkCommandBuffer commands)
{
    memset(bed.report.data, 0, bed.report.size);
    test_buffer buffer = test_buffer_create(bed.device, &bed.vertex, sizeof bed.vertex, 0);
    vkCmdBindVertexBuffers(commands, 0, 1, &buffer.buffer, &(VkDeviceSize){0});
    vkCmdDraw(commands, 1, 1, 0, 0);
    test_render_submit(bed.device, commands);
    test_buffer_destroy(bed.device, &buffer);
}

static VkCommandBuffer bind(VkPipeline pipeline)
{
    VkCommandBuffer commands = test_render_begin(bed.device, &bed.descriptors);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    return commands;
}

/* With these parts of its own, and these libraries. Without any part or library, it is whole. */
static VkPipeline create(uint32_t parts, bool is_library, uint32_t count, const VkPipeline *linked)
{
    const VkPipelineLibraryCreateInfoKHR libraries = {
        VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, bed.graphics.info.pNext, count, linked};
    const VkGraphicsPipelineLibraryCreateInfoEXT own = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, (void *)&libraries, parts};
    VkGraphicsPipelineCreateInfo info = bed.graphics.info;
    if (parts || count) {
        info.pNext = parts ? (const void *)&own : &libraries;
        info.stageCount = parts & SHADER ? 1 : 0;
    }
    info.flags = is_library ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0;
    VkPipeline *pipeline = &bed.made[bed.made_count++];
    TEST_VK(vkCreateGraphicsPipelines(bed.device->device, NULL, 1, &info, NULL, pipeline));
    return *pipeline;
}

static VkPipeline library(uint32_t parts)
{
    return create(parts, true, 0, NULL);
}

/* Draws the float twin, and then turns to doubles. */
static void open_with(const char *extensions, const char *needed, const char *settings,
                      const char *shader)
{
    memset(&bed, 0, sizeof bed);
    snprintf(bed.log, sizeof bed.log, "%s/float-inputs.log", getenv("TMPDIR"));
    remove(bed.log);
    char all[1024];
    snprintf(all, sizeof all, "log_file=%s %s", bed.log, settings);
    probe p = probe_open(&(test_device_params){.settings = all, .extensions = extensions}, needed);
    probe_leave(&p);
    bed.device = p.device;
    bed.report = test_buffer_create(bed.device, NULL, sizeof bed.expected, 0);
    bed.descriptors = test_descriptors_create(
        bed.device, (test_binding[TEST_MAX_BINDINGS]){{.buffers = &bed.report}});
    bed.code = test_load(shader);
    bed.module = test_module_create(bed.device, bed.code);
    const VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, VK_OBJECT_TYPE_SHADER_MODULE,
                                                (uint64_t)bed.module, "scene"};
    TEST_VK(
        TEST_INSTANCE_CALL(bed.device, vkSetDebugUtilsObjectNameEXT)(bed.device->device, &name));

    test_graphics_init(&bed.graphics, bed.descriptors.layout);
    test_graphics_add(&bed.graphics, VK_SHADER_STAGE_VERTEX_BIT, bed.module);
    bed.graphics.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    bed.graphics.vertex_input.vertexBindingDescriptionCount = 1;
    bed.graphics.vertex_input.pVertexBindingDescriptions = &binding;
    bed.graphics.vertex_input.vertexAttributeDescriptionCount = ATTRIBUTES;
    bed.graphics.vertex_input.pVertexAttributeDescriptions = bed.attributes;
    describe_vertex(false);
    draw(bind(create(0, false, 0, NULL)));
    memcpy(bed.expected, bed.report.data, sizeof bed.expected);
    assert_memory_equal(bed.expected, ((float[]){1.5F, -20.25F, 300.1F}), 3 * sizeof(float));
    describe_vertex(true);
}

/* `warning` is NULL if there must be none. */
static void close_expecting(const char *warning)
{
    while (bed.made_count)
        vkDestroyPipeline(bed.device->device, bed.made[--bed.made_count], NULL);
    vkDestroyShaderModule(bed.device->device, bed.module, NULL);
    test_descriptors_destroy(bed.device, &bed.descriptors);
    test_buffer_destroy(bed.device, &bed.report);
    test_device_close(bed.device);
    test_code log = test_load(bed.log);
    const char *text = (const char *)log.words, *found = warning ? strstr(text, warning) : NULL;
    if (warning ? !found || strstr(found + 1, warning) : log.size != 0)
        test_fail("the log has:\n%s", text);
    free(log.words);
    free(bed.code.words);
}

static void expect_the_twins_floats(VkPipeline pipeline)
{
    draw(bind(pipeline));
    assert_memory_equal(bed.report.data, bed.expected, sizeof bed.expected);
}

static void expect_the_dumps_to_repeat(void)
{
    char *command = test_format("cd %s && grep -q double-attribute *.sh && for s in *.sh; do "
                                "sh $s && cmp ${s%%sh}out.spv ${s%%sh}again.spv || exit; done",
                                bed.device->dump_dir);
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c): the dumps are shell scripts
    free(command);
}

static void a_whole_pipeline_converts(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"", FLOATS ".spv"},
                                           {"precision=fast optimize=false", FLOATS ".spv"},
                                           {"precision=f32 strip=true", FLOATS ".1.5.spv"}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        open_with("", NULL, cases[i][0], cases[i][1]);
        expect_the_twins_floats(create(0, false, 0, NULL));
        describe_vertex(false);
        expect_the_twins_floats(create(0, false, 0, NULL));
        expect_the_dumps_to_repeat();
        close_expecting(NULL);
    }
}

static void libraries_convert_however_they_are_joined(void **state)
{
    (void)state;
    open_with(LIBRARIES, "VK_EXT_graphics_pipeline_library", "", FLOATS ".spv");
    VkPipeline input = library(INPUT), shader = library(SHADER), rest = library(FRAGMENTS);
    VkPipeline both = library(INPUT | SHADER);
    VkPipeline nested = create(0, true, 2, (VkPipeline[]){shader, rest});
    expect_the_twins_floats(create(0, false, 3, (VkPipeline[]){input, shader, rest}));
    expect_the_twins_floats(create(0, false, 2, (VkPipeline[]){both, rest}));
    expect_the_twins_floats(create(0, false, 2, (VkPipeline[]){nested, input}));
    expect_the_twins_floats(create(SHADER, false, 2, (VkPipeline[]){input, rest}));
    expect_the_twins_floats(create(INPUT, false, 2, (VkPipeline[]){shader, rest}));
    describe_vertex(false);
    expect_the_twins_floats(create(0, false, 2, (VkPipeline[]){library(INPUT), nested}));
    close_expecting(NULL);
}

/* A twin would read integers from those floats, to which validation objects. */
static void a_library_that_links_an_input_of_floats_gets_no_twin(void **state)
{
    (void)state;
    open_with(LIBRARIES, "VK_EXT_graphics_pipeline_library", "", FLOATS ".spv");
    library(INPUT);
    describe_vertex(false);
    VkPipeline input = library(INPUT), rest = library(FRAGMENTS);
    VkPipeline own = create(SHADER, true, 1, &input);
    VkPipeline nested = create(0, true, 2, (VkPipeline[]){input, library(SHADER)});
    expect_the_twins_floats(create(0, false, 2, (VkPipeline[]){own, rest}));
    expect_the_twins_floats(create(0, false, 2, (VkPipeline[]){nested, rest}));
    close_expecting(NULL);
}

#define POSITION_WARNING                                                         \
    "that reads floats at location 0 gets wrong values if it is drawn with the " \
    "VK_FORMAT_R64G64B64_SFLOAT there, since "

static void a_shader_library_that_came_first_gets_a_warning(void **state)
{
    (void)state;
    open_with(LIBRARIES, "VK_EXT_graphics_pipeline_library", "", FLOATS ".spv");
    VkPipeline shader = library(SHADER), input = library(INPUT);
    create(0, false, 3, (VkPipeline[]){input, shader, library(FRAGMENTS)});
    bed.device->validation_messages = 0; /* about that mismatch */
    close_expecting("\"scene\" " POSITION_WARNING "its library");
}

static void set_vertex_input_twice(void)
{
    const VkVertexInputBindingDescription2EXT bound = {
        VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT, .stride = binding.stride,
        .divisor = 1};
    const VkVertexInputAttributeDescription2EXT position = {
        VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT,
        .format = VK_FORMAT_R64G64B64_SFLOAT};
    VkCommandBuffer commands = test_commands_begin(bed.device);
    for (int i = 0; i < 2; i++)
        TEST_DEVICE_CALL(bed.device, vkCmdSetVertexInputEXT)(commands, 1, &bound, 1, &position);
    test_commands_submit(bed.device, commands);
}

static void dynamic_vertex_input_gets_one_warning(void **state)
{
    (void)state;
    enum {
        UNUSED,
        WHOLE,
        LINKED,
        END
    };
    for (int use = UNUSED; use < END; use++) {
        open_with("VK_EXT_vertex_input_dynamic_state " LIBRARIES,
                  "VK_EXT_graphics_pipeline_library", "", FLOATS ".spv");
        VkPipeline shader = library(SHADER), rest = library(FRAGMENTS);
        bed.graphics.dynamic.dynamicStateCount = 1;
        bed.graphics.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_VERTEX_INPUT_EXT};
        if (use == WHOLE)
            create(0, false, 0, NULL);
        set_vertex_input_twice();
        if (use == LINKED)
            create(0, false, 3, (VkPipeline[]){library(INPUT), shader, rest});
        close_expecting(use == UNUSED ? NULL : "\"scene\" " POSITION_WARNING "vkCmdSetVertexInput");
    }
}

#ifdef VK_EXT_shader_object
static void a_shader_object_gets_the_same_warning(void **state)
{
    (void)state;
    open_with("VK_EXT_shader_object", "VK_EXT_shader_object", "", FLOATS ".spv");
    const VkShaderCreateInfoEXT info =
        test_shader_object_info(VK_SHADER_STAGE_VERTEX_BIT, bed.code, &bed.descriptors);
    VkShaderEXT shader;
    TEST_VK(TEST_DEVICE_CALL(bed.device, vkCreateShadersEXT)(bed.device->device, 1, &info, NULL,
                                                             &shader));
    set_vertex_input_twice();
    TEST_DEVICE_CALL(bed.device, vkDestroyShaderEXT)(bed.device->device, shader, NULL);
    close_expecting(POSITION_WARNING "vkCmdSetVertexInput");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_pipeline_converts),
        cmocka_unit_test(libraries_convert_however_they_are_joined),
        cmocka_unit_test(a_library_that_links_an_input_of_floats_gets_no_twin),
        cmocka_unit_test(a_shader_library_that_came_first_gets_a_warning),
        cmocka_unit_test(dynamic_vertex_input_gets_one_warning),
#ifdef VK_EXT_shader_object
        cmocka_unit_test(a_shader_object_gets_the_same_warning),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
