/* Loads, stores and the instructions that derive pointers. */
#include "lower/formula.h"
#include "lower/instructions.h"
#include "lower/strides.h"

const vkrl_place *vkrl_unusual_pointee(vkrl_context *c, vkr_id pointer)
{
    const vkrl_place *place = c->entries[pointer].place;
    if (!place || place->home != VKRL_IN_MEMORY)
        return NULL;
    const vkrl_layout *usual =
        vkrl_layout_of(c, place->layout->source, vkrl_form_of_storage(c, place->storage));
    return vkrl_is_whole(place) && vkrl_same_layout(place->layout, usual) ? NULL : place;
}

vkr_id vkrl_pointer_like(vkrl_context *c, vkr_id pointer, const vkrl_place *other)
{
    const vkrl_place *place = vkrl_unusual_pointee(c, pointer);
    if (!place && !other)
        return vkrl_plain(c, pointer);
    if (!place || !other || !vkrl_same_layout(place->layout, other->layout))
        vkrl_unsupported(c, "a choice between pointers to 64-bit matrices of different layouts");
    return vkrl_pointer_as(c, place, vkr_type_of(c->out, other->base));
}

/* Reads the memory operands at `*word`, if there are any, and steps past them. */
static vkrl_access read_access(vkrl_context *c, vkr_id id, uint32_t *word)
{
    vkrl_access access = {.mask = vkr_word(c->source, id, (*word)++)};
    if (access.mask & SpvMemoryAccessAlignedMask)
        access.alignment = vkr_word(c->source, id, (*word)++);
    if (access.mask & SpvMemoryAccessMakePointerAvailableMask)
        access.available_scope = vkrl_plain(c, vkrl_operand(c, id, (*word)++));
    if (access.mask & SpvMemoryAccessMakePointerVisibleMask)
        access.visible_scope = vkrl_plain(c, vkrl_operand(c, id, (*word)++));
    return access;
}

static void lower_load(vkrl_context *c, vkr_id id)
{
    uint32_t word = 4;
    vkrl_place from = vkrl_pointee(c, vkrl_operand(c, id, 3), vkr_type_of(c->source, id));
    from.access = read_access(c, id, &word);
    vkrl_set_from(c, id, &from);
}

static void lower_store(vkrl_context *c, vkr_id id)
{
    uint32_t word = 3;
    vkr_id object = vkrl_operand(c, id, 2);
    vkrl_place to = vkrl_pointee(c, vkrl_operand(c, id, 1), vkr_type_of(c->source, object));
    to.access = read_access(c, id, &word);
    if (vkrl_is_numeric(to.layout)) {
        vkrl_write_scalars(c, &to, vkrl_scalars_of(c, object, to.layout->cells));
    } else {
        vkrl_place from = vkrl_place_of(c, object);
        vkrl_transfer(c, &from, &to);
    }
}

static vkr_id pointee_type(const vkrl_context *c, vkr_id pointer)
{
    return vkr_operand(c->source, vkr_type_of(c->source, pointer), 3);
}

static void lower_copy(vkrl_context *c, vkr_id id)
{
    uint32_t word = 3;
    vkr_id target = vkrl_operand(c, id, 1);
    vkr_id origin = vkrl_operand(c, id, 2);
    vkrl_place to = vkrl_pointee(c, target, pointee_type(c, origin));
    vkrl_place from = vkrl_pointee(c, origin, pointee_type(c, target));
    from.access = to.access = read_access(c, id, &word);
    if (word < vkr_word_count(c->source, id))
        from.access = read_access(c, id, &word);
    vkrl_transfer(c, &from, &to);
}

/* A device address may move by more than a 32-bit index can say. */
static vkr_id offset_address(vkrl_context *c, vkr_id pointer, vkr_id element)
{
    vkr_id type = vkr_type_of(c->out, pointer);
    vkrl_spend_on_notes(c, type < c->source->count ? type : 0);
    uint32_t stride =
        vkr_decoration_value(c->out, type, VKR_NO_MEMBER, SpvDecorationArrayStride, 0);
    vkrl_allow_pointer_bitcasts(c);
    vkr_id offset = vkrl_compute(c, VKR_I64_MUL, vkrl_scalars_of(c, element, 1)->bits,
                                 vkrl_bits_constant(c, stride));
    vkr_id address =
        vkrl_compute(c, VKR_I64_ADD, vkr_bitcast(c->out, c->bits_type, pointer), offset);
    return vkr_bitcast(c->out, type, address);
}

/* Applies the element operand of OpPtrAccessChain, and returns the opcode for the rest. */
static uint32_t step_to_element(vkrl_context *c, vkrl_place *place, vkr_id element)
{
    if (place->home != VKRL_IN_MEMORY || !vkrl_is_whole(place))
        vkrl_unsupported(c, "pointer arithmetic within a 64-bit matrix or a uniform block");
    if (vkrl_has_wide_type(c, element) && place->storage == SpvStorageClassPhysicalStorageBuffer) {
        place->base = offset_address(c, place->base, element);
        return SpvOpAccessChain;
    }
    vkrl_push(c, place, (vkrl_index){.id = vkrl_narrowed(c, element)});
    return SpvOpPtrAccessChain;
}

static void follow_indices(vkrl_context *c, vkrl_place *place, vkr_id id, uint32_t word)
{
    uint32_t count = vkr_word_count(c->source, id);
    for (; word < count && (place->layout->kind != VKRL_PLAIN || place->home == VKRL_IN_EITHER);
         word++)
        vkrl_enter(c, place, vkrl_index_of(c, vkrl_operand(c, id, word)));
    if (word == count)
        return;
    for (; word < count; word++)
        vkrl_push(c, place, (vkrl_index){.id = vkrl_narrowed(c, vkrl_operand(c, id, word))});
    if (!place->untyped_base)
        vkrl_enter_plain(c, place, pointee_type(c, id));
}

/* SPIRV-Cross may pack a plain array for the sake of its wide neighbours, and then cannot copy it
 * whole. With a place, it moves element by element. */
static bool is_short_array_in_buffer(const vkrl_context *c, const vkrl_place *place)
{
    enum {
        MAX_LEAVES = 64
    };
    return vkr_op(c->source, place->layout->source) == SpvOpTypeArray && !place->untyped_base &&
           place->layout->leaves <= MAX_LEAVES && !c->chains_escape &&
           vkrl_is_explicit(vkrl_form_of_storage(c, place->storage));
}

/* Emits what can be a real pointer, so that a place which outlives its instruction has no path. */
static void finish_chain(vkrl_context *c, vkr_id id, vkrl_place *place, uint32_t op)
{
    if (place->home == VKRL_IN_INTERFACE && place->layout->kind == VKRL_PLAIN && !place->choices) {
        place->home = VKRL_IN_MEMORY;
        place->base = place->cells[place->cell].variable;
    }
    if (place->home == VKRL_IN_MEMORY) {
        vkr_id type = vkrl_pointer_type(c, vkr_type_of(c->source, id), place->held);
        bool differs = place->is_non_uniform || type != vkr_type_of(c->out, place->base);
        if (place->path || (vkrl_is_whole(place) && differs)) {
            vkrl_emit_chain(c, place, c->entries[id].output, op, type);
            place->base = c->entries[id].output;
        }
        c->entries[id].output = place->base;
        place->path = NULL;
        place->untyped_base = place->untyped_base ? place->held->type : 0;
        if (place->layout->kind == VKRL_PLAIN && !is_short_array_in_buffer(c, place))
            return;
    }
    vkrl_set_place(c, id, place);
}

static void lower_chain(vkrl_context *c, vkr_id id, bool is_untyped, bool has_element)
{
    uint32_t word = is_untyped ? 4 : 3;
    uint32_t op = is_untyped ? SpvOpAccessChain : vkr_op(c->source, id);
    vkr_id base = vkrl_operand(c, id, word++);
    vkr_id base_type = is_untyped ? vkrl_operand(c, id, 3) : 0;
    vkrl_place place = vkrl_pointee(c, base, base_type);
    if (is_untyped && !place.untyped_base) {
        vkrl_form form = vkrl_form_of_storage(c, place.storage);
        place = vkrl_memory_place(c, vkrl_layout_of(c, base_type, form), vkrl_plain(c, base));
        place.untyped_base = place.layout->type;
    }
    place.is_non_uniform |= vkrl_is_decorated(c, id, SpvDecorationNonUniform);
    if (has_element)
        op = step_to_element(c, &place, vkrl_operand(c, id, word++));
    follow_indices(c, &place, id, word);
    finish_chain(c, id, &place, op);
}

static void lower_array_length(vkrl_context *c, vkr_id id, bool is_untyped)
{
    vkr_id structure = is_untyped ? vkrl_operand(c, id, 3) : 0;
    vkrl_place place = vkrl_pointee(c, vkrl_operand(c, id, 3 + is_untyped), structure);
    uint32_t member = vkr_word(c->source, id, 4 + is_untyped);
    if (place.layout->kind == VKRL_STRUCT && member < place.layout->count)
        member = place.layout->members[member].index;
    const uint32_t operands[] = {place.layout->type, place.base, member};
    vkrl_numbers length = {.count = 1};
    length.at[0] = vkr_add(c->out, VKR_BODY, vkr_op(c->source, id), c->uint_type,
                           operands + !is_untyped, 2u + is_untyped);
    if (vkrl_width_of(c, id) == 64)
        length.at[0] = vkrl_extend(c, length.at[0], false);
    vkrl_set_numbers(c, id, &length);
}

/* It may not point to an array, so there is one for each component of a vector. */
static void lower_raw_chain(vkrl_context *c, vkr_id id)
{
    enum {
        OFFSET = 3,
        MAX_OPERANDS = 5
    };
    vkrl_place place = vkrl_pointee(c, vkrl_operand(c, id, 3), pointee_type(c, id));
    place.held = place.layout = vkrl_layout_of(c, pointee_type(c, id), VKRL_STORAGE);
    if (place.layout->kind > VKRL_VECTOR)
        vkrl_invalid(c, "the result does not point to a scalar or a vector");
    uint32_t operands[MAX_OPERANDS] = {place.base, 0, 0, 0, vkr_word(c->source, id, 7)};
    for (uint32_t i = 1; i <= OFFSET; i++)
        operands[i] = vkrl_plain(c, vkrl_operand(c, id, 3 + i));
    vkr_id type = vkrl_pointer_type(c, vkr_type_of(c->source, id),
                                    place.layout->element ? place.layout->element : place.layout);
    vkrl_cell *cells = VKR_NEW(c->arena, vkrl_cell, place.layout->cells);
    for (uint32_t i = 0; i < place.layout->cells; i++) {
        if (i)
            operands[OFFSET] = VKRL_EMIT(c, SpvOpIAdd, c->uint_type, operands[OFFSET],
                                         vkrl_u32(c, VKRL_SCALAR_BYTES));
        cells[i].variable = vkr_add(c->out, VKR_BODY, VKR_OP_RAW_ACCESS_CHAIN, type, operands,
                                    MAX_OPERANDS - !operands[MAX_OPERANDS - 1]);
        if (place.is_non_uniform || vkrl_is_decorated(c, id, SpvDecorationNonUniform))
            vkr_decorate(c->out, cells[i].variable, VKR_NO_MEMBER,
                         VKR_WORDS(SpvDecorationNonUniform));
    }
    c->entries[id].output = cells->variable;
    if (place.layout->kind == VKRL_VECTOR)
        vkrl_set_place(c, id,
                       &(vkrl_place){.home = VKRL_IN_VARIABLES,
                                     .storage = place.storage,
                                     .layout = place.layout,
                                     .held = place.layout,
                                     .cells = cells});
}

/* Other atomics have a pointer like any other, and are copied. */
static bool lower_atomic_in_either(vkrl_context *c, vkr_id id)
{
    enum {
        MAX_OPERANDS = 6
    };
    vkr_id type = vkr_type_of(c->source, id);
    uint32_t first = type ? 3 : 1, count = vkr_word_count(c->source, id) - first;
    const vkrl_place *place = c->entries[vkr_operand(c->source, id, first)].place;
    if (!vkrl_is_narrow_atomic(c, id) || !place || place->home != VKRL_IN_EITHER ||
        count > MAX_OPERANDS)
        return false;
    uint32_t operands[MAX_OPERANDS] = {0};
    for (uint32_t i = 1; i < count; i++)
        operands[i] = vkrl_plain(c, vkrl_operand(c, id, first + i));
    vkr_id result = vkrl_access_plain(c, place, vkr_op(c->source, id), type, operands, count, 0);
    if (type)
        vkrl_set_plain(c, id, result);
    return true;
}

bool vkrl_lower_memory(vkrl_context *c, vkr_id id)
{
    uint32_t op = vkr_op(c->source, id);
    switch (op) {
    case SpvOpVariable:
    case VKR_OP_UNTYPED_VARIABLE:
        vkrl_lower_variable(c, id);
        return true;
    case SpvOpLoad:
        lower_load(c, id);
        return true;
    case SpvOpStore:
        lower_store(c, id);
        return true;
    case SpvOpCopyMemory:
        lower_copy(c, id);
        return true;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case VKR_OP_UNTYPED_ACCESS_CHAIN:
    case VKR_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN:
        lower_chain(c, id, op >= VKR_OP_UNTYPED_ACCESS_CHAIN, false);
        return true;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case VKR_OP_UNTYPED_PTR_ACCESS_CHAIN:
    case VKR_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN:
        lower_chain(c, id, op >= VKR_OP_UNTYPED_ACCESS_CHAIN, true);
        return true;
    case VKR_OP_RAW_ACCESS_CHAIN:
        lower_raw_chain(c, id);
        return true;
    case SpvOpArrayLength:
    case VKR_OP_UNTYPED_ARRAY_LENGTH:
        lower_array_length(c, id, op == VKR_OP_UNTYPED_ARRAY_LENGTH);
        return true;
    default:
        return lower_atomic_in_either(c, id);
    }
}
