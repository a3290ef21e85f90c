#include "routines/floats.h"

#include "passes/scalars.h"

#include <GLSL.std.450.h>

#define SIGN UINT32_C(0x80000000)

enum {
    UNIT = 0x00800000,
    HALF = 0x3f000000,
    ONE = 0x3f800000,
    TWO_TO_31 = 0x4f000000,
    INFINITE = 0x7f800000,
    NOT_A_NUMBER = 0x7fc00000,
    FRACTION_BITS = 23,
    LOWEST_EXPONENT = -149,
    EXPONENT_OF_ZERO = -4096,
};

/* significand * 2^exponent. Bit 62 leads, and bit 0 is set if lower ones were lost. */
typedef struct real {
    uint32_t sign;
    int exponent;
    uint64_t significand;
} real;

static uint32_t magnitude(uint32_t bits)
{
    return bits & ~SIGN;
}

static bool is_subnormal(uint32_t bits)
{
    return magnitude(bits) && magnitude(bits) < UNIT;
}

static uint64_t shift_right_sticky(uint64_t value, int count)
{
    return count > 63 ? value != 0 : value >> count | ((value & vkr_low_mask(count)) != 0);
}

static real real_of(uint32_t sign, uint64_t significand, int exponent)
{
    if (!significand)
        return (real){sign, EXPONENT_OF_ZERO, 0};
    int shift = __builtin_clzll(significand) - 1;
    return (real){sign, exponent - shift,
                  shift < 0 ? shift_right_sticky(significand, 1) : significand << shift};
}

static real unpack(uint32_t bits)
{
    int below = magnitude(bits) < UNIT ? 0 : (int)(magnitude(bits) >> FRACTION_BITS) - 1;
    return real_of(bits & SIGN, magnitude(bits) - (uint32_t)below * UNIT, below + LOWEST_EXPONENT);
}

/* Sets a flag of `result` if that applies, and returns the nearest float. */
static uint32_t pack(real x, vkr_float_result *result)
{
    int exponent = x.exponent + 62 - FRACTION_BITS; /* of the last place */
    exponent = exponent > LOWEST_EXPONENT ? exponent : LOWEST_EXPONENT;
    uint64_t quarters = shift_right_sticky(x.significand, exponent - x.exponent - 2);
    uint64_t bits = (uint64_t)(exponent - LOWEST_EXPONENT) * UNIT + (quarters >> 2);
    result->is_uncertain |= x.significand && bits < UNIT;
    result->is_rounded |= (quarters & 3) || bits >= INFINITE;
    bits += (quarters & 3) + (bits & 1) > 2;
    return x.sign | (uint32_t)(bits < INFINITE ? bits : INFINITE);
}

/* a * b + c, rounded once. */
static uint32_t fused(uint32_t a, uint32_t b, uint32_t c, vkr_float_result *result)
{
    uint32_t sign = (a ^ b) & SIGN;
    if (magnitude(a) > INFINITE || magnitude(b) > INFINITE || magnitude(c) > INFINITE)
        return NOT_A_NUMBER;
    if (magnitude(a) == INFINITE || magnitude(b) == INFINITE)
        return !magnitude(a) || !magnitude(b) || (c ^ sign) == (SIGN | INFINITE) ? NOT_A_NUMBER
                                                                                 : sign | INFINITE;
    if (magnitude(c) == INFINITE)
        return c;
    real x = unpack(a), y = unpack(b), addend = unpack(c);
    real product =
        real_of(sign, (x.significand >> 32) * (y.significand >> 32), x.exponent + y.exponent + 64);
    bool swaps = product.exponent == addend.exponent ? product.significand < addend.significand
                                                     : product.exponent < addend.exponent;
    real large = swaps ? addend : product, small = swaps ? product : addend;
    uint64_t aligned = shift_right_sticky(small.significand, large.exponent - small.exponent);
    uint64_t total =
        large.sign == small.sign ? large.significand + aligned : large.significand - aligned;
    return pack(real_of(total ? large.sign : large.sign & small.sign, total, large.exponent),
                result);
}

static uint32_t quotient(uint32_t a, uint32_t b, vkr_float_result *result)
{
    uint32_t sign = (a ^ b) & SIGN, top = magnitude(a), bottom = magnitude(b);
    if (top > INFINITE || bottom > INFINITE || (top == bottom && (!top || top == INFINITE)))
        return NOT_A_NUMBER;
    if (top == INFINITE || bottom == INFINITE || !bottom)
        return sign | (top > bottom ? INFINITE : 0);
    real x = unpack(a), y = unpack(b);
    uint64_t divisor = y.significand >> 32;
    uint64_t digits = x.significand / divisor | (x.significand % divisor != 0);
    return pack(real_of(sign, digits, x.exponent - y.exponent - 32), result);
}

static uint32_t square_root(uint32_t a, vkr_float_result *result)
{
    if (!magnitude(a) || a >= INFINITE)
        return magnitude(a) && a != INFINITE ? NOT_A_NUMBER : a;
    real x = unpack(a);
    int odd = x.exponent & 1;
    uint64_t radicand = x.significand << odd, root = 0;
    for (uint64_t bit = UINT64_C(1) << 31; bit; bit >>= 1)
        root |= (root | bit) * (root | bit) <= radicand ? bit : 0;
    return pack(real_of(0, root | (root * root != radicand), (x.exponent - odd) / 2), result);
}

/* Toward zero, away from it, or to the nearest even number. */
static uint32_t whole(uint32_t a, bool away, bool to_nearest)
{
    if (magnitude(a) < ONE)
        return (a & SIGN) | ((to_nearest ? magnitude(a) > HALF : away && magnitude(a)) ? ONE : 0);
    uint32_t whole_bits = (magnitude(a) - ONE) >> FRACTION_BITS;
    if (whole_bits >= FRACTION_BITS)
        return a;
    uint32_t mask = (UNIT - 1) >> whole_bits;
    uint32_t increment = to_nearest ? mask / 2 + ((a & (mask + 1)) != 0) : away ? mask : 0;
    return (a + increment) & ~mask;
}

static uint32_t least(uint32_t a, uint32_t b)
{
    bool precedes = (a | b) & SIGN ? a > b : a < b;
    return magnitude(b) > INFINITE || (precedes && magnitude(a) <= INFINITE) ? a : b;
}

/* Comparisons and conversions. */
static uint32_t as_the_optimizer(uint32_t op, uint32_t a, uint32_t b, vkr_float_result *result)
{
    const vkr_lane lane = {.op = op, .result_width = 32, .operand_width = 32, .operands = {a, b}};
    uint64_t bits = 0;
    vkr_certainty certainty = vkr_evaluate_float(&lane, &bits);
    result->is_uncertain |= certainty == VKR_NOT_EVALUATED;
    result->is_rounded |= certainty == VKR_ONE_ALLOWED_RESULT;
    return (uint32_t)bits;
}

static uint32_t evaluate(uint32_t op, const uint32_t operands[3], bool fuses,
                         vkr_float_result *result)
{
    uint32_t a = operands[0], b = operands[1], c = operands[2];
    switch (op) {
    case SpvOpFAdd:
        return fused(a, ONE, b, result);
    case SpvOpFSub:
        return fused(a, ONE, b ^ SIGN, result);
    case SpvOpFMul:
        return fused(a, b, SIGN, result);
    case VKR_GLSL + GLSLstd450Fma:
        return fuses ? fused(a, b, c, result) : fused(fused(a, b, SIGN, result), ONE, c, result);
    case SpvOpFDiv:
        return quotient(a, b, result);
    case VKR_GLSL + GLSLstd450Sqrt:
        return square_root(a, result);
    case VKR_GLSL + GLSLstd450InverseSqrt:
        return quotient(ONE, square_root(a, result), result);
    case SpvOpFNegate:
        return a ^ SIGN;
    case VKR_GLSL + GLSLstd450FAbs:
        return magnitude(a);
    case VKR_GLSL + GLSLstd450FSign:
        result->is_uncertain |= a == SIGN || magnitude(a) > INFINITE;
        return magnitude(a) ? (a & SIGN) | ONE : 0;
    case VKR_GLSL + GLSLstd450FMin:
    case VKR_GLSL + GLSLstd450NMin:
        return least(a, b);
    case VKR_GLSL + GLSLstd450FMax:
    case VKR_GLSL + GLSLstd450NMax:
        return least(a ^ SIGN, b ^ SIGN) ^ SIGN;
    case VKR_GLSL + GLSLstd450Trunc:
        return whole(a, false, false);
    case VKR_GLSL + GLSLstd450Floor:
        return whole(a, a >= SIGN, false);
    case VKR_GLSL + GLSLstd450Ceil:
        return whole(a, a < SIGN, false);
    case VKR_GLSL + GLSLstd450RoundEven:
        return whole(a, false, true);
    case VKR_GLSL + GLSLstd450Fract:
        return fused(a, ONE, whole(a, a >= SIGN, false) ^ SIGN, result);
    case SpvOpConvertFToS:
        return a == (SIGN | TWO_TO_31) ? SIGN : as_the_optimizer(op, a, b, result);
    default:
        return as_the_optimizer(op, a, b, result);
    }
}

vkr_float_result vkr_evaluate_float32(uint32_t op, const uint32_t operands[3], bool fuses)
{
    vkr_float_result result = {0};
    if (op != SpvOpConvertSToF && op != SpvOpConvertUToF)
        for (int i = 0; i < 3; i++)
            result.is_uncertain |= is_subnormal(operands[i]);
    uint32_t bits = evaluate(op, operands, fuses, &result);
    result.bits = bits;
    return result;
}
