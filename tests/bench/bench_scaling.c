/* Time and peak memory at 10 and 100 times a module's size. */
#include "rewrite.h"
#include "row.h"
#include "shapes.h"
#include "testbed.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    BASE_COUNT = 500,
    SIZES = 3,
    ROUNDS = 5,
};

static const uint32_t factors[SIZES] = {1, 10, 100};

typedef struct usage {
    size_t now, peak;
} usage;

static void *counted_allocate(void *user, size_t size)
{
    usage *memory = user;
    void *block = malloc(size);
    memory->now += malloc_usable_size(block);
    if (memory->now > memory->peak)
        memory->peak = memory->now;
    return block;
}

static void counted_release(void *user, void *block)
{
    ((usage *)user)->now -= malloc_usable_size(block);
    free(block);
}

static vkrefit_output *rewrite(test_code code, const vkrefit_allocator *allocator)
{
    vkrefit_error error;
    vkrefit_output *output = rewrite_once(code.words, code.size,
                                          (vkrefit_rewrite_params){.allocator = allocator}, &error);
    if (!output || output->passed_through)
        test_fail("%s", output ? output->passed_through : error.message);
    return output;
}

/* Over the size of input plus output. */
static double peak_memory(test_code code, bool validate)
{
    usage memory = {0};
    vkrefit_output *output =
        rewrite(code, &(vkrefit_allocator){&memory, counted_allocate, counted_release});
    if (validate)
        test_validate((test_code){(uint32_t *)output->code, output->code_size});
    double ratio = (double)memory.peak / (double)(code.size + output->code_size);
    vkrefit_output_destroy(output);
    return ratio;
}

/* Every size gets the same number of bytes, in copies of its own, so none is favoured by finding
 * its input in the processor's cache. */
static double seconds_per_byte(const test_code *copies, uint32_t count)
{
    double start = test_cpu_seconds();
    for (uint32_t i = 0; i < count; i++)
        vkrefit_output_destroy(rewrite(copies[i], NULL));
    return (test_cpu_seconds() - start) / ((double)copies[0].size * count);
}

static void print_row(const char *what, const char *name, const double values[SIZES], double scale,
                      bench_result row)
{
    char measure[100], detail[100];
    snprintf(measure, sizeof measure, "%s, %s", what, name);
    snprintf(detail, sizeof detail, "%.1f, %.1f and %.1f%s at 1, 10 and 100 times the size",
             values[0] * scale, values[1] * scale, values[2] * scale, scale > 1 ? " ns/byte" : "");
    row.table = "Scaling";
    row.measure = measure;
    row.detail = detail;
    bench_row(&row);
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

static void measure(const char *name, shape *make, bool heap_is_kept)
{
    test_code copies[SIZES][100];
    double memory[SIZES], rounds[SIZES][ROUNDS], time[SIZES];
    for (int size = 0; size < SIZES; size++) {
        for (uint32_t i = 0; i < 100 / factors[size]; i++)
            copies[size][i] = make(BASE_COUNT * factors[size], 32);
        /* spirv-val is far from linear. */
        memory[size] = peak_memory(copies[size][0], size == 0 && heap_is_kept);
    }
    for (int round = 0; round < ROUNDS; round++)
        for (int size = 0; size < SIZES; size++)
            rounds[size][round] = seconds_per_byte(copies[size], 100 / factors[size]);
    for (int size = 0; size < SIZES; size++) {
        time[size] = bench_median(rounds[size], ROUNDS);
        for (uint32_t i = 0; i < 100 / factors[size]; i++)
            free(copies[size][i].words);
    }
    bench_result slowdown = {.figure = larger(time[1], time[2]) / time[0], .unit = "times"};
    if (!heap_is_kept) {
        print_row("Time per byte with malloc's defaults", name, time, 1e9, slowdown);
        return;
    }
    slowdown.must = "<=1.2";
    print_row("Time per byte when larger", name, time, 1e9, slowdown);
    print_row("Peak memory", name, memory, 1,
              (bench_result){.figure = larger(memory[1], memory[2]),
                             .unit = "times input + output",
                             .must = "<=12"});
}

static void measure_all(bool heap_is_kept)
{
    measure("many blocks", shape_blocks, heap_is_kept);
    measure("many types", shape_types, heap_is_kept);
    measure("many functions", shape_functions, heap_is_kept);
    measure("deep nesting", shape_nested_control, heap_is_kept);
}

int main(void)
{
    /* By default glibc reuses small blocks but gives large ones back to the kernel, so that only
     * large modules pay for fresh pages. The second run treats all sizes alike. */
    measure_all(false);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
    measure_all(true);
    return 0;
}
