/* Numeric conversions. One side may be a 64-bit type that the device has. */
#include "lower/formula.h"
#include "lower/instructions.h"

vkr_id vkrl_extend(vkrl_context *c, vkr_id word, bool is_signed)
{
    word = vkr_bitcast(c->out, c->uint_type, word);
    return vkrl_pair(c, word, is_signed ? vkrl_sign_mask(c, word) : c->zero);
}

vkrl_numbers vkrl_doubles_at(vkrl_context *c, vkr_id id, uint32_t word)
{
    vkrl_numbers numbers = vkrl_numbers_at(c, id, word);
    if (vkrl_width_of(c, vkrl_operand(c, id, word)) == 64)
        return numbers;
    return vkrl_unary(c, VKR_F64_FROM_F32, numbers);
}

static uint32_t rounding_mode(const vkrl_context *c, vkr_id id)
{
    bool toward_zero = c->modes.toward_zero & vkrl_width_of(c, id);
    return vkr_decoration_value(c->source, id, VKR_NO_MEMBER, SpvDecorationFPRoundingMode,
                                toward_zero ? SpvFPRoundingModeRTZ : SpvFPRoundingModeRTE);
}

/* The operations that take one 64-bit type to floats and back. */
typedef struct float_conversions {
    vkr_scalar_op to_f32, to_f16, from_f32;
    uint32_t equal;
} float_conversions;

/* Rounds toward zero, and sets the last bit if that lost anything. Rounding the result again to a
 * much narrower format gives what rounding once would. */
static vkrl_numbers round_to_odd(vkrl_context *c, vkrl_numbers x, const float_conversions *ops)
{
    vkrl_numbers floats =
        vkrl_binary(c, ops->to_f32, x, vkrl_single(vkrl_u32(c, SpvFPRoundingModeRTZ)));
    vkrl_numbers is_exact = vkrl_binary(c, ops->equal, x, vkrl_unary(c, ops->from_f32, floats));
    for (uint32_t i = 0; i < floats.count; i++) {
        vkr_id word = vkr_bitcast(c->out, c->uint_type, floats.at[i]);
        vkr_id sticky = vkr_select(c->out, is_exact.at[i], c->zero, c->one);
        floats.at[i] = vkr_bitcast(c->out, c->float_type,
                                   VKRL_EMIT(c, SpvOpBitwiseOr, c->uint_type, word, sticky));
    }
    return floats;
}

/* Leaves the last step to the device, by the decorations of the source instruction. */
static void convert_to_other_encoding(vkrl_context *c, vkr_id id, vkrl_numbers floats)
{
    vkr_id value = floats.at[0];
    if (floats.count > 1)
        value = vkr_construct(c->out, vkrl_vector_type(c, c->float_type, floats.count), floats.at,
                              floats.count);
    vkr_id result = c->entries[id].output;
    vkr_define(c->out, result, SpvOpFConvert, vkr_type_of(c->source, id), &value, 1);
    vkr_append(c->out, VKR_BODY, result);
}

static vkr_id flush_subnormal(vkrl_context *c, vkr_id value)
{
    vkr_id word = vkr_bitcast(c->out, c->uint_type, value);
    vkr_id exponent = VKRL_EMIT(c, SpvOpBitwiseAnd, c->uint_type, word, vkrl_u32(c, 0x7f800000));
    vkr_id sign = VKRL_EMIT(c, SpvOpBitwiseAnd, c->uint_type, word, vkrl_u32(c, 0x80000000));
    return vkr_bitcast(c->out, c->float_type,
                       vkr_select(c->out, vkrl_equals(c, exponent, 0), sign, word));
}

static void convert_to_narrow_float(vkrl_context *c, vkr_id id, const float_conversions *ops)
{
    vkrl_numbers x = vkrl_numbers_at(c, id, 3);
    if (vkr_word_count(c->source, vkrl_scalar_type(c, vkr_type_of(c->source, id))) > 3) {
        convert_to_other_encoding(c, id, round_to_odd(c, x, ops));
        return;
    }
    uint32_t mode = rounding_mode(c, id);
    if (mode > SpvFPRoundingModeRTN)
        vkrl_invalid(c, "the rounding mode is unknown");
    vkrl_numbers floats = vkrl_binary(c, vkrl_width_of(c, id) == 32 ? ops->to_f32 : ops->to_f16, x,
                                      vkrl_single(vkrl_u32(c, mode)));
    /* The device takes the last step to 16 bits, and flushes there by itself. */
    if (c->modes.flushed & vkrl_width_of(c, id) & 32)
        for (uint32_t i = 0; i < floats.count; i++)
            floats.at[i] = flush_subnormal(c, floats.at[i]);
    vkrl_set_numbers(c, id, &floats);
}

static vkrl_numbers float_to_integer(vkrl_context *c, vkr_id id, bool is_signed)
{
    vkr_scalar_op op = is_signed ? VKR_F64_TO_I32 : VKR_F64_TO_U32;
    if (vkrl_width_of(c, vkrl_operand(c, id, 3)) != 64)
        op = is_signed ? VKR_I64_FROM_F32 : VKR_U64_FROM_F32;
    else if (vkrl_width_of(c, id) == 64)
        op = is_signed ? VKR_F64_TO_I64 : VKR_F64_TO_U64;
    return vkrl_unary(c, op, vkrl_numbers_at(c, id, 3));
}

static vkrl_numbers integer_to_double(vkrl_context *c, vkr_id id, bool is_signed)
{
    vkr_id operand = vkrl_operand(c, id, 3);
    vkrl_numbers x = vkrl_extended_numbers(c, operand, is_signed);
    if (vkrl_width_of(c, operand) == 64)
        return vkrl_unary(c, is_signed ? VKR_F64_FROM_I64 : VKR_F64_FROM_U64, x);
    for (uint32_t i = 0; is_signed && i < x.count; i++)
        x.at[i] = vkr_bitcast(c->out, c->int_type, x.at[i]);
    return vkrl_unary(c, is_signed ? VKR_F64_FROM_I32 : VKR_F64_FROM_U32, x);
}

static vkrl_numbers resize_integer(vkrl_context *c, vkr_id id, bool is_signed)
{
    vkr_id operand = vkrl_operand(c, id, 3);
    vkrl_numbers x = vkrl_extended_numbers(c, operand, is_signed);
    /* glslang converts between equal widths when it adds to a buffer reference. */
    if (vkrl_width_of(c, operand) == vkrl_width_of(c, id))
        return x;
    for (uint32_t i = 0; i < x.count; i++)
        x.at[i] = vkrl_width_of(c, id) == 64 ? vkrl_extend(c, x.at[i], is_signed)
                                             : vkrl_word(c, x.at[i], 0);
    return x;
}

bool vkrl_lower_conversion(vkrl_context *c, vkr_id id)
{
    static const float_conversions doubles = {VKR_F64_TO_F32, VKR_F64_TO_F16, VKR_F64_FROM_F32,
                                              VKR_F64_EQUAL};
    static const float_conversions integers[] = {
        {VKR_U64_TO_F32, VKR_U64_TO_F16, VKR_U64_FROM_F32, VKRL_SAME_BITS},
        {VKR_I64_TO_F32, VKR_I64_TO_F16, VKR_I64_FROM_F32, VKRL_SAME_BITS},
    };
    SpvOp op = vkr_op(c->source, id);
    if (!vkrl_has_wide_type(c, id) && !vkrl_has_wide_type(c, vkr_operand(c->source, id, 3)))
        return false;
    vkrl_numbers result;
    switch (op) {
    case SpvOpFConvert:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
        if (vkrl_width_of(c, id) != 64) {
            convert_to_narrow_float(
                c, id, op == SpvOpFConvert ? &doubles : &integers[op == SpvOpConvertSToF]);
            return true;
        }
        result = op == SpvOpFConvert ? vkrl_doubles_at(c, id, 3)
                                     : integer_to_double(c, id, op == SpvOpConvertSToF);
        break;
    case SpvOpConvertFToS:
    case SpvOpConvertFToU:
        result = float_to_integer(c, id, op == SpvOpConvertFToS);
        break;
    case SpvOpSConvert:
    case SpvOpUConvert:
        result = resize_integer(c, id, op == SpvOpSConvert);
        break;
    default:
        return false;
    }
    vkrl_set_numbers(c, id, &result);
    return true;
}
