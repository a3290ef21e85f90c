#include "audit/range.h"

#include <GLSL.std.450.h>

vkr_range vkr_range_of(vkrefit_fp64 precision)
{
    if (precision == VKREFIT_FP64_FAST)
        return (vkr_range){-74 * VKR_SIZE_UNIT, 125 * VKR_SIZE_UNIT, "fast", "5e-23 to 4e37"};
    return (vkr_range){-126 * VKR_SIZE_UNIT, 125 * VKR_SIZE_UNIT, "f32", "1e-38 to 4e37"};
}

static vkr_growth growth_of_extended(uint32_t instruction)
{
    switch (instruction) {
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32:
        return VKR_ONLY_MOVES;
    case GLSLstd450Fma:
        return VKR_FUSES;
    case GLSLstd450Cross:
    case GLSLstd450Reflect:
    case GLSLstd450Refract:
        return VKR_SUMS_PRODUCTS;
    case GLSLstd450Length:
    case GLSLstd450Normalize:
        return VKR_SUMS_SQUARES;
    case GLSLstd450Distance:
        return VKR_SUMS_SQUARED_DIFFERENCES;
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
        return VKR_MULTIPLIES_COLUMNS;
    case GLSLstd450Ldexp:
    case GLSLstd450Exp:
    case GLSLstd450Exp2:
    case GLSLstd450Pow:
    case GLSLstd450Sinh:
    case GLSLstd450Cosh:
        return VKR_GROWS_QUICKLY;
    default:
        return VKR_KEEPS_SIZE;
    }
}

static vkr_growth growth_of(uint32_t op)
{
    switch (op) {
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
        return VKR_MULTIPLIES;
    case SpvOpFDiv:
        return VKR_DIVIDES;
    case VKR_OP_FMA:
        return VKR_FUSES;
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
    case SpvOpDot:
        return VKR_SUMS_PRODUCTS;
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpIsInf:
    case SpvOpGroupNonUniformFAdd:
    case SpvOpGroupNonUniformFMin:
    case SpvOpGroupNonUniformFMax:
        return VKR_KEEPS_SIZE;
    case SpvOpGroupNonUniformFMul:
        return VKR_GROWS_QUICKLY;
    default:
        return op >= SpvOpFOrdEqual && op <= SpvOpFUnordGreaterThanEqual ? VKR_KEEPS_SIZE
                                                                         : VKR_ONLY_MOVES;
    }
}

vkr_double_use vkr_use_of(const vkr_ir *ir, vkr_id id)
{
    const SpvOp op = vkr_op(ir, id);
    if (op == SpvOpExtInst && ir->position[vkr_words(ir, id)[3]] == VKR_SET_GLSL)
        return (vkr_double_use){growth_of_extended(vkr_words(ir, id)[4]), 5};
    bool is_of_subgroup = op >= SpvOpGroupNonUniformIAdd && op <= SpvOpGroupNonUniformFMax;
    return (vkr_double_use){growth_of(op), is_of_subgroup ? 5 : 3};
}

bool vkr_is_made_of_doubles(const vkr_ir *ir, vkr_id type)
{
    if (vkr_op(ir, type) == SpvOpTypeMatrix)
        type = vkr_part_type(ir, type, 0);
    if (vkr_part_count(ir, type) > 4)
        return false;
    if (vkr_op(ir, type) == SpvOpTypeVector)
        type = vkr_part_type(ir, type, 0);
    return vkr_feature_of_type(ir, type) == VKREFIT_FEATURE_FLOAT64;
}
