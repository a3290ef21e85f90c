/* Folds the instructions that work lane by lane, on scalars and vectors. */
#include "passes/state.h"

enum {
    MAX_LANES = 4
};

typedef struct shape {
    vkr_id scalar;
    uint32_t width, lanes;
} shape;

/* False for what is not made of booleans, integers or IEEE floats. */
static bool shape_of(const vkr_optimizer *opt, vkr_id type, shape *out)
{
    const vkr_ir *ir = &opt->ir;
    bool is_vector = vkr_op(ir, type) == SpvOpTypeVector;
    vkr_id scalar = vkr_value(opt, is_vector ? vkr_words(ir, type)[2] : type);
    uint32_t width = vkr_scalar_width(ir, scalar);
    *out = (shape){scalar, width, is_vector ? vkr_words(ir, type)[3] : 1};
    bool is_bool = vkr_op(ir, scalar) == SpvOpTypeBool;
    bool is_ieee = vkr_word_count(ir, scalar) == 3;
    bool is_known = vkr_op(ir, scalar) == SpvOpTypeFloat
                        ? is_ieee && (width == 16 || width == 32 || width == 64)
                        : width == 8 || width == 16 || width == 32 || width == 64;
    out->width = is_bool ? 1 : width;
    return (is_bool || is_known) && out->lanes >= 1 && out->lanes <= MAX_LANES;
}

bool vkr_may_make_constant(const vkr_optimizer *opt, vkr_id scalar_type)
{
    uint32_t width = vkr_scalar_width(&opt->ir, scalar_type);
    bool is_float = vkr_op(&opt->ir, scalar_type) == SpvOpTypeFloat;
    return !width || (width & (is_float ? opt->float_widths : opt->int_widths));
}

typedef struct lanes {
    shape shape;
    uint64_t bits[MAX_LANES];
} lanes;

/* A scalar fills every lane. In a specialization constant, undef reads as 0. */
static bool read_lanes(vkr_optimizer *opt, vkr_id id, bool is_spec_op, lanes *out)
{
    vkr_ir *ir = &opt->ir;
    id = vkr_value(opt, id);
    if (!shape_of(opt, vkr_type_of(ir, id), &out->shape))
        return false;
    if (vkr_op(ir, id) == SpvOpConstant && out->shape.lanes == 1 &&
        vkr_scalar_bits(ir, id, out->bits)) {
        out->bits[1] = out->bits[2] = out->bits[3] = out->bits[0];
        return true;
    }
    for (uint32_t i = 0; i < MAX_LANES; i++) {
        vkr_id part = id;
        out->bits[i] = 0;
        if (i >= out->shape.lanes) {
            out->bits[i] = out->bits[0];
            continue;
        }
        if (vkr_op(ir, id) == SpvOpConstantNull)
            continue;
        if (out->shape.lanes > 1 && vkr_op(ir, id) != SpvOpUndef)
            part = vkr_constant_part(opt, id, i);
        if (!vkr_scalar_bits(ir, part, &out->bits[i]) &&
            !(is_spec_op && vkr_op(ir, part) == SpvOpUndef))
            return false;
        out->bits[i] &= vkr_low_mask(out->shape.width);
    }
    return true;
}

static vkr_id make_constant(vkr_optimizer *opt, vkr_id type, const lanes *value)
{
    vkr_id parts[MAX_LANES] = {0};
    for (uint32_t i = 0; i < value->shape.lanes; i++)
        parts[i] = vkr_constant(&opt->ir, value->shape.scalar, value->bits[i]);
    if (type == value->shape.scalar)
        return parts[0];
    return vkr_global(&opt->ir, SpvOpConstantComposite, type, parts, value->shape.lanes);
}

static bool reshape(const lanes *from, lanes *to)
{
    uint32_t size = from->shape.width * from->shape.lanes;
    if (size != to->shape.width * to->shape.lanes || size % 8 || to->shape.width == 1)
        return false;
    for (uint32_t bit = 0; bit < size; bit += 8)
        to->bits[bit / to->shape.width] |=
            (from->bits[bit / from->shape.width] >> bit % from->shape.width & 0xff)
            << bit % to->shape.width;
    return true;
}

static bool evaluate(const vkr_operation *operation, const lanes *operands, lanes *result)
{
    if (operation->op == SpvOpBitcast)
        return reshape(&operands[0], result);
    if (operation->op == SpvOpAny || operation->op == SpvOpAll) {
        const uint64_t *bits = operands[0].bits;
        result->bits[0] = operation->op == SpvOpAny ? bits[0] | bits[1] | bits[2] | bits[3]
                                                    : bits[0] & bits[1] & bits[2] & bits[3];
        return true;
    }
    for (uint32_t i = 0; i < result->shape.lanes; i++) {
        vkr_lane lane = {
            operation->op, result->shape.width, operands[0].shape.width, {0}, operation->modes};
        for (uint32_t k = 0; k < operation->count; k++)
            lane.operands[k] = operands[k].bits[i];
        if (operation->op == SpvOpSelect) {
            result->bits[i] = lane.operands[0] ? lane.operands[1] : lane.operands[2];
            continue;
        }
        vkr_certainty certainty = vkr_evaluate_integer(&lane, &result->bits[i]);
        /* A decoration may relax the precision or set the rounding. */
        if (certainty == VKR_NOT_EVALUATED && !operation->is_decorated)
            certainty = vkr_evaluate_float(&lane, &result->bits[i]);
        if (certainty < (operation->is_spec_op ? VKR_ONE_ALLOWED_RESULT : VKR_THE_ONLY_RESULT))
            return false;
    }
    return true;
}

static bool is_double(const vkr_optimizer *opt, shape of)
{
    return vkr_feature_of_type(&opt->ir, of.scalar) == VKREFIT_FEATURE_FLOAT64;
}

static vkr_id fold_constants(vkr_optimizer *opt, const vkr_operation *operation)
{
    lanes operands[VKR_MAX_LANE_OPERANDS] = {0}, result = {0};
    if (!shape_of(opt, operation->type, &result.shape) ||
        !(operation->is_spec_op || vkr_may_make_constant(opt, result.shape.scalar)))
        return 0;
    for (uint32_t i = 0; i < operation->count; i++)
        if (!read_lanes(opt, operation->operands[i], operation->is_spec_op, &operands[i]))
            return 0;
    if (opt->options.rounds_doubles && !operation->is_spec_op && operation->op != SpvOpBitcast &&
        operation->op != SpvOpSelect &&
        (is_double(opt, result.shape) || is_double(opt, operands[0].shape)))
        return 0;
    return evaluate(operation, operands, &result) ? make_constant(opt, operation->type, &result)
                                                  : 0;
}

typedef enum pattern {
    OTHER = 0,
    ZERO = 1,
    ONE = 2,
    ALL_ONES = 4
} pattern;

static unsigned patterns_of(vkr_optimizer *opt, vkr_id id)
{
    const vkr_ir *ir = &opt->ir;
    vkr_id constant = vkr_value(opt, id);
    lanes value;
    if (!vkr_is(ir, constant, VKR_CONSTANT))
        return OTHER;
    if (vkr_op(ir, constant) == SpvOpConstant && vkr_word(ir, constant, 3) - 2 < 0xfd)
        return OTHER;
    if (!read_lanes(opt, id, false, &value) || value.bits[0] != value.bits[1] ||
        value.bits[0] != value.bits[2] || value.bits[0] != value.bits[3])
        return OTHER;
    return (value.bits[0] == 0 ? ZERO : 0u) | (value.bits[0] == 1 ? ONE : 0u) |
           (value.bits[0] == vkr_low_mask(value.shape.width) ? ALL_ONES : 0u);
}

/* The constants that leave the other operand as it is, and those that are the result themselves. */
typedef struct identity {
    uint8_t neutral, absorbing;
    bool commutes;
} identity;

/* An opcode that is added here must also pass may_fold. */
static identity identity_of(uint32_t op)
{
    switch (op) {
    case SpvOpIAdd:
    case SpvOpBitwiseXor:
    case SpvOpLogicalNotEqual:
        return (identity){ZERO, OTHER, true};
    case SpvOpIMul:
        return (identity){ONE, ZERO, true};
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return (identity){ALL_ONES, ZERO, true};
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return (identity){ZERO, ALL_ONES, true};
    case SpvOpLogicalEqual:
        return (identity){ONE, OTHER, true};
    case SpvOpISub:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return (identity){ZERO, OTHER, false};
    case SpvOpUDiv:
    case SpvOpSDiv:
        return (identity){ONE, OTHER, false};
    default:
        return (identity){OTHER, OTHER, false};
    }
}

static vkr_id fold_identity(vkr_optimizer *opt, const vkr_operation *operation)
{
    identity rule = identity_of(operation->op);
    for (uint32_t side = !rule.commutes; rule.neutral && side < 2; side++) {
        unsigned patterns = patterns_of(opt, operation->operands[side]);
        if (!(patterns & (rule.neutral | rule.absorbing)))
            continue;
        vkr_id result = vkr_value(opt, operation->operands[patterns & rule.neutral ? !side : side]);
        /* An integer operand may differ from the result in its sign. */
        if (vkr_value(opt, vkr_type_of(&opt->ir, result)) == operation->type)
            return result;
    }
    return 0;
}

static vkr_id fold_select(vkr_optimizer *opt, const vkr_operation *operation)
{
    const uint32_t *operands = operation->operands;
    unsigned condition = patterns_of(opt, operands[0]);
    if (vkr_value(opt, operands[1]) == vkr_value(opt, operands[2]))
        condition = ONE;
    else if (operation->is_spec_op && vkr_op(&opt->ir, vkr_value(opt, operands[0])) == SpvOpUndef)
        condition = ZERO;
    vkr_id result = condition ? vkr_value(opt, operands[condition & ZERO ? 2 : 1]) : 0;
    return vkr_value(opt, vkr_type_of(&opt->ir, result)) == operation->type ? result : 0;
}

static bool operands_are_ids(const vkr_operation *operation)
{
    uint32_t wanted = (uint32_t)vkr_low_mask(operation->count) << 3;
    return operation->op >= VKR_GLSL || (vkr_op_lookup(operation->op)->id_mask & wanted) == wanted;
}

vkr_id vkr_fold_lanes(vkr_optimizer *opt, const vkr_operation *operation)
{
    if (operation->count - 1 >= VKR_MAX_LANE_OPERANDS || !operands_are_ids(operation))
        return 0;
    uint32_t known = 0;
    for (uint32_t i = 0; i < operation->count; i++)
        known += vkr_is_constant(opt, operation->operands[i]);
    vkr_id result = operation->op == SpvOpSelect ? fold_select(opt, operation) : 0;
    if (!result && (known == operation->count || operation->is_spec_op))
        result = fold_constants(opt, operation);
    if (!result && known == 1 && operation->count == 2)
        result = fold_identity(opt, operation);
    return result;
}
