#include "kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Every point is inside the set, so that all precisions do the same work. */
static double mandelbrot(const double *inputs, uint32_t size, uint32_t at)
{
    const double *c = &inputs[(size_t)2 * at];
    double x = c[0];
    double y = c[1];
    for (uint32_t i = 0; i < size; i++) {
        double next_x = x * x - y * y + c[0];
        y = 2 * x * y + c[1];
        x = next_x;
    }
    return x;
}

static double product(const double *inputs, uint32_t size, uint32_t at)
{
    double sum = 0;
    for (uint32_t i = 0; i < size; i++)
        sum += inputs[at / size * size + i] * inputs[(size + i) * size + at % size];
    return sum;
}

static double axpy(const double *inputs, uint32_t size, uint32_t at)
{
    return inputs[0] * inputs[at] + inputs[size + at];
}

static double nbody(const double *inputs, uint32_t size, uint32_t at)
{
    const double *self = &inputs[(size_t)3 * at];
    double pull = 0;
    for (const double *other = inputs; other < inputs + (size_t)3 * size; other += 3) {
        double d[3] = {other[0] - self[0], other[1] - self[1], other[2] - self[2]};
        double squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.125;
        pull += d[0] / (squared * sqrt(squared));
    }
    return pull;
}

const kernel kernels[4] = {
    {"Mandelbrot", "MANDELBROT", 256, 2 * 4096, 4096, mandelbrot, true},
    {"matrix product", "PRODUCT", 128, 2 * 128 * 128, 128 * 128, product, true},
    {"axpy", "AXPY", 1 << 21, 2 << 21, 1 << 21, axpy, true},
    {"n-body", "NBODY", 512, 3 * 512, 512, nbody, false},
};

static double trace_of_identity(const double *inputs, uint32_t size, uint32_t at)
{
    (void)inputs;
    (void)at;
    return size;
}

const kernel inverse_kernel = {"dmat4 inverse",   "INVERSE", 4, 16 * 64, 64,
                               trace_of_identity, false};

/* The driver holds the library as one string of GLSL. This gives what follows its version line. */
static char *mesa_library(void)
{
    static const char landmark[] = "__fadd64(uint64_t";
    test_code driver = test_load(ZINK_DRIVER);
    const char *bytes = (const char *)driver.words;
    const char *text = bytes;
    while (text < bytes + driver.size && !(strstr(text, landmark) && strstr(text, "#version")))
        text += strlen(text) + 1;
    if (text >= bytes + driver.size)
        test_fail("%s does not hold Mesa's soft-fp64", ZINK_DRIVER);
    char *library = test_format("%s", strchr(strstr(text, "#version"), '\n'));
    free(driver.words);
    return library;
}

static const char *const definitions[] = {
    [WITH_DOUBLES] = "#define real double\n",
    [WITH_FLOATS] = "#define real float\n",
    [WITH_MESA] = "#define real uint64_t\n"
                  "#define ADD __fadd64\n"
                  "#define SUB(a, b) __fadd64(a, __fneg64(b))\n"
                  "#define MUL __fmul64\n"
                  "#define LESS __flt64\n"
                  "#define REAL(whole) REAL_##whole\n"
                  "#define REAL_0 0ul\n"
                  "#define REAL_2 0x4000000000000000ul\n"
                  "#define REAL_4 0x4010000000000000ul\n",
};

test_code kernel_code(const kernel *k, flavour with)
{
    test_code body = test_load(TEST_SOURCE_DIR "/kernels.glsl");
    char *library = with == WITH_MESA ? mesa_library() : NULL;
    char *text = test_format("#version 450\n%s\n#define KERNEL_%s\n%s%s", library ? library : "",
                             k->macro, definitions[with], (const char *)body.words);
    test_code code = test_compile(text, "comp", NULL);
    if (with == WITH_MESA) {
        test_code optimized = test_optimize(code);
        free(code.words);
        code = optimized;
    }
    free(text);
    free(library);
    free(body.words);
    return code;
}
