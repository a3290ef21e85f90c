/* The core instructions that compute with doubles. */
#include "lower/formula.h"
#include "lower/instructions.h"

/* An unordered comparison is the negation of the opposite ordered one. */
static bool lower_comparison(vkrl_context *c, vkr_id id)
{
    static const vkrl_comparison comparisons[] = {
        {SpvOpFOrdEqual, SpvOpFUnordNotEqual, VKR_F64_EQUAL, false},
        {SpvOpFUnordEqual, SpvOpFOrdNotEqual, VKRL_EQUAL_OR_UNORDERED, false},
        {SpvOpFOrdLessThan, SpvOpFUnordGreaterThanEqual, VKR_F64_LESS, false},
        {SpvOpFOrdGreaterThan, SpvOpFUnordLessThanEqual, VKR_F64_LESS, true},
        {SpvOpFOrdLessThanEqual, SpvOpFUnordGreaterThan, VKR_F64_LESS_EQUAL, false},
        {SpvOpFOrdGreaterThanEqual, SpvOpFUnordLessThan, VKR_F64_LESS_EQUAL, true},
    };
    return vkrl_lower_comparison(c, id, comparisons, VKR_COUNT_OF(comparisons));
}

static void lower_product(vkrl_context *c, vkr_id id, SpvOp op)
{
    vkrl_numbers a = vkrl_numbers_at(c, id, 3);
    vkrl_numbers b = vkrl_numbers_at(c, id, 4);
    /* A vector on the left is a row, but for the outer product. */
    uint32_t inner =
        op == SpvOpOuterProduct ? 1 : vkrl_value_layout(c, vkrl_operand(c, id, 3))->count;
    vkrl_numbers result = vkrl_product(c, a, b, inner);
    vkrl_set_numbers(c, id, &result);
}

bool vkrl_lower_float(vkrl_context *c, vkr_id id)
{
    static const vkrl_operation operations[] = {
        {SpvOpFAdd, VKR_F64_ADD, 2},
        {SpvOpFSub, VKR_F64_SUB, 2},
        {SpvOpFMul, VKR_F64_MUL, 2},
        {SpvOpFDiv, VKR_F64_DIV, 2},
        {SpvOpFRem, VKR_F64_REM, 2},
        {SpvOpFMod, VKR_F64_MOD, 2},
        {SpvOpFNegate, VKR_F64_NEGATE, 1},
        {SpvOpVectorTimesScalar, VKR_F64_MUL, 2},
        {SpvOpMatrixTimesScalar, VKR_F64_MUL, 2},
        {SpvOpIsNan, VKR_F64_IS_NAN, 1},
        {SpvOpIsInf, VKR_F64_IS_INF, 1},
        {VKR_OP_FMA, VKR_F64_FMA, 3},
    };
    SpvOp op = vkr_op(c->source, id);
    if (!vkrl_has_wide_type(c, vkr_operand(c->source, id, 3)))
        return false;
    if (op < SpvOpVectorTimesMatrix || op > SpvOpDot)
        return vkrl_lower_listed(c, id, op, 3, operations, VKR_COUNT_OF(operations)) ||
               lower_comparison(c, id);
    lower_product(c, id, op);
    return true;
}
