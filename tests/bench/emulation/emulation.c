/* Times each kernel in each precision and with each peer, in CPU time: the best of several rounds,
 * which take turns so that a busy machine slows all alike. */
#include "kernels.h"
#include "row.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 5,
    GROUP_SIZE = 64
};

typedef enum contender {
    EXACT,
    FAST,
    F32,
    FLOATS,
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
    [NATIVE] = {"native doubles", NULL, WITH_DOUBLES, 1e-12},
    [MESA] = {"Mesa soft-fp64", NULL, WITH_MESA, 1e-12},
};

typedef struct entry {
    test_device *device;
    test_buffer buffers[2];
    test_compute_params params;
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
    test_buffer_destroy(e->device, &e->buffers[0]);
    test_buffer_destroy(e->device, &e->buffers[1]);
    free(e->params.code.words);
    free(e);
}

/* Creation includes a dispatch of one group, because lavapipe compiles only then. */
static void time_round(const kernel *k, entry *e)
{
    double start = bench_cpu_seconds();
    test_compute compute = test_compute_create(e->device, &e->params);
    test_compute_dispatch(&compute);
    e->creation = fmin(e->creation, bench_cpu_seconds() - start);

    compute.params.groups[0] = k->output_count / GROUP_SIZE;
    double end = bench_cpu_seconds() + 0.1;
    do {
        start = bench_cpu_seconds();
        test_compute_dispatch(&compute);
        e->run = fmin(e->run, bench_cpu_seconds() - start);
    } while (bench_cpu_seconds() < end);
    test_compute_destroy(&compute);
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

/* A row for how many times as long `slow` takes as `quick`. */
static void compare(const kernel *k, const char *what, bench_result row, double slow, double quick)
{
    char *measure = test_format("%s, %s, %s", what, k->name, driver);
    bool we_are_quick = row.must ? row.must[0] == '>' : row.aim && row.aim[0] == '>';
    char *detail = test_format("%.1f ms against %.1f ms", 1e3 * (we_are_quick ? quick : slow),
                               1e3 * (we_are_quick ? slow : quick));
    row.table = "Emulation";
    row.measure = measure;
    row.figure = slow / quick;
    row.unit = we_are_quick ? "times as fast" : "times as long";
    row.detail = detail;
    bench_row(&row);
    free(measure);
    free(detail);
}

static void report(const kernel *k, entry *const e[CONTENDER_COUNT])
{
    if (e[MESA]) {
        compare(k, "exact, run time",
                (bench_result){.peer = contenders[MESA].name, .must = ">=3", .aim = ">=5"},
                e[MESA]->run, e[EXACT]->run);
        compare(k, "exact, creation time",
                (bench_result){.peer = contenders[MESA].name, .must = ">=4", .aim = ">=8"},
                e[MESA]->creation, e[EXACT]->creation);
    }
    compare(k, "fast, run time", (bench_result){.peer = "our exact", .must = ">=4"}, e[EXACT]->run,
            e[FAST]->run);
    compare(k, "f32, run time", (bench_result){.peer = "floats", .must = "<=1.3", .aim = "<=1"},
            e[F32]->run, e[FLOATS]->run);
    for (contender who = EXACT; e[NATIVE] && who <= F32; who++) {
        char *what = test_format("%s, run time", contenders[who].name);
        compare(k, what,
                (bench_result){.peer = contenders[NATIVE].name, .aim = who == FAST ? "<=3" : NULL},
                e[who]->run, e[NATIVE]->run);
        free(what);
    }
}

static void report_creation(const kernel *k, entry *const e[CONTENDER_COUNT])
{
    for (contender who = EXACT; who <= F32; who++) {
        char *measure = test_format("%s, %s, %s", contenders[who].name, k->name, driver);
        bench_row(&(bench_result){.table = "Pipeline creation with emulation",
                                  .measure = measure,
                                  .figure = 1e3 * e[who]->creation,
                                  .unit = "ms"});
        free(measure);
    }
}

static bool takes_part(const kernel *k, contender who)
{
    if (k == &inverse_kernel)
        return who <= F32;
    if (who >= NATIVE && !devices[who]->features.shaderFloat64)
        return false;
    return who != MESA || k->only_adds_and_multiplies;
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
                time_round(k, entries[who]);
        }
    }
    for (contender who = 0; who < CONTENDER_COUNT; who++) {
        if (entries[who])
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
