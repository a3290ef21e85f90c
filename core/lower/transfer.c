/* Moves values of any type between layouts. An array or struct stays in the layout that it was
 * loaded in for as long as it can, and a long array is copied by a loop. */
#include "lower/place.h"

/* A composite with more cells than this is not worth unrolling. */
enum {
    FEW_CELLS = 16
};

/* One level of the walk, which is no recursion because types may nest deeply. */
typedef struct vkrl_frame {
    struct vkrl_frame *parent, *child;
    vkrl_place from, to;
    uint32_t next, count;
    vkr_id *parts;  /* of the value being built */
    vkrl_loop loop; /* if its index is not 0 */
    bool reloads;   /* `to` is a temporary that stands in for the value being built */
} vkrl_frame;

static vkr_id as_type(vkrl_context *c, vkr_id value, vkr_id type)
{
    return vkr_type_of(c->out, value) == type ? value : VKRL_EMIT(c, SpvOpCopyLogical, type, value);
}

static bool is_large(const vkrl_layout *layout)
{
    return layout->leaves > FEW_CELLS;
}

static bool is_array(const vkrl_context *c, const vkrl_layout *layout)
{
    return vkr_op(c->source, layout->source) == SpvOpTypeArray;
}

static uint32_t part_count(const vkrl_context *c, const vkrl_layout *layout)
{
    return layout->kind == VKRL_PLAIN ? vkr_part_count(c->source, layout->source) : layout->count;
}

static bool is_in_buffer(const vkrl_context *c, const vkrl_place *place)
{
    return place->home == VKRL_IN_MEMORY &&
           vkrl_is_explicit(vkrl_form_of_storage(c, place->storage));
}

/* A plain array in a wide struct is taken apart too. SPIRV-Cross, which could have copied the
 * struct, fails on an array whose elements it has padded or packed. */
static bool plain_moves_whole(const vkrl_context *c, const vkrl_place *from, const vkrl_place *to)
{
    SpvOp op = vkr_op(c->source, from->layout->source);
    if ((op != SpvOpTypeArray && op != SpvOpTypeStruct) || !part_count(c, from->layout))
        return true;
    if (from->home == VKRL_IN_EITHER || to->home == VKRL_IN_EITHER)
        return false;
    return op == SpvOpTypeStruct || (!is_in_buffer(c, from) && !is_in_buffer(c, to));
}

/* Whether one load and one store will do, and are the best way. */
static bool moves_whole(const vkrl_context *c, const vkrl_place *from, const vkrl_place *to)
{
    const vkrl_layout *a = from->layout;
    const vkrl_layout *b = to->layout;
    if (a->kind == VKRL_PLAIN)
        return plain_moves_whole(c, from, to);
    /* In Metal that would write the padding too. */
    if (vkrl_is_explicit(b->form))
        return false;
    if (!vkrl_is_whole(from) || !vkrl_is_whole(to) || a->bare != b->bare)
        return false;
    if ((a->is_transposed || b->is_transposed) && !vkrl_same_layout(a, b))
        return false;
    return !is_large(a) || from->home == VKRL_IN_VALUE || to->home == VKRL_IN_VALUE;
}

static vkr_id move_whole(vkrl_context *c, const vkrl_place *from, const vkrl_place *to)
{
    vkr_id value = as_type(c, vkrl_read(c, from), vkrl_held_type(to));
    if (to->home != VKRL_IN_VALUE)
        vkrl_write(c, to, value);
    return value;
}

static vkr_id move_scalars(vkrl_context *c, const vkrl_place *from, const vkrl_place *to)
{
    vkrl_scalar scalars[VKRL_MAX_SCALARS] = {0};
    vkrl_read_scalars(c, from, scalars);
    if (to->home == VKRL_IN_VALUE)
        return vkrl_pack(c, to->layout, scalars);
    vkrl_write_scalars(c, to, scalars);
    return 0;
}

static vkrl_place new_temporary(vkrl_context *c, const vkrl_layout *layout)
{
    vkrl_place place = vkrl_memory_place(c, layout, vkrl_temporary(c, layout->bare));
    place.is_bare = true;
    return place;
}

/* Only memory can be indexed by a loop. */
static void begin_loop(vkrl_context *c, vkrl_frame *frame)
{
    if (frame->from.home == VKRL_IN_VALUE) {
        vkrl_place copy = new_temporary(c, frame->from.layout);
        move_whole(c, &frame->from, &copy);
        frame->from = copy;
    }
    frame->reloads = frame->to.home == VKRL_IN_VALUE;
    if (frame->reloads)
        frame->to = new_temporary(c, frame->to.layout);
    frame->loop = vkrl_begin_loop(c, vkrl_u32(c, frame->count));
    frame->count = 1;
}

/* Moves all of a frame, or prepares to move its parts. */
static vkr_id begin(vkrl_context *c, vkrl_frame *frame)
{
    const vkrl_layout *from = frame->from.layout;
    const vkrl_layout *to = frame->to.layout;
    if (from->kind != to->kind || part_count(c, from) != part_count(c, to) ||
        from->cells != to->cells)
        vkrl_invalid(c, "the types do not match");
    frame->next = frame->count = 0;
    frame->parts = NULL;
    frame->loop.index = 0;
    frame->reloads = false;
    if (vkrl_is_numeric(from))
        return move_scalars(c, &frame->from, &frame->to);
    if (moves_whole(c, &frame->from, &frame->to))
        return move_whole(c, &frame->from, &frame->to);
    frame->count = part_count(c, from);
    if (!frame->count)
        vkrl_invalid(c, "a runtime array cannot be copied");
    if (is_array(c, from) && is_large(from) && frame->count > 1 &&
        frame->from.home != VKRL_IN_INTERFACE && frame->to.home != VKRL_IN_INTERFACE)
        begin_loop(c, frame);
    else if (frame->to.home == VKRL_IN_VALUE)
        frame->parts = VKR_NEW_RAW(c->arena, vkr_id, frame->count);
    return 0;
}

static vkr_id end(vkrl_context *c, const vkrl_frame *frame)
{
    if (frame->loop.index)
        vkrl_end_loop(c, &frame->loop);
    if (frame->reloads)
        return as_type(c, vkrl_read(c, &frame->to), frame->to.layout->type);
    return frame->parts ? vkr_construct(c->out, frame->to.layout->type, frame->parts, frame->count)
                        : 0;
}

static vkrl_frame *enter_next_part(vkrl_context *c, vkrl_frame *frame)
{
    if (!frame->child)
        frame->child = VKR_NEW(c->arena, vkrl_frame, 1);
    vkrl_frame *child = frame->child;
    vkrl_index index = {frame->loop.index, frame->next++};
    child->parent = frame;
    child->from = frame->from;
    child->to = frame->to;
    vkrl_enter(c, &child->from, index);
    vkrl_enter(c, &child->to, index);
    return child;
}

static vkr_id walk(vkrl_context *c, const vkrl_place *from, const vkrl_place *to)
{
    if (!c->frames)
        c->frames = VKR_NEW(c->arena, vkrl_frame, 1);
    vkrl_frame *frame = c->frames;
    frame->from = *from;
    frame->to = *to;
    vkr_id result = begin(c, frame);
    for (;;) {
        if (frame->next < frame->count) {
            frame = enter_next_part(c, frame);
            result = begin(c, frame);
            continue;
        }
        if (frame->count)
            result = end(c, frame);
        frame = frame->parent;
        if (!frame)
            return result;
        if (frame->parts)
            frame->parts[frame->next - 1] = result;
    }
}

static bool may_overlap(const vkrl_place *a, const vkrl_place *b)
{
    return a->may_alias && b->may_alias && a->layout->form == VKRL_STORAGE &&
           b->layout->form == VKRL_STORAGE;
}

vkr_id vkrl_transfer(vkrl_context *c, const vkrl_place *from, const vkrl_place *to)
{
    /* A large value that was just loaded is better copied from its memory, by a loop. */
    const vkrl_place *memory = from->loaded_from;
    if (!memory || from->epoch != c->epoch || !is_large(from->layout))
        return walk(c, from, to);
    if (!may_overlap(memory, to))
        return walk(c, memory, to);
    vkrl_place copy = new_temporary(c, vkrl_layout_of(c, memory->layout->source, VKRL_SHARED));
    walk(c, memory, &copy);
    return walk(c, &copy, to);
}

vkrl_place vkrl_place_of(vkrl_context *c, vkr_id id)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (layout->kind == VKRL_PLAIN)
        return vkrl_value_place(layout, vkrl_plain(c, id));
    if (vkrl_is_numeric(layout))
        return vkrl_value_place(layout,
                                vkrl_pack(c, layout, vkrl_scalars_of(c, id, layout->cells)));
    if (!c->entries[id].place)
        vkrl_invalid(c, "an operand is used before it is defined");
    return *c->entries[id].place;
}

static vkr_id to_local(vkrl_context *c, const vkrl_place *from, const vkrl_layout *layout)
{
    if (from->home == VKRL_IN_VALUE && from->layout == layout && !from->path)
        return from->base;
    vkrl_place to = vkrl_value_place(layout, 0);
    return vkrl_transfer(c, from, &to);
}

vkr_id vkrl_local(vkrl_context *c, vkr_id id)
{
    vkrl_place from = vkrl_place_of(c, id);
    return to_local(c, &from, vkrl_value_layout(c, id));
}

static void set_aggregate(vkrl_context *c, vkr_id id, const vkrl_place *place)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    vkrl_place value = *place;
    /* A phi's operand must be ready before the branch. */
    if (c->entries[id].feeds_phi || !vkrl_is_whole(place)) {
        value = vkrl_value_place(layout, to_local(c, place, layout));
    } else if (place->home == VKRL_IN_MEMORY) {
        value = vkrl_value_place(place->layout, vkrl_read(c, place));
        value.epoch = c->epoch;
        if (!(place->access.mask & SpvMemoryAccessVolatileMask))
            value.loaded_from = vkr_duplicate(c->arena, place, 1, 1, sizeof *place);
    }
    vkrl_set_place(c, id, &value);
}

void vkrl_set_from(vkrl_context *c, vkr_id id, const vkrl_place *place)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (layout->kind != place->layout->kind || layout->cells != place->layout->cells)
        vkrl_invalid(c, "the result has the wrong type");
    if (layout->kind == VKRL_PLAIN && (place->home == VKRL_IN_EITHER || is_in_buffer(c, place)))
        vkrl_set_plain(c, id, to_local(c, place, layout));
    else if (layout->kind == VKRL_PLAIN)
        vkrl_set_plain(c, id, as_type(c, vkrl_read(c, place), layout->type));
    else if (vkrl_is_numeric(layout))
        vkrl_read_scalars(c, place, vkrl_new_scalars(c, id));
    else
        set_aggregate(c, id, place);
}

void vkrl_set_local(vkrl_context *c, vkr_id id, vkr_id value)
{
    vkrl_place place = vkrl_value_place(vkrl_value_layout(c, id), value);
    vkrl_set_from(c, id, &place);
}

void vkrl_set_pair(vkrl_context *c, vkr_id id, const vkrl_numbers *first,
                   const vkrl_numbers *second)
{
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (layout->kind != VKRL_STRUCT || layout->count != 2)
        vkrl_invalid(c, "the result is not a struct of two members");
    vkr_id parts[2];
    parts[0] = vkrl_assemble(c, layout->members[0].layout->source, first);
    parts[1] = vkrl_assemble(c, layout->members[1].layout->source, second);
    vkrl_set_local(c, id, vkr_construct(c->out, layout->type, parts, 2));
}
