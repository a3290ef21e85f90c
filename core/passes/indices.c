/* A negative index is fine in code that never runs, but not once it is a constant. Such an index
 * goes through a copy, which leaves it to the driver as the input did. */
#include "passes/state.h"

static bool is_negative(const vkr_ir *ir, vkr_id id)
{
    if (vkr_op(ir, id) != SpvOpConstant || vkr_op(ir, vkr_type_of(ir, id)) != SpvOpTypeInt)
        return false;
    uint64_t bits = 0;
    return vkr_scalar_bits(ir, id, &bits) &&
           vkr_sign_extend(bits, vkr_scalar_width(ir, vkr_type_of(ir, id))) < 0;
}

void vkr_note_folded(vkr_optimizer *opt, vkr_id constant)
{
    opt->folded_to_negative |= is_negative(&opt->ir, constant);
}

static bool has_negative_index(const vkr_ir *ir, vkr_id id)
{
    if (vkr_op(ir, id) - (uint32_t)SpvOpAccessChain > SpvOpPtrAccessChain - SpvOpAccessChain)
        return false;
    bool found = false;
    for (uint32_t i = 4; i < vkr_word_count(ir, id); i++)
        found |= is_negative(ir, ir->alias[vkr_words(ir, id)[i]]);
    return found;
}

static void copy_negative_indices(vkr_optimizer *opt, vkr_id chain)
{
    vkr_ir *ir = &opt->ir;
    const uint32_t *words = vkr_words(ir, chain);
    vkr_list *operands = &opt->scratch;
    operands->count = 0;
    for (uint32_t i = 3; i < vkr_word_count(ir, chain); i++) {
        vkr_id operand = vkr_value(opt, words[i]);
        if (is_negative(ir, operand))
            operand = vkr_add(ir, VKR_BODY, SpvOpCopyObject, vkr_type_of(ir, operand),
                              VKR_WORDS(operand));
        vkr_list_push(ir->arena, operands, operand);
    }
    vkr_define(ir, chain, vkr_op(ir, chain), words[1], operands->items, operands->count);
}

void vkr_hide_negative_indices(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    bool is_needed = false;
    const vkr_list body = ir->sections[VKR_BODY];
    for (uint32_t i = 0; opt->folded_to_negative && i < body.count; i++)
        is_needed |= has_negative_index(ir, body.items[i]);
    if (!is_needed)
        return;
    ir->sections[VKR_BODY] = (vkr_list){0};
    VKR_EACH_ID (id, body) {
        if (has_negative_index(ir, id))
            copy_negative_indices(opt, id);
        vkr_append(ir, VKR_BODY, id);
    }
}
