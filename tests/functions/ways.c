#include "ways.h"

#include "../arithmetic/model.h"

#include <stdlib.h>
#include <string.h>
#include <vkrefit.h>

static way on_devices[] = {
    {"native", false, .settings = "fp64=auto"},
    {"exact", false, .settings = "precision=exact"},
    {"fast", true, .settings = "precision=fast"},
};

/* `exact` has floats only where they stand in for shifts. */
static way on_models[] = {
    {"exact swiftshader", false, .target = "swiftshader"},
    {"exact apple", false, .target = "apple"},
    {"exact adreno", false, .target = "adreno"},
    {"fast portable", true, .target = "portable"},
    {"fast apple", true, .target = "apple"},
    {"fast moltenvk", true, .target = "moltenvk"},
};

static test_code shader;

way *ways_open(size_t *count)
{
    shader = test_load(TEST_BINARY_DIR "/functions.comp.spv");
    const char *driver = getenv("TEST_DRIVER");
    if (!driver || !strcmp(driver, "none")) {
        *count = TEST_COUNT(on_models);
        return on_models;
    }
    test_device *plain = test_device_open(&(test_device_params){.native = true});
    const size_t first = !plain->features.shaderFloat64;
    test_device_close(plain);
    for (way *w = on_devices + first; w < on_devices + TEST_COUNT(on_devices); w++)
        w->device = test_device_open(&(test_device_params){.settings = w->settings});
    *count = TEST_COUNT(on_devices) - first;
    return on_devices + first;
}

void ways_close(way *ways, size_t count)
{
    for (const way *w = ways; w < ways + count; w++)
        if (w->device)
            test_device_close(w->device);
    free(shader.words);
}

typedef struct constants {
    uint32_t chosen;
    VkBool32 is_constant;
    arguments value;
} constants;

#define ENTRIES                          \
    {                                    \
        {0, 0, 4}, {1, 4, 4}, {2, 8, 8}, \
        {                                \
            3, 16, 8                     \
        }                                \
    }

static void run_on_device(const way *w, constants given, const arguments *all, double *results,
                          size_t count)
{
    static const VkSpecializationMapEntry entries[] = ENTRIES;
    const VkSpecializationInfo info = {TEST_COUNT(entries), entries, sizeof given, &given};
    test_buffer in = test_buffer_create(w->device, all, count * sizeof *all, 0);
    test_buffer out = test_buffer_create(w->device, NULL, count * sizeof *results, 0);
    test_compute_run(w->device, &(test_compute_params){
                                    .code = shader,
                                    .specialization = &info,
                                    .bindings = {{.buffers = &in}, {.buffers = &out}},
                                    .groups = {(uint32_t)(count / GROUP_SIZE)},
                                });
    memcpy(results, out.data, out.size);
    test_buffer_destroy(w->device, &in);
    test_buffer_destroy(w->device, &out);
}

static void run_on_model(const way *w, constants given, const arguments *all, double *results,
                         size_t count)
{
    static const vkrefit_spec_entry entries[] = ENTRIES;
    const vkrefit_rewrite_params request = {
        .struct_size = sizeof request,
        .specialization =
            &(vkrefit_specialization){TEST_COUNT(entries), entries, sizeof given, &given},
        .fp64 = w->is_fast ? VKREFIT_FP64_FAST : VKREFIT_FP64_EXACT,
        .target = model_target(w->target),
    };
    vkrefit_output *output = NULL;
    vkrefit_error error;
    if (vkrefit_code_rewrite(shader.words, shader.size, &request, &output, &error) != VKREFIT_OK)
        test_fail("%s", error.message);
    const liberties taken = {
        .always_fuses = (request.target->abilities & VKREFIT_HAS_FUSED_FMA) != 0,
        .flushes = true,
        .is_wayward = true,
        .rounds_either_way = !w->is_fast,
    };
    model *m =
        model_create(output->code, output->code_size, taken, (void *const[]){(void *)all, results});
    for (uint32_t i = 0; i < count; i++)
        model_run(m, i);
    model_destroy(m);
    vkrefit_output_destroy(output);
}

double *way_compute(const way *w, uint32_t number, const arguments *all, size_t count)
{
    double *results = test_alloc(count * sizeof *results);
    (w->device ? run_on_device : run_on_model)(w, (constants){.chosen = number}, all, results,
                                               count);
    return results;
}

double way_compute_constant(const way *w, uint32_t number, arguments value)
{
    static const arguments unused[GROUP_SIZE];
    double results[GROUP_SIZE] = {0};
    (w->device ? run_on_device : run_on_model)(w, (constants){number, true, value}, unused, results,
                                               GROUP_SIZE);
    return results[0];
}
