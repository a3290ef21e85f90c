/* Invocations that have parted in a machine are together again at a derivative. */
#include <stdlib.h>
#include <string.h>

#include "graphics.h"

#define SCALE 0.3

typedef struct data {
    double scale;
    float slopes[2][2];
} data;

static double grow(double x)
{
    volatile double product = x * 1.01;
    return product + 0.1;
}

static double stir(double x)
{
    return (grow(x) - SCALE) / (x + SCALE) - x;
}

static double walk(double x, unsigned steps)
{
    if (steps > 0)
        x = stir(x);
    if (steps > 1)
        x = stir(-x) / SCALE;
    return stir(x * SCALE);
}

static float value_at(unsigned place, unsigned round)
{
    double x = place;
    for (int i = 0; i < 16; i++)
        x = grow(x);
    for (unsigned i = 0; i <= round; i++) {
        x = walk(x, place + i);
        if (place == 1)
            x = walk(x, 1);
    }
    return (float)x;
}

static void add_stage(test_device *device, test_graphics *graphics, VkShaderStageFlagBits stage,
                      const char *path)
{
    test_code code = test_load(path);
    test_graphics_add(graphics, stage, test_module_create(device, code));
    free(code.words);
}

static void derivatives_see_the_neighbors(void **state)
{
    (void)state;
    test_device *device = test_device_open(&(test_device_params){.settings = "compact=always"});
    test_buffer buffer = test_buffer_create(device, &(data){.scale = SCALE}, sizeof(data), 0);
    test_descriptors descriptors =
        test_descriptors_create(device, (test_binding[TEST_MAX_BINDINGS]){{.buffers = &buffer}});
    test_graphics graphics;
    test_graphics_init(&graphics, descriptors.layout);
    add_stage(device, &graphics, VK_SHADER_STAGE_VERTEX_BIT,
              TEST_BINARY_DIR "/derivatives.vert.spv");
    add_stage(device, &graphics, VK_SHADER_STAGE_FRAGMENT_BIT,
              TEST_BINARY_DIR "/derivatives.frag.spv");
    VkPipeline pipeline = test_graphics_create(device, &graphics);

    char *text = NULL;
    test_check_dumps(device, &text);
    /* lavapipe would end a machine's loop before its helpers are done, so it gets none. */
    const bool is_compacted = strncmp(device->properties.deviceName, "llvmpipe", 8) != 0;
    assert_int_equal(strstr(text, "PhysicalStorageBuffer64") != NULL, is_compacted);
    assert_int_equal(strstr(text, "OpVariable %_ptr_Function__arr_v2uint") != NULL, is_compacted);
    free(text);

    VkCommandBuffer commands = test_render_begin(device, &descriptors);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    test_render_submit(device, commands);
    const data *got = buffer.data;
    for (unsigned round = 0; round < 2; round++) {
        const float expected[] = {value_at(1, round) - value_at(0, round),
                                  value_at(2, round) - value_at(0, round)};
        assert_memory_equal(got->slopes[round], expected, sizeof expected);
    }

    vkDestroyPipeline(device->device, pipeline, NULL);
    for (uint32_t i = 0; i < graphics.info.stageCount; i++)
        vkDestroyShaderModule(device->device, graphics.stages[i].module, NULL);
    test_descriptors_destroy(device, &descriptors);
    test_buffer_destroy(device, &buffer);
    test_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(derivatives_see_the_neighbors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
