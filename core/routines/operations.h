/* The scalar operations on emulated 64-bit values.
 *
 * "Bits" are a uvec2, low word first: a 64-bit integer, or a double as it is in memory. A "number"
 * is a double in the form that the precision computes in. */
#ifndef VKR_OPERATIONS_H
#define VKR_OPERATIONS_H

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

    /* The elementary functions, in the order of GLSL.std.450: see elementary.h. */
    VKR_F64_RADIANS,
    VKR_F64_DEGREES,
    VKR_F64_SIN,
    VKR_F64_COS,
    VKR_F64_TAN,
    VKR_F64_ASIN,
    VKR_F64_ACOS,
    VKR_F64_ATAN,
    VKR_F64_SINH,
    VKR_F64_COSH,
    VKR_F64_TANH,
    VKR_F64_ASINH,
    VKR_F64_ACOSH,
    VKR_F64_ATANH,
    VKR_F64_ATAN2,
    VKR_F64_POW,
    VKR_F64_EXP,
    VKR_F64_LOG,
    VKR_F64_EXP2,
    VKR_F64_LOG2,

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

#endif
