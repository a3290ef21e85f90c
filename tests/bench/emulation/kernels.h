#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include "testbed.h"

typedef struct kernel {
    const char *name, *macro;
    uint32_t size, invocations, input_count, output_count;
    /* Inputs are from -0.5 to 0.5. */
    double (*on_host)(const double *inputs, uint32_t size, uint32_t at);
    bool divides;       /* which Mesa's library cannot */
    bool is_load_bound; /* it loads or stores about once for each operation */
} kernel;

extern const kernel kernels[7], inverse_kernel;

typedef enum flavour {
    WITH_DOUBLES,
    WITH_FLOATS,
    WITH_MESA,  /* Mesa's soft-fp64, read from the installed Zink driver */
    WITH_WORDS, /* a floor: the same loads and stores, and one integer operation in place of each */
} flavour;

test_code kernel_code(const kernel *k, flavour with);

#endif
