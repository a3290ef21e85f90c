/* What a pipeline costs the driver to create, and what its compiler says about the result. */
#include "testbed.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_STATISTICS = 64,
};

double test_cpu_seconds(void)
{
    /* Under a limit on CPU time, Linux gives the process's total as of the last timer tick. Asking
     * for the thread's brings it up to date. */
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static uint64_t peak_resident_bytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    assert_non_null(status);
    char line[256];
    uint64_t bytes = 0;
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, "VmHWM:", 6) == 0)
            bytes = strtoull(line + 6, NULL, 10) * 1024;
    }
    fclose(status);
    return bytes;
}

/* Returns what is resident now. */
static uint64_t restart_peak(void)
{
    malloc_trim(0);
    FILE *control = fopen("/proc/self/clear_refs", "w");
    assert_non_null(control);
    fputs("5", control);
    assert_int_equal(fclose(control), 0);
    return peak_resident_bytes();
}

static double value_of(const VkPipelineExecutableStatisticKHR *statistic)
{
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return (double)statistic->value.u64;
    default:
        return statistic->value.f64;
    }
}

/* Each compiler has its own names: the M1's, the Adreno's, the Radeon's. */
static uint64_t *field_for(test_cost *cost, const char *name)
{
    const struct {
        const char *name;
        uint64_t *field;
    } fields[] = {
        {"Instructions", &cost->instructions},
        {"Instruction Count", &cost->instructions},
        {"GPRs", &cost->registers},
        {"Registers used", &cost->registers},
        {"VGPRs", &cost->registers},
        {"Spills", &cost->spills},
        {"STP Count", &cost->spills},
        {"Spilled VGPRs", &cost->spills},
    };
    for (size_t i = 0; i < TEST_COUNT(fields); i++) {
        if (strcmp(fields[i].name, name) == 0)
            return fields[i].field;
    }
    return NULL;
}

static void read_statistics(test_device *device, VkPipeline pipeline, test_cost *cost)
{
    const VkPipelineExecutableInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS] = {0};
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    TEST_VK(TEST_DEVICE_CALL(device, vkGetPipelineExecutableStatisticsKHR)(device->device, &info,
                                                                           &count, statistics));

    FILE *text = fmemopen(cost->statistics, sizeof cost->statistics, "w");
    for (uint32_t i = 0; i < count; i++) {
        double value = value_of(&statistics[i]);
        uint64_t *field = field_for(cost, statistics[i].name);
        if (field)
            *field = (uint64_t)value;
        fprintf(text, "%s=%.17g\n", statistics[i].name, value);
    }
    fclose(text);
}

test_cost test_compute_cost(test_device *device, const test_compute_params *params)
{
    test_compute_params measured = *params;
    if (device->has_statistics)
        measured.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    test_buffer filler = test_buffer_create(device, NULL, sizeof(double), 0);
    for (int i = 0; i < TEST_MAX_BINDINGS; i++) {
        if (!measured.bindings[i].buffers)
            measured.bindings[i].buffers = &filler;
    }

    uint64_t resident = restart_peak();
    double start = test_cpu_seconds();
    test_compute compute = test_compute_create(device, &measured);
    test_cost cost = {.cpu_seconds = test_cpu_seconds() - start};
    uint64_t peak = peak_resident_bytes();
    cost.peak_bytes = peak > resident ? peak - resident : 0;

    if (device->has_statistics)
        read_statistics(device, compute.pipeline, &cost);
    test_compute_destroy(&compute);
    test_buffer_destroy(device, &filler);
    test_check_messages(device);
    return cost;
}
