/* Runs the tests of stage interfaces in each precision. */
#include "link.h"

#include <stdlib.h>
#include <string.h>

#include "ray_tracing.h"

static const char *const settings[] = {
    "precision=exact",
    "precision=fast int64=force",
    "precision=f32 optimize=false",
    /* Only in the long run: */
    "precision=exact int64=force optimize=false",
    "precision=f32 int64=force",
};
static uint32_t group;
static bool is_long;

void link_words(const link_bed *bed, uint32_t vertex, uint32_t cursor, uint32_t count, void *words)
{
    for (size_t i = 0; i < count; i++, cursor++) {
        uint32_t word = (bed->links->seed + vertex * 1024 + cursor) * 0x9E3779B9U;
        word |= cursor % 3 == 0 ? 0x7FF00000U : 0;
        memcpy((char *)words + i * sizeof word, &word, sizeof word);
    }
}

test_code link_code(const char *name)
{
    char *path = test_format(TEST_BINARY_DIR "/%s.spv", name);
    test_code code = test_load(path);
    free(path);
    return code;
}

VkShaderModule link_module(link_bed *bed, const char *name)
{
    test_code code = link_code(name);
    assert_true(bed->module_count < MAX_MODULES);
    VkShaderModule module = bed->modules[bed->module_count++] =
        test_module_create(bed->device, code);
    free(code.words);
    return module;
}

void link_expect(link_bed *bed, uint32_t mask)
{
    for (uint32_t i = 0; i < MAX_LINKS && bed->device->executes; i++) {
        link_report report = bed->links->reports[i];
        if (report.wrong || report.given != report.taken || (report.given != 0) != (mask >> i & 1))
            test_fail("link %u of the mask %#x: %u words given, %u taken, wrong: %u", i, mask,
                      report.given, report.taken, report.wrong);
    }
    memset(bed->links->reports, 0, sizeof bed->links->reports);
}

void link_expect_bytes(const link_bed *bed, const void *actual, const void *expected, size_t size)
{
    if (bed->device->executes)
        assert_memory_equal(actual, expected, size);
}

static void destroy_modules(link_bed *bed)
{
    while (bed->module_count)
        vkDestroyShaderModule(bed->device->device, bed->modules[--bed->module_count], NULL);
}

void link_finish(link_bed *bed, VkPipeline pipeline)
{
    vkDestroyPipeline(bed->device->device, pipeline, NULL);
    destroy_modules(bed);
    test_check_dumps(bed->device, NULL);
}

void link_require(const link_bed *bed, const char *extension)
{
    if (test_has_extension(bed->device, extension))
        return;
    bool has_everything = strcmp(getenv("TEST_DRIVER"), "lavapipe") == 0 &&
                          bed->device->properties.apiVersion >= VK_MAKE_API_VERSION(0, 1, 4, 0);
    assert_false(has_everything);
    skip();
}

static int open_bed(void **state)
{
    link_bed *bed = *state = test_alloc(sizeof *bed);
    bed->device = test_device_open(&(test_device_params){
        .settings = settings[group],
        .extensions = TEST_RAY_TRACING_EXTENSIONS
        " VK_EXT_graphics_pipeline_library VK_EXT_mesh_shader VK_EXT_transform_feedback"
        " VK_EXT_vertex_input_dynamic_state VK_EXT_shader_object"
        " VK_EXT_descriptor_heap VK_KHR_maintenance5 VK_KHR_shader_untyped_pointers",
    });
    bed->buffer = test_buffer_create(bed->device, NULL, sizeof(link_buffer), 0);
    bed->links = bed->buffer.data;
    bed->group = group;
    bed->is_long = is_long;
    bed->descriptors = test_descriptors_create(
        bed->device, (test_binding[TEST_MAX_BINDINGS]){{.buffers = &bed->buffer}});
    return 0;
}

static int reset_bed(void **state)
{
    link_bed *bed = *state;
    destroy_modules(bed);
    *bed->links = (link_buffer){.seed = bed->links->seed + 0x12345};
    return 0;
}

static int close_bed(void **state)
{
    link_bed *bed = *state;
    destroy_modules(bed);
    test_descriptors_destroy(bed->device, &bed->descriptors);
    test_buffer_destroy(bed->device, &bed->buffer);
    test_device_close(bed->device);
    free(bed);
    return 0;
}

/* test_stages [--long] [PATTERN] */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(test_vertex_to_fragment, reset_bed),
        cmocka_unit_test_setup(test_initialized_outputs, reset_bed),
        cmocka_unit_test_setup(test_stages_compiled_apart, reset_bed),
        cmocka_unit_test_setup(test_tessellation_and_geometry, reset_bed),
        cmocka_unit_test_setup(test_task_and_mesh, reset_bed),
        cmocka_unit_test_setup(test_static_vertex_input, reset_bed),
        cmocka_unit_test_setup(test_dynamic_vertex_input, reset_bed),
        cmocka_unit_test_setup(test_vertex_input_library, reset_bed),
        cmocka_unit_test_setup(test_vertex_input_of_shader_object, reset_bed),
        cmocka_unit_test_setup(test_transform_feedback, reset_bed),
        cmocka_unit_test_setup(test_ray_tracing, reset_bed),
        cmocka_unit_test_setup(test_descriptor_heap, reset_bed),
    };
    is_long = argc > 1 && strcmp(argv[1], "--long") == 0;
    if (argc > 1 + is_long)
        cmocka_set_test_filter(argv[1 + is_long]);
    /* Else lavapipe spends seconds on each device compiling its builder of scenes. The cache is in
     * the run's scratch folder. */
    assert_int_equal(unsetenv("MESA_SHADER_CACHE_DISABLE"), 0);
    int failures = 0;
    for (group = 0; group < (is_long ? TEST_COUNT(settings) : 3); group++) {
        print_message("With %s:\n", settings[group]);
        failures += cmocka_run_group_tests(tests, open_bed, close_bed);
    }
    return failures != 0;
}
