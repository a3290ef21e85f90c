/* compaction-timer SETTINGS SECONDS MODULE [INPUT OUTPUT GROUPS]
 * Prints the CPU seconds of creating a compute pipeline, the process's peak memory in bytes, and
 * the CPU seconds of the fastest of a few runs on INPUT. lavapipe compiles when a pipeline is first
 * dispatched, so creating includes a dispatch of no groups. SIGPROF ends it if that takes SECONDS.
 */
#include "testbed.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>

enum {
    RUNS = 15
};

static void limit_cpu_time(double seconds)
{
    const struct itimerval timer = {
        .it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}};
    assert_int_equal(setitimer(ITIMER_PROF, &timer, NULL), 0);
}

static void dispatch_nothing(const test_compute *compute)
{
    VkCommandBuffer commands = test_commands_begin(compute->device);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute->descriptors.layout,
                            0, 1, &compute->descriptors.set, 0, NULL);
    vkCmdDispatch(commands, 0, 1, 1);
    test_commands_submit(compute->device, commands);
}

static double fastest_run(const test_compute *compute, const test_buffer *buffer, test_code input)
{
    double fastest = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        memcpy(buffer->data, input.words, input.size);
        double start = test_cpu_seconds();
        test_compute_dispatch(compute);
        fastest = fmin(fastest, test_cpu_seconds() - start);
    }
    return fastest;
}

int main(int argc, char **argv)
{
    assert_true(argc == 4 || argc == 7);
    const bool runs = argc == 7;
    test_device *device = test_device_open(
        &(test_device_params){.settings = argv[1], .validation = TEST_VALIDATE_OFF});
    const test_code input = runs ? test_load(argv[4]) : (test_code){NULL, sizeof(double)};
    test_buffer buffer = test_buffer_create(device, NULL, input.size, 0);
    test_compute_params params = {.code = test_load(argv[3])};
    params.groups[0] = runs ? (uint32_t)strtoul(argv[6], NULL, 10) : 1;
    for (int i = 0; i < TEST_MAX_BINDINGS; i++)
        params.bindings[i].buffers = &buffer;

    limit_cpu_time(strtod(argv[2], NULL));
    const double start = test_cpu_seconds();
    test_compute compute = test_compute_create(device, &params);
    if (device->executes)
        dispatch_nothing(&compute);
    const double creating = test_cpu_seconds() - start;
    limit_cpu_time(0);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%g %ld %g\n", creating, usage.ru_maxrss * 1024,
           runs ? fastest_run(&compute, &buffer, input) : 0);

    if (runs) {
        FILE *output = fopen(argv[5], "wb");
        assert_true(output && fwrite(buffer.data, input.size, 1, output) == 1 && !fclose(output));
    }
    test_compute_destroy(&compute);
    test_buffer_destroy(device, &buffer);
    test_device_close(device);
    free(input.words), free(params.code.words);
    return 0;
}
