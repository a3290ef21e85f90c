#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include "testbed.h"

typedef struct kernel {
    const char *name, *macro;
    uint32_t size, input_count, output_count;
    /* Inputs are from -0.25 to 0.25. */
    double (*on_host)(const double *inputs, uint32_t size, uint32_t at);
    bool only_adds_and_multiplies;
} kernel;

extern const kernel kernels[4], inverse_kernel;

typedef enum flavour {
    WITH_DOUBLES,
    WITH_FLOATS,
    WITH_MESA, /* Mesa's soft-fp64, read from the installed Zink driver */
} flavour;

test_code kernel_code(const kernel *k, flavour with);

#endif
