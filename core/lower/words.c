/* Small steps on 32-bit words and their vectors, in the output. */
#include "lower/context.h"

#include "module/code.h"

vkr_id vkrl_u32(vkrl_context *c, uint32_t value)
{
    return vkr_constant(c->out, c->uint_type, value);
}

vkr_id vkrl_bits_constant(vkrl_context *c, uint64_t value)
{
    vkr_id low = vkrl_u32(c, (uint32_t)value);
    return vkrl_pair(c, low, vkrl_u32(c, (uint32_t)(value >> 32)));
}

vkr_id vkrl_vector_type(vkrl_context *c, vkr_id component, uint32_t count)
{
    return count == 1 ? component : vkr_type_vector(c->out, component, count);
}

vkr_id vkrl_pair(vkrl_context *c, vkr_id low, vkr_id high)
{
    return vkr_construct(c->out, c->bits_type, VKR_WORDS(low, high));
}

vkr_id vkrl_word(vkrl_context *c, vkr_id bits, uint32_t index)
{
    if (vkr_op(c->out, bits) == SpvOpConstantComposite)
        return vkr_operand(c->out, bits, 3 + index);
    return VKRL_EMIT(c, SpvOpCompositeExtract, c->uint_type, bits, index);
}

vkr_id vkrl_equals(vkrl_context *c, vkr_id integer, uint32_t value)
{
    vkr_id type = vkr_type_of(c->out, integer);
    if (vkr_op(c->out, type) != SpvOpTypeInt)
        vkrl_invalid(c, "an index is not an integer");
    return VKRL_EMIT(c, SpvOpIEqual, c->bool_type, integer, vkr_constant(c->out, type, value));
}

vkr_id vkrl_same_bits(vkrl_context *c, vkr_id a, vkr_id b)
{
    vkr_id words = VKRL_EMIT(c, SpvOpIEqual, vkrl_vector_type(c, c->bool_type, 2), a, b);
    return VKRL_EMIT(c, SpvOpAll, c->bool_type, words);
}

vkr_id vkrl_temporary(vkrl_context *c, vkr_id type)
{
    return vkr_local_variable(c->out, &c->temporaries, type);
}
