/* The model's arithmetic, on one component. It shares nothing with the product's evaluator. */
#ifndef ARITHMETIC_MODEL_LANES_H
#define ARITHMETIC_MODEL_LANES_H

#include "model.h"

/* GLSL.std.450 instructions are numbered from here, beside the opcodes. */
#define GLSL(name) (0x10000 + GLSLstd450##name)

typedef struct lane {
    uint32_t bits;
    bool is_unrounded; /* a float that the next instruction may read as `unrounded` */
    double unrounded;
} lane;

typedef struct lane_job {
    uint32_t op;
    bool is_precise;
    lane operands[4];
    const liberties *taken;
    uint64_t *seed;
} lane_job;

lane compute_lane(const lane_job *job);

#endif
