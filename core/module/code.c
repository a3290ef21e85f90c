#include "module/code.h"

vkr_id vkr_construct(vkr_ir *ir, vkr_id type, const vkr_id *parts, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!vkr_is(ir, parts[i], VKR_CONSTANT))
            return vkr_add(ir, VKR_BODY, SpvOpCompositeConstruct, type, parts, count);
    return vkr_global(ir, SpvOpConstantComposite, type, parts, count);
}

vkr_id vkr_extract(vkr_ir *ir, vkr_id composite, uint32_t index)
{
    if (vkr_op(ir, composite) == SpvOpConstantComposite)
        return vkr_operand(ir, composite, 3 + index);
    vkr_id type = vkr_part_type(ir, vkr_type_of(ir, composite), index);
    return VKR_EMIT(ir, SpvOpCompositeExtract, type, composite, index);
}

vkr_id vkr_bitcast(vkr_ir *ir, vkr_id type, vkr_id value)
{
    vkr_id old_type = vkr_type_of(ir, value);
    uint64_t bits = 0;
    if (old_type == type)
        return value;
    if (vkr_scalar_width(ir, type) == 32 && vkr_scalar_width(ir, old_type) == 32 &&
        vkr_scalar_bits(ir, value, &bits))
        return vkr_constant(ir, type, bits);
    return VKR_EMIT(ir, SpvOpBitcast, type, value);
}

vkr_id vkr_select(vkr_ir *ir, vkr_id condition, vkr_id if_true, vkr_id if_false)
{
    uint64_t known = 1;
    if (if_true == if_false || vkr_scalar_bits(ir, condition, &known))
        return known ? if_true : if_false;
    vkr_id type = vkr_type_of(ir, if_true);
    /* Before SPIR-V 1.4, a vector needs a condition for each component. */
    if (vkr_op(ir, type) == SpvOpTypeVector) {
        const vkr_id conditions[] = {condition, condition, condition, condition};
        uint32_t count = vkr_part_count(ir, type);
        if (count > VKR_COUNT_OF(conditions))
            vkr_fail_at(ir, type, VKREFIT_ERROR_UNSUPPORTED,
                        "cannot choose between vectors of more than 4 components");
        condition =
            vkr_construct(ir, vkr_type_vector(ir, vkr_type_bool(ir), count), conditions, count);
    }
    return VKR_EMIT(ir, SpvOpSelect, type, condition, if_true, if_false);
}

void vkr_begin_block(vkr_ir *ir, vkr_id label)
{
    vkr_define(ir, label, SpvOpLabel, 0, NULL, 0);
    vkr_append(ir, VKR_BODY, label);
}

vkr_id vkr_local_variable(vkr_ir *ir, vkr_list *variables, vkr_id type)
{
    vkr_id pointer_type = vkr_type_pointer(ir, SpvStorageClassFunction, type);
    vkr_id variable = vkr_reserve(ir);
    vkr_define(ir, variable, SpvOpVariable, pointer_type, VKR_WORDS(SpvStorageClassFunction));
    vkr_list_push(ir->arena, variables, variable);
    return variable;
}

void vkr_insert_variables(vkr_ir *ir, vkr_list *variables, uint32_t position)
{
    vkr_list *body = &ir->sections[VKR_BODY];
    uint32_t count = variables->count;
    if (!count)
        return;
    vkr_list_reserve(ir->arena, body, count);
    vkr_id *at = body->items + position;
    memmove(at + count, at, (body->count - position) * sizeof *at);
    memcpy(at, variables->items, count * sizeof *at);
    body->count += count;
    variables->count = 0;
}

static uint32_t *copy_of_words(vkr_ir *ir, const vkr_ir *source, vkr_id id)
{
    uint32_t count = vkr_word_count(source, id);
    return vkr_duplicate(ir->arena, vkr_words(source, id), count, count + 1, sizeof(uint32_t));
}

void vkr_copy_notes(vkr_ir *ir, const vkr_ir *source, vkr_id id, vkr_id target)
{
    VKR_EACH_NOTE (note, source, id) {
        uint32_t *words = copy_of_words(ir, source, note), op = vkr_op(source, note);
        words[1] = target;
        vkr_add(ir, (vkr_section)vkr_op_lookup(op)->section, op, 0, words + 1,
                vkr_word_count(source, note) - 1);
    }
}

vkr_id vkr_append_mapped(vkr_ir *ir, const vkr_ir *source, vkr_id id, const vkr_id *map)
{
    const vkr_id result = map[id] ? map[id] : id;
    uint32_t *words = map[id] ? copy_of_words(ir, source, id) : NULL;
    VKR_EACH_ID_OPERAND (at, source, id) {
        if (!map[at.id])
            continue;
        words = words ? words : copy_of_words(ir, source, id);
        words[at.index] = map[at.id];
    }
    if (words) {
        uint32_t first = vkr_first_operand(source, id);
        vkr_define(ir, result, vkr_op(source, id), vkr_type_of(source, id), words + first,
                   vkr_word_count(source, id) - first);
    }
    if (result != id)
        vkr_copy_notes(ir, source, id, result);
    vkr_append(ir, VKR_BODY, result);
    return result;
}

void vkr_append_range(vkr_ir *ir, vkr_id first, vkr_id end)
{
    for (vkr_id id = first; id < end; id++)
        vkr_append(ir, VKR_BODY, id);
}

vkr_id vkr_after_variables(const vkr_ir *source, const vkr_function *function)
{
    vkr_id end = source->blocks[function->first_block].terminator;
    while (end > function->entry + 1 && vkr_op(source, end - 1) != SpvOpVariable)
        end--;
    return end;
}
