/* vkfft native|SETTINGS LENGTH[xLENGTH[xLENGTH]] [BATCHES]
 * Runs VkFFT's double-precision transform. Prints the relative error against the definition in long
 * double, then the CPU seconds of planning and the first run, in which lavapipe compiles, and of
 * the fastest run. With BATCHES it is being timed, so validation is off. */
#include "testbed.h"

#include <complex.h>
#include <glslang/Public/resource_limits_c.h>
#define VKFFT_BACKEND 0
#include <vkFFT.h>

enum {
    AXES = 3,
    TIMED_RUNS = 8,
};

/* The definition of the transform, along one axis, whose elements are `stride` apart. */
static void transform_axis(long double complex *data, size_t count, size_t length, size_t stride)
{
    long double complex *roots = test_alloc(length * sizeof *roots);
    long double complex *sums = test_alloc(count * sizeof *sums);
    for (size_t i = 0; i < length; i++)
        roots[i] = cexpl(-2 * M_PIl * I * i / length);
    for (size_t at = 0; at < count; at++) {
        size_t k = at / stride % length, first = at - k * stride;
        for (size_t i = 0; i < length; i++)
            sums[at] += data[first + i * stride] * roots[i * k % length];
    }
    memcpy(data, sums, count * sizeof *sums);
    free(sums);
    free(roots);
}

static double relative_error(const double complex *input, const double complex *output,
                             const size_t sizes[AXES])
{
    const size_t count = sizes[0] * sizes[1] * sizes[2];
    long double complex *expected = test_alloc(count * sizeof *expected);
    for (size_t i = 0; i < count; i++)
        expected[i] = input[i];
    for (size_t axis = 0, stride = 1; axis < AXES; stride *= sizes[axis++])
        transform_axis(expected, count, sizes[axis], stride);
    long double error = 0, norm = 0;
    for (size_t i = 0; i < count; i++) {
        error = hypotl(error, cabsl(output[i] - expected[i]));
        norm = hypotl(norm, cabsl(expected[i]));
    }
    free(expected);
    return (double)(error / norm);
}

/* Reads "32x32", and gives the number of dimensions. */
static unsigned parse_shape(const char *text, size_t sizes[AXES])
{
    unsigned dimensions = 0;
    char *end;
    do {
        assert_true(dimensions < AXES);
        sizes[dimensions++] = strtoul(text, &end, 10);
        text = end + 1;
    } while (*end == 'x');
    return dimensions;
}

static void check_fft(VkFFTResult result)
{
    if (result != VKFFT_SUCCESS)
        test_fail("VkFFT gave error %d", result);
}

static double transform(test_device *device, VkFFTApplication *plan)
{
    VkCommandBuffer commands = test_commands_begin(device);
    check_fft(VkFFTAppend(plan, -1, &(VkFFTLaunchParams){.commandBuffer = &commands}));
    double start = test_cpu_seconds();
    test_commands_submit(device, commands);
    return test_cpu_seconds() - start;
}

int main(int argc, char **argv)
{
    assert_in_range(argc, 3, 4);
    const bool timed = argc == 4, native = strcmp(argv[1], "native") == 0;
    size_t sizes[AXES] = {1, 1, 1};
    const unsigned dimensions = parse_shape(argv[2], sizes);
    const size_t length = sizes[0] * sizes[1] * sizes[2];
    const size_t batches = timed ? strtoul(argv[3], NULL, 10) : 1;
    test_device *device = test_device_open(
        &(test_device_params){.native = native,
                              .settings = native ? NULL : argv[1],
                              .validation = timed ? TEST_VALIDATE_OFF : TEST_VALIDATE_BELOW});

    uint64_t size = length * batches * sizeof(double complex), seed = 1;
    double complex *input = test_alloc(size);
    for (size_t i = 0; i < 2 * length * batches; i++)
        ((double *)input)[i] = ldexp((double)(test_random(&seed) >> 11), -52) - 1;
    test_buffer buffer = test_buffer_create(device, NULL, size, 0);
    VkFence fence;
    const VkFenceCreateInfo unsignalled = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    TEST_VK(vkCreateFence(device->device, &unsignalled, NULL, &fence));

    VkFFTApplication plan = {0};
    double start = test_cpu_seconds();
    check_fft(initializeVkFFT(&plan, (VkFFTConfiguration){.FFTdim = dimensions,
                                                          .size = {sizes[0], sizes[1], sizes[2]},
                                                          .numberBatches = batches,
                                                          .doublePrecision = 1,
                                                          .makeForwardPlanOnly = 1,
                                                          .physicalDevice = &device->physical,
                                                          .device = &device->device,
                                                          .queue = &device->queue,
                                                          .commandPool = &device->pool,
                                                          .fence = &fence,
                                                          .buffer = &buffer.buffer,
                                                          .bufferSize = &size}));
    double planning = test_cpu_seconds() - start, fastest = INFINITY;
    device->made_pipeline = true;
    for (int run = 0; run < (timed ? TIMED_RUNS : 1); run++) {
        memcpy(buffer.data, input, size);
        double seconds = transform(device, &plan);
        fastest = fmin(fastest, seconds);
        if (run == 0)
            planning += seconds;
    }
    size_t last = length * (batches - 1);
    double error = relative_error(input + last, (double complex *)buffer.data + last, sizes);

    deleteVkFFT(&plan);
    vkDestroyFence(device->device, fence, NULL);
    test_buffer_destroy(device, &buffer);
    test_device_close(device);
    free(input);
    printf("%g %g %g\n", error, planning, fastest);
    return 0;
}
