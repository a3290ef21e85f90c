/* Runs a lowered compute shader on the host, as a device that takes the liberties Vulkan gives it.
 */
#ifndef ARITHMETIC_MODEL_H
#define ARITHMETIC_MODEL_H

#include "testbed.h"

#include <vkrefit.h>

/* All zero is a plain device: it rounds to nearest, keeps subnormals and does not fuse. */
typedef struct liberties {
    bool always_fuses;
    bool flushes; /* subnormal operands and results */
    /* At random, it fuses Fma or not, rounds a conversion from an integer either way, is as far off
     * in division and inverse square root as it may be, and leaves unrounded what is not marked
     * NoContraction. It takes isnan and isinf to be false, and gives any undefined integer. */
    bool is_wayward;
    bool rounds_either_way; /* sums and products too */
} liberties;

const vkrefit_target *model_target(const char *name);

typedef struct model model;

/* The model keeps `code`, which has 32-bit types only, and buffers without padding. */
model *model_create(const uint32_t *code, size_t size, liberties taken, void *const bindings[2]);
void model_destroy(model *m);

void model_run(model *m, uint32_t invocation);
/* How many instructions with that opcode the shader has. */
unsigned model_count(const model *m, uint32_t opcode);

#endif
