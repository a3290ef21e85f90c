#include "lower/initializer.h"

static bool is_blank(const vkrl_context *c, vkr_id constant)
{
    SpvOp op = vkr_op(c->source, constant);
    return !constant || op == SpvOpConstantNull || op == SpvOpUndef;
}

static vkr_id part_of(vkrl_context *c, vkr_id constant, uint32_t index)
{
    if (is_blank(c, constant))
        return 0;
    uint32_t op = vkr_op(c->source, constant);
    if (op == VKR_OP_CONSTANT_REPLICATE || op == VKR_OP_SPEC_CONSTANT_REPLICATE)
        index = 0;
    else if (op != SpvOpConstantComposite && op != SpvOpSpecConstantComposite)
        vkrl_invalid(c, "the initializer is not a constant of the variable's type");
    return vkrl_operand(c, constant, 3 + index);
}

static vkr_id *new_values(vkrl_context *c, uint32_t count)
{
    vkr_spend_words(c->out, count);
    return VKR_NEW(c->arena, vkr_id, count);
}

vkrl_initializer vkrl_initializer_of(vkrl_context *c, vkr_id variable, vkr_id vertex_count)
{
    vkr_id value = vkr_operand(c->source, variable, 4);
    if (!value)
        return (vkrl_initializer){0};
    bool has_vertices = vertex_count && !is_blank(c, value);
    uint32_t count = has_vertices ? vkr_part_count(c->source, vkr_type_of(c->source, value)) : 1;
    vkr_id *values = new_values(c, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = has_vertices ? part_of(c, value, i) : value;
    return (vkrl_initializer){values, count, vertex_count};
}

vkrl_initializer vkrl_initializer_part(vkrl_context *c, vkrl_initializer whole, uint32_t index)
{
    if (!whole.values)
        return whole;
    vkr_id *values = new_values(c, whole.count);
    for (uint32_t i = 0; i < whole.count; i++)
        values[i] = part_of(c, whole.values[i], index);
    return (vkrl_initializer){values, whole.count, whole.vertex_count};
}

static vkr_id value_as(vkrl_context *c, vkr_id constant, vkr_id type, uint32_t first)
{
    if (is_blank(c, constant))
        return vkr_global(c->out, SpvOpConstantNull, type, NULL, 0);
    if (!vkrl_has_wide_type(c, constant))
        return vkrl_plain(c, constant);
    uint32_t scalar_count = vkrl_value_layout(c, constant)->cells;
    const vkrl_scalar *scalars = vkrl_scalars_of(c, constant, scalar_count);
    uint32_t count = vkr_part_count(c->out, type);
    if (count > VKRL_MAX_COMPONENTS || first + (count + 1) / 2 > scalar_count)
        vkrl_invalid(c, "the initializer is not a constant of the variable's type");
    vkr_id words[VKRL_MAX_COMPONENTS];
    for (uint32_t i = 0; i < count; i++)
        words[i] = vkrl_word(c, scalars[first + i / 2].bits, i % 2);
    return vkr_construct(c->out, type, words, count);
}

vkr_id vkrl_initial_value(vkrl_context *c, vkrl_initializer part, vkr_id type, uint32_t first)
{
    if (!part.values)
        return 0;
    if (!part.vertex_count)
        return value_as(c, part.values[0], type, first);
    vkr_id array = vkr_global(c->out, SpvOpTypeArray, 0, VKR_WORDS(type, part.vertex_count));
    vkr_id *elements = new_values(c, part.count);
    bool are_blank = true, are_constant = true;
    for (uint32_t i = 0; i < part.count; i++) {
        elements[i] = value_as(c, part.values[i], type, first);
        are_blank &= is_blank(c, part.values[i]);
        are_constant &= vkr_is(c->out, elements[i], VKR_CONSTANT);
    }
    if (are_blank)
        return vkr_global(c->out, SpvOpConstantNull, array, NULL, 0);
    return vkr_add(c->out, VKR_GLOBALS,
                   are_constant ? SpvOpConstantComposite : SpvOpSpecConstantComposite, array,
                   elements, part.count);
}
