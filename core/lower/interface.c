/* A stage's input or output that holds a wide type becomes one variable for each location of a wide
 * part, and one for each plain part. Each has its own location and transform feedback offset, so
 * the result depends on the variable alone, and stages that matched still do.
 *
 * One scalar is a uvec2, and two in one location are a uvec4. */
#include "lower/initializer.h"
#include "lower/instructions.h"

enum {
    /* A device has 128 locations or so, of two cells each. */
    MAX_CELLS = 4096,
    BYTES_PER_LOCATION = 16,
};

#define ABSENT UINT32_MAX

/* What a plain type takes up. */
typedef struct extent {
    uint32_t locations, bytes, alignment;
} extent;

/* A part that waits to be split. */
typedef struct part {
    const vkrl_layout *layout;
    const vkr_list *notes; /* of the outermost member that it is or is in, or NULL */
    bool is_outermost;     /* is the variable's type, or an element of it */
    bool starts_member;
    vkrl_initializer initializer;
} part;

typedef struct splitter {
    vkrl_context *c;
    const extent *extents; /* by type */
    vkr_id variable;
    vkr_id vertex_count; /* the length of the per-vertex array, or 0 */
    vkr_list *member_notes;
    bool is_block, has_offset;
    const vkr_list *notes;
    vkrl_initializer initializer;
    uint32_t location, component, offset;
    uint32_t blocks; /* begun so far: each of an array has a transform feedback buffer of its own */
    vkrl_cell *next_cell;
    part *stack;
    uint32_t depth, capacity;
} splitter;

static uint32_t align(uint32_t offset, uint32_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static extent measure(const vkrl_context *c, const extent *extents, vkr_id type)
{
    uint32_t bytes = vkr_scalar_width(c->source, type) / 8;
    uint32_t count = vkr_part_count(c->source, type);
    extent result = {count ? 0 : 1, bytes, bytes ? bytes : 1};
    bool is_struct = vkr_op(c->source, type) == SpvOpTypeStruct;
    uint32_t repeats = is_struct ? 1 : count;
    for (uint32_t i = 0; i < count && (is_struct || i == 0); i++) {
        extent inner = extents[vkr_part_type(c->source, type, i)];
        if (!inner.alignment) /* a pointer that is defined later */
            continue;
        result.locations += repeats * inner.locations;
        result.bytes = align(result.bytes, inner.alignment) +
                       (repeats - 1) * align(inner.bytes, inner.alignment) + inner.bytes;
        if (inner.alignment > result.alignment)
            result.alignment = inner.alignment;
    }
    if (vkr_op(c->source, type) == SpvOpTypeVector)
        result.locations = result.bytes > BYTES_PER_LOCATION ? 2 : 1;
    return result;
}

static const extent *measure_types(const vkrl_context *c)
{
    extent *extents = VKR_NEW(c->arena, extent, c->source->count);
    VKR_EACH_ID (id, c->source->sections[VKR_GLOBALS])
        if (vkr_is(c->source, id, VKR_TYPE))
            extents[id] = measure(c, extents, id);
    return extents;
}

static void decorate(const splitter *s, vkr_id variable, SpvDecoration decoration, uint32_t value)
{
    if (value != ABSENT)
        vkr_decorate(s->c->out, variable, VKR_NO_MEMBER, VKR_WORDS(decoration, value));
}

static void inherit(const splitter *s, vkr_id piece, vkr_id id)
{
    vkrl_note note = vkrl_read_note(s->c, id);
    vkr_spend_words(s->c->out, 1);
    switch (note.decoration) {
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    case SpvDecorationLocation:
    case SpvDecorationComponent:
    case SpvDecorationOffset:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationMatrixStride:
        return;
    case VKRL_NAME:
        if (note.member != VKR_NO_MEMBER || !s->notes)
            vkrl_copy_note(s->c, id, piece, VKR_NO_MEMBER);
        return;
    default:
        if (vkr_find_decoration(s->c->out, piece, VKR_NO_MEMBER, (SpvDecoration)note.decoration))
            return;
        if (note.decoration == SpvDecorationXfbBuffer && s->blocks > 1)
            decorate(s, piece, SpvDecorationXfbBuffer, note.value + s->blocks - 1);
        else
            vkrl_copy_note(s->c, id, piece, VKR_NO_MEMBER);
    }
}

/* `first` is the scalar of a wide vector that it starts at. */
static vkr_id add_piece(splitter *s, vkr_id type, extent size, uint32_t first)
{
    vkrl_context *c = s->c;
    const uint32_t operands[] = {vkr_word(c->source, s->variable, 3),
                                 vkrl_initial_value(c, s->initializer, type, first)};
    if (s->vertex_count)
        type = vkr_global(c->out, SpvOpTypeArray, 0, VKR_WORDS(type, s->vertex_count));
    vkr_id piece = vkr_add(c->out, VKR_GLOBALS, SpvOpVariable,
                           vkr_type_pointer(c->out, (SpvStorageClass)operands[0], type), operands,
                           operands[1] ? 2 : 1);
    if (s->notes)
        VKR_EACH_ID (note, *s->notes)
            inherit(s, piece, note);
    VKR_EACH_NOTE (note, c->source, s->variable)
        inherit(s, piece, note);
    decorate(s, piece, SpvDecorationLocation, s->location);
    decorate(s, piece, SpvDecorationComponent, s->component);
    if (s->location != ABSENT)
        s->location += size.locations;
    if (s->offset != ABSENT) {
        s->offset = align(s->offset, size.alignment);
        decorate(s, piece, SpvDecorationOffset, s->offset);
        s->offset += size.bytes;
    }
    return piece;
}

static void split_vector(splitter *s, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += 2) {
        uint8_t words = count - i > 1 ? 4 : 2;
        vkr_id piece = add_piece(s, vkrl_vector_type(s->c, s->c->uint_type, words),
                                 (extent){1, words * 4u, VKRL_SCALAR_BYTES}, i);
        for (uint8_t word = 0; word < words; word += 2)
            *s->next_cell++ = (vkrl_cell){.variable = piece, .word = word, .words = words};
    }
}

static void take_position(splitter *s, vkr_id id)
{
    vkrl_note note = vkrl_read_note(s->c, id);
    if (note.decoration == SpvDecorationLocation)
        s->location = note.value;
    if (note.decoration == SpvDecorationComponent)
        s->component = note.value;
    if (note.decoration == SpvDecorationOffset)
        s->offset = note.value;
}

static void start_member(splitter *s)
{
    uint32_t location = s->location;
    uint32_t offset = s->offset;
    s->component = s->offset = ABSENT;
    VKR_EACH_ID (note, *s->notes)
        take_position(s, note);
    /* Members' locations are those of an array's first block; the others follow it. */
    if (s->blocks > 1)
        s->location = location;
    /* A block's members say whether they are captured. Other structs' offsets are for buffers. */
    if (!s->is_block || (s->has_offset && s->offset == ABSENT))
        s->offset = offset;
}

static void push(splitter *s, part next)
{
    if (s->depth == s->capacity) {
        s->capacity = 2 * s->capacity + 16;
        s->stack = vkr_duplicate(s->c->arena, s->stack, s->depth, s->capacity, sizeof *s->stack);
    }
    s->stack[s->depth++] = next;
}

static void push_parts(splitter *s, part whole)
{
    const vkrl_layout *layout = whole.layout;
    bool has_notes = whole.is_outermost && layout->kind == VKRL_STRUCT;
    if (!layout->count)
        vkrl_invalid(s->c, "a stage interface holds a runtime array");
    s->blocks += has_notes && s->is_block;
    if (s->offset != ABSENT)
        s->offset = align(s->offset, VKRL_SCALAR_BYTES);
    for (uint32_t i = layout->count; i-- > 0;)
        push(s,
             (part){layout->members ? layout->members[i].layout : layout->element,
                    has_notes ? &s->member_notes[i] : whole.notes, whole.is_outermost && !has_notes,
                    has_notes, vkrl_initializer_part(s->c, whole.initializer, i)});
}

static void split_all(splitter *s, const vkrl_layout *layout)
{
    push(s, (part){.layout = layout,
                   .is_outermost = s->member_notes != NULL,
                   .initializer = vkrl_initializer_of(s->c, s->variable, s->vertex_count)});
    while (s->depth) {
        part next = s->stack[--s->depth];
        s->notes = next.notes;
        s->initializer = next.initializer;
        if (next.starts_member && next.notes)
            start_member(s);
        if (next.layout->kind == VKRL_PLAIN)
            *s->next_cell++ = (vkrl_cell){
                .variable = add_piece(s, next.layout->type, s->extents[next.layout->source], 0)};
        else if (next.layout->kind <= VKRL_VECTOR)
            split_vector(s, next.layout->cells);
        else
            push_parts(s, next);
    }
}

/* The notes of each member, if the type is a struct or an array of them. */
static vkr_list *sort_member_notes(vkrl_context *c, vkr_id type)
{
    vkr_id block = vkrl_innermost_type(c, type);
    if (vkr_op(c->source, block) != SpvOpTypeStruct)
        return NULL;
    uint32_t count = vkr_part_count(c->source, block);
    vkr_list *lists = VKR_NEW(c->arena, vkr_list, count);
    VKR_EACH_NOTE (note, c->source, block) {
        uint32_t member = vkrl_read_note(c, note).member;
        if (member < count)
            vkr_list_push(c->arena, &lists[member], note);
    }
    return lists;
}

/* Whether the variable, or the first member of its block, has a decoration. */
static bool has(const vkrl_context *c, vkr_id variable, vkr_id type, SpvDecoration decoration)
{
    vkr_id block = vkrl_innermost_type(c, type);
    vkrl_spend_on_notes(c, block);
    return vkrl_is_decorated(c, variable, decoration) ||
           vkr_find_decoration(c->source, block, 0, decoration);
}

static bool is_per_vertex(const vkrl_context *c, uint32_t model, vkr_id variable, vkr_id type)
{
    bool is_input = vkr_word(c->source, variable, 3) == SpvStorageClassInput;
    switch (model) {
    case SpvExecutionModelTessellationControl:
        return !has(c, variable, type, SpvDecorationPatch);
    case SpvExecutionModelTessellationEvaluation:
        return is_input && !has(c, variable, type, SpvDecorationPatch);
    case SpvExecutionModelGeometry:
        return is_input;
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT:
        return !is_input;
    default:
        return has(c, variable, type, SpvDecorationPerVertexKHR);
    }
}

static void split(vkrl_context *c, const extent *extents, uint32_t model, vkr_id id, vkr_id type)
{
    const vkrl_layout *layout = vkrl_layout_of(c, type, VKRL_LOCAL);
    vkrl_place place = {
        .home = VKRL_IN_INTERFACE,
        .storage = (SpvStorageClass)vkr_word(c->source, id, 3),
        .layout = layout,
        .held = layout,
        .is_per_vertex = layout->kind == VKRL_ARRAY && is_per_vertex(c, model, id, type),
    };
    splitter s = {c, extents, id, .location = ABSENT, .component = ABSENT, .offset = ABSENT};
    if (place.is_per_vertex) {
        s.vertex_count = vkr_operand(c->out, type, 3);
        layout = layout->element;
    }
    if (layout->cells > MAX_CELLS)
        vkr_fail_at(c->source, id, VKREFIT_ERROR_LIMIT,
                    "a stage input or output is over the limit of %d parts", MAX_CELLS);
    place.cells = s.next_cell = VKR_NEW(c->arena, vkrl_cell, layout->cells);
    s.member_notes = sort_member_notes(c, type);
    VKR_EACH_NOTE (note, c->source, id)
        take_position(&s, note);
    s.has_offset = s.offset != ABSENT;
    s.is_block = vkrl_is_decorated(c, vkrl_innermost_type(c, type), SpvDecorationBlock);
    split_all(&s, layout);
    vkrl_set_place(c, id, &place);
}

void vkrl_lower_interfaces(vkrl_context *c)
{
    const extent *extents = NULL;
    VKR_EACH_ID (entry, c->source->sections[VKR_ENTRY_POINTS]) {
        VKR_EACH_ID_OPERAND (at, c->source, entry) {
            vkr_id pointer_type = vkr_type_of(c->source, at.id);
            uint32_t storage = vkr_word(c->source, at.id, 3);
            if (vkr_op(c->source, at.id) != SpvOpVariable || c->entries[at.id].place ||
                (storage != SpvStorageClassInput && storage != SpvStorageClassOutput) ||
                !vkrl_points_to_wide(c, pointer_type))
                continue;
            c->at = at.id;
            vkr_id type = vkr_operand(c->source, pointer_type, 3);
            if (has(c, at.id, type, SpvDecorationPerTaskNV))
                continue;
            extents = extents ? extents : measure_types(c);
            split(c, extents, vkr_word(c->source, entry, 1), at.id, type);
        }
    }
}
