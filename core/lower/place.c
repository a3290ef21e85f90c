#include "lower/place.h"

vkrl_place vkrl_value_place(const vkrl_layout *layout, vkr_id value)
{
    return (vkrl_place){.home = VKRL_IN_VALUE, .layout = layout, .held = layout, .base = value};
}

vkrl_place vkrl_memory_place(vkrl_context *c, const vkrl_layout *layout, vkr_id pointer)
{
    vkr_id type = vkr_type_of(c->out, pointer);
    bool is_untyped = (int)vkr_op(c->out, type) == VKR_OP_TYPE_UNTYPED_POINTER;
    if (!is_untyped && vkr_op(c->out, type) != SpvOpTypePointer)
        vkrl_invalid(c, "an operand is not a pointer");
    return (vkrl_place){
        .home = VKRL_IN_MEMORY,
        .storage = (SpvStorageClass)vkr_word(c->out, type, 2),
        .layout = layout,
        .held = layout,
        .base = pointer,
        .untyped_base = is_untyped ? layout->type : 0,
        .may_alias = true,
    };
}

void vkrl_set_place(vkrl_context *c, vkr_id id, const vkrl_place *place)
{
    c->entries[id].place = vkr_duplicate(c->arena, place, 1, 1, sizeof *place);
}

vkr_id vkrl_index_id(vkrl_context *c, vkrl_index index)
{
    return index.id ? index.id : vkrl_u32(c, index.literal);
}

static const vkrl_step *new_step(vkrl_context *c, vkrl_step step)
{
    return vkr_duplicate(c->arena, &step, 1, 1, sizeof step);
}

void vkrl_push(vkrl_context *c, vkrl_place *place, vkrl_index index)
{
    place->path = new_step(c, (vkrl_step){.previous = place->path, .index = index});
}

/* What is known of the alignment after some multiple of `bytes`. */
static void advance(vkrl_place *place, uint32_t bytes)
{
    uint32_t bits = place->access.alignment | bytes;
    place->access.alignment = bits & (0u - bits);
}

static bool is_flat_run(const vkrl_layout *layout)
{
    return layout->form == VKRL_FLAT &&
           (layout->kind == VKRL_VECTOR || layout->kind == VKRL_MATRIX);
}

static void enter_member(vkrl_context *c, vkrl_place *place, vkrl_index index)
{
    if (index.id || index.literal >= place->layout->count)
        vkrl_invalid(c, "a struct has no such member");
    const vkrl_member *member = &place->layout->members[index.literal];
    place->layout = member->layout;
    advance(place, member->offset);
    if (place->home == VKRL_IN_INTERFACE) {
        place->cell += member->first_cell;
        place->held = member->layout;
    } else if (is_flat_run(member->layout)) {
        place->cell = member->index;
    } else {
        vkrl_push(c, place, (vkrl_index){.literal = member->index});
        place->held = member->layout;
    }
}

static void enter_cells(vkrl_context *c, vkrl_place *place, vkrl_index index)
{
    const vkrl_layout *layout = place->layout;
    if (index.id && place->home == VKRL_IN_VARIABLES)
        vkrl_invalid(c, "the base cannot be indexed");
    if (index.id)
        place->choices =
            new_step(c, (vkrl_step){place->choices, index, layout->count, layout->cell_stride});
    else if (index.literal < layout->count) /* else the result is undefined, and any cell will do */
        place->cell += index.literal * layout->cell_stride;
    if (place->home == VKRL_IN_INTERFACE)
        place->held = layout->element;
}

static void enter_element(vkrl_context *c, vkrl_place *place, vkrl_index index)
{
    const vkrl_layout *layout = place->layout;
    if (layout->last) {
        bool is_last = layout->count == 1 || (!index.id && index.literal >= layout->count - 1);
        vkrl_push(c, place, (vkrl_index){.literal = is_last && layout->count > 1});
        if (is_last) {
            place->held = place->layout = layout->last;
            return;
        }
    }
    vkrl_push(c, place, index);
    if (layout->has_wrappers)
        vkrl_push(c, place, (vkrl_index){.literal = 0});
    if (layout->kind == VKRL_VECTOR && layout->is_transposed)
        vkrl_push(c, place, place->column);
    place->held = place->layout = layout->element;
}

static void enter_plain_part(vkrl_context *c, vkrl_place *place, vkrl_index index)
{
    vkr_id type = place->layout->source;
    bool is_struct = vkr_op(c->source, type) == SpvOpTypeStruct;
    if (place->access.alignment) {
        vkrl_spend_on_notes(c, type);
        advance(place, vkr_decoration_value(
                           c->source, type, is_struct ? index.literal : VKR_NO_MEMBER,
                           is_struct ? SpvDecorationOffset : SpvDecorationArrayStride, 0));
    }
    vkrl_push(c, place, index);
    vkrl_enter_plain(c, place, vkr_part_type(c->source, type, index.literal));
}

static void enter_one_way(vkrl_context *c, vkrl_place *place, vkrl_index index)
{
    const vkrl_layout *layout = place->layout;
    if (layout->kind == VKRL_SCALAR)
        vkrl_invalid(c, "there are too many indices");
    advance(place, layout->stride);
    if (layout->kind == VKRL_PLAIN) {
        enter_plain_part(c, place, index);
    } else if (layout->kind == VKRL_STRUCT) {
        enter_member(c, place, index);
    } else if (place->is_per_vertex) {
        vkrl_push(c, place, index);
        place->is_per_vertex = false;
        place->layout = layout->element;
    } else if (place->home > VKRL_IN_MEMORY || is_flat_run(layout)) {
        enter_cells(c, place, index);
        place->layout = layout->element;
    } else if (layout->kind == VKRL_MATRIX && layout->is_transposed) {
        place->column = index;
        advance(place, VKRL_SCALAR_BYTES);
        place->layout = layout->element;
    } else {
        enter_element(c, place, index);
    }
}

vkrl_place vkrl_way(const vkrl_place *place, uint32_t index)
{
    vkrl_place way = place->ways[index];
    way.access = place->access;
    way.is_non_uniform = place->is_non_uniform;
    return way;
}

static bool forks(const vkrl_place *place, vkrl_index index)
{
    return index.id && place->layout->last && place->layout->count > 1;
}

static void add_condition(vkrl_context *c, vkrl_place *way, vkr_id condition)
{
    way->condition = way->condition
                         ? VKRL_EMIT(c, SpvOpLogicalAnd, c->bool_type, way->condition, condition)
                         : condition;
}

/* Makes two ways of `ways[0]`. Both stay within bounds, so that both can be read. */
static void fork_at(vkrl_context *c, vkrl_place *ways, vkr_id index)
{
    vkr_id type = vkr_type_of(c->out, index);
    uint32_t last = ways->layout->count - 1;
    if (vkr_op(c->out, type) != SpvOpTypeInt)
        vkrl_invalid(c, "an index is not an integer");
    if (vkr_scalar_width(c->out, type) < 32) {
        type = c->uint_type;
        index = VKRL_EMIT(c, SpvOpUConvert, type, index);
    }
    vkr_id is_last = vkrl_equals(c, index, last);
    vkr_id other = vkr_select(c->out, is_last, vkr_constant(c->out, type, 0), index);
    ways[1] = ways[0];
    add_condition(c, &ways[0], VKRL_EMIT(c, SpvOpLogicalNot, c->bool_type, is_last));
    add_condition(c, &ways[1], is_last);
    enter_one_way(c, &ways[0], (vkrl_index){.id = other});
    enter_one_way(c, &ways[1], (vkrl_index){.literal = last});
}

void vkrl_enter(vkrl_context *c, vkrl_place *place, vkrl_index index)
{
    place->loaded_from = NULL;
    if (place->home != VKRL_IN_EITHER && !forks(place, index)) {
        enter_one_way(c, place, index);
        return;
    }
    uint32_t old_count = place->way_count ? place->way_count : 1, count = 0;
    vkr_spend_words(c->out, old_count);
    vkrl_place *ways = VKR_NEW_RAW(c->arena, vkrl_place, 2 * (size_t)old_count);
    for (uint32_t i = 0; i < old_count; i++) {
        vkrl_place *way = &ways[count++];
        *way = place->way_count ? vkrl_way(place, i) : *place;
        if (forks(way, index)) {
            fork_at(c, way, index.id);
            count++;
        } else {
            enter_one_way(c, way, index);
        }
    }
    place->home = VKRL_IN_EITHER;
    place->ways = ways;
    place->way_count = count;
    place->path = NULL;
    place->held = place->layout = ways->layout;
    for (uint32_t i = 0; i < count; i++)
        advance(place, ways[i].access.alignment);
}

void vkrl_enter_plain(vkrl_context *c, vkrl_place *place, vkr_id type)
{
    place->held = place->layout = vkrl_layout_of(c, type, VKRL_LOCAL);
    if (place->layout->kind != VKRL_PLAIN)
        vkrl_invalid(c, "the result has the wrong type");
}

static uint32_t untyped_chain_op(uint32_t op)
{
    return op == SpvOpPtrAccessChain || op == SpvOpInBoundsPtrAccessChain
               ? VKR_OP_UNTYPED_PTR_ACCESS_CHAIN
               : VKR_OP_UNTYPED_ACCESS_CHAIN;
}

void vkrl_emit_chain(vkrl_context *c, const vkrl_place *place, vkr_id result, uint32_t op,
                     vkr_id pointer_type)
{
    uint32_t count = 2;
    for (const vkrl_step *step = place->path; step; step = step->previous)
        count++;
    uint32_t *operands = VKR_NEW_RAW(c->arena, uint32_t, count);
    operands[0] = place->untyped_base;
    operands[1] = place->base;
    uint32_t at = count;
    for (const vkrl_step *step = place->path; step; step = step->previous)
        operands[--at] = vkrl_index_id(c, step->index);
    if (place->untyped_base)
        vkr_define(c->out, result, untyped_chain_op(op), pointer_type, operands, count);
    else
        vkr_define(c->out, result, op, pointer_type, operands + 1, count - 1);
    vkr_append(c->out, VKR_BODY, result);
    if (place->is_non_uniform &&
        !vkr_find_decoration(c->out, result, VKR_NO_MEMBER, SpvDecorationNonUniform))
        vkr_decorate(c->out, result, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationNonUniform));
}

vkr_id vkrl_pointer_as(vkrl_context *c, const vkrl_place *place, vkr_id pointer_type)
{
    /* An untyped pointer to a run of members may as well point to the first. */
    if (place->untyped_base && !vkrl_is_whole(place) && place->layout->form == VKRL_FLAT &&
        !place->choices) {
        vkrl_place first = *place;
        vkr_id pointer = vkr_reserve(c->out);
        vkrl_push(c, &first, (vkrl_index){.literal = place->cell});
        vkrl_emit_chain(c, &first, pointer, SpvOpAccessChain, pointer_type);
        return pointer;
    }
    if (place->home != VKRL_IN_MEMORY || !vkrl_is_whole(place))
        vkrl_unsupported(c, "this use of a pointer into a 64-bit vector, matrix or interface");
    if (vkr_type_of(c->out, place->base) == pointer_type)
        return place->base;
    if (place->storage != SpvStorageClassPhysicalStorageBuffer)
        vkrl_unsupported(c, "a variable pointer to a 64-bit matrix or into a uniform block");
    /* SwiftShader crashes on a bitcast from one pointer to another. */
    vkr_id address =
        vkrl_try_pointer_bitcasts(c) ? vkr_bitcast(c->out, c->bits_type, place->base) : place->base;
    return vkr_bitcast(c->out, pointer_type, address);
}
