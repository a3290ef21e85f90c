/* A device may round either way, flush subnormals, and ignore NaN, infinity and the sign of zero.
 * So a result is the only one just when it is exact, and it and the operands are ordinary. */
#include "passes/scalars.h"

typedef enum kind {
    ZERO,
    NORMAL,
    SUBNORMAL,
    INFINITE,
    NOT_A_NUMBER
} kind;

/* A finite one is significand * 2^exponent. A NaN keeps its payload at the top of `significand`. */
typedef struct number {
    kind kind;
    bool negative;
    int32_t exponent;
    uint64_t significand;
} number;

typedef struct format {
    uint32_t width, fraction_bits;
    int32_t bias;
} format;

static format format_of(uint32_t width)
{
    return width == 16   ? (format){16, 10, 15}
           : width == 32 ? (format){32, 23, 127}
                         : (format){64, 52, 1023};
}

static int32_t bit_length(uint64_t bits)
{
    return bits ? 64 - __builtin_clzll(bits) : 0;
}

/* Makes the significand odd. */
static number finite_number(bool negative, uint64_t significand, int32_t exponent)
{
    if (!significand)
        return (number){ZERO, negative, 0, 0};
    int zeros = __builtin_ctzll(significand);
    return (number){NORMAL, negative, exponent + zeros, significand >> zeros};
}

static number unpack(uint64_t bits, uint32_t width)
{
    format f = format_of(width);
    bool negative = bits >> (f.width - 1) & 1;
    uint64_t fraction = bits & vkr_low_mask(f.fraction_bits);
    int32_t field = (int32_t)((bits & vkr_low_mask(f.width - 1)) >> f.fraction_bits);
    if (field == 2 * f.bias + 1)
        return (number){fraction ? NOT_A_NUMBER : INFINITE, negative, 0,
                        fraction << (64 - f.fraction_bits)};
    number n = finite_number(negative, fraction | (uint64_t)(field != 0) << f.fraction_bits,
                             (field ? field : 1) - f.bias - (int32_t)f.fraction_bits);
    n.kind = !field && fraction ? SUBNORMAL : n.kind;
    return n;
}

static uint64_t shift_right_to_nearest_even(uint64_t bits, int32_t count)
{
    if (count > 64)
        return 0;
    uint64_t halves = bits >> (count - 1), kept = halves >> 1;
    return kept + ((halves & 1) && ((kept & 1) || (bits & vkr_low_mask((uint32_t)count - 1))));
}

/* Rounds to nearest even. */
static vkr_certainty pack(number n, uint32_t width, uint64_t *result)
{
    format f = format_of(width);
    uint64_t sign = (uint64_t)n.negative << (f.width - 1);
    uint64_t infinity = (uint64_t)(2 * f.bias + 1) << f.fraction_bits;
    if (n.kind == ZERO) {
        *result = sign;
        return n.negative ? VKR_ONE_ALLOWED_RESULT : VKR_THE_ONLY_RESULT;
    }
    int32_t field = n.exponent + bit_length(n.significand) - 1 + f.bias;
    if (n.kind >= INFINITE || field > 2 * f.bias) {
        *result = sign | infinity;
        if (n.kind == NOT_A_NUMBER)
            *result |= (n.significand | UINT64_C(1) << 63) >> (64 - f.fraction_bits);
        return VKR_ONE_ALLOWED_RESULT;
    }
    int32_t scale = field > 0 ? field : 1;
    int32_t dropped = scale - f.bias - (int32_t)f.fraction_bits - n.exponent;
    uint64_t units = dropped > 0 ? shift_right_to_nearest_even(n.significand, dropped)
                                 : n.significand << -dropped;
    /* The leading bit, and a carry out of the rounding, add to the exponent. */
    *result = sign | (((uint64_t)(scale - 1) << f.fraction_bits) + units);
    return dropped <= 0 && field > 0 && n.kind == NORMAL ? VKR_THE_ONLY_RESULT
                                                         : VKR_ONE_ALLOWED_RESULT;
}

static vkr_certainty add(number a, number b, uint32_t width, uint64_t *result)
{
    if (a.kind == ZERO || b.kind == ZERO)
        return a.kind == b.kind && (a.negative || b.negative)
                   ? VKR_NOT_EVALUATED
                   : pack(a.kind == ZERO ? b : a, width, result);
    number high = a.exponent >= b.exponent ? a : b, low = a.exponent >= b.exponent ? b : a;
    int32_t distance = high.exponent - low.exponent;
    if (distance + bit_length(high.significand) > 63)
        return VKR_NOT_EVALUATED;
    uint64_t x = high.significand << distance, y = low.significand;
    if (high.negative == low.negative)
        return pack(finite_number(low.negative, x + y, low.exponent), width, result);
    bool negative = x > y ? high.negative : y > x && low.negative;
    return pack(finite_number(negative, x > y ? x - y : y - x, low.exponent), width, result);
}

static vkr_certainty multiply(number a, number b, uint32_t width, uint64_t *result)
{
    if (bit_length(a.significand) + bit_length(b.significand) > 64)
        return VKR_NOT_EVALUATED;
    return pack(finite_number(a.negative != b.negative, a.significand * b.significand,
                              a.exponent + b.exponent),
                width, result);
}

static vkr_certainty to_integer(number n, const vkr_lane *lane, uint64_t *result)
{
    bool is_signed = lane->op == SpvOpConvertFToS;
    if (n.exponent + bit_length(n.significand) > (int32_t)lane->result_width - is_signed ||
        (n.negative && !is_signed))
        return VKR_NOT_EVALUATED;
    uint64_t magnitude = n.exponent >= 0    ? n.significand << n.exponent
                         : n.exponent > -64 ? n.significand >> -n.exponent
                                            : 0;
    *result = n.negative ? 0 - magnitude : magnitude;
    return VKR_THE_ONLY_RESULT;
}

static vkr_certainty from_integer(const vkr_lane *lane, uint64_t *result)
{
    int64_t value = vkr_sign_extend(lane->operands[0], lane->operand_width);
    bool negative = lane->op == SpvOpConvertSToF && value < 0;
    return pack(finite_number(negative, negative ? 0 - (uint64_t)value : lane->operands[0], 0),
                lane->result_width, result);
}

static vkr_certainty convert(number n, const vkr_lane *lane, uint64_t *result)
{
    uint32_t width = lane->result_width;
    vkr_certainty certainty = pack(n, width, result);
    uint64_t magnitude = vkr_low_mask(width - 1), widened = 0;
    if ((lane->modes.toward_zero & width) && width < lane->operand_width && n.kind < INFINITE) {
        pack(unpack(*result, width), lane->operand_width, &widened);
        /* If the nearest is further from zero, its neighbour is the one. */
        *result -= widened > lane->operands[0];
    }
    if ((lane->modes.flushed & width) && unpack(*result, width).kind == SUBNORMAL)
        *result &= ~magnitude;
    return certainty;
}

static vkr_certainty quantize(number n, uint32_t width, uint64_t *result)
{
    uint64_t bits = 0;
    vkr_certainty certainty = pack(n, 16, &bits);
    number half = unpack(bits, 16);
    half.kind = half.kind == SUBNORMAL ? ZERO : half.kind;
    pack(half, width, result);
    return certainty;
}

static int64_t rank(uint64_t bits, uint32_t width)
{
    int64_t magnitude = (int64_t)(bits & vkr_low_mask(width - 1));
    return bits >> (width - 1) ? -magnitude : magnitude;
}

/* The twelve comparisons are numbered in pairs, ordered before unordered. */
static vkr_certainty compare(const vkr_lane *lane, number a, number b, uint64_t *result)
{
    int64_t x = rank(lane->operands[0], lane->operand_width),
            y = rank(lane->operands[1], lane->operand_width);
    const bool answers[] = {x == y, x != y, (x < y), (x > y), x <= y, x >= y};
    uint32_t which = lane->op - SpvOpFOrdEqual;
    *result = a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER ? which % 2 : answers[which / 2];
    return a.kind == SUBNORMAL || b.kind == SUBNORMAL ? VKR_ONE_ALLOWED_RESULT
                                                      : VKR_THE_ONLY_RESULT;
}

vkr_certainty vkr_evaluate_float(const vkr_lane *lane, uint64_t *result)
{
    if (lane->op == SpvOpConvertSToF || lane->op == SpvOpConvertUToF)
        return from_integer(lane, result);
    number a = unpack(lane->operands[0], lane->operand_width),
           b = unpack(lane->operands[1], lane->operand_width);
    if (lane->op >= SpvOpFOrdEqual && lane->op <= SpvOpFUnordGreaterThanEqual)
        return compare(lane, a, b, result);
    switch (lane->op) {
    case SpvOpIsNan:
    case SpvOpIsInf:
        *result = a.kind == (lane->op == SpvOpIsNan ? NOT_A_NUMBER : INFINITE);
        return VKR_THE_ONLY_RESULT;
    case SpvOpFConvert:
        return convert(a, lane, result);
    case SpvOpQuantizeToF16:
        return quantize(a, lane->result_width, result);
    default:
        break;
    }
    if (a.kind > NORMAL || b.kind > NORMAL)
        return VKR_NOT_EVALUATED;
    switch (lane->op) {
    case SpvOpFNegate:
        a.negative = !a.negative;
        return a.kind == ZERO ? VKR_NOT_EVALUATED : pack(a, lane->result_width, result);
    case SpvOpFSub:
    case SpvOpFAdd:
        b.negative ^= lane->op == SpvOpFSub;
        return add(a, b, lane->result_width, result);
    case SpvOpFMul:
        return multiply(a, b, lane->result_width, result);
    case SpvOpConvertFToS:
    case SpvOpConvertFToU:
        return to_integer(a, lane, result);
    default:
        return VKR_NOT_EVALUATED;
    }
}
