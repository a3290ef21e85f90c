/* Times each kernel in each precision and with each peer, in CPU time: the best of several rounds,
 * which take turns so that a busy machine slows all alike. */
#include "kernels.h"
#include "row.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Each has new pipelines, as where a driver puts its code can cost a third of the speed. */
    ROUNDS = 6,
    RUNNING_SECONDS = 1, /* of a round */
    GROUP_SIZE = 64
};

typedef enum contender {
    EXACT,
    FAST,
    F32,
    FLOATS,
    FLOOR,
    NATIVE, /* this and the next need 64-bit types of the device */
    MESA,
    CONTENDER_COUNT
} contender;

static const struct {
    const char *name, *settings;
    flavour with;
    double tolerance; /* of an error relative to 1 + |result| */
} contenders[CONTENDER_COUNT] = {
    [EXACT] = {"exact", "precision=exact cache_mb=0", WITH_DOUBLES, 0},
    [FAST] = {"fast", "precision=fast cache_mb=0", WITH_DOUBLES, 1e-11},
    [F32] = {"f32", "precision=f32 cache_mb=0", WITH_DOUBLES, 1e-3},
    [FLOATS] = {"floats", NULL, WITH_FLOATS, 1e-3},
    [FLOOR] = {"floor", NULL, WITH_WORDS, 0},
    [NATIVE] = {"native doubles", NULL, WITH_DOUBLES, 1e-12},
    [MESA] = {"Mesa soft-fp64", NULL, WITH_MESA, 1e-12},
};

typedef struct entry {
    test_device *device;
    test_buffer buffers[2];
    test_compute_params params;
    test_compute compute;
    double creation, run; /* in seconds */
} entry;

static test_device *devices[CONTENDER_COUNT];
static const char *driver;

static entry *entry_create(const kernel *k, contender who, const double *inputs)
{
    entry *e = test_alloc(sizeof *e);
    e->device = devices[who];
    e->creation = e->run = INFINITY;
    e->buffers[0] = test_buffer_create(e->device, inputs, k->input_count * sizeof(double), 0);
    e->buffers[1] = test_buffer_create(e->device, NULL, k->output_count * sizeof(double), 0);
    for (uint32_t i = 0; who == FLOATS && i < k->input_count; i++)
        ((float *)e->buffers[0].data)[i] = (float)inputs[i];
    e->params = (test_compute_params){
        .code = kernel_code(k, contenders[who].with),
        .bindings = {{.buffers = &e->buffers[0]}, {.buffers = &e->buffers[1]}},
        .push = &k->size,
        .push_size = sizeof k->size,
    };
    return e;
}

static void entry_destroy(entry *e)
{
    test_compute_destroy(&e->compute);
    test_buffer_destroy(e->device, &e->buffers[0]);
    test_buffer_destroy(e->device, &e->buffers[1]);
    free(e->params.code.words);
    free(e);
}

/* It includes a dispatch of one group, because lavapipe compiles only then. */
static void time_creation(entry *e)
{
    if (e->compute.pipeline)
        test_compute_destroy(&e->compute);
    double start = test_cpu_seconds();
    e->compute = test_compute_create(e->device, &e->params);
    test_compute_dispatch(&e->compute);
    e->creation = fmin(e->creation, test_cpu_seconds() - start);
}

/* The machine's speed changes within a second, so a turn is a single dispatch. */
static void time_runs(const kernel *k, entry *const e[CONTENDER_COUNT])
{
    const double end = test_cpu_seconds() + RUNNING_SECONDS;
    do {
        for (contender who = 0; who < CONTENDER_COUNT; who++) {
            if (!e[who])
                continue;
            e[who]->compute.params.groups[0] = k->invocations / GROUP_SIZE;
            double start = test_cpu_seconds();
            test_compute_dispatch(&e[who]->compute);
            e[who]->run = fmin(e[who]->run, test_cpu_seconds() - start);
        }
    } while (k != &inverse_kernel && test_cpu_seconds() < end);
}

static void check(const kernel *k, contender who, const entry *e, const double *inputs)
{
    /* The inverse's oracle is mathematics, not the same steps on the host. */
    double tolerance = fmax(contenders[who].tolerance, k == &inverse_kernel ? 1e-14 : 0);
    const void *outputs = e->buffers[1].data;
    for (uint32_t at = 0; at < k->output_count; at++) {
        double wanted = k->on_host(inputs, k->size, at);
        double got = who == FLOATS ? ((const float *)outputs)[at] : ((const double *)outputs)[at];
        if (!(fabs(got - wanted) <= tolerance * (1 + fabs(wanted))))
            test_fail("%s, %s: result %u is %a, not %a", k->name, contenders[who].name, at, got,
                      wanted);
    }
}

typedef struct comparison {
    const char *what;
    contender ours, peer;
    bool is_creation, expects_quicker;
    const char *must, *aim; /* for kernels that arithmetic bounds */
} comparison;

static void compare(const kernel *k, entry *const e[CONTENDER_COUNT], const comparison *of)
{
    double ours = of->is_creation ? e[of->ours]->creation : e[of->ours]->run;
    double peer = of->is_creation ? e[of->peer]->creation : e[of->peer]->run;
    char *measure =
        test_format("%s, %s, %s, %s", contenders[of->ours].name, of->what, k->name, driver);
    char *floor =
        e[FLOOR] && !of->is_creation ? test_format("; floor %.1f ms", 1e3 * e[FLOOR]->run) : NULL;
    char *detail =
        test_format("%.1f ms against %.1f ms%s", 1e3 * ours, 1e3 * peer, floor ? floor : "");
    bench_row(&(bench_result){.table = "Emulation on the CPU drivers",
                              .measure = measure,
                              .peer = contenders[of->peer].name,
                              .figure = of->expects_quicker ? peer / ours : ours / peer,
                              .unit = of->expects_quicker ? "times as fast" : "times as long",
                              .must = k->is_load_bound ? NULL : of->must,
                              .aim = k->is_load_bound ? NULL : of->aim,
                              .detail = detail});
    free(measure);
    free(floor);
    free(detail);
}

static void report(const kernel *k, entry *const e[CONTENDER_COUNT])
{
    static const comparison comparisons[] = {
        {"run time", EXACT, MESA, .expects_quicker = true, .must = ">=3", .aim = ">=5"},
        {"creation time", EXACT, MESA, true, true, .must = ">=4", .aim = ">=8"},
        {"run time", EXACT, .peer = NATIVE},
        {"run time", FAST, EXACT, .expects_quicker = true},
        {"run time", F32, .peer = FLOATS},
    };
    for (size_t i = 0; i < TEST_COUNT(comparisons); i++) {
        if (e[comparisons[i].peer])
            compare(k, e, &comparisons[i]);
    }
}

static void report_creation(const kernel *k, entry *const e[CONTENDER_COUNT])
{
    char *measure = test_format("exact, %s, %s", k->name, driver);
    char *detail =
        test_format("fast %.0f ms; f32 %.0f ms", 1e3 * e[FAST]->creation, 1e3 * e[F32]->creation);
    bench_row(&(bench_result){.table = "Pipeline creation with emulation",
                              .measure = measure,
                              .figure = 1e3 * e[EXACT]->creation,
                              .unit = "ms",
                              .detail = detail});
    free(measure);
    free(detail);
}

static bool takes_part(const kernel *k, contender who)
{
    if (k == &inverse_kernel)
        return who <= F32;
    if (who >= NATIVE && !devices[who]->features.shaderFloat64)
        return false;
    return who == FLOOR ? k->is_load_bound : who != MESA || !k->divides;
}

static void measure_kernel(const kernel *k)
{
    (void)fprintf(stderr, "emulation: %s on %s\n", k->name, driver);
    double *inputs = test_alloc(k->input_count * sizeof *inputs);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < k->input_count; i++)
        inputs[i] = (double)(int64_t)test_random(&seed) * 0x1p-65;

    entry *entries[CONTENDER_COUNT] = {0};
    for (contender who = 0; who < CONTENDER_COUNT; who++)
        entries[who] = takes_part(k, who) ? entry_create(k, who, inputs) : NULL;
    for (int round = 0; round < (k == &inverse_kernel ? 1 : ROUNDS); round++) {
        for (contender who = 0; who < CONTENDER_COUNT; who++) {
            if (entries[who])
                time_creation(entries[who]);
        }
        time_runs(k, entries);
    }
    for (contender who = 0; who < CONTENDER_COUNT; who++) {
        if (entries[who] && who != FLOOR)
            check(k, who, entries[who], inputs);
    }
    if (k != &inverse_kernel)
        report(k, entries);
    report_creation(k, entries);
    for (contender who = 0; who < CONTENDER_COUNT; who++) {
        if (entries[who])
            entry_destroy(entries[who]);
    }
    free(inputs);
}

/* Usage: bench_emulation [KERNEL] */
int main(int argc, char **argv)
{
    for (contender who = 0; who < CONTENDER_COUNT; who++) {
        devices[who] = test_device_open(&(test_device_params){
            .native = !contenders[who].settings,
            .settings = contenders[who].settings,
            .validation = TEST_VALIDATE_OFF,
        });
    }
    driver = strstr(devices[0]->properties.deviceName, "Swift") ? "SwiftShader" : "lavapipe";
    for (size_t i = 0; i <= TEST_COUNT(kernels); i++) {
        const kernel *k = i < TEST_COUNT(kernels) ? &kernels[i] : &inverse_kernel;
        if (argc < 2 || !strcmp(argv[1], k->name))
            measure_kernel(k);
    }
    for (contender who = 0; who < CONTENDER_COUNT; who++)
        test_device_close(devices[who]);
    return 0;
}
