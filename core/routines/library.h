/* The routines as data: embed.py compiles each one in glsl/ to a run of steps without a branch. */
#ifndef VKR_LIBRARY_H
#define VKR_LIBRARY_H

#include "routines/arithmetic.h"

typedef enum vkr_library {
    VKR_LIBRARY_EXACT,
    VKR_LIBRARY_FAST,
    VKR_LIBRARY_F32,
    VKR_LIBRARY_INT64,
    VKR_LIBRARY_COUNT
} vkr_library;

/* Each routine comes in two forms that give the same bits. */
typedef enum vkr_variant {
    VKR_PLAIN,
    VKR_SHIFTLESS, /* see shiftless.py */
    VKR_VARIANT_COUNT
} vkr_variant;

/* Routines beyond the vkr_scalar_op ones. A library has those that pay in its precision. */
enum {
    VKR_F64_FROM_BITS = VKR_SCALAR_OP_COUNT,
    VKR_F64_TO_BITS,
    VKR_F64_TO_NEAREST_F32,
    VKR_F64_SQUARE,
    VKR_F64_TWICE,
    VKR_F64_SCALE_DOWN,       /* LDEXP by a negative power */
    VKR_F64_MUL_POWER_OF_TWO, /* the second factor is one */
    VKR_F64_MUL_FRACTION,     /* the second factor is normal, and below 1 in magnitude */
    VKR_F64_MUL_ZERO,         /* the second factor is a zero of either sign */
    VKR_ROUTINE_COUNT
};

typedef enum vkr_step_type {
    VKR_STEP_BOOL,
    VKR_STEP_UINT,
    VKR_STEP_INT,
    VKR_STEP_FLOAT,
    VKR_STEP_UVEC2,
    VKR_STEP_VEC2,
    VKR_STEP_UINT_PAIR, /* the struct that OpIAddCarry gives */
    VKR_STEP_TYPE_COUNT
} vkr_step_type;

enum {
    VKR_MAX_OPERANDS = 3
};

typedef struct vkr_step {
    uint32_t literal; /* a constant's bits, an extract's index, or a GLSL.std.450 instruction */
    uint16_t operands[VKR_MAX_OPERANDS]; /* earlier steps of the routine */
    uint16_t op;
    uint8_t type; /* vkr_step_type */
    uint8_t operand_count;
} vkr_step;

/* Its parameters come first. Its result is its last step, or its first if all are parameters. */
typedef struct vkr_routine {
    uint16_t first_step;
    uint16_t step_count; /* 0 if the library lacks it */
    uint16_t cost;       /* the steps that compute something */
} vkr_routine;

extern const vkr_step vkr_steps[];
extern const vkr_routine vkr_routines[VKR_VARIANT_COUNT][VKR_LIBRARY_COUNT][VKR_ROUTINE_COUNT];

#endif
