#include "lower/strides.h"

static bool is_chain_into_buffer(const vkrl_context *c, vkr_id id)
{
    uint32_t op = vkr_op(c->source, id);
    if (op != SpvOpAccessChain && op != SpvOpInBoundsAccessChain && op != SpvOpPtrAccessChain &&
        op != SpvOpInBoundsPtrAccessChain)
        return false;
    SpvStorageClass storage = (SpvStorageClass)vkr_word(c->source, vkr_type_of(c->source, id), 2);
    return vkrl_is_explicit(vkrl_form_of_storage(c, storage));
}

static bool only_accesses(const vkrl_context *c, vkr_id id, uint32_t word)
{
    switch (vkr_op(c->source, id)) {
    case SpvOpStore:
        return word == 1;
    case SpvOpLoad:
    case SpvOpCopyMemory:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpArrayLength:
        return true;
    default:
        return vkrl_is_narrow_atomic(c, id);
    }
}

bool vkrl_is_narrow_atomic(const vkrl_context *c, vkr_id id)
{
    uint32_t op = vkr_op(c->source, id);
    if ((op < SpvOpAtomicLoad || op > SpvOpAtomicXor) && op != SpvOpAtomicFAddEXT &&
        op != SpvOpAtomicFMinEXT && op != SpvOpAtomicFMaxEXT)
        return false;
    vkr_id value = op == SpvOpAtomicStore ? vkr_operand(c->source, id, 4) : id;
    return vkr_scalar_width(c->source, vkr_type_of(c->source, value)) < 64;
}

bool vkrl_chains_escape(const vkrl_context *c)
{
    const vkr_ir *source = c->source;
    VKR_EACH_ID (id, source->sections[VKR_GLOBALS])
        if ((int)vkr_op(source, id) == VKR_OP_TYPE_UNTYPED_POINTER)
            return true;
    for (uint32_t b = 1; b < source->block_count; b++)
        for (vkr_id id = source->blocks[b].label; id <= source->blocks[b].terminator; id++)
            VKR_EACH_ID_OPERAND (at, source, id)
                if (is_chain_into_buffer(c, at.id) && !only_accesses(c, id, at.index))
                    return true;
    return false;
}

static uint64_t offset_of_last_part(const vkrl_layout *layout)
{
    uint32_t last = layout->count - 1;
    return layout->kind == VKRL_STRUCT ? layout->members[last].offset
                                       : (uint64_t)last * layout->stride;
}

static const vkrl_layout *last_part(const vkrl_layout *layout)
{
    if (layout->kind == VKRL_STRUCT)
        return layout->members[layout->count - 1].layout;
    return layout->last ? layout->last : layout->element;
}

static void peel(vkrl_context *c, vkrl_layout *array, const vkrl_layout *last)
{
    vkr_id types[2], bare_types[2];
    uint32_t count = 0;
    if (array->count > 1) {
        vkrl_make_array(c, array, array->element, vkrl_u32(c, array->count - 1));
        types[count] = array->type;
        bare_types[count++] = array->bare;
    }
    types[count] = last->type;
    bare_types[count++] = last->bare;
    array->last = last;
    array->type = vkrl_struct_at(c, types, count, (uint32_t)offset_of_last_part(array));
    array->bare = vkrl_bare_struct(c, array->type, bare_types, count);
}

static const vkrl_layout *with_last_part(vkrl_context *c, const vkrl_layout *old,
                                         const vkrl_layout *last)
{
    if (old->kind == VKRL_STRUCT && last == last_part(old))
        return old;
    vkrl_layout *layout = vkr_duplicate(c->arena, old, 1, 1, sizeof *old);
    if (old->kind == VKRL_STRUCT) {
        vkrl_member *members =
            vkr_duplicate(c->arena, old->members, old->count, old->count, sizeof *members);
        members[old->count - 1].layout = last;
        layout->members = members;
        vkrl_make_struct(c, layout);
    } else {
        peel(c, layout, last);
    }
    layout->span = offset_of_last_part(old) + last->span;
    return layout;
}

const vkrl_layout *vkrl_fit(vkrl_context *c, const vkrl_layout *layout, uint64_t room)
{
    if (c->chains_escape || layout->span <= room)
        return layout;
    typedef struct level {
        const struct level *outer;
        const vkrl_layout *layout;
    } level;
    const level *levels = NULL;
    while (layout->kind >= VKRL_ARRAY && layout->span > room &&
           offset_of_last_part(layout) < room) {
        vkr_spend_words(c->out, 1);
        levels = vkr_duplicate(c->arena, &(level){levels, layout}, 1, 1, sizeof *levels);
        room -= offset_of_last_part(layout);
        layout = last_part(layout);
    }
    for (; levels; levels = levels->outer)
        layout = with_last_part(c, levels->layout, layout);
    return layout;
}
