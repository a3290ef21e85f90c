/* Questions about layouts, and the output types that they become. */
#include "lower/layout.h"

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

vkr_id vkrl_innermost_type(const vkrl_context *c, vkr_id type)
{
    while (vkrl_is_array(vkr_op(c->source, type)))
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
    return c->source->version >= VKR_SPIRV_1_4;
}

vkr_id vkrl_bare_struct(vkrl_context *c, vkr_id type, const vkr_id *members, uint32_t count)
{
    return has_bare_types(c) ? vkr_global(c->out, SpvOpTypeStruct, 0, members, count) : type;
}

/* Those of a matrix are its columns or rows. See strides.h. */
static bool needs_wrappers(const vkrl_context *c, const vkrl_layout *array,
                           const vkrl_layout *element)
{
    if (!array->stride)
        return false;
    /* The struct itself may be used at another stride too, or as a member. */
    if (element->kind == VKRL_STRUCT)
        return !c->chains_escape && !vkrl_is_decorated(c, element->source, SpvDecorationBlock) &&
               !vkrl_is_decorated(c, element->source, SpvDecorationBufferBlock);
    /* SPIRV-Cross can load a whole array only if it has one dimension and is not packed. */
    bool may_be_loaded = array->kind == VKRL_ARRAY && array->count;
    return element->span != array->stride || (may_be_loaded && !c->chains_escape);
}

vkr_id vkrl_struct_at(vkrl_context *c, const vkr_id *types, uint32_t count, uint32_t last_offset)
{
    vkr_id type = vkr_add(c->out, VKR_GLOBALS, SpvOpTypeStruct, 0, types, count);
    for (uint32_t i = 0; i < count; i++)
        vkr_decorate(c->out, type, i, VKR_WORDS(SpvDecorationOffset, i ? last_offset : 0));
    return type;
}

/* Only its types are set. */
static vkrl_layout wrapper_of(vkrl_context *c, const vkrl_layout *element, uint32_t stride)
{
    vkrl_layout wrapper = {0};
    wrapper.type = vkr_intern_element(c->out, vkrl_struct_at(c, &element->type, 1, 0), stride);
    wrapper.bare = vkrl_bare_struct(c, wrapper.type, &element->bare, 1);
    return wrapper;
}

void vkrl_make_array(vkrl_context *c, vkrl_layout *layout, const vkrl_layout *element,
                     vkr_id length)
{
    vkrl_spend_on_notes(c, layout->source);
    layout->has_wrappers = needs_wrappers(c, layout, element);
    vkrl_layout held = layout->has_wrappers ? wrapper_of(c, element, layout->stride) : *element;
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

void vkrl_make_flat(vkrl_context *c, vkrl_layout *layout)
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

uint32_t vkrl_member_width(const vkrl_layout *member)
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
        uint32_t width = vkrl_member_width(member->layout);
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
    uint32_t count = last->index + vkrl_member_width(last->layout);
    vkr_id *types = VKR_NEW_RAW(c->arena, vkr_id, 2 * (size_t)count);
    vkr_id *bare_types = types + count;
    for (const vkrl_member *m = layout->members; m < layout->members + layout->count; m++) {
        uint32_t width = vkrl_member_width(m->layout);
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

vkr_id vkrl_bare_plain_type(vkrl_context *c, vkr_id type)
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

vkr_id vkrl_pointer_type(vkrl_context *c, vkr_id pointer_type, const vkrl_layout *pointee)
{
    if (vkr_op(c->out, pointer_type) != SpvOpTypePointer ||
        vkr_operand(c->out, pointer_type, 3) == pointee->type)
        return pointer_type;
    vkr_id type = vkr_add(c->out, VKR_GLOBALS, SpvOpTypePointer, 0,
                          VKR_WORDS(vkr_word(c->out, pointer_type, 2), pointee->type));
    VKR_EACH_NOTE (note, c->source, pointer_type)
        vkrl_copy_note(c, note, type, VKR_NO_MEMBER);
    return vkr_intern(c->out, type);
}
