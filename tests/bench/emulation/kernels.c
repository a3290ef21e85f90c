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

enum {
    DOT_COUNT = 4096
};

static double dot(const double *inputs, uint32_t size, uint32_t at)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += inputs[2 * i * DOT_COUNT + at] * inputs[(2 * i + 1) * DOT_COUNT + at];
    return sum;
}

static double polynomial(const double *inputs, uint32_t size, uint32_t at)
{
    static const double factorials[] = {40320, 5040, 720, 120, 24, 6, 2, 1, 1};
    (void)size;
    double y = 1.0 / 362880;
    for (size_t i = 0; i < TEST_COUNT(factorials); i++)
        y = y * inputs[at] + 1 / factorials[i];
    return y;
}

static double transform(const double *inputs, uint32_t size, uint32_t at)
{
    (void)size;
    const double *matrix = &inputs[(size_t)20 * (at / 4)], *vector = matrix + 16;
    double sum = matrix[at % 4] * vector[0];
    for (size_t column = 1; column < 4; column++)
        sum += matrix[4 * column + at % 4] * vector[column];
    return sum;
}

const kernel kernels[7] = {
    {"Mandelbrot", "MANDELBROT", 256, 4096, 2 * 4096, 4096, .on_host = mandelbrot},
    {"n-body", "NBODY", 512, 512, 3 * 512, 512, nbody, .divides = true},
    {"polynomial", "POLYNOMIAL", 0, 1 << 17, 1 << 17, 1 << 17, .on_host = polynomial},
    {"matrix product", "PRODUCT", 128, 128 * 128, 2 * 128 * 128, 128 * 128, product,
     .is_load_bound = true},
    {"dot product", "DOT", 256, DOT_COUNT, 2 * 256 * DOT_COUNT, DOT_COUNT, dot,
     .is_load_bound = true},
    {"dmat4 times vector", "TRANSFORM", 0, 1 << 16, 20 << 16, 4 << 16, transform,
     .is_load_bound = true},
    {"axpy", "AXPY", 1 << 21, 1 << 21, 2 << 21, 1 << 21, axpy, .is_load_bound = true},
};

static double trace_of_identity(const double *inputs, uint32_t size, uint32_t at)
{
    (void)inputs;
    (void)at;
    return size;
}

const kernel inverse_kernel = {"dmat4 inverse",   "INVERSE",      4, 64, 16 * 64, 64,
                               trace_of_identity, .divides = true};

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
    [WITH_DOUBLES] = "#define real double\n#define MATRIX dmat4\n#define VECTOR dvec4\n",
    [WITH_FLOATS] = "#define real float\n#define MATRIX mat4\n#define VECTOR vec4\n",
    [WITH_MESA] = "#define real uint64_t\n"
                  "#define ADD __fadd64\n"
                  "#define SUB(a, b) __fadd64(a, __fneg64(b))\n"
                  "#define MUL __fmul64\n"
                  "#define LESS __flt64\n"
                  "#define REAL(value, bits) bits\n",
    [WITH_WORDS] = "#define real uvec2\n"
                   "#define ADD(a, b) ((a) + (b))\n"
                   "#define MUL(a, b) ((a) ^ (b))\n"
                   "#define REAL(value, bits) uvec2(0)\n",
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
