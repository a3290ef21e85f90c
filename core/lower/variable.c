/* Variables, other than a stage's inputs and outputs. */
#include "lower/instructions.h"

/* Whether the operand at `word` is a use that a split variable can serve. */
static bool is_direct_use(const vkrl_context *c, vkr_id id, uint32_t word)
{
    uint64_t bits = 0;
    switch (vkr_op(c->source, id)) {
    case SpvOpLoad:
    case SpvOpCopyMemory:
        return true;
    case SpvOpStore:
        return word == 1;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        for (uint32_t i = 4; i < vkr_word_count(c->source, id); i++)
            if (!vkr_scalar_bits(c->source, vkr_operand(c->source, id, i), &bits) ||
                bits >= VKRL_MAX_COMPONENTS)
                return false;
        return !c->entries[id].needs_address;
    default:
        return vkr_is(c->source, id, VKR_DEBUG_INFO);
    }
}

/* Backwards, so that an access chain is settled before its base. */
void vkrl_find_addressed_variables(vkrl_context *c)
{
    const vkr_ir *source = c->source;
    for (uint32_t b = source->block_count; b-- > 1;)
        for (vkr_id id = source->blocks[b].terminator; id > source->blocks[b].label; id--)
            VKR_EACH_ID_OPERAND (at, source, id)
                if (vkr_op(source, vkr_type_of(source, at.id)) == SpvOpTypePointer &&
                    !c->entries[at.id].needs_address && !is_direct_use(c, id, at.index))
                    c->entries[at.id].needs_address = true;
    VKR_EACH_ID (id, source->sections[VKR_GLOBALS])
        if (vkr_op(source, id) == SpvOpVariable)
            c->entries[vkr_operand(source, id, 4)].needs_address = true;
}

static vkr_id add_half(vkrl_context *c, vkr_id id, vkr_id type, vkr_id initializer)
{
    SpvStorageClass storage = (SpvStorageClass)vkr_word(c->source, id, 3);
    const uint32_t operands[] = {storage, initializer};
    vkr_id variable =
        vkr_add(c->out, storage == SpvStorageClassFunction ? VKR_BODY : VKR_GLOBALS, SpvOpVariable,
                vkr_type_pointer(c->out, storage, type), operands, initializer ? 2 : 1);
    VKR_EACH_NOTE (note, c->source, id)
        if (vkr_op(c->source, note) == SpvOpName)
            vkrl_copy_note(c, note, variable, VKR_NO_MEMBER);
    return variable;
}

/* With a variable for each form of each double, the optimizer can drop the unused ones. */
static void split(vkrl_context *c, vkr_id id, const vkrl_layout *layout)
{
    vkr_id initializer = vkr_operand(c->source, id, 4);
    const vkrl_scalar *values = initializer ? vkrl_scalars_of(c, initializer, layout->cells) : NULL;
    vkrl_cell *cells = VKR_NEW(c->arena, vkrl_cell, layout->cells);
    for (uint32_t i = 0; i < layout->cells; i++) {
        vkr_id number_type = vkr_number_type(c->arithmetic);
        cells[i].number = add_half(c, id, number_type, values ? values[i].number : 0);
        cells[i].variable = add_half(c, id, c->bits_type, values ? values[i].bits : 0);
    }
    vkrl_set_place(c, id,
                   &(vkrl_place){.home = VKRL_IN_VARIABLES,
                                 .storage = (SpvStorageClass)vkr_word(c->source, id, 3),
                                 .layout = layout,
                                 .held = layout,
                                 .cells = cells});
}

static vkrl_form form_of_variable(const vkrl_context *c, SpvStorageClass storage, vkr_id type)
{
    vkr_id block = vkrl_innermost_type(c, type);
    if (storage == SpvStorageClassUniform && vkrl_is_decorated(c, block, SpvDecorationBufferBlock))
        return VKRL_STORAGE;
    if (storage == SpvStorageClassWorkgroup)
        return vkrl_is_decorated(c, block, SpvDecorationBlock) ? VKRL_STORAGE : VKRL_SHARED;
    /* The blocks that NVIDIA's task shaders pass on are laid out by offsets, and not split. */
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        return VKRL_STORAGE;
    return vkrl_form_of_storage(c, storage);
}

static vkr_id initializer_in(vkrl_context *c, vkr_id initializer, const vkrl_layout *layout)
{
    if (layout->form == VKRL_LOCAL)
        return vkrl_local(c, initializer);
    if (vkr_op(c->source, initializer) != SpvOpConstantNull)
        vkrl_invalid(c, "shared memory can only be initialized to zero");
    return vkr_global(c->out, SpvOpConstantNull, layout->type, NULL, 0);
}

void vkrl_lower_variable(vkrl_context *c, vkr_id id)
{
    bool is_untyped = vkr_op(c->source, id) != SpvOpVariable;
    SpvStorageClass storage = (SpvStorageClass)vkr_word(c->source, id, 3);
    vkr_id pointer_type = vkr_type_of(c->source, id);
    vkr_id type = is_untyped ? vkrl_operand(c, id, 4) : vkrl_operand(c, pointer_type, 3);
    const vkrl_layout *layout = vkrl_layout_of(c, type, form_of_variable(c, storage, type));
    if ((storage == SpvStorageClassFunction) != (c->instance != NULL))
        vkrl_invalid(c, "the storage class does not fit the place of the variable");
    if (layout->form == VKRL_LOCAL && layout->is_dual && vkrl_is_numeric(layout) &&
        !c->entries[id].needs_address) {
        split(c, id, layout);
        return;
    }
    uint32_t operands[3] = {storage, layout->type};
    uint32_t count = 1u + is_untyped;
    vkr_id initializer = vkr_operand(c->source, id, 3 + count);
    if (initializer)
        operands[count++] = initializer_in(c, initializer, layout);
    vkr_id variable = c->entries[id].output;
    vkr_define(c->out, variable, vkr_op(c->source, id), vkrl_pointer_type(c, pointer_type, layout),
               operands, count);
    if (c->instance)
        vkr_append(c->out, VKR_BODY, variable);
    vkrl_place place = vkrl_memory_place(c, layout, variable);
    place.may_alias = vkrl_is_decorated(c, id, SpvDecorationAliased);
    if (layout->kind != VKRL_PLAIN)
        vkrl_set_place(c, id, &place);
}

static void list_replacements(vkrl_context *c, const vkrl_place *place, vkr_list *list)
{
    uint32_t count = place->is_per_vertex ? place->layout->element->cells : place->layout->cells;
    for (const vkrl_cell *cell = place->cells; cell < place->cells + count; cell++) {
        if (cell->word == 0)
            vkr_list_push(c->arena, list, cell->variable);
        if (cell->number)
            vkr_list_push(c->arena, list, cell->number);
    }
}

void vkrl_update_entry_points(vkrl_context *c)
{
    VKR_EACH_ID (entry, c->source->sections[VKR_ENTRY_POINTS]) {
        vkr_list operands = {0};
        uint32_t count = vkr_word_count(c->source, entry);
        /* The builder refuses an instruction that is too long. */
        for (uint32_t word = 1; word < count && operands.count <= UINT16_MAX; word++) {
            const vkrl_place *place = c->entries[vkr_operand(c->source, entry, word)].place;
            if (place && place->cells)
                list_replacements(c, place, &operands);
            else
                vkr_list_push(c->arena, &operands, vkr_word(c->source, entry, word));
        }
        vkr_define(c->out, entry, SpvOpEntryPoint, 0, operands.items, operands.count);
    }
}
