/* Atomics in stages that have lanes whose atomics do nothing: no loop may wait for those. */
#include "graphics.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    INSTANCES = 50,
    SECONDS_UNTIL_HUNG = 60,
};

typedef struct counters {
    uint64_t runs, most;
    double sum;
} counters;

static VkShaderModule load_module(test_device *device, const char *path)
{
    test_code code = test_load(path);
    VkShaderModule module = test_module_create(device, code);
    free(code.words);
    return module;
}

static void draw(test_device *device, VkBool32 demotes)
{
    test_buffer buffer = test_buffer_create(device, NULL, 2 * sizeof(counters), 0);
    test_descriptors descriptors =
        test_descriptors_create(device, (test_binding[TEST_MAX_BINDINGS]){{.buffers = &buffer}});
    const VkSpecializationMapEntry entry = {.size = sizeof demotes};
    const VkSpecializationInfo constant = {1, &entry, sizeof demotes, &demotes};
    test_graphics graphics;
    test_graphics_init(&graphics, descriptors.layout);
    test_graphics_add(&graphics, VK_SHADER_STAGE_VERTEX_BIT,
                      load_module(device, TEST_BINARY_DIR "/count.vert.spv"));
    test_graphics_add(&graphics, VK_SHADER_STAGE_FRAGMENT_BIT,
                      load_module(device, TEST_BINARY_DIR "/count.frag.spv"))
        ->pSpecializationInfo = &constant;
    VkPipeline pipeline = test_graphics_create(device, &graphics);

    if (device->executes) {
        VkCommandBuffer commands = test_render_begin(device, &descriptors);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        vkCmdDraw(commands, 3, INSTANCES, 0, 0);
        test_render_submit(device, commands);
        const counters *stages = buffer.data;
        assert_true(stages[0].runs >= 3 * (uint64_t)INSTANCES);
        assert_int_equal(stages[1].runs, demotes ? INSTANCES : 2 * INSTANCES);
        for (int i = 0; i < 2; i++) {
            assert_int_equal(stages[i].most, stages[i].runs << 31);
            assert_true(stages[i].sum == (double)stages[i].runs);
        }
    }

    vkDestroyPipeline(device->device, pipeline, NULL);
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(device->device, graphics.stages[i].module, NULL);
    test_descriptors_destroy(device, &descriptors);
    test_buffer_destroy(device, &buffer);
}

static void only_real_invocations_count(void **settings)
{
    test_device *device = test_device_open(
        &(test_device_params){.settings = *settings, .extensions = "VK_EXT_shader_atomic_float"});
    draw(device, VK_FALSE);
    draw(device, VK_TRUE);
    test_device_close(device);
}

int main(void)
{
    alarm(SECONDS_UNTIL_HUNG);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(only_real_invocations_count, "atomics64=on int64=force"),
        cmocka_unit_test_prestate(only_real_invocations_count, "atomics64=on"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
