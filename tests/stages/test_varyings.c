/* 64-bit outputs reach the next stage's inputs, bit for bit. */
#include <stdlib.h>
#include <string.h>

#include "graphics.h"
#include "link.h"

enum {
    SET_COUNT = 3,
};

/* As in shaders/varyings.glsl. */
enum {
    FROM_VERTEX,
    FROM_CONTROL,
    PER_PATCH,
    FROM_EVALUATION,
    TO_FRAGMENT,
    FROM_TASK,
    PER_PRIMITIVE,
};

/* A pipeline in the making, with one set of varyings and one way of visiting them. */
typedef struct variant {
    link_bed *bed;
    test_graphics graphics;
    uint32_t set;
    uint32_t constants[2]; /* the link that the vertex stage gives to, and by_pieces */
    VkSpecializationInfo specialization;
} variant;

static void begin(variant *v, link_bed *bed, uint32_t index)
{
    static const VkSpecializationMapEntry entries[] = {{0, 0, 4}, {1, 4, 4}};
    *v = (variant){
        .bed = bed,
        .set = index % SET_COUNT,
        .constants = {TO_FRAGMENT, index % 2},
        .specialization = {TEST_COUNT(entries), entries, sizeof v->constants, v->constants},
    };
    test_graphics_init(&v->graphics, bed->descriptors.layout);
}

static void add_of_set(variant *v, VkShaderStageFlagBits stage, const char *source, uint32_t set)
{
    char *name = test_format("%s.%u", source, set);
    VkShaderModule module = link_module(v->bed, name);
    free(name);
    test_graphics_add(&v->graphics, stage, module)->pSpecializationInfo = &v->specialization;
}

static void add(variant *v, VkShaderStageFlagBits stage, const char *source)
{
    add_of_set(v, stage, source, v->set);
}

static void render(link_bed *bed, VkPipeline pipeline, uint32_t links)
{
    VkCommandBuffer commands = test_render_begin(bed->device, &bed->descriptors);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (links >> FROM_TASK & 1)
        TEST_DEVICE_CALL(bed->device, vkCmdDrawMeshTasksEXT)(commands, 1, 1, 1);
    else
        vkCmdDraw(commands, 3, 1, 0, 0);
    test_render_submit(bed->device, commands);
    link_finish(bed, pipeline);
}

static void draw(link_bed *bed, VkPipeline pipeline, uint32_t links)
{
    render(bed, pipeline, links);
    link_expect(bed, links);
}

/* Drivers take seconds over these, so the short run gives each precision one variant. `shift`
 * gives each kind of pipeline other ones. */
static void draw_variants(link_bed *bed, uint32_t shift, uint32_t (*add_stages)(variant *))
{
    for (uint32_t i = 0; i < (bed->is_long ? 2 * SET_COUNT : 1); i++) {
        variant v;
        begin(&v, bed, bed->group + shift + i);
        uint32_t links = add_stages(&v);
        draw(bed, test_graphics_create(bed->device, &v.graphics), links);
    }
}

static uint32_t add_two_stages(variant *v)
{
    add(v, VK_SHADER_STAGE_VERTEX_BIT, "link.vert");
    add(v, VK_SHADER_STAGE_FRAGMENT_BIT, "link.frag");
    return 1 << TO_FRAGMENT;
}

static uint32_t add_five_stages(variant *v)
{
    v->constants[0] = FROM_VERTEX;
    add(v, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, "link.tesc");
    add(v, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, "link.tese");
    add(v, VK_SHADER_STAGE_GEOMETRY_BIT, "link.geom");
    return add_two_stages(v) | 1 << FROM_VERTEX | 1 << FROM_CONTROL | 1 << PER_PATCH |
           1 << FROM_EVALUATION;
}

static uint32_t add_mesh_stages(variant *v)
{
    add_of_set(v, VK_SHADER_STAGE_TASK_BIT_EXT, "link.task", 0);
    add(v, VK_SHADER_STAGE_MESH_BIT_EXT, "link.mesh");
    add(v, VK_SHADER_STAGE_FRAGMENT_BIT, "link.frag.mesh");
    return 1 << FROM_TASK | 1 << TO_FRAGMENT | 1 << PER_PRIMITIVE;
}

void test_vertex_to_fragment(void **state)
{
    draw_variants(*state, 1, add_two_stages);
}

void test_initialized_outputs(void **state)
{
    static const double expected[] = {0, 0, 0, 0.1, 0.2, -1e300, 3, 0.2};
    link_bed *bed = *state;
    test_graphics graphics;
    test_graphics_init(&graphics, bed->descriptors.layout);
    test_graphics_add(&graphics, VK_SHADER_STAGE_VERTEX_BIT,
                      link_module(bed, "initialized.spvasm"));
    test_graphics_add(&graphics, VK_SHADER_STAGE_FRAGMENT_BIT,
                      link_module(bed, "initialized.frag"));
    render(bed, test_graphics_create(bed->device, &graphics), 0);
    link_expect_bytes(bed, bed->buffer.data, expected, sizeof expected);
}

void test_stages_compiled_apart(void **state)
{
    link_bed *bed = *state;
    link_require(bed, "VK_EXT_graphics_pipeline_library");
    variant v;
    VkPipeline libraries[4];
    begin(&v, bed, bed->group * SET_COUNT);
    add(&v, VK_SHADER_STAGE_VERTEX_BIT, "link.vert");
    add(&v, VK_SHADER_STAGE_FRAGMENT_BIT, "partial.frag");
    draw(bed, test_graphics_link(bed->device, &v.graphics, libraries), 1 << TO_FRAGMENT);
    for (size_t i = 0; i < TEST_COUNT(libraries); i++)
        vkDestroyPipeline(bed->device->device, libraries[i], NULL);
}

void test_tessellation_and_geometry(void **state)
{
    link_bed *bed = *state;
    if (strstr(getenv("TEST_DRIVER"), "swiftshader"))
        skip();
    assert_true(bed->device->features.tessellationShader);
    draw_variants(bed, 0, add_five_stages);
}

void test_task_and_mesh(void **state)
{
    link_require(*state, "VK_EXT_mesh_shader");
    draw_variants(*state, 4, add_mesh_stages);
}
