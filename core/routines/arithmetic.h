/* Scalar arithmetic on emulated 64-bit values: all that differs between the precisions.
 *
 * "Bits" are a uvec2, low word first: a 64-bit integer, or a double as it is in memory. A "number"
 * is a double in the form that the precision computes in. Each function appends straight-line code
 * to VKR_BODY, never a block, and returns the ID of the result. */
#ifndef VKR_ARITHMETIC_H
#define VKR_ARITHMETIC_H

#include "lower/lower.h"

typedef enum vkr_scalar_op {
    /* Numbers to a number. */
    VKR_F64_ADD,
    VKR_F64_SUB,
    VKR_F64_MUL,
    VKR_F64_DIV,
    VKR_F64_FMA,
    VKR_F64_REM, /* a - b * trunc(a / b), each step rounded */
    VKR_F64_MOD, /* the same with floor */
    VKR_F64_SQRT,
    VKR_F64_INVERSE_SQRT,
    VKR_F64_NEGATE,
    VKR_F64_ABS,
    VKR_F64_SIGN,
    VKR_F64_MIN, /* as NMin, with -0 below +0 */
    VKR_F64_MAX,
    VKR_F64_TRUNC,
    VKR_F64_FLOOR,
    VKR_F64_CEIL,
    VKR_F64_ROUND, /* halves away from zero */
    VKR_F64_ROUND_EVEN,
    VKR_F64_FRACT,
    VKR_F64_MODF_FRACTION, /* the whole part is TRUNC */
    VKR_F64_FREXP_FRACTION,
    VKR_F64_FREXP_EXPONENT, /* gives an int */
    VKR_F64_LDEXP,          /* a number and an int */

    /* Numbers to a bool. The comparisons are ordered. */
    VKR_F64_EQUAL,
    VKR_F64_LESS,
    VKR_F64_LESS_EQUAL,
    VKR_F64_IS_NAN,
    VKR_F64_IS_INF,

    /* Conversions. I32 is an int, U32 a uint, F32 a float; I64 and U64 are bits. */
    VKR_F64_FROM_F32,
    VKR_F64_FROM_I32,
    VKR_F64_FROM_U32,
    VKR_F64_FROM_I64,
    VKR_F64_FROM_U64,
    VKR_F64_TO_F32, /* a number and a constant uint SpvFPRoundingMode */
    VKR_F64_TO_F16, /* the same; gives a float that a half holds exactly */
    VKR_F64_TO_I32,
    VKR_F64_TO_U32,
    VKR_F64_TO_I64,
    VKR_F64_TO_U64,

    /* Bits to bits. */
    VKR_I64_ADD,
    VKR_I64_SUB,
    VKR_I64_MUL,
    VKR_I64_UMUL_HIGH,
    VKR_I64_SMUL_HIGH,
    VKR_I64_UDIV,
    VKR_I64_UMOD,
    VKR_I64_SDIV,
    VKR_I64_SREM,
    VKR_I64_SMOD,
    VKR_I64_NEGATE,
    VKR_I64_ABS,
    VKR_I64_SIGN,
    VKR_I64_BIT_REVERSE,
    VKR_I64_SHIFT_LEFT, /* shifts take bits and a uint */
    VKR_I64_SHIFT_RIGHT_LOGICAL,
    VKR_I64_SHIFT_RIGHT_ARITHMETIC,

    /* Bits to a bool. */
    VKR_I64_ULESS,
    VKR_I64_SLESS,

    /* Bits to a uint; the searches give ~0 if they find nothing. */
    VKR_I64_BIT_COUNT,
    VKR_I64_FIND_LSB,
    VKR_I64_FIND_UMSB,
    VKR_I64_FIND_SMSB,

    /* Conversions, as for doubles. The TO_ ones take bits and a rounding mode. */
    VKR_I64_FROM_F32,
    VKR_U64_FROM_F32,
    VKR_I64_TO_F32,
    VKR_U64_TO_F32,
    VKR_I64_TO_F16,
    VKR_U64_TO_F16,

    VKR_SCALAR_OP_COUNT
} vkr_scalar_op;

typedef struct vkr_arithmetic vkr_arithmetic;

/* Where doubles are kept and only integers are lowered, the VKR_F64 operations are the exact ones.
 * `ir` has had vkr_intern_globals. */
vkr_arithmetic *vkr_arithmetic_create(vkr_ir *ir, const vkr_lower_options *options);

/* Whether a number is its bits, so that the conversions between them emit nothing. */
bool vkr_numbers_are_bits(const vkr_arithmetic *arithmetic);
/* A scalar or a vector type. */
vkr_id vkr_number_type(vkr_arithmetic *arithmetic);
vkr_id vkr_number_constant(vkr_arithmetic *arithmetic, uint64_t bits);
vkr_id vkr_number_from_bits(vkr_arithmetic *arithmetic, vkr_id bits);
vkr_id vkr_number_to_bits(vkr_arithmetic *arithmetic, vkr_id number);

/* Whether the operations that follow come from a NoContraction instruction. At first they do not,
 * and the driver may fuse those that are single float instructions. */
void vkr_arithmetic_set_precise(vkr_arithmetic *arithmetic, bool precise);

/* Operands that the operation does not take are 0. Constant operands select cheaper forms. */
vkr_id vkr_compute(vkr_arithmetic *arithmetic, vkr_scalar_op op, vkr_id a, vkr_id b, vkr_id c);

/* Appends the routines that were called, once each. Call it after the last function. */
void vkr_arithmetic_link(vkr_arithmetic *arithmetic);

#endif
