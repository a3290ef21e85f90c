#include "lower/value.h"

#include "lower/place.h"

vkrl_scalar vkrl_from_bits(vkrl_context *c, bool is_dual, vkr_id bits)
{
    return (vkrl_scalar){is_dual ? vkr_number_from_bits(c->arithmetic, bits) : bits, bits, false};
}

vkr_id vkrl_to_bits(vkrl_context *c, vkrl_scalar scalar)
{
    if (scalar.bits && !scalar.may_lack_bits)
        return scalar.bits;
    vkr_id converted = vkr_number_to_bits(c->arithmetic, scalar.number);
    if (!scalar.bits)
        return converted;
    return vkr_select(c->out, vkrl_same_bits(c, scalar.bits, c->zero_bits), converted, scalar.bits);
}

vkr_id vkrl_carried_bits(const vkrl_context *c, vkrl_scalar scalar)
{
    return scalar.bits ? scalar.bits : c->zero_bits;
}

vkrl_scalar vkrl_select_scalar(vkrl_context *c, vkr_id condition, vkrl_scalar if_true,
                               vkrl_scalar if_false)
{
    vkrl_scalar result = {.number = vkr_select(c->out, condition, if_true.number, if_false.number)};
    if (if_true.number == if_true.bits) {
        result.bits = result.number;
    } else if (if_true.bits || if_false.bits) {
        result.bits = vkr_select(c->out, condition, vkrl_carried_bits(c, if_true),
                                 vkrl_carried_bits(c, if_false));
        result.may_lack_bits =
            !if_true.bits || !if_false.bits || if_true.may_lack_bits || if_false.may_lack_bits;
    }
    return result;
}

static vkr_id pack_scalar(vkrl_context *c, const vkrl_layout *layout, vkrl_scalar scalar)
{
    if (layout->type == c->bits_type)
        return vkrl_to_bits(c, scalar);
    return vkr_construct(c->out, layout->type,
                         VKR_WORDS(vkrl_carried_bits(c, scalar), scalar.number));
}

static vkr_id pack_vector(vkrl_context *c, const vkrl_layout *layout, const vkrl_scalar *scalars)
{
    vkr_id parts[VKRL_MAX_COMPONENTS];
    for (uint32_t i = 0; i < layout->count; i++)
        parts[i] = pack_scalar(c, layout->element, scalars[i]);
    return vkr_construct(c->out, layout->type, parts, layout->count);
}

vkr_id vkrl_pack(vkrl_context *c, const vkrl_layout *layout, const vkrl_scalar *scalars)
{
    if (layout->kind == VKRL_SCALAR)
        return pack_scalar(c, layout, scalars[0]);
    if (layout->kind == VKRL_VECTOR)
        return pack_vector(c, layout, scalars);
    const vkrl_layout *column = layout->element;
    vkr_id columns[VKRL_MAX_COMPONENTS];
    for (size_t i = 0; i < layout->count; i++)
        columns[i] = pack_vector(c, column, scalars + i * column->count);
    return vkr_construct(c->out, layout->type, columns, layout->count);
}

const vkrl_layout *vkrl_value_layout(const vkrl_context *c, vkr_id id)
{
    return vkrl_layout_of(c, vkr_type_of(c->source, id), VKRL_LOCAL);
}

const vkrl_scalar *vkrl_scalars_of(const vkrl_context *c, vkr_id id, uint32_t count)
{
    if (!c->entries[id].scalars || vkrl_value_layout(c, id)->cells != count)
        vkrl_invalid(c, "an operand has the wrong type");
    return c->entries[id].scalars;
}

vkrl_scalar *vkrl_new_scalars(vkrl_context *c, vkr_id id)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (!vkrl_is_numeric(layout))
        vkrl_invalid(c, "the result has the wrong type");
    vkrl_scalar *scalars = VKR_NEW(c->arena, vkrl_scalar, layout->cells);
    c->entries[id].scalars = scalars;
    return scalars;
}

vkr_id vkrl_plain(vkrl_context *c, vkr_id id)
{
    if (vkrl_is_wide(c, id) || vkrl_has_wide_type(c, id))
        vkrl_unsupported(c, "this use of a 64-bit type");
    if (!c->entries[id].place)
        return c->entries[id].output;
    return vkrl_pointer_as(c, c->entries[id].place, vkr_type_of(c->source, id));
}

void vkrl_set_plain(vkrl_context *c, vkr_id id, vkr_id result)
{
    if (vkrl_is_decorated(c, id, SpvDecorationNonUniform)) {
        result = VKRL_EMIT(c, SpvOpCopyObject, vkr_type_of(c->out, result), result);
        vkr_decorate(c->out, result, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationNonUniform));
    }
    c->entries[id].output = result;
}

uint32_t vkrl_width_of(const vkrl_context *c, vkr_id id)
{
    return vkr_scalar_width(c->source, vkrl_scalar_type(c, vkr_type_of(c->source, id)));
}

bool vkrl_holds_floats(const vkrl_context *c, vkr_id id)
{
    return vkr_op(c->source, vkrl_scalar_type(c, vkr_type_of(c->source, id))) == SpvOpTypeFloat;
}

static uint32_t component_count(const vkrl_context *c, vkr_id plain_type)
{
    if (vkr_op(c->source, plain_type) != SpvOpTypeVector)
        return 1;
    uint32_t count = vkr_part_count(c->source, plain_type);
    if (count < 2 || count > VKRL_MAX_COMPONENTS)
        vkrl_unsupported(c, "a vector that has not 2 to 4 components");
    return count;
}

/* The type in which vkrl_numbers holds a scalar of a plain type. */
static vkr_id number_type(const vkrl_context *c, vkr_id scalar)
{
    if (vkr_scalar_width(c->source, scalar) == 64)
        return c->bits_type;
    if (vkr_op(c->source, scalar) == SpvOpTypeBool)
        return c->bool_type;
    return vkr_op(c->source, scalar) == SpvOpTypeFloat ? c->float_type : c->uint_type;
}

/* A module that may only load and store small types may still convert them, as whole vectors. */
static bool is_small(const vkrl_context *c, vkr_id scalar)
{
    uint32_t width = vkr_scalar_width(c->source, scalar);
    return width && width < 32;
}

SpvOp vkrl_resizing_op(const vkrl_context *c, vkr_id scalar, bool is_signed)
{
    if (vkr_op(c->source, scalar) == SpvOpTypeFloat)
        return SpvOpFConvert;
    return is_signed ? SpvOpSConvert : SpvOpUConvert;
}

static vkrl_numbers plain_numbers(vkrl_context *c, vkr_id id, bool is_signed)
{
    vkr_id type = vkr_type_of(c->source, id);
    vkr_id scalar = vkrl_scalar_type(c, type);
    vkr_id wanted = number_type(c, scalar);
    vkr_id value = vkrl_plain(c, id);
    vkrl_numbers numbers = {.count = component_count(c, type)};
    uint64_t constant = 0;
    if (wanted == c->uint_type && !is_small(c, scalar) &&
        vkr_scalar_bits(c->source, id, &constant)) {
        numbers.at[0] = vkrl_u32(c, (uint32_t)constant);
        return numbers;
    }
    if (is_small(c, scalar)) {
        SpvOp op = vkrl_resizing_op(c, scalar, is_signed);
        scalar = op == SpvOpSConvert ? c->int_type : wanted;
        value = VKRL_EMIT(c, op, vkrl_vector_type(c, scalar, numbers.count), value);
    }
    for (uint32_t i = 0; i < numbers.count; i++) {
        vkr_id part =
            numbers.count == 1 ? value : VKRL_EMIT(c, SpvOpCompositeExtract, scalar, value, i);
        numbers.at[i] = vkr_bitcast(c->out, wanted, part);
    }
    return numbers;
}

vkrl_numbers vkrl_extended_numbers(vkrl_context *c, vkr_id id, bool is_signed)
{
    if (!vkrl_has_wide_type(c, id))
        return plain_numbers(c, id, is_signed);
    vkrl_numbers numbers = {.count = vkrl_value_layout(c, id)->cells};
    const vkrl_scalar *scalars = vkrl_scalars_of(c, id, numbers.count);
    for (uint32_t i = 0; i < numbers.count; i++)
        numbers.at[i] = scalars[i].number;
    return numbers;
}

vkrl_numbers vkrl_numbers_at(vkrl_context *c, vkr_id id, uint32_t word)
{
    return vkrl_extended_numbers(c, vkrl_operand(c, id, word), false);
}

vkr_id vkrl_sign_mask(vkrl_context *c, vkr_id word)
{
    uint64_t bits = 0;
    if (vkr_scalar_bits(c->out, word, &bits))
        return vkrl_u32(c, bits >> 31 ? UINT32_MAX : 0);
    word = vkr_bitcast(c->out, c->int_type, word);
    vkr_id mask = VKRL_EMIT(c, SpvOpShiftRightArithmetic, c->int_type, word, vkrl_u32(c, 31));
    return vkr_bitcast(c->out, c->uint_type, mask);
}

/* Gives a constant for a constant, as some operands must be. */
static vkr_id saturate(vkrl_context *c, vkr_id bits, vkr_id type)
{
    vkr_id low = vkrl_word(c, bits, 0);
    vkr_id high = vkrl_word(c, bits, 1);
    uint64_t low_bits = 0;
    uint64_t high_bits = 0;
    if (vkr_scalar_bits(c->out, low, &low_bits) && vkr_scalar_bits(c->out, high, &high_bits)) {
        bool fits = high_bits == (low_bits >> 31 ? UINT32_MAX : 0);
        return vkr_constant(c->out, type, fits ? low_bits : INT32_MAX + (high_bits >> 31));
    }
    vkr_id top = vkrl_u32(c, 31);
    vkr_id extension = vkrl_sign_mask(c, low);
    vkr_id fits = VKRL_EMIT(c, SpvOpIEqual, c->bool_type, extension, high);
    vkr_id sign = VKRL_EMIT(c, SpvOpShiftRightLogical, c->uint_type, high, top);
    vkr_id limit = VKRL_EMIT(c, SpvOpIAdd, c->uint_type, sign, vkrl_u32(c, INT32_MAX));
    return vkr_bitcast(c->out, type, vkr_select(c->out, fits, low, limit));
}

vkrl_numbers vkrl_words_at(vkrl_context *c, vkr_id id, uint32_t word, bool is_signed)
{
    vkr_id operand = vkrl_operand(c, id, word);
    vkrl_numbers numbers = vkrl_extended_numbers(c, operand, is_signed);
    if (vkrl_width_of(c, operand) == 64)
        for (uint32_t i = 0; i < numbers.count; i++)
            numbers.at[i] = saturate(c, numbers.at[i], c->uint_type);
    return numbers;
}

vkr_id vkrl_number(const vkrl_context *c, const vkrl_numbers *numbers, uint32_t index)
{
    if (numbers->count != 1 && index >= numbers->count)
        vkrl_invalid(c, "the operands differ in size");
    return numbers->at[numbers->count == 1 ? 0 : index];
}

static void fill_scalars(const vkrl_context *c, const vkrl_layout *layout,
                         const vkrl_numbers *numbers, vkrl_scalar *scalars)
{
    if (!vkrl_is_numeric(layout) || numbers->count != layout->cells)
        vkrl_invalid(c, "the result has the wrong type");
    for (uint32_t i = 0; i < numbers->count; i++)
        scalars[i] = (vkrl_scalar){numbers->at[i], layout->is_dual ? 0 : numbers->at[i], false};
}

static vkr_id assemble_plain(vkrl_context *c, vkr_id type, const vkrl_numbers *numbers)
{
    uint32_t count = component_count(c, type);
    if (numbers->count != count)
        vkrl_invalid(c, "the result has the wrong type");
    vkr_id scalar = vkrl_scalar_type(c, type);
    SpvOp resize = vkrl_resizing_op(c, scalar, vkr_word(c->source, scalar, 3));
    vkr_id part_type = scalar;
    if (is_small(c, scalar))
        part_type = resize == SpvOpSConvert ? c->int_type : number_type(c, scalar);
    vkr_id parts[VKRL_MAX_COMPONENTS];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = vkr_bitcast(c->out, part_type, numbers->at[i]);
    vkr_id value = parts[0];
    if (count > 1)
        value = vkr_construct(c->out, vkrl_vector_type(c, part_type, count), parts, count);
    if (part_type == scalar)
        return value;
    return VKRL_EMIT(c, resize, type, value);
}

vkr_id vkrl_assemble(vkrl_context *c, vkr_id type, const vkrl_numbers *numbers)
{
    const vkrl_layout *layout = vkrl_layout_of(c, type, VKRL_LOCAL);
    if (layout->kind == VKRL_PLAIN)
        return assemble_plain(c, type, numbers);
    vkrl_scalar scalars[VKRL_MAX_SCALARS] = {0};
    fill_scalars(c, layout, numbers, scalars);
    return vkrl_pack(c, layout, scalars);
}

void vkrl_set_numbers(vkrl_context *c, vkr_id id, const vkrl_numbers *numbers)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (layout->kind == VKRL_PLAIN)
        vkrl_set_plain(c, id, assemble_plain(c, layout->source, numbers));
    else
        fill_scalars(c, layout, numbers, vkrl_new_scalars(c, id));
}

vkrl_numbers vkrl_bits_of(vkrl_context *c, vkr_id id)
{
    vkrl_numbers bits = {.count = vkrl_value_layout(c, id)->cells};
    const vkrl_scalar *scalars = vkrl_scalars_of(c, id, bits.count);
    for (uint32_t i = 0; i < bits.count; i++)
        bits.at[i] = vkrl_to_bits(c, scalars[i]);
    return bits;
}

void vkrl_set_bits(vkrl_context *c, vkr_id id, const vkrl_numbers *bits)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (bits->count != layout->cells)
        vkrl_invalid(c, "the result has the wrong type");
    vkrl_scalar *scalars = vkrl_new_scalars(c, id);
    for (uint32_t i = 0; i < bits->count; i++)
        scalars[i] = vkrl_from_bits(c, layout->is_dual, bits->at[i]);
}

vkr_id vkrl_narrowed(vkrl_context *c, vkr_id id)
{
    if (!vkrl_has_wide_type(c, id))
        return vkrl_plain(c, id);
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (layout->kind > VKRL_VECTOR)
        vkrl_unsupported(c, "this use of a 64-bit type");
    vkr_id type =
        vkr_word(c->source, vkrl_scalar_type(c, layout->source), 3) ? c->int_type : c->uint_type;
    vkrl_numbers numbers = vkrl_extended_numbers(c, id, false);
    for (uint32_t i = 0; i < numbers.count; i++) {
        if (vkrl_holds_floats(c, id)) {
            type = c->float_type;
            numbers.at[i] = vkr_compute(c->arithmetic, VKR_F64_TO_F32, numbers.at[i],
                                        vkrl_u32(c, SpvFPRoundingModeRTE), 0);
        } else {
            numbers.at[i] = saturate(c, numbers.at[i], type);
        }
    }
    if (numbers.count == 1)
        return numbers.at[0];
    return vkr_construct(c->out, vkrl_vector_type(c, type, numbers.count), numbers.at,
                         numbers.count);
}

uint32_t *vkrl_draft(vkrl_context *c, vkr_id id)
{
    uint32_t count = vkr_word_count(c->source, id);
    uint32_t *words =
        vkr_duplicate(c->arena, vkr_words(c->source, id), count, count, sizeof *words);
    uint32_t first = vkr_first_operand(c->source, id);
    VKR_EACH_ID_OPERAND (at, c->source, id)
        if (at.index >= first)
            words[at.index] = vkrl_narrowed(c, at.id);
    return words;
}

void vkrl_define_draft(vkrl_context *c, vkr_id id, const uint32_t *words, uint32_t count)
{
    uint32_t first = vkr_first_operand(c->source, id);
    vkr_define(c->out, c->entries[id].output, vkr_op(c->source, id),
               vkr_is(c->source, id, VKR_HAS_TYPE) ? words[1] : 0, words + first, count - first);
}

void vkrl_copy(vkrl_context *c, vkr_id id)
{
    bool has_changed = c->entries[id].output != id;
    VKR_EACH_ID_OPERAND (at, c->source, id)
        has_changed |= vkrl_plain(c, at.id) != at.id;
    if (has_changed)
        vkrl_define_draft(c, id, vkrl_draft(c, id), vkr_word_count(c->source, id));
    vkr_append(c->out, VKR_BODY, c->entries[id].output);
}
