/* Constants, and the instructions that only move values about. */
#include "lower/instructions.h"

#include <string.h>

static vkrl_scalar constant_scalar(vkrl_context *c, bool is_dual, uint64_t value)
{
    vkr_id bits = vkrl_bits_constant(c, value);
    return (vkrl_scalar){is_dual ? vkr_number_constant(c->arithmetic, value) : bits, bits, false};
}

static bool replicates(uint32_t op)
{
    return op == VKR_OP_CONSTANT_REPLICATE || op == VKR_OP_CONSTRUCT_REPLICATE;
}

static void concatenate(vkrl_context *c, vkr_id id)
{
    uint32_t total = vkrl_value_layout(c, id)->cells;
    vkrl_scalar *scalars = vkrl_new_scalars(c, id);
    uint32_t step = !replicates(vkr_op(c->source, id));
    for (uint32_t word = 3, filled = 0; filled < total; word += step) {
        vkr_id part = vkrl_operand(c, id, word);
        uint32_t count = vkrl_value_layout(c, part)->cells;
        if (count > total - filled)
            vkrl_invalid(c, "there are too many components");
        memcpy(scalars + filled, vkrl_scalars_of(c, part, count), count * sizeof *scalars);
        filled += count;
    }
}

/* Keeps the opcode, and takes each operand in its local layout. */
static void build_aggregate(vkrl_context *c, vkr_id id, bool is_global)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    uint32_t count = vkr_word_count(c->source, id) - 3;
    vkr_id *parts = VKR_NEW_RAW(c->arena, vkr_id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = vkrl_local(c, vkrl_operand(c, id, 3 + i));
    vkr_id result = c->entries[id].output;
    vkr_define(c->out, result, vkr_op(c->source, id), layout->type, parts, count);
    if (!is_global)
        vkr_append(c->out, VKR_BODY, result);
    vkrl_set_local(c, id, result);
}

static void lower_constant(vkrl_context *c, vkr_id id, bool is_global)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    uint32_t op = vkr_op(c->source, id);
    uint64_t value = 0;
    bool is_blank = op == SpvOpUndef || op == SpvOpConstantNull;
    bool is_composite =
        op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite || replicates(op);
    if (!is_blank && !is_composite && !vkr_scalar_bits(c->source, id, &value))
        vkrl_unsupported(c, "a 64-bit value that is not known before specialization");
    if (!vkrl_is_numeric(layout)) {
        build_aggregate(c, id, is_global);
    } else if (is_composite) {
        concatenate(c, id);
    } else {
        vkrl_scalar *scalars = vkrl_new_scalars(c, id);
        for (uint32_t i = 0; i < layout->cells; i++)
            scalars[i] = constant_scalar(c, layout->is_dual, value);
    }
}

void vkrl_lower_constant(vkrl_context *c, vkr_id id)
{
    lower_constant(c, id, true);
}

/* The index of the first scalar of the part that the literals from `word` on lead to. */
static uint32_t find_scalars(vkrl_context *c, vkr_id id, uint32_t word, const vkrl_layout *layout,
                             uint32_t count)
{
    uint32_t first = 0;
    for (; word < vkr_word_count(c->source, id); word++) {
        if (vkr_word(c->source, id, word) >= layout->count)
            vkrl_invalid(c, "an index is out of range");
        layout = layout->element;
        first += vkr_word(c->source, id, word) * layout->cells;
    }
    if (layout->cells != count)
        vkrl_invalid(c, "the part has the wrong type");
    return first;
}

static void lower_extract(vkrl_context *c, vkr_id id)
{
    vkr_id composite = vkrl_operand(c, id, 3);
    const vkrl_layout *layout = vkrl_value_layout(c, composite);
    if (vkrl_is_numeric(layout)) {
        if (!vkrl_is_numeric(vkrl_value_layout(c, id)))
            vkrl_invalid(c, "the result has the wrong type");
        c->entries[id].scalars = vkrl_scalars_of(c, composite, layout->cells) +
                                 find_scalars(c, id, 4, layout, vkrl_value_layout(c, id)->cells);
        return;
    }
    vkrl_place place = vkrl_place_of(c, composite);
    uint32_t word = 4;
    uint32_t count = vkr_word_count(c->source, id);
    for (; word < count && place.layout->kind != VKRL_PLAIN; word++)
        vkrl_enter(c, &place, (vkrl_index){.literal = vkr_word(c->source, id, word)});
    for (; word < count; word++) {
        uint32_t index = vkr_word(c->source, id, word);
        vkr_id part = vkr_part_type(c->source, place.layout->source, index);
        vkrl_push(c, &place, (vkrl_index){.literal = index});
        vkrl_enter_plain(c, &place, part ? part : vkr_type_of(c->source, id));
    }
    vkrl_set_from(c, id, &place);
}

static void lower_insert(vkrl_context *c, vkr_id id)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    vkr_id object = vkrl_operand(c, id, 3);
    vkr_id composite = vkrl_operand(c, id, 4);
    if (vkrl_is_numeric(layout)) {
        uint32_t count = vkrl_value_layout(c, object)->cells;
        uint32_t first = find_scalars(c, id, 5, layout, count);
        vkrl_scalar *scalars = vkrl_new_scalars(c, id);
        memcpy(scalars, vkrl_scalars_of(c, composite, layout->cells),
               layout->cells * sizeof *scalars);
        memcpy(scalars + first, vkrl_scalars_of(c, object, count), count * sizeof *scalars);
        return;
    }
    uint32_t count = vkr_word_count(c->source, id) - 3;
    uint32_t *operands =
        vkr_duplicate(c->arena, vkr_words(c->source, id) + 3, count, count, sizeof *operands);
    operands[0] = vkrl_local(c, object);
    operands[1] = vkrl_local(c, composite);
    vkrl_set_local(c, id,
                   vkr_add(c->out, VKR_BODY, SpvOpCompositeInsert, layout->type, operands, count));
}

static void lower_shuffle(vkrl_context *c, vkr_id id)
{
    vkrl_scalar *scalars = vkrl_new_scalars(c, id);
    for (uint32_t i = 0; i < vkrl_value_layout(c, id)->cells; i++) {
        vkr_id vector = vkrl_operand(c, id, 3);
        uint32_t index = vkr_word(c->source, id, 5 + i);
        if (index >= vkrl_value_layout(c, vector)->cells) {
            index -= vkrl_value_layout(c, vector)->cells;
            vector = vkrl_operand(c, id, 4);
        }
        /* An index of ~0 leaves the component undefined. */
        uint32_t count = vkrl_value_layout(c, vector)->cells;
        scalars[i] = vkrl_scalars_of(c, vector, count)[index < count ? index : 0];
    }
}

static void lower_dynamic_extract(vkrl_context *c, vkr_id id)
{
    vkr_id vector = vkrl_operand(c, id, 3);
    uint32_t count = vkrl_value_layout(c, vector)->cells;
    const vkrl_scalar *components = vkrl_scalars_of(c, vector, count);
    vkr_id index = vkrl_narrowed(c, vkrl_operand(c, id, 4));
    vkrl_scalar *result = vkrl_new_scalars(c, id);
    *result = components[0];
    for (uint32_t i = 1; i < count; i++)
        *result = vkrl_select_scalar(c, vkrl_equals(c, index, i), components[i], *result);
}

static void lower_dynamic_insert(vkrl_context *c, vkr_id id)
{
    uint32_t count = vkrl_value_layout(c, id)->cells;
    const vkrl_scalar *old = vkrl_scalars_of(c, vkrl_operand(c, id, 3), count);
    const vkrl_scalar *component = vkrl_scalars_of(c, vkrl_operand(c, id, 4), 1);
    vkr_id index = vkrl_narrowed(c, vkrl_operand(c, id, 5));
    vkrl_scalar *scalars = vkrl_new_scalars(c, id);
    for (uint32_t i = 0; i < count; i++)
        scalars[i] = vkrl_select_scalar(c, vkrl_equals(c, index, i), *component, old[i]);
}

static void select_scalars(vkrl_context *c, vkr_id id, uint32_t count)
{
    vkrl_numbers conditions = vkrl_numbers_at(c, id, 3);
    const vkrl_scalar *if_true = vkrl_scalars_of(c, vkrl_operand(c, id, 4), count);
    const vkrl_scalar *if_false = vkrl_scalars_of(c, vkrl_operand(c, id, 5), count);
    vkrl_scalar *scalars = vkrl_new_scalars(c, id);
    for (uint32_t i = 0; i < count; i++)
        scalars[i] = vkrl_select_scalar(c, vkrl_number(c, &conditions, i), if_true[i], if_false[i]);
}

static void lower_select(vkrl_context *c, vkr_id id)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (vkrl_is_numeric(layout)) {
        select_scalars(c, id, layout->cells);
        return;
    }
    const vkrl_place *unusual = vkrl_unusual_pointee(c, vkrl_operand(c, id, 4));
    uint32_t operands[3] = {vkrl_plain(c, vkrl_operand(c, id, 3))};
    for (uint32_t i = 1; i <= 2; i++) {
        vkr_id operand = vkrl_operand(c, id, 3 + i);
        operands[i] = layout->kind == VKRL_PLAIN ? vkrl_pointer_like(c, operand, unusual)
                                                 : vkrl_local(c, operand);
    }
    vkr_id result = c->entries[id].output;
    vkr_define(c->out, result, SpvOpSelect, vkr_type_of(c->out, operands[1]), operands, 3);
    vkr_append(c->out, VKR_BODY, result);
    if (unusual) {
        vkrl_place place = vkrl_memory_place(c, unusual->layout, result);
        vkrl_set_place(c, id, &place);
    } else if (layout->kind != VKRL_PLAIN) {
        vkrl_set_local(c, id, result);
    }
}

static void lower_transpose(vkrl_context *c, vkr_id id)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (layout->kind != VKRL_MATRIX)
        vkrl_invalid(c, "the result is not a matrix");
    const vkrl_scalar *old = vkrl_scalars_of(c, vkrl_operand(c, id, 3), layout->cells);
    vkrl_scalar *scalars = vkrl_new_scalars(c, id);
    uint32_t rows = layout->element->count;
    for (uint32_t i = 0; i < layout->cells; i++)
        scalars[i] = old[i % rows * layout->count + i / rows];
}

static bool copy_pointer(vkrl_context *c, vkr_id id)
{
    const vkrl_place *known = c->entries[vkrl_operand(c, id, 3)].place;
    if (!known || known->home == VKRL_IN_VALUE)
        return false;
    vkrl_place place = *known;
    if (place.home == VKRL_IN_MEMORY && vkrl_is_decorated(c, id, SpvDecorationNonUniform)) {
        place.base = c->entries[id].output;
        place.is_non_uniform = true;
        vkr_define(c->out, place.base, SpvOpCopyObject, vkr_type_of(c->out, known->base),
                   VKR_WORDS(known->base));
        vkr_append(c->out, VKR_BODY, place.base);
    }
    vkrl_set_place(c, id, &place);
    return true;
}

static void lower_copy(vkrl_context *c, vkr_id id)
{
    vkr_id operand = vkrl_operand(c, id, 3);
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (vkrl_is_numeric(layout)) {
        c->entries[id].scalars = vkrl_scalars_of(c, operand, layout->cells);
    } else {
        vkrl_place place = vkrl_place_of(c, operand);
        vkrl_set_from(c, id, &place);
    }
}

static bool lower_wide_result(vkrl_context *c, vkr_id id)
{
    switch ((uint32_t)vkr_op(c->source, id)) {
    case SpvOpUndef:
        lower_constant(c, id, false);
        return true;
    case SpvOpCompositeConstruct:
    case VKR_OP_CONSTRUCT_REPLICATE:
        if (vkrl_is_numeric(vkrl_value_layout(c, id)))
            concatenate(c, id);
        else
            build_aggregate(c, id, false);
        return true;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpExpectKHR:
        lower_copy(c, id);
        return true;
    case SpvOpCompositeInsert:
        lower_insert(c, id);
        return true;
    case SpvOpVectorShuffle:
        lower_shuffle(c, id);
        return true;
    case SpvOpVectorExtractDynamic:
        lower_dynamic_extract(c, id);
        return true;
    case SpvOpVectorInsertDynamic:
        lower_dynamic_insert(c, id);
        return true;
    case SpvOpTranspose:
        lower_transpose(c, id);
        return true;
    default:
        return false;
    }
}

bool vkrl_lower_composite(vkrl_context *c, vkr_id id)
{
    SpvOp op = vkr_op(c->source, id);
    if (op == SpvOpCompositeExtract)
        lower_extract(c, id);
    else if (op == SpvOpSelect)
        lower_select(c, id);
    else if (vkrl_has_wide_type(c, id))
        return lower_wide_result(c, id);
    else
        return op == SpvOpCopyObject && copy_pointer(c, id);
    return true;
}
