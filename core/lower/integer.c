/* The core instructions that compute with 64-bit integers. */
#include "lower/formula.h"
#include "lower/instructions.h"

static vkrl_numbers complement(vkrl_context *c, vkrl_numbers a)
{
    return vkrl_binary(c, VKRL_XOR, a, vkrl_integer(c, UINT64_MAX));
}

static vkrl_numbers extend_all(vkrl_context *c, vkrl_numbers words, bool is_signed)
{
    for (uint32_t i = 0; i < words.count; i++)
        words.at[i] = vkrl_extend(c, words.at[i], is_signed);
    return words;
}

/* Shifts and bit fields are undefined for counts that need the high word. */
static vkrl_numbers count_at(vkrl_context *c, vkr_id id, uint32_t word)
{
    vkrl_numbers counts = vkrl_numbers_at(c, id, word);
    if (vkrl_width_of(c, vkrl_operand(c, id, word)) == 64)
        for (uint32_t i = 0; i < counts.count; i++)
            counts.at[i] = vkrl_word(c, counts.at[i], 0);
    return counts;
}

static vkrl_numbers shift(vkrl_context *c, vkr_id id, vkr_scalar_op op)
{
    vkrl_numbers base = vkrl_numbers_at(c, id, 3);
    return vkrl_binary(c, op, base, count_at(c, id, 4));
}

static vkrl_numbers subtract_count(vkrl_context *c, vkrl_numbers a, vkrl_numbers b)
{
    return vkrl_single(VKRL_EMIT(c, SpvOpISub, c->uint_type, a.at[0], b.at[0]));
}

/* A field may have 0 to 64 bits, but a shift only 0 to 63: an empty field is a case apart. */
static vkrl_numbers bit_field(vkrl_context *c, vkr_id id, SpvOp op)
{
    uint32_t word = op == SpvOpBitFieldInsert ? 5 : 4;
    vkrl_numbers base = vkrl_numbers_at(c, id, 3);
    vkrl_numbers offset = count_at(c, id, word);
    vkrl_numbers count = count_at(c, id, word + 1);
    vkrl_numbers spare = subtract_count(c, vkrl_single(vkrl_u32(c, 64)), count);
    vkrl_numbers has_bits =
        vkrl_single(VKRL_EMIT(c, SpvOpINotEqual, c->bool_type, count.at[0], c->zero));
    if (op != SpvOpBitFieldInsert) {
        vkrl_numbers top =
            vkrl_binary(c, VKR_I64_SHIFT_LEFT, base, subtract_count(c, spare, offset));
        vkr_scalar_op down = op == SpvOpBitFieldSExtract ? VKR_I64_SHIFT_RIGHT_ARITHMETIC
                                                         : VKR_I64_SHIFT_RIGHT_LOGICAL;
        return vkrl_choose(c, has_bits, vkrl_binary(c, down, top, spare),
                           vkrl_single(c->zero_bits));
    }
    vkrl_numbers mask =
        vkrl_binary(c, VKR_I64_SHIFT_RIGHT_LOGICAL, vkrl_integer(c, UINT64_MAX), spare);
    mask = vkrl_binary(c, VKR_I64_SHIFT_LEFT, mask, offset);
    vkrl_numbers field = vkrl_binary(c, VKR_I64_SHIFT_LEFT, vkrl_numbers_at(c, id, 4), offset);
    vkrl_numbers change = vkrl_binary(c, VKRL_AND, vkrl_binary(c, VKRL_XOR, base, field), mask);
    return vkrl_choose(c, has_bits, vkrl_binary(c, VKRL_XOR, base, change), base);
}

static void lower_two_results(vkrl_context *c, vkr_id id, SpvOp op)
{
    vkrl_numbers a = vkrl_numbers_at(c, id, 3);
    vkrl_numbers b = vkrl_numbers_at(c, id, 4);
    vkrl_numbers low;
    vkrl_numbers high;
    if (op == SpvOpUMulExtended || op == SpvOpSMulExtended) {
        low = vkrl_binary(c, VKR_I64_MUL, a, b);
        high =
            vkrl_binary(c, op == SpvOpUMulExtended ? VKR_I64_UMUL_HIGH : VKR_I64_SMUL_HIGH, a, b);
    } else {
        low = vkrl_binary(c, op == SpvOpIAddCarry ? VKR_I64_ADD : VKR_I64_SUB, a, b);
        vkrl_numbers wraps = vkrl_binary(c, VKR_I64_ULESS, op == SpvOpIAddCarry ? low : a, b);
        high = vkrl_choose(c, wraps, vkrl_integer(c, 1), vkrl_single(c->zero_bits));
    }
    vkrl_set_pair(c, id, &low, &high);
}

/* A vector operand of an integer dot product; a scalar is four bytes. */
static vkrl_numbers factors_at(vkrl_context *c, vkr_id id, uint32_t word, bool is_signed)
{
    vkr_id operand = vkrl_operand(c, id, word);
    vkrl_numbers factors = vkrl_extended_numbers(c, operand, is_signed);
    if (vkrl_width_of(c, operand) == 64)
        return factors;
    if (factors.count == 1) {
        vkr_id type = is_signed ? c->int_type : c->uint_type;
        vkr_id packed = vkr_bitcast(c->out, type, factors.at[0]);
        vkr_id bits = vkrl_u32(c, 8);
        for (factors.count = 0; factors.count < 4; factors.count++)
            factors.at[factors.count] =
                VKRL_EMIT(c, is_signed ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract, type,
                          packed, vkrl_u32(c, 8 * factors.count), bits);
    }
    return extend_all(c, factors, is_signed);
}

static vkrl_numbers add_saturating(vkrl_context *c, vkrl_numbers a, vkrl_numbers b, bool is_signed)
{
    vkrl_numbers sum = vkrl_binary(c, VKR_I64_ADD, a, b);
    vkrl_numbers has_fallen = vkrl_binary(c, is_signed ? VKR_I64_SLESS : VKR_I64_ULESS, sum, a);
    vkrl_numbers most = vkrl_integer(c, is_signed ? INT64_MAX : UINT64_MAX);
    vkrl_numbers if_rising = vkrl_choose(c, has_fallen, most, sum);
    if (!is_signed)
        return if_rising;
    vkrl_numbers if_falling = vkrl_choose(c, has_fallen, sum, complement(c, most));
    return vkrl_choose(c, vkrl_binary(c, VKR_I64_SLESS, b, vkrl_single(c->zero_bits)), if_falling,
                       if_rising);
}

static vkrl_numbers dot_product(vkrl_context *c, vkr_id id, SpvOp op)
{
    bool is_unsigned = op == SpvOpUDot || op == SpvOpUDotAccSat;
    vkrl_numbers a = factors_at(c, id, 3, !is_unsigned);
    vkrl_numbers b = factors_at(c, id, 4, op == SpvOpSDot || op == SpvOpSDotAccSat);
    vkrl_numbers products = vkrl_binary(c, VKR_I64_MUL, a, b);
    vkrl_numbers sum = vkrl_single(products.at[0]);
    for (uint32_t i = 1; i < products.count; i++)
        sum.at[0] = vkrl_compute(c, VKR_I64_ADD, sum.at[0], products.at[i]);
    if (op < SpvOpSDotAccSat)
        return sum;
    return add_saturating(c, sum, vkrl_numbers_at(c, id, 5), !is_unsigned);
}

static vkrl_numbers bit_count(vkrl_context *c, vkr_id id)
{
    vkrl_numbers counts = vkrl_unary(c, VKR_I64_BIT_COUNT, vkrl_numbers_at(c, id, 3));
    return vkrl_width_of(c, id) == 64 ? extend_all(c, counts, false) : counts;
}

static bool lower_comparison(vkrl_context *c, vkr_id id)
{
    static const vkrl_comparison comparisons[] = {
        {SpvOpIEqual, SpvOpINotEqual, VKRL_SAME_BITS, false},
        {SpvOpULessThan, SpvOpUGreaterThanEqual, VKR_I64_ULESS, false},
        {SpvOpUGreaterThan, SpvOpULessThanEqual, VKR_I64_ULESS, true},
        {SpvOpSLessThan, SpvOpSGreaterThanEqual, VKR_I64_SLESS, false},
        {SpvOpSGreaterThan, SpvOpSLessThanEqual, VKR_I64_SLESS, true},
    };
    return vkrl_lower_comparison(c, id, comparisons, VKR_COUNT_OF(comparisons));
}

static bool lower_componentwise(vkrl_context *c, vkr_id id, SpvOp op)
{
    static const vkrl_operation operations[] = {
        {SpvOpIAdd, VKR_I64_ADD, 2},       {SpvOpISub, VKR_I64_SUB, 2},
        {SpvOpIMul, VKR_I64_MUL, 2},       {SpvOpUDiv, VKR_I64_UDIV, 2},
        {SpvOpUMod, VKR_I64_UMOD, 2},      {SpvOpSDiv, VKR_I64_SDIV, 2},
        {SpvOpSRem, VKR_I64_SREM, 2},      {SpvOpSMod, VKR_I64_SMOD, 2},
        {SpvOpSNegate, VKR_I64_NEGATE, 1}, {SpvOpBitReverse, VKR_I64_BIT_REVERSE, 1},
        {SpvOpBitwiseAnd, VKRL_AND, 2},    {SpvOpBitwiseOr, VKRL_OR, 2},
        {SpvOpBitwiseXor, VKRL_XOR, 2},
    };
    return vkrl_lower_listed(c, id, op, 3, operations, VKR_COUNT_OF(operations));
}

/* Gives no numbers if `op` is none of these. */
static vkrl_numbers compute_special(vkrl_context *c, vkr_id id, SpvOp op)
{
    switch (op) {
    case SpvOpNot:
        return complement(c, vkrl_numbers_at(c, id, 3));
    case SpvOpShiftLeftLogical:
        return shift(c, id, VKR_I64_SHIFT_LEFT);
    case SpvOpShiftRightLogical:
        return shift(c, id, VKR_I64_SHIFT_RIGHT_LOGICAL);
    case SpvOpShiftRightArithmetic:
        return shift(c, id, VKR_I64_SHIFT_RIGHT_ARITHMETIC);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return bit_field(c, id, op);
    case SpvOpBitCount:
        return bit_count(c, id);
    default:
        return (vkrl_numbers){0};
    }
}

bool vkrl_lower_integer(vkrl_context *c, vkr_id id)
{
    SpvOp op = vkr_op(c->source, id);
    vkrl_numbers result;
    if (op >= SpvOpSDot && op <= SpvOpSUDotAccSat) {
        result = dot_product(c, id, op);
    } else if (!vkrl_has_wide_type(c, vkr_operand(c->source, id, 3))) {
        return false;
    } else if (op >= SpvOpIAddCarry && op <= SpvOpSMulExtended) {
        lower_two_results(c, id, op);
        return true;
    } else {
        result = compute_special(c, id, op);
    }
    if (!result.count)
        return lower_componentwise(c, id, op) || lower_comparison(c, id);
    vkrl_set_numbers(c, id, &result);
    return true;
}
