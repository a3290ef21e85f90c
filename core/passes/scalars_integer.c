#include "passes/scalars.h"

#include <GLSL.std.450.h>

static vkr_certainty divide(const vkr_lane *lane, uint64_t *result)
{
    uint64_t a = lane->operands[0], b = lane->operands[1];
    int64_t sa = vkr_sign_extend(a, lane->operand_width),
            sb = vkr_sign_extend(b, lane->operand_width);
    *result = 0;
    if (sb == 0) /* not b, which in an invalid module may be wider than a */
        return VKR_ONE_ALLOWED_RESULT;
    if (lane->op == SpvOpUDiv || lane->op == SpvOpUMod) {
        *result = lane->op == SpvOpUDiv ? a / b : a % b;
        return VKR_THE_ONLY_RESULT;
    }
    bool overflows = sb == -1 && a == (vkr_low_mask(lane->operand_width) >> 1) + 1;
    if (lane->op == SpvOpSDiv) {
        *result = sb == -1 ? 0 - a : (uint64_t)(sa / sb);
        return overflows ? VKR_ONE_ALLOWED_RESULT : VKR_THE_ONLY_RESULT;
    }
    int64_t remainder = sb == -1 ? 0 : sa % sb;
    if (lane->op == SpvOpSMod && remainder && (remainder < 0) != (sb < 0))
        remainder += sb;
    *result = (uint64_t)remainder;
    /* Without maintenance8, Vulkan leaves the remainder of negative operands undefined. */
    return sa < 0 || sb < 0 ? VKR_ONE_ALLOWED_RESULT : VKR_THE_ONLY_RESULT;
}

static uint64_t shift_right_arithmetic(int64_t value, uint64_t count)
{
    return value < 0 ? ~(~(uint64_t)value >> count) : (uint64_t)value >> count;
}

static vkr_certainty shift(const vkr_lane *lane, uint64_t *result)
{
    uint64_t a = lane->operands[0], count = lane->operands[1] % lane->operand_width;
    if (lane->op == SpvOpShiftLeftLogical)
        *result = a << count;
    else if (lane->op == SpvOpShiftRightLogical)
        *result = a >> count;
    else
        *result = shift_right_arithmetic(vkr_sign_extend(a, lane->operand_width), count);
    return count == lane->operands[1] ? VKR_THE_ONLY_RESULT : VKR_ONE_ALLOWED_RESULT;
}

static vkr_certainty bit_field(const vkr_lane *lane, uint64_t *result)
{
    bool inserts = lane->op == SpvOpBitFieldInsert;
    uint64_t base = lane->operands[0], width = lane->operand_width;
    uint64_t offset = lane->operands[1 + inserts], count = lane->operands[2 + inserts];
    if (offset >= width || count > width - offset)
        return VKR_NOT_EVALUATED;
    uint64_t mask = vkr_low_mask((uint32_t)count);
    if (inserts)
        *result = (base & ~(mask << offset)) | (lane->operands[1] & mask) << offset;
    else if (lane->op == SpvOpBitFieldSExtract)
        *result = (uint64_t)vkr_sign_extend(base >> offset, (uint32_t)count);
    else
        *result = base >> offset & mask;
    return VKR_THE_ONLY_RESULT;
}

static vkr_certainty clamp(const vkr_lane *lane, uint64_t *result)
{
    /* Flipping the sign bit orders signed values as unsigned ones. */
    uint64_t flip =
        lane->op == VKR_GLSL + GLSLstd450SClamp ? (vkr_low_mask(lane->operand_width) >> 1) + 1 : 0;
    uint64_t x = lane->operands[0] ^ flip, low = lane->operands[1] ^ flip,
             high = lane->operands[2] ^ flip;
    *result = (x < low ? low : x > high ? high : x) ^ flip;
    return low <= high ? VKR_THE_ONLY_RESULT : VKR_NOT_EVALUATED;
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static uint64_t highest_bit(uint64_t bits)
{
    return bits ? 63 - (uint64_t)__builtin_clzll(bits) : UINT64_MAX;
}

#define GIVES(op, value)             \
    case op:                         \
        *result = (uint64_t)(value); \
        return VKR_THE_ONLY_RESULT

vkr_certainty vkr_evaluate_integer(const vkr_lane *lane, uint64_t *result)
{
    uint64_t a = lane->operands[0], b = lane->operands[1];
    int64_t sa = vkr_sign_extend(a, lane->operand_width),
            sb = vkr_sign_extend(b, lane->operand_width);
    switch (lane->op) {
        GIVES(SpvOpIAdd, a + b);
        GIVES(SpvOpISub, a - b);
        GIVES(SpvOpIMul, a * b);
        GIVES(SpvOpSNegate, 0 - a);
        GIVES(SpvOpSConvert, sa);
    case SpvOpLogicalNot:
        GIVES(SpvOpNot, ~a);
    case SpvOpLogicalAnd:
        GIVES(SpvOpBitwiseAnd, a & b);
    case SpvOpLogicalOr:
        GIVES(SpvOpBitwiseOr, a | b);
        GIVES(SpvOpBitwiseXor, a ^ b);
    case SpvOpBitcast:
        GIVES(SpvOpUConvert, a);
        GIVES(SpvOpBitReverse, reverse_bits(a, lane->operand_width));
        GIVES(SpvOpBitCount, __builtin_popcountll(a));
    case SpvOpLogicalEqual:
        GIVES(SpvOpIEqual, a == b);
    case SpvOpLogicalNotEqual:
        GIVES(SpvOpINotEqual, a != b);
        GIVES(SpvOpULessThan, a < b);
        GIVES(SpvOpULessThanEqual, a <= b);
        GIVES(SpvOpUGreaterThan, a > b);
        GIVES(SpvOpUGreaterThanEqual, a >= b);
        GIVES(SpvOpSLessThan, sa < sb);
        GIVES(SpvOpSLessThanEqual, sa <= sb);
        GIVES(SpvOpSGreaterThan, sa > sb);
        GIVES(SpvOpSGreaterThanEqual, sa >= sb);
        GIVES(VKR_GLSL + GLSLstd450SAbs, sa < 0 ? 0 - a : a);
        GIVES(VKR_GLSL + GLSLstd450SSign, (sa > 0) - (sa < 0));
        GIVES(VKR_GLSL + GLSLstd450UMin, a < b ? a : b);
        GIVES(VKR_GLSL + GLSLstd450UMax, a > b ? a : b);
        GIVES(VKR_GLSL + GLSLstd450SMin, sa < sb ? a : b);
        GIVES(VKR_GLSL + GLSLstd450SMax, sa > sb ? a : b);
        GIVES(VKR_GLSL + GLSLstd450FindILsb, highest_bit(a & (0 - a)));
        GIVES(VKR_GLSL + GLSLstd450FindUMsb, highest_bit(a));
        GIVES(VKR_GLSL + GLSLstd450FindSMsb, highest_bit(sa < 0 ? ~(uint64_t)sa : a));
    case VKR_GLSL + GLSLstd450UClamp:
    case VKR_GLSL + GLSLstd450SClamp:
        return clamp(lane, result);
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
        return divide(lane, result);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return shift(lane, result);
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return bit_field(lane, result);
    default:
        return VKR_NOT_EVALUATED;
    }
}
