/* Bitcasts, and casts between pointers and integers. */
#include "lower/formula.h"
#include "lower/instructions.h"

static bool is_pointer(const vkrl_context *c, vkr_id id)
{
    uint32_t op = vkr_op(c->source, vkr_type_of(c->source, id));
    return op == SpvOpTypePointer || op == VKR_OP_TYPE_UNTYPED_POINTER;
}

/* A pointer or a vector of narrow scalars has 64 or 128 bits. */
static vkrl_numbers bits_of(vkrl_context *c, vkr_id id)
{
    if (vkrl_has_wide_type(c, id))
        return vkrl_bits_of(c, id);
    if (vkrl_width_of(c, id) == 64)
        return vkrl_extended_numbers(c, id, false);
    vkr_id value = vkrl_plain(c, id);
    if (vkrl_width_of(c, id) * vkr_part_count(c->source, vkr_type_of(c->source, id)) != 128)
        return vkrl_single(vkr_bitcast(c->out, c->bits_type, value));
    value = vkr_bitcast(c->out, vkrl_vector_type(c, c->uint_type, 4), value);
    vkrl_numbers bits = {.count = 2};
    for (uint32_t i = 0; i < 2; i++)
        bits.at[i] = VKRL_EMIT(c, SpvOpVectorShuffle, c->bits_type, value, value, 2 * i, 2 * i + 1);
    return bits;
}

void vkrl_reinterpret(vkrl_context *c, vkr_id id, vkr_id operand)
{
    if (is_pointer(c, id) || is_pointer(c, operand))
        vkrl_allow_pointer_bitcasts(c);
    vkrl_numbers bits = bits_of(c, operand);
    if (vkrl_has_wide_type(c, id)) {
        vkrl_set_bits(c, id, &bits);
    } else if (vkrl_width_of(c, id) == 64) {
        vkrl_set_numbers(c, id, &bits);
    } else {
        vkr_id value = bits.at[0];
        if (bits.count > 1)
            value = VKRL_EMIT(c, SpvOpCompositeConstruct, vkrl_vector_type(c, c->uint_type, 4),
                              bits.at[0], bits.at[1]);
        vkrl_set_plain(c, id, vkr_bitcast(c->out, vkr_type_of(c->source, id), value));
    }
}

/* No one pointer stands for a column of a row-major matrix. Its address is its first scalar's. */
static bool lower_address_of_column(vkrl_context *c, vkr_id id)
{
    SpvOp op = vkr_op(c->source, id);
    const vkrl_place *column = vkrl_unusual_pointee(c, vkrl_operand(c, id, 3));
    if (!column || vkrl_is_whole(column) || column->storage != SpvStorageClassPhysicalStorageBuffer)
        return false;
    vkrl_place first = *column;
    vkrl_enter(c, &first, (vkrl_index){.literal = 0});
    vkr_id pointer = vkr_reserve(c->out);
    vkrl_emit_chain(c, &first, pointer, SpvOpAccessChain,
                    vkr_type_pointer(c->out, first.storage, c->bits_type));
    vkr_id type = vkr_type_of(c->source, id);
    if (!vkrl_has_wide_type(c, id) && !vkrl_try_pointer_bitcasts(c)) {
        vkrl_set_plain(c, id, VKRL_EMIT(c, op, type, pointer));
        return true;
    }
    vkrl_allow_pointer_bitcasts(c);
    vkrl_numbers address = vkrl_single(vkr_bitcast(c->out, c->bits_type, pointer));
    if (vkrl_width_of(c, id) == 64) {
        vkrl_set_numbers(c, id, &address);
    } else if (op == SpvOpBitcast) {
        vkrl_set_plain(c, id, vkr_bitcast(c->out, type, address.at[0]));
    } else {
        address.at[0] = vkrl_word(c, address.at[0], 0);
        vkrl_set_numbers(c, id, &address);
    }
    return true;
}

bool vkrl_lower_bitcast(vkrl_context *c, vkr_id id)
{
    SpvOp op = vkr_op(c->source, id);
    if (op != SpvOpBitcast && op != SpvOpConvertPtrToU && op != SpvOpConvertUToPtr)
        return false;
    if (op != SpvOpConvertUToPtr && lower_address_of_column(c, id))
        return true;
    vkr_id operand = vkrl_operand(c, id, 3);
    if (!vkrl_has_wide_type(c, id) && !vkrl_has_wide_type(c, operand))
        return false;
    vkrl_reinterpret(c, id, operand);
    return true;
}
