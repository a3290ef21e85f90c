/* Reads and writes one plain value, or the scalars of one wide scalar, vector or matrix. */
#include "lower/place.h"

enum {
    MAX_ACCESS_WORDS = 5,
    KNOWN_ACCESS_BITS = SpvMemoryAccessNonPrivatePointerMask * 2 - 1,
};

/* One of the cells that a place may be at. A condition of 0 always holds. */
typedef struct choice {
    uint32_t cell;
    vkr_id condition;
} choice;

typedef struct choice_list {
    choice *items;
    uint32_t count;
} choice_list;

static choice_list list_choices(vkrl_context *c, const vkrl_place *place)
{
    choice_list list = {VKR_NEW(c->arena, choice, 1), 1};
    list.items[0].cell = place->cell;
    for (const vkrl_step *step = place->choices; step; step = step->previous) {
        choice_list longer = {VKR_NEW_RAW(c->arena, choice, (size_t)list.count * step->count), 0};
        for (uint32_t i = 0; i < step->count; i++) {
            vkr_id is_chosen = vkrl_equals(c, step->index.id, i);
            for (const choice *old = list.items; old < list.items + list.count; old++) {
                choice *next = &longer.items[longer.count++];
                *next = (choice){old->cell + i * step->cell_stride, is_chosen};
                if (old->condition)
                    next->condition =
                        VKRL_EMIT(c, SpvOpLogicalAnd, c->bool_type, old->condition, is_chosen);
            }
        }
        list = longer;
    }
    return list;
}

/* The pointer to the end of the path, which is of the output type `type`. */
static vkr_id pointer_to(vkrl_context *c, const vkrl_place *place, vkr_id type)
{
    if (!place->path)
        return place->base;
    vkr_id pointer_type = place->untyped_base ? vkr_type_of(c->out, place->base)
                                              : vkr_type_pointer(c->out, place->storage, type);
    vkr_id pointer = vkr_reserve(c->out);
    vkrl_emit_chain(c, place, pointer, SpvOpAccessChain, pointer_type);
    return pointer;
}

/* Returns the number of words. */
static uint32_t encode_access(const vkrl_access *access, uint32_t without, uint32_t *words)
{
    uint32_t mask = access->mask & KNOWN_ACCESS_BITS & ~without;
    uint32_t count = 0;
    if (mask)
        words[count++] = mask;
    if (mask & SpvMemoryAccessAlignedMask)
        words[count++] = access->alignment;
    if (mask & SpvMemoryAccessMakePointerAvailableMask)
        words[count++] = access->available_scope;
    if (mask & SpvMemoryAccessMakePointerVisibleMask)
        words[count++] = access->visible_scope;
    return count;
}

static vkr_id extract(vkrl_context *c, const vkrl_place *place, vkr_id type)
{
    if (!place->path)
        return place->base;
    uint32_t count = 1;
    for (const vkrl_step *step = place->path; step; step = step->previous)
        count++;
    uint32_t *operands = VKR_NEW_RAW(c->arena, uint32_t, count);
    operands[0] = place->base;
    uint32_t at = count;
    for (const vkrl_step *step = place->path; step; step = step->previous)
        operands[--at] = step->index.literal;
    return vkr_add(c->out, VKR_BODY, SpvOpCompositeExtract, type, operands, count);
}

/* What is at the end of the path. */
static vkr_id load(vkrl_context *c, const vkrl_place *place, vkr_id type)
{
    if (place->home == VKRL_IN_VALUE)
        return extract(c, place, type);
    uint32_t operands[MAX_ACCESS_WORDS] = {pointer_to(c, place, type)};
    uint32_t count =
        1 + encode_access(&place->access, SpvMemoryAccessMakePointerAvailableMask, operands + 1);
    return vkr_add(c->out, VKR_BODY, SpvOpLoad, type, operands, count);
}

static void store(vkrl_context *c, const vkrl_place *place, vkr_id value)
{
    uint32_t operands[MAX_ACCESS_WORDS] = {pointer_to(c, place, vkr_type_of(c->out, value)), value};
    uint32_t count =
        2 + encode_access(&place->access, SpvMemoryAccessMakePointerVisibleMask, operands + 2);
    vkr_add(c->out, VKR_BODY, SpvOpStore, 0, operands, count);
}

static vkrl_place in_variable(const vkrl_place *place, vkr_id variable)
{
    vkrl_place result = *place;
    result.home = VKRL_IN_MEMORY;
    result.base = variable;
    return result;
}

/* The type of a variable for a value of `type`. A module may have 8- and 16-bit values in memory
 * and in interfaces, yet no capability for such variables of a function. */
static vkr_id variable_type(vkrl_context *c, vkr_id type)
{
    vkr_id scalar = vkrl_scalar_type(c, type);
    bool is_float = vkr_op(c->source, scalar) == SpvOpTypeFloat;
    uint32_t width = vkr_scalar_width(c->source, scalar);
    SpvCapability capability = is_float     ? SpvCapabilityFloat16
                               : width == 8 ? SpvCapabilityInt8
                                            : SpvCapabilityInt16;
    if ((width != 8 && width != 16) || vkr_has_capability(c->source, capability))
        return type;
    if (vkr_op(c->source, type) == SpvOpTypeMatrix)
        vkrl_unsupported(c, "this use of a 16-bit matrix without the Float16 capability");
    return vkrl_vector_type(c, is_float ? c->float_type : c->uint_type,
                            type == scalar ? 1 : vkr_part_count(c->source, type));
}

/* Converts between the source type `small` and its variable_type, in either direction. */
static vkr_id resize(vkrl_context *c, vkr_id small, vkr_id type, vkr_id value)
{
    if (vkr_type_of(c->out, value) == type)
        return value;
    vkr_id scalar = vkrl_scalar_type(c, small);
    SpvOp op = vkrl_resizing_op(c, scalar, vkr_word(c->source, scalar, 3));
    return VKRL_EMIT(c, op, type, value);
}

static vkr_id result_variable(vkrl_context *c, vkr_id type)
{
    vkr_id variable = vkrl_temporary(c, type);
    if (vkr_is_address_type(c->out, type))
        vkr_decorate(c->out, variable, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationAliasedPointer));
    return variable;
}

vkr_id vkrl_access_plain(vkrl_context *c, const vkrl_place *place, uint32_t op, vkr_id type,
                         uint32_t *operands, uint32_t count, uint32_t pointer_at)
{
    choice_list choices = list_choices(c, place);
    uint32_t options = place->home == VKRL_IN_EITHER ? place->way_count : choices.count;
    vkr_id kept_type = type && options > 1 ? variable_type(c, type) : 0;
    vkr_id variable = kept_type ? result_variable(c, kept_type) : 0;
    vkr_id result = 0;
    for (uint32_t i = 0; i < options; i++) {
        vkrl_place chosen = place->home == VKRL_IN_EITHER ? vkrl_way(place, i) : *place;
        if (place->home == VKRL_IN_INTERFACE) {
            chosen.base = place->cells[choices.items[i].cell].variable;
            chosen.condition = options > 1 ? choices.items[i].condition : 0;
        }
        vkr_id merge = vkrl_begin_if(c, chosen.condition);
        operands[pointer_at] = pointer_to(c, &chosen, vkrl_held_type(&chosen));
        result = vkr_add(c->out, VKR_BODY, op, type, operands, count);
        if (variable)
            VKRL_EMIT(c, SpvOpStore, 0, variable, resize(c, type, kept_type, result));
        vkrl_end_if(c, merge);
    }
    return variable ? resize(c, type, type, VKRL_EMIT(c, SpvOpLoad, kept_type, variable)) : result;
}

vkr_id vkrl_read(vkrl_context *c, const vkrl_place *place)
{
    if (place->home < VKRL_IN_INTERFACE)
        return load(c, place, vkrl_held_type(place));
    uint32_t operands[MAX_ACCESS_WORDS] = {0};
    uint32_t count =
        1 + encode_access(&place->access, SpvMemoryAccessMakePointerAvailableMask, operands + 1);
    return vkrl_access_plain(c, place, SpvOpLoad, place->layout->type, operands, count, 0);
}

void vkrl_write(vkrl_context *c, const vkrl_place *place, vkr_id value)
{
    if (place->home < VKRL_IN_INTERFACE) {
        store(c, place, value);
        return;
    }
    uint32_t operands[MAX_ACCESS_WORDS] = {0, value};
    uint32_t count =
        2 + encode_access(&place->access, SpvMemoryAccessMakePointerVisibleMask, operands + 2);
    vkrl_access_plain(c, place, SpvOpStore, 0, operands, count, 0);
}

/* The place of scalar `index` of a scalar, vector or matrix. */
static vkrl_place scalar_place(vkrl_context *c, const vkrl_place *place, uint32_t index)
{
    vkrl_place part = *place;
    while (part.layout->kind != VKRL_SCALAR) {
        uint32_t cells = part.layout->element->cells;
        vkrl_enter(c, &part, (vkrl_index){.literal = index / cells});
        index %= cells;
    }
    return part;
}

static vkr_id read_interface_cell(vkrl_context *c, const vkrl_place *place, uint32_t index)
{
    const vkrl_cell *cell = &place->cells[index];
    vkrl_place piece = in_variable(place, cell->variable);
    vkr_id words = load(c, &piece, vkrl_vector_type(c, c->uint_type, cell->words));
    if (cell->words == 2)
        return words;
    return VKRL_EMIT(c, SpvOpVectorShuffle, c->bits_type, words, words, cell->word,
                     cell->word + 1u);
}

static vkr_id read_flat_cell(vkrl_context *c, const vkrl_place *place, uint32_t index)
{
    vkrl_place member = *place;
    vkrl_push(c, &member, (vkrl_index){.literal = index});
    return load(c, &member, c->bits_type);
}

/* Reading is harmless, so this reads each cell that it may be, and selects. */
static vkr_id read_chosen(vkrl_context *c, const vkrl_place *place, choice_list choices,
                          uint32_t offset)
{
    vkr_id result = 0;
    for (const choice *at = choices.items; at < choices.items + choices.count; at++) {
        vkr_id bits = place->home == VKRL_IN_INTERFACE
                          ? read_interface_cell(c, place, at->cell + offset)
                          : read_flat_cell(c, place, at->cell + offset);
        result = result ? vkr_select(c->out, at->condition, bits, result) : bits;
    }
    return result;
}

static vkrl_scalar read_split(vkrl_context *c, const vkrl_place *place)
{
    const vkrl_cell *cell = &place->cells[place->cell];
    vkrl_place bits = in_variable(place, cell->variable);
    if (!cell->number)
        return vkrl_from_bits(c, place->layout->is_dual, load(c, &bits, c->bits_type));
    vkrl_place number = in_variable(place, cell->number);
    vkrl_scalar scalar = {.bits = load(c, &bits, c->bits_type), .may_lack_bits = true};
    scalar.number = load(c, &number, vkr_number_type(c->arithmetic));
    return scalar;
}

static vkrl_scalar read_whole_scalar(vkrl_context *c, const vkrl_place *place)
{
    vkr_id value = load(c, place, place->layout->type);
    if (place->layout->type == c->bits_type)
        return vkrl_from_bits(c, place->layout->is_dual, value);
    vkrl_scalar scalar = {.may_lack_bits = true};
    scalar.bits = VKRL_EMIT(c, SpvOpCompositeExtract, c->bits_type, value, 0);
    scalar.number = VKRL_EMIT(c, SpvOpCompositeExtract, vkr_number_type(c->arithmetic), value, 1);
    return scalar;
}

/* Elsewhere a vector or matrix moves scalar by scalar: SPIRV-Cross fails on many arrays as wholes,
 * and in Metal a copy of a struct also writes its padding. */
static bool moves_at_once(const vkrl_place *place)
{
    return place->home == VKRL_IN_MEMORY && vkrl_is_whole(place) &&
           place->layout->form == VKRL_LOCAL;
}

static void read_one_way(vkrl_context *c, const vkrl_place *place, vkrl_scalar *scalars)
{
    vkrl_place from = *place;
    if (moves_at_once(place))
        from = vkrl_value_place(from.layout, vkrl_read(c, place));
    choice_list choices = list_choices(c, &from);
    for (uint32_t i = 0; i < from.layout->cells; i++) {
        vkrl_place part = scalar_place(c, &from, i);
        if (part.home == VKRL_IN_VARIABLES)
            scalars[i] = read_split(c, &part);
        else if (vkrl_is_whole(&part))
            scalars[i] = read_whole_scalar(c, &part);
        else
            scalars[i] = vkrl_from_bits(c, part.layout->is_dual,
                                        read_chosen(c, &part, choices, part.cell - from.cell));
    }
}

void vkrl_read_scalars(vkrl_context *c, const vkrl_place *place, vkrl_scalar *scalars)
{
    if (place->home != VKRL_IN_EITHER) {
        read_one_way(c, place, scalars);
        return;
    }
    vkr_id bits[VKRL_MAX_SCALARS] = {0};
    for (uint32_t i = 0; i < place->way_count; i++) {
        vkrl_place way = vkrl_way(place, i);
        read_one_way(c, &way, scalars);
        for (uint32_t at = 0; at < place->layout->cells; at++)
            bits[at] = i ? vkr_select(c->out, way.condition, scalars[at].bits, bits[at])
                         : scalars[at].bits;
    }
    for (uint32_t at = 0; at < place->layout->cells; at++)
        scalars[at] = vkrl_from_bits(c, place->layout->is_dual, bits[at]);
}

/* Writes the first of `count` scalars, or two if they fill its variable, and returns how many. */
static uint32_t write_interface_cell(vkrl_context *c, const vkrl_place *place,
                                     const vkrl_cell *cell, const vkr_id *bits, uint32_t count)
{
    vkrl_place piece = in_variable(place, cell->variable);
    if (cell->words == 2) {
        store(c, &piece, bits[0]);
        return 1;
    }
    if (cell->word == 0 && count >= 2) {
        vkr_id type = vkrl_vector_type(c, c->uint_type, 4);
        store(c, &piece, VKRL_EMIT(c, SpvOpCompositeConstruct, type, bits[0], bits[1]));
        return 2;
    }
    /* Another invocation may be writing the other half. */
    for (uint32_t i = 0; i < 2; i++) {
        vkrl_place word = piece;
        vkrl_push(c, &word, (vkrl_index){.literal = cell->word + i});
        store(c, &word, vkrl_word(c, bits[0], i));
    }
    return 1;
}

static void write_interface(vkrl_context *c, const vkrl_place *place, const vkrl_scalar *scalars)
{
    uint32_t count = place->layout->cells;
    vkr_id bits[VKRL_MAX_SCALARS] = {0};
    for (uint32_t i = 0; i < count; i++)
        bits[i] = vkrl_to_bits(c, scalars[i]);
    choice_list choices = list_choices(c, place);
    for (const choice *at = choices.items; at < choices.items + choices.count; at++) {
        vkr_id merge = vkrl_begin_if(c, at->condition);
        for (uint32_t i = 0; i < count;)
            i += write_interface_cell(c, place, &place->cells[at->cell + i], bits + i, count - i);
        vkrl_end_if(c, merge);
    }
}

static void write_split(vkrl_context *c, const vkrl_place *place, vkrl_scalar scalar)
{
    const vkrl_cell *cell = &place->cells[place->cell];
    vkrl_place bits = in_variable(place, cell->variable);
    vkrl_place number = in_variable(place, cell->number);
    store(c, &bits, cell->number ? vkrl_carried_bits(c, scalar) : vkrl_to_bits(c, scalar));
    if (cell->number)
        store(c, &number, scalar.number);
}

static void write_one_way(vkrl_context *c, const vkrl_place *place, const vkrl_scalar *scalars)
{
    if (place->layout->form == VKRL_FLAT)
        vkrl_invalid(c, "uniform blocks and push constants cannot be written");
    if (place->home == VKRL_IN_INTERFACE) {
        write_interface(c, place, scalars);
    } else if (moves_at_once(place)) {
        store(c, place, vkrl_pack(c, place->layout, scalars));
    } else {
        for (uint32_t i = 0; i < place->layout->cells; i++) {
            vkrl_place part = scalar_place(c, place, i);
            if (part.home == VKRL_IN_VARIABLES)
                write_split(c, &part, scalars[i]);
            else
                store(c, &part, vkrl_pack(c, part.layout, scalars + i));
        }
    }
}

void vkrl_write_scalars(vkrl_context *c, const vkrl_place *place, const vkrl_scalar *scalars)
{
    if (place->home != VKRL_IN_EITHER) {
        write_one_way(c, place, scalars);
        return;
    }
    vkrl_scalar converted[VKRL_MAX_SCALARS] = {0};
    for (uint32_t i = 0; i < place->layout->cells; i++)
        converted[i] = (vkrl_scalar){scalars[i].number, vkrl_to_bits(c, scalars[i]), false};
    for (uint32_t i = 0; i < place->way_count; i++) {
        vkrl_place way = vkrl_way(place, i);
        vkr_id merge = vkrl_begin_if(c, way.condition);
        write_one_way(c, &way, converted);
        vkrl_end_if(c, merge);
    }
}
