/* The routines as data: embed.py compiles each one in glsl/ to a run of steps without a branch. */
#ifndef VKR_LIBRARY_H
#define VKR_LIBRARY_H

#include "module/ir.h"
#include "routines/operations.h"

typedef enum vkr_library {
    VKR_LIBRARY_EXACT,
    VKR_LIBRARY_FAST,
    VKR_LIBRARY_F32,
    VKR_LIBRARY_INT64,
    VKR_LIBRARY_FIXED,  /* the elementary functions, on bits */
    VKR_LIBRARY_NATIVE, /* the same from a device's own doubles */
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
    VKR_F64_MUL_POWER_OF_TWO, /* the second factor is one; in `exact`, it is below 1 */

    /* `exact` */
    VKR_F64_TWICE,
    VKR_F64_MUL_FRACTION, /* the second factor is normal, and below 1 in magnitude */
    VKR_F64_MUL_ZERO,     /* the second factor is a zero of either sign */
    /* These take or give a number that is open, or its parts: see glsl/exact_parts.glsl. The name
     * says what they take, and they give an open number unless it says otherwise. */
    VKR_F64_OPEN,
    VKR_F64_OPEN_TO_BITS,
    VKR_F64_OPEN_TO_PARTS,
    VKR_F64_OPEN_NEGATE,
    VKR_F64_OPEN_ADD,
    VKR_F64_OPEN_MUL,
    VKR_F64_OPEN_MUL_FRACTION,
    VKR_F64_OPEN_SQUARE,
    VKR_F64_FROM_F32_TO_PARTS,
    VKR_F64_FROM_I32_TO_PARTS,
    VKR_F64_FROM_U32_TO_PARTS,
    VKR_F64_OPEN_ADD_TO_PARTS,
    VKR_F64_PARTS_MUL,
    VKR_F64_PARTS_MUL_TO_PARTS,
    VKR_F64_PARTS_HORNER, /* adds a moderate term, which is open, to a product */
    VKR_F64_PARTS_HORNER_TO_PARTS,
    VKR_F64_PARTS_DIV,
    VKR_F64_PARTS_DIV_TO_PARTS,
    VKR_F64_PARTS_SQRT,
    VKR_F64_PARTS_SQRT_TO_PARTS,

    /* `fast`, whose products and squares give loose pairs: see glsl/pairs.glsl. */
    VKR_F64_TIGHTEN,
    VKR_F64_SHORT_ADD,

    VKR_ROUTINE_COUNT
};

/* What a routine may ask the linker. glsl/traits.glsl has the same names. */
typedef enum vkr_trait {
    /* Of the target. */
    VKR_TRAIT_FUSED = 1 << 0,            /* VKREFIT_HAS_FUSED_FMA */
    VKR_TRAIT_WIDE_PRODUCTS = 1 << 1,    /* VKREFIT_HAS_QUICK_WIDE_PRODUCTS */
    VKR_TRAIT_NARROW_WORDS = 1 << 2,     /* VKREFIT_BAD_AT_WIDE_ARITHMETIC */
    VKR_TRAIT_SLOW_CONVERSIONS = 1 << 3, /* VKREFIT_BAD_AT_CONVERSIONS */
    VKR_TRAIT_SHORT_CHAINS = 1 << 4,     /* VKREFIT_BAD_AT_LATENCY */

    /* Of one use. */
    VKR_TRAIT_FINITE = 1 << 5,           /* no operand or result is infinite or NaN */
    VKR_TRAIT_NO_SIGNS = 1 << 6,         /* the operands' sign bits are clear */
    VKR_TRAIT_MODERATE_TERM = 1 << 7,    /* the second operand's size is from 2^-900 to 2^900 */
    VKR_TRAIT_TINY_IS_LOST = 1 << 8,     /* a result below 2^-1020 may be any other such number */
    VKR_TRAIT_FLOAT_OPERAND = 1 << 9,    /* the second operand is a pair without an excess */
    VKR_TRAIT_ORDINARY_FACTOR = 1 << 10, /* the second operand is finite and not 0 */
} vkr_trait;

typedef enum vkr_step_type {
    VKR_STEP_BOOL,
    VKR_STEP_UINT,
    VKR_STEP_INT,
    VKR_STEP_FLOAT,
    VKR_STEP_DOUBLE, /* only in VKR_LIBRARY_NATIVE */
    VKR_STEP_UVEC2,
    VKR_STEP_UVEC4,
    VKR_STEP_VEC2,
    VKR_STEP_UINT_PAIR, /* the struct that OpIAddCarry gives */
    VKR_STEP_TYPE_COUNT
} vkr_step_type;

enum {
    VKR_MAX_ARGUMENTS = 3,
    VKR_MAX_STEP_OPERANDS = 4,
    VKR_MAX_STEP_WORDS = 4,
};

typedef struct vkr_step {
    /* A constant's bits, an extract's index, a GLSL.std.450 instruction, or for
     * OpSpecConstantFalse a trait. */
    uint32_t literal;
    uint16_t operands[VKR_MAX_STEP_OPERANDS]; /* earlier steps of the routine */
    uint16_t op;
    uint8_t type; /* vkr_step_type */
    uint8_t operand_count : 7;
    bool is_precise : 1; /* the result depends on its being computed as written */
} vkr_step;

/* Its parameters come first. Its result is its last step, or its first if all are parameters. */
typedef struct vkr_routine {
    uint32_t first_step;
    uint16_t step_count; /* 0 if the library lacks it */
    uint16_t traits;     /* those that it asks about */
} vkr_routine;

extern const vkr_step vkr_steps[];
extern const vkr_routine vkr_routines[VKR_VARIANT_COUNT][VKR_LIBRARY_COUNT][VKR_ROUTINE_COUNT];

#endif
