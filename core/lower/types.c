/* Lays out every type in every form.
 *
 * A type's parts come before it in the module, so one pass in order needs no recursion. The sweep
 * drops the forms that turn out not to be used. */
#include "lower/strides.h"

enum {
    MAX_MEMBERS = 16383,
};

/* The member decorations that lay out a matrix. */
typedef struct matrix_order {
    uint32_t stride;
    bool is_row_major;
} matrix_order;

static uint32_t limit_cells(uint64_t cells)
{
    return cells < VKRL_MANY_CELLS ? (uint32_t)cells : VKRL_MANY_CELLS;
}

static vkrl_layout *new_layout(vkrl_context *c, vkrl_kind kind, vkrl_form form, vkr_id source)
{
    vkrl_layout *layout = VKR_NEW(c->arena, vkrl_layout, 1);
    *layout = (vkrl_layout){.kind = kind, .form = form, .source = source, .cells = 1, .leaves = 1};
    return layout;
}

static vkrl_layout *new_sequence(vkrl_context *c, vkrl_kind kind, vkrl_form form, vkr_id source,
                                 const vkrl_layout *element)
{
    vkrl_layout *layout = new_layout(c, kind, form, source);
    layout->element = element;
    layout->count = vkr_part_count(c->source, source);
    layout->cells = limit_cells((uint64_t)layout->count * element->cells);
    layout->leaves = limit_cells((uint64_t)layout->count * element->leaves);
    layout->cell_stride = element->cells;
    layout->is_dual = element->is_dual;
    layout->is_transposed = element->is_transposed;
    return layout;
}

static const vkrl_layout *lay_out_scalar(vkrl_context *c, vkr_id type, vkrl_form form)
{
    vkrl_layout *layout = new_layout(c, VKRL_SCALAR, form, type);
    layout->is_dual =
        vkr_op(c->source, type) == SpvOpTypeFloat && !vkr_numbers_are_bits(c->arithmetic);
    layout->type = c->bits_type;
    layout->span = VKRL_SCALAR_BYTES;
    if (layout->is_dual && form == VKRL_LOCAL) {
        vkr_id number = vkr_number_type(c->arithmetic);
        layout->type = vkr_global(c->out, SpvOpTypeStruct, 0, VKR_WORDS(c->bits_type, number));
    }
    layout->bare = layout->type;
    return layout;
}

static vkrl_layout *new_numeric(vkrl_context *c, vkrl_kind kind, vkrl_form form, vkr_id type)
{
    const vkrl_layout *element = vkrl_layout_of(c, vkr_operand(c->source, type, 2), form);
    vkrl_layout *layout = new_sequence(c, kind, form, type, element);
    if (element->kind != kind - 1 || layout->count < 2)
        vkrl_invalid(c, "the components do not fit the type");
    if (layout->count > VKRL_MAX_COMPONENTS)
        vkrl_unsupported(c, "more than 4 components or columns of a 64-bit type");
    return layout;
}

static const vkrl_layout *lay_out_vector(vkrl_context *c, vkr_id type, vkrl_form form)
{
    vkrl_layout *layout = new_numeric(c, VKRL_VECTOR, form, type);
    layout->stride = vkrl_is_explicit(form) ? VKRL_SCALAR_BYTES : 0;
    layout->span = layout->count * layout->stride;
    if (form == VKRL_FLAT)
        vkrl_make_flat(c, layout);
    else
        vkrl_make_array(c, layout, layout->element, vkrl_u32(c, layout->count));
    return layout;
}

static const vkrl_layout *lay_out_matrix(vkrl_context *c, vkr_id type, vkrl_form form,
                                         matrix_order order)
{
    vkrl_layout *layout = new_numeric(c, VKRL_MATRIX, form, type);
    vkrl_layout line = *layout->element;
    uint32_t lines = layout->count;
    vkrl_layout *column = NULL;
    if (order.is_row_major) {
        column = vkr_duplicate(c->arena, layout->element, 1, 1, sizeof *column);
        column->is_transposed = layout->is_transposed = true;
        column->cell_stride = layout->count;
        layout->cell_stride = 1;
        layout->element = column;
        lines = column->count;
        vkrl_make_array(c, &line, column->element, vkrl_u32(c, layout->count));
        line.span = layout->count * line.stride;
    }
    if (vkrl_is_explicit(form))
        layout->stride = order.stride ? order.stride : layout->cells / lines * VKRL_SCALAR_BYTES;
    layout->span = (uint64_t)lines * layout->stride;
    if (form == VKRL_FLAT)
        vkrl_make_flat(c, layout);
    else
        vkrl_make_array(c, layout, &line, vkrl_u32(c, lines));
    if (column)
        column->has_wrappers = layout->has_wrappers;
    return layout;
}

static const vkrl_layout *lay_out_array(vkrl_context *c, vkr_id type, const vkrl_layout *element)
{
    vkrl_layout *layout = new_sequence(c, VKRL_ARRAY, element->form, type, element);
    if (vkrl_is_explicit(layout->form))
        layout->stride =
            vkr_decoration_value(c->source, type, VKR_NO_MEMBER, SpvDecorationArrayStride, 0);
    if (layout->stride)
        layout->element = vkrl_fit(c, element, layout->stride);
    layout->span = (uint64_t)layout->count * layout->stride;
    vkrl_make_array(c, layout, layout->element, vkr_operand(c->out, type, 3));
    return layout;
}

/* A matrix, also within arrays, takes its layout from the member that holds it. */
static const vkrl_layout *lay_out_member(vkrl_context *c, vkr_id type, vkrl_form form,
                                         matrix_order order)
{
    vkr_id inner = vkrl_innermost_type(c, type);
    if (!vkrl_is_explicit(form) || !vkrl_is_wide(c, type) ||
        vkr_op(c->source, inner) != SpvOpTypeMatrix)
        return vkrl_layout_of(c, type, form);
    vkr_list arrays = {0};
    for (; type != inner; type = vkr_operand(c->source, type, 2))
        vkr_list_push(c->arena, &arrays, type);
    const vkrl_layout *layout = lay_out_matrix(c, inner, form, order);
    while (arrays.count)
        layout = lay_out_array(c, arrays.items[--arrays.count], layout);
    return layout;
}

static const vkrl_layout *lay_out_struct(vkrl_context *c, vkr_id type, vkrl_form form)
{
    vkrl_layout *layout = new_layout(c, VKRL_STRUCT, form, type);
    layout->count = vkr_part_count(c->source, type);
    vkrl_member *members = VKR_NEW(c->arena, vkrl_member, layout->count);
    matrix_order *orders = VKR_NEW(c->arena, matrix_order, layout->count);
    VKR_EACH_NOTE (id, c->source, type) {
        vkrl_note note = vkrl_read_note(c, id);
        if (note.member >= layout->count)
            continue;
        if (note.decoration == SpvDecorationOffset)
            members[note.member].offset = note.value;
        if (note.decoration == SpvDecorationMatrixStride)
            orders[note.member].stride = note.value;
        orders[note.member].is_row_major |= note.decoration == SpvDecorationRowMajor;
    }
    uint32_t count = 0;
    layout->cells = layout->leaves = 0;
    layout->members = members;
    for (uint32_t i = 0; i < layout->count; i++) {
        const vkrl_layout *member =
            lay_out_member(c, vkr_part_type(c->source, type, i), form, orders[i]);
        if (vkrl_is_explicit(form) && i + 1 < layout->count &&
            members[i + 1].offset > members[i].offset)
            member = vkrl_fit(c, member, members[i + 1].offset - members[i].offset);
        members[i] = (vkrl_member){member, count, members[i].offset, layout->cells};
        count += vkrl_member_width(member);
        layout->cells = limit_cells((uint64_t)layout->cells + member->cells);
        layout->leaves = limit_cells((uint64_t)layout->leaves + member->leaves);
        layout->is_transposed |= member->is_transposed;
    }
    /* No uniform block is large enough to have that many scalars. */
    if (form == VKRL_FLAT && count > MAX_MEMBERS)
        return lay_out_struct(c, type, VKRL_STORAGE);
    vkrl_make_struct(c, layout);
    return layout;
}

static bool is_wide_by_definition(const vkrl_context *c, vkr_id type)
{
    SpvOp op = vkr_op(c->source, type);
    if (op == SpvOpTypeFloat)
        return vkr_scalar_width(c->source, type) == 64 && c->options->fp64 != VKREFIT_FP64_KEEP;
    if (op == SpvOpTypeInt)
        return vkr_scalar_width(c->source, type) == 64 && c->options->int64 != VKREFIT_INT64_KEEP;
    if (op == SpvOpTypeVector || op == SpvOpTypeMatrix || op == SpvOpTypeStruct ||
        vkrl_is_array(op))
        VKR_EACH_ID_OPERAND (at, c->source, type)
            if (vkrl_is_wide(c, at.id))
                return true;
    return false;
}

static const vkrl_layout *lay_out_wide(vkrl_context *c, vkr_id type, vkrl_form form)
{
    switch (vkr_op(c->source, type)) {
    case SpvOpTypeVector:
        return lay_out_vector(c, type, form);
    case SpvOpTypeMatrix:
        return lay_out_matrix(c, type, form, (matrix_order){0});
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return lay_out_array(c, type, vkrl_layout_of(c, vkr_operand(c->source, type, 2), form));
    case SpvOpTypeStruct:
        return lay_out_struct(c, type, form);
    default:
        return lay_out_scalar(c, type, form);
    }
}

static void narrow_array_length(vkrl_context *c, vkr_id array)
{
    vkr_id length = vkr_operand(c->source, array, 3);
    uint64_t count = 0;
    if (!vkrl_has_wide_type(c, length))
        return;
    if (!vkr_scalar_bits(c->source, length, &count) || count > UINT32_MAX)
        vkrl_unsupported(c, "an array length that needs 64 bits");
    length = vkrl_u32(c, (uint32_t)count);
    vkr_define(c->out, array, SpvOpTypeArray, 0,
               VKR_WORDS(vkr_operand(c->source, array, 2), length));
}

static void lay_out(vkrl_context *c, vkr_id type)
{
    c->at = type;
    if (vkr_op(c->source, type) == SpvOpTypeArray)
        narrow_array_length(c, type);
    vkrl_layout *plain = NULL;
    if (!is_wide_by_definition(c, type)) {
        plain = new_layout(c, VKRL_PLAIN, VKRL_LOCAL, type);
        plain->type = type;
        plain->bare = vkrl_bare_plain_type(c, type);
        if (vkr_op(c->source, type) == SpvOpTypeArray && vkr_part_count(c->source, type))
            plain->leaves =
                limit_cells((uint64_t)vkr_part_count(c->source, type) *
                            vkrl_layout_of(c, vkr_operand(c->source, type, 2), VKRL_LOCAL)->leaves);
    }
    const vkrl_layout **layouts = VKR_NEW_RAW(c->arena, const vkrl_layout *, VKRL_FORM_COUNT);
    for (int form = 0; form < VKRL_FORM_COUNT; form++)
        layouts[form] = plain ? plain : lay_out_wide(c, type, (vkrl_form)form);
    c->entries[type].layouts = layouts;
}

static bool is_pointer_type(SpvOp op)
{
    return op == SpvOpTypePointer || (int)op == VKR_OP_TYPE_UNTYPED_POINTER;
}

void vkrl_lower_types(vkrl_context *c)
{
    const vkr_list globals = c->source->sections[VKR_GLOBALS];
    c->chains_escape = vkrl_chains_escape(c);
    /* A struct may hold a pointer that is defined after it. */
    VKR_EACH_ID (id, globals)
        if (is_pointer_type(vkr_op(c->source, id)))
            lay_out(c, id);
    VKR_EACH_ID (id, globals)
        if (vkr_is(c->source, id, VKR_TYPE) && !c->entries[id].layouts)
            lay_out(c, id);
    /* Pointer types keep their IDs, so whatever only holds or passes on a pointer stays as it is.
     */
    VKR_EACH_ID (id, globals) {
        if (!vkrl_points_to_wide(c, id))
            continue;
        SpvStorageClass storage = (SpvStorageClass)vkr_word(c->source, id, 2);
        const vkrl_layout *pointee =
            vkrl_layout_of(c, vkr_operand(c->source, id, 3), vkrl_form_of_storage(c, storage));
        vkr_define(c->out, id, SpvOpTypePointer, 0, VKR_WORDS(storage, pointee->type));
    }
}
