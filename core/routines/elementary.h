/* exp, log, sin and their kin. GLSL.std.450 defines them only for floats, and we for doubles. */
#ifndef VKR_ELEMENTARY_H
#define VKR_ELEMENTARY_H

#include "routines/arithmetic.h"

typedef struct vkr_elementary {
    vkr_scalar_op op;
    uint32_t arity;
} vkr_elementary;

/* The arity is 0 for any other instruction of GLSL.std.450. */
vkr_elementary vkr_elementary_of(uint32_t instruction);

static inline bool vkr_is_elementary(uint32_t op)
{
    return op >= VKR_F64_RADIANS && op <= VKR_F64_LOG2;
}

/* vkr_compute, for these operations. */
vkr_id vkr_compute_elementary(vkr_arithmetic *arithmetic, vkr_scalar_op op, vkr_id a, vkr_id b);

#endif
