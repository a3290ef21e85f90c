/* The CPU time of creating compute pipelines without doubles, with and without the layer. */
#include "constants.h"
#include "corpus.h"
#include "row.h"
#include "testbed.h"

#include <spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 24,
    MOST_MODULES = 24,
    LARGEST_MODULE = 16 << 10,
};

/* Whether any device runs it, with the test bed's layout. */
static bool is_plain(const corpus_module *module)
{
    EACH_INSTRUCTION(at, module->words, module->size)
    {
        uint32_t op = *at & SpvOpCodeMask;
        if ((op == SpvOpCapability && at[1] != SpvCapabilityShader) ||
            (op == SpvOpDecorate && at[2] == SpvDecorationBinding && at[3] >= TEST_MAX_BINDINGS))
            return false;
    }
    return module->size <= LARGEST_MODULE;
}

static void keep_a_sample(corpus *modules)
{
    for (size_t i = modules->count; i--;)
        if (!is_plain(&modules->modules[i]))
            corpus_remove(modules, i);
    size_t every = modules->count / MOST_MODULES + 1;
    for (size_t i = modules->count; i--;)
        if (i % every)
            corpus_remove(modules, i);
}

static double time_creation(test_device *device, const test_descriptors *descriptors,
                            const corpus_module *module)
{
    double start = test_cpu_seconds();
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = test_module_create(device, (test_code){module->words, module->size}),
                  .pName = "main"},
        .layout = descriptors->layout,
    };
    VkPipeline pipeline;
    TEST_VK(vkCreateComputePipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    double seconds = test_cpu_seconds() - start;
    vkDestroyPipeline(device->device, pipeline, NULL);
    vkDestroyShaderModule(device->device, info.stage.module, NULL);
    return seconds;
}

/* Devices are new in each round, so that nothing is cached. Lowers each of `best`. */
static void run_round(const corpus *modules, int round, double best[2][MOST_MODULES])
{
    test_device *devices[2];
    test_buffer buffers[2];
    test_descriptors descriptors[2];
    for (int layered = 0; layered < 2; layered++) {
        devices[layered] = test_device_open(&(test_device_params){
            .native = !layered, .settings = "fp64=auto", .validation = TEST_VALIDATE_OFF});
        buffers[layered] = test_buffer_create(devices[layered], NULL, 16, 0);
        test_binding bindings[TEST_MAX_BINDINGS];
        for (int i = 0; i < TEST_MAX_BINDINGS; i++)
            bindings[i] = (test_binding){.buffers = &buffers[layered]};
        descriptors[layered] = test_descriptors_create(devices[layered], bindings);
    }
    for (size_t i = 0; i < modules->count; i++) {
        for (int turn = 0; turn < 2; turn++) {
            int layered = (turn + round) % 2;
            double seconds =
                time_creation(devices[layered], &descriptors[layered], &modules->modules[i]);
            if (!round || seconds < best[layered][i])
                best[layered][i] = seconds;
        }
    }
    for (int layered = 0; layered < 2; layered++) {
        test_descriptors_destroy(devices[layered], &descriptors[layered]);
        test_buffer_destroy(devices[layered], &buffers[layered]);
        test_device_close(devices[layered]);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2)
        test_fail("usage: bench_creation LIBGGML_VULKAN");
    corpus modules = corpus_load(argv[1], 1);
    keep_a_sample(&modules);
    double best[2][MOST_MODULES], total[2] = {0}, worst = 0;
    for (int round = 0; round < ROUNDS; round++)
        run_round(&modules, round, best);
    for (size_t i = 0; i < 2 * modules.count; i++)
        total[i % 2] += best[i % 2][i / 2] * 1000 / (double)modules.count;
    for (size_t i = 0; i < modules.count; i++)
        if (best[1][i] / best[0][i] > worst)
            worst = best[1][i] / best[0][i];

    const char *driver = getenv("TEST_DRIVER");
    char measure[100], detail[100];
    snprintf(measure, sizeof measure, "Pipeline creation without doubles, %s",
             driver && strstr(driver, "swiftshader") ? "SwiftShader" : "lavapipe");
    snprintf(detail, sizeof detail, "%zu ggml shaders: %.3f against %.3f ms each; the worst %.2f",
             modules.count, total[1], total[0], worst);
    bench_row(&(bench_result){"Rewriting", measure, "the driver alone", total[1] / total[0],
                              "times the time", "<=1.02", "<=1", detail});
    corpus_free(&modules);
    return 0;
}
