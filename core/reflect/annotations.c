#include "reflect/reflect.h"

#include <string.h>

static const vkr_annotation blank = {
    .name = "",
    .offset = VKREFIT_ABSENT,
    .matrix_stride = VKREFIT_ABSENT,
    .array_stride = VKREFIT_ABSENT,
    .location = VKREFIT_ABSENT,
    .component = VKREFIT_ABSENT,
    .built_in = VKREFIT_ABSENT,
    .set = VKREFIT_ABSENT,
    .binding = VKREFIT_ABSENT,
    .constant_id = VKREFIT_ABSENT,
};

const char *vkr_keep_string(const vkr_reflector *r, vkr_id id, uint32_t index)
{
    const char *text = vkr_string(&r->ir, id, index);
    size_t size = strlen(text) + 1;
    return vkr_duplicate(r->lasting, text, size, size, 1);
}

static uint32_t *number_field(vkr_annotation *of, uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationOffset:
        return &of->offset;
    case SpvDecorationMatrixStride:
        return &of->matrix_stride;
    case SpvDecorationArrayStride:
        return &of->array_stride;
    case SpvDecorationLocation:
        return &of->location;
    case SpvDecorationComponent:
        return &of->component;
    case SpvDecorationBuiltIn:
        return &of->built_in;
    case SpvDecorationDescriptorSet:
        return &of->set;
    case SpvDecorationBinding:
        return &of->binding;
    case SpvDecorationSpecId:
        return &of->constant_id;
    default:
        return NULL;
    }
}

static uint32_t qualifier_of(uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationNonWritable:
        return VKREFIT_QUALIFIER_READ_ONLY;
    case SpvDecorationNonReadable:
        return VKREFIT_QUALIFIER_WRITE_ONLY;
    case SpvDecorationRowMajor:
        return VKREFIT_QUALIFIER_ROW_MAJOR;
    case SpvDecorationFlat:
        return VKREFIT_QUALIFIER_FLAT;
    case SpvDecorationPatch:
        return VKREFIT_QUALIFIER_PATCH;
    default:
        return 0;
    }
}

/* The name or the decoration is at word `index`. */
static void take_note(const vkr_reflector *r, vkr_annotation *into, vkr_id note, uint32_t index)
{
    SpvOp op = vkr_op(&r->ir, note);
    if (op == SpvOpName || op == SpvOpMemberName) {
        into->name = vkr_keep_string(r, note, index);
        return;
    }
    uint32_t decoration = vkr_word(&r->ir, note, index), *number = number_field(into, decoration);
    if (number)
        *number = vkr_word(&r->ir, note, index + 1);
    into->qualifiers |= qualifier_of(decoration);
    into->is_buffer_block |= decoration == SpvDecorationBufferBlock;
}

vkr_annotation vkr_annotation_of(const vkr_reflector *r, vkr_id id)
{
    vkr_annotation annotation = blank;
    VKR_EACH_NOTE (note, &r->ir, id)
        if (vkr_op(&r->ir, note) == SpvOpName || vkr_op(&r->ir, note) == SpvOpDecorate)
            take_note(r, &annotation, note, 2);
    return annotation;
}

const vkr_annotation *vkr_member_annotations(const vkr_reflector *r, vkr_id type, uint32_t count)
{
    vkr_annotation *members = VKR_NEW_RAW(r->ir.arena, vkr_annotation, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = blank;
    VKR_EACH_NOTE (note, &r->ir, type) {
        SpvOp op = vkr_op(&r->ir, note);
        uint32_t member = vkr_word(&r->ir, note, 2);
        if ((op == SpvOpMemberName || op == SpvOpMemberDecorate) && member < count)
            take_note(r, &members[member], note, 3);
    }
    return members;
}
