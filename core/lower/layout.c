/* A type's parts come before it in the module, so one pass in order needs no recursion. The sweep
 * drops the forms that turn out not to be used. */
#include "lower/layout.h"

#include "lower/strides.h"

enum {
    SPIRV_1_4 = 0x10400,
    MAX_MEMBERS = 16383,
};

/* The member decorations that lay out a matrix. */
typedef struct matrix_order {
    uint32_t stride;
    bool is_row_major;
} matrix_order;

const vkrl_layout *vkrl_layout_of(const vkrl_context *c, vkr_id type, vkrl_form form)
{
    if (!c->entries[type].layouts)
        vkrl_invalid(c, "an operand is not of the kind that is expected");
    return c->entries[type].layouts[form];
}

bool vkrl_is_wide(const vkrl_context *c, vkr_id type)
{
    return c->entries[type].layouts && c->entries[type].layouts[VKRL_LOCAL]->kind != VKRL_PLAIN;
}

bool vkrl_has_wide_type(const vkrl_context *c, vkr_id id)
{
    return vkr_op(c->source, id) != SpvOpFunction && vkrl_is_wide(c, vkr_type_of(c->source, id));
}

bool vkrl_points_to_wide(const vkrl_context *c, vkr_id type)
{
    return vkr_op(c->source, type) == SpvOpTypePointer &&
           vkrl_is_wide(c, vkr_operand(c->source, type, 3));
}

vkr_id vkrl_scalar_type(const vkrl_context *c, vkr_id type)
{
    if (vkr_op(c->source, type) == SpvOpTypeMatrix)
        type = vkr_operand(c->source, type, 2);
    return vkr_op(c->source, type) == SpvOpTypeVector ? vkr_operand(c->source, type, 2) : type;
}

static bool is_array(SpvOp op)
{
    return op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray;
}

vkr_id vkrl_innermost_type(const vkrl_context *c, vkr_id type)
{
    while (is_array(vkr_op(c->source, type)))
        type = vkr_operand(c->source, type, 2);
    return type;
}

vkrl_form vkrl_form_of_storage(const vkrl_context *c, SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        return VKRL_LOCAL;
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
        return VKRL_FLAT;
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassUniformConstant: /* a descriptor heap */
        return VKRL_STORAGE;
    case SpvStorageClassWorkgroup:
        return c->has_explicit_workgroup_layout ? VKRL_STORAGE : VKRL_SHARED;
    default:
        return VKRL_SHARED;
    }
}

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

/* A runtime array if `length` is 0. It has the stride of `layout`, unless that is NULL. */
static vkr_id array_type(vkrl_context *c, vkr_id element, vkr_id length, const vkrl_layout *layout)
{
    const uint32_t operands[] = {element, length};
    vkr_id type = vkr_add(c->out, VKR_GLOBALS, length ? SpvOpTypeArray : SpvOpTypeRuntimeArray, 0,
                          operands, length ? 2 : 1);
    if (layout && layout->stride)
        vkr_decorate(c->out, type, VKR_NO_MEMBER,
                     VKR_WORDS(SpvDecorationArrayStride, layout->stride));
    if (layout && vkrl_is_explicit(layout->form))
        VKR_EACH_NOTE (note, c->source, layout->source)
            if (vkrl_read_note(c, note).decoration == VKR_DECORATION_ARRAY_STRIDE_ID)
                vkrl_copy_note(c, note, type, VKR_NO_MEMBER);
    return vkr_intern(c->out, type);
}

/* Until OpCopyLogical came, a function's variables could have explicit layouts. */
static bool has_bare_types(const vkrl_context *c)
{
    return c->source->version >= SPIRV_1_4;
}

vkr_id vkrl_bare_struct(vkrl_context *c, vkr_id type, const vkr_id *members, uint32_t count)
{
    return has_bare_types(c) ? vkr_global(c->out, SpvOpTypeStruct, 0, members, count) : type;
}

void vkrl_make_array(vkrl_context *c, vkrl_layout *layout, const vkrl_layout *element,
                     vkr_id length)
{
    vkrl_spend_on_notes(c, layout->source);
    layout->has_wrappers = vkrl_needs_wrappers(c, layout, element);
    vkrl_layout held = layout->has_wrappers ? vkrl_wrapper(c, element, layout->stride) : *element;
    layout->type = array_type(c, held.type, length, layout);
    layout->bare = has_bare_types(c) ? array_type(c, held.bare, length, NULL) : layout->type;
}

/* The offset of a member of a flat vector or matrix, whose members are in the order of memory. */
static uint32_t flat_offset(const vkrl_layout *layout, uint32_t cell)
{
    uint32_t line = layout->kind == VKRL_VECTOR ? layout->count
                    : layout->is_transposed     ? layout->count
                                                : layout->element->count;
    return cell / line * layout->stride + cell % line * VKRL_SCALAR_BYTES;
}

static void make_flat(vkrl_context *c, vkrl_layout *layout)
{
    vkr_id members[VKRL_MAX_SCALARS];
    for (uint32_t i = 0; i < layout->cells; i++)
        members[i] = c->bits_type;
    vkr_id type = vkr_add(c->out, VKR_GLOBALS, SpvOpTypeStruct, 0, members, layout->cells);
    for (uint32_t i = 0; i < layout->cells; i++)
        vkr_decorate(c->out, type, i, VKR_WORDS(SpvDecorationOffset, flat_offset(layout, i)));
    layout->type = vkr_intern(c->out, type);
    layout->bare = vkrl_bare_struct(c, layout->type, members, layout->cells);
    layout->span = flat_offset(layout, layout->cells - 1) + VKRL_SCALAR_BYTES;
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
        make_flat(c, layout);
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
        make_flat(c, layout);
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

/* The number of members that a member becomes. */
static uint32_t member_width(const vkrl_layout *member)
{
    return member->form == VKRL_FLAT && vkrl_is_numeric(member) ? member->cells : 1;
}

static bool keeps_note(const vkrl_layout *layout, vkrl_note note)
{
    switch (note.decoration) {
    case VKRL_NAME:
    case SpvDecorationRelaxedPrecision:
        return true;
    case SpvDecorationCoherent:
    case SpvDecorationVolatile:
        return layout->form != VKRL_LOCAL;
    case SpvDecorationOffset:
        return false;
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationMatrixStride:
        return vkrl_is_explicit(layout->form) && note.member < layout->count &&
               layout->members[note.member].layout->kind == VKRL_PLAIN;
    default:
        return vkrl_is_explicit(layout->form);
    }
}

static bool holds_structs(const vkrl_context *c, const vkrl_layout *layout)
{
    for (const vkrl_member *m = layout->members; m < layout->members + layout->count; m++)
        if (vkr_op(c->source, vkrl_innermost_type(c, m->layout->source)) == SpvOpTypeStruct)
            return true;
    return false;
}

static void annotate_struct(vkrl_context *c, const vkrl_layout *layout, vkr_id type)
{
    /* SPIRV-Cross takes local structs of one name for one type, even where it tells the structs
     * within them apart. */
    bool is_nameless = !vkrl_is_explicit(layout->form) && holds_structs(c, layout);
    VKR_EACH_NOTE (id, c->source, layout->source) {
        vkrl_note note = vkrl_read_note(c, id);
        if (note.member >= layout->count) {
            if (note.member == VKR_NO_MEMBER && keeps_note(layout, note) &&
                !(is_nameless && note.decoration == VKRL_NAME))
                vkrl_copy_note(c, id, type, VKR_NO_MEMBER);
            continue;
        }
        const vkrl_member *member = &layout->members[note.member];
        uint32_t width = member_width(member->layout);
        for (uint32_t i = 0; i < width; i++) {
            if (keeps_note(layout, note)) {
                vkrl_copy_note(c, id, type, member->index + i);
            } else if (note.decoration == SpvDecorationOffset && vkrl_is_explicit(layout->form)) {
                uint32_t offset = note.value + (i ? flat_offset(member->layout, i) : 0);
                vkr_decorate(c->out, type, member->index + i, VKR_WORDS(note.decoration, offset));
            }
        }
    }
}

void vkrl_make_struct(vkrl_context *c, vkrl_layout *layout)
{
    const vkrl_member *last = &layout->members[layout->count - 1];
    uint32_t count = last->index + member_width(last->layout);
    vkr_id *types = VKR_NEW_RAW(c->arena, vkr_id, 2 * (size_t)count);
    vkr_id *bare_types = types + count;
    for (const vkrl_member *m = layout->members; m < layout->members + layout->count; m++) {
        uint32_t width = member_width(m->layout);
        for (uint32_t i = 0; i < width; i++) {
            types[m->index + i] = width > 1 ? c->bits_type : m->layout->type;
            bare_types[m->index + i] = width > 1 ? c->bits_type : m->layout->bare;
        }
    }
    vkr_id type = vkr_add(c->out, VKR_GLOBALS, SpvOpTypeStruct, 0, types, count);
    annotate_struct(c, layout, type);
    /* Whether two with offsets are the same depends on their strides, which are not known yet. */
    layout->type = vkrl_is_explicit(layout->form) ? type : vkr_intern(c->out, type);
    layout->bare = vkrl_bare_struct(c, layout->type, bare_types, count);
    layout->span = last->offset + last->layout->span;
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
        count += member_width(member);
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

static vkr_id bare_plain_type(vkrl_context *c, vkr_id type)
{
    SpvOp op = vkr_op(c->source, type);
    if (!has_bare_types(c) || (op != SpvOpTypeArray && op != SpvOpTypeStruct))
        return type;
    uint32_t count = vkr_word_count(c->out, type) - 2;
    uint32_t *operands =
        vkr_duplicate(c->arena, vkr_words(c->out, type) + 2, count, count, sizeof *operands);
    for (uint32_t i = 0; i < (op == SpvOpTypeArray ? 1 : count); i++)
        operands[i] = vkrl_layout_of(c, operands[i], VKRL_LOCAL)->bare;
    return vkr_global(c->out, op, 0, operands, count);
}

static bool is_wide_by_definition(const vkrl_context *c, vkr_id type)
{
    SpvOp op = vkr_op(c->source, type);
    if (op == SpvOpTypeFloat)
        return vkr_scalar_width(c->source, type) == 64 && c->options->fp64 != VKREFIT_FP64_KEEP;
    if (op == SpvOpTypeInt)
        return vkr_scalar_width(c->source, type) == 64 && c->options->int64 != VKREFIT_INT64_KEEP;
    if (op == SpvOpTypeVector || op == SpvOpTypeMatrix || op == SpvOpTypeStruct || is_array(op))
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
        plain->bare = bare_plain_type(c, type);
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
