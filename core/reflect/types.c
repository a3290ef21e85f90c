/* Only a pointer can be used before it is defined, and nothing about it depends on its pointee.
 * So each type is finished from those before it, in one pass. */
#include "reflect/reflect.h"

enum {
    ADDRESS_SIZE = 8,
    IMAGE_IS_STORAGE = 2, /* the Sampled operand */
};

static vkrefit_type_kind kind_of(const vkr_ir *ir, vkr_id id)
{
    switch (vkr_op(ir, id)) {
    case SpvOpTypeBool:
        return VKREFIT_TYPE_BOOL;
    case SpvOpTypeInt:
        return vkr_word(ir, id, 3) ? VKREFIT_TYPE_INT : VKREFIT_TYPE_UINT;
    case SpvOpTypeFloat:
        return VKREFIT_TYPE_FLOAT;
    case SpvOpTypeVector:
        return VKREFIT_TYPE_VECTOR;
    case SpvOpTypeMatrix:
        return VKREFIT_TYPE_MATRIX;
    case SpvOpTypeArray:
        return VKREFIT_TYPE_ARRAY;
    case SpvOpTypeRuntimeArray:
        return VKREFIT_TYPE_RUNTIME_ARRAY;
    case SpvOpTypeStruct:
        return VKREFIT_TYPE_STRUCT;
    case SpvOpTypeImage:
        return VKREFIT_TYPE_IMAGE;
    case SpvOpTypeSampler:
        return VKREFIT_TYPE_SAMPLER;
    case SpvOpTypeSampledImage:
        return VKREFIT_TYPE_SAMPLED_IMAGE;
    case SpvOpTypeAccelerationStructureKHR:
        return VKREFIT_TYPE_ACCELERATION_STRUCTURE;
    default:
        return vkr_is_address_type(ir, id) ? VKREFIT_TYPE_POINTER : VKREFIT_TYPE_OTHER;
    }
}

static vkrefit_type *add_type(vkr_reflector *r, vkr_id id, vkrefit_type_kind kind)
{
    vkrefit_type *type = VKR_NEW_RAW(r->lasting, vkrefit_type, 1);
    *type = (vkrefit_type){
        .kind = kind,
        .index = r->result->type_count++,
        .name = "",
        .size = kind == VKREFIT_TYPE_POINTER ? ADDRESS_SIZE : 0,
        .encoding = VKREFIT_ABSENT,
        .stride = VKREFIT_ABSENT,
    };
    r->types[type->index] = r->described[id] = type;
    r->contents[type->index] = (vkr_content){.type = type, .count = 1};
    return type;
}

const vkrefit_type *vkr_described_type(vkr_reflector *r, vkr_id id)
{
    if (kind_of(&r->ir, id) == VKREFIT_TYPE_OTHER)
        id = 0;
    return r->described[id] ? r->described[id] : add_type(r, id, VKREFIT_TYPE_OTHER);
}

static uint64_t saturating_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static uint64_t member_size(const vkrefit_member *member)
{
    const vkrefit_type *type = member->type;
    if (type->kind != VKREFIT_TYPE_MATRIX || member->matrix_stride == VKREFIT_ABSENT)
        return type->size;
    bool row_major = member->qualifiers & VKREFIT_QUALIFIER_ROW_MAJOR;
    return (uint64_t)member->matrix_stride * (row_major ? type->element->count : type->count);
}

static void describe_struct(vkr_reflector *r, vkr_id id, vkrefit_type *type)
{
    type->count = vkr_part_count(&r->ir, id);
    const vkr_annotation *notes = vkr_member_annotations(r, id, type->count);
    const vkrefit_member **list = VKR_NEW_RAW(r->lasting, const vkrefit_member *, type->count);
    vkrefit_member *member = VKR_NEW_RAW(r->lasting, vkrefit_member, type->count);
    for (uint32_t i = 0; i < type->count; i++, member++, notes++) {
        *member = (vkrefit_member){
            .name = notes->name,
            .type = vkr_described_type(r, vkr_part_type(&r->ir, id, i)),
            .offset = notes->offset,
            .matrix_stride = notes->matrix_stride,
            .location = notes->location,
            .component = notes->component,
            .built_in = notes->built_in,
            .qualifiers = notes->qualifiers,
        };
        member->size = member_size(member);
        uint64_t end = saturating_add(member->offset, member->size);
        if (member->offset != VKREFIT_ABSENT && end > type->size)
            type->size = end;
        type->features |= member->type->features;
        list[i] = member;
    }
    type->members = list;
}

static void describe_number(const vkr_ir *ir, vkr_id id, vkrefit_type *type)
{
    bool is_float = type->kind == VKREFIT_TYPE_FLOAT;
    type->width = vkr_scalar_width(ir, id);
    type->size = type->width / 8;
    if (is_float && vkr_word_count(ir, id) > 3)
        type->encoding = vkr_word(ir, id, 3);
    if (type->width == 64)
        type->features = is_float ? VKREFIT_FEATURE_FLOAT64 : VKREFIT_FEATURE_INT64;
}

static void describe_sequence(vkr_reflector *r, vkr_id id, vkrefit_type *type, uint32_t stride)
{
    type->element = vkr_described_type(r, vkr_operand(&r->ir, id, 2));
    type->features = type->element->features;
    if (type->kind == VKREFIT_TYPE_VECTOR || type->kind == VKREFIT_TYPE_MATRIX) {
        type->count = vkr_word(&r->ir, id, 3);
        type->size = (uint64_t)type->count * (type->element->width / 8);
        return;
    }
    uint64_t length = vkr_specialized_bits(r, vkr_operand(&r->ir, id, 3));
    type->count = length <= UINT32_MAX ? (uint32_t)length : 0;
    type->stride = stride;
    type->size = stride == VKREFIT_ABSENT ? 0 : (uint64_t)type->count * stride;
}

static void describe_image(vkr_reflector *r, vkr_id id, vkrefit_type *type)
{
    type->element = vkr_described_type(r, vkr_operand(&r->ir, id, 2));
    type->image_dim = vkr_word(&r->ir, id, 3);
    type->image_arrayed = vkr_word(&r->ir, id, 5);
    type->image_multisampled = vkr_word(&r->ir, id, 6);
    type->image_storage = vkr_word(&r->ir, id, 7) == IMAGE_IS_STORAGE;
    type->image_format = vkr_word(&r->ir, id, 8);
}

static vkr_content content_of(const vkr_reflector *r, const vkrefit_type *type, bool buffer_block)
{
    if (type->kind == VKREFIT_TYPE_ARRAY || type->kind == VKREFIT_TYPE_RUNTIME_ARRAY) {
        vkr_content content = r->contents[type->element->index];
        uint64_t count = (uint64_t)content.count * type->count;
        content.count = count <= UINT32_MAX ? (uint32_t)count : 0;
        return content;
    }
    vkr_content content = {type, 1, type->members && type->count ? UINT32_MAX : 0, buffer_block};
    for (uint32_t i = 0; type->members && i < type->count; i++)
        content.shared_qualifiers &= type->members[i]->qualifiers;
    content.shared_qualifiers &= ~(uint32_t)VKREFIT_QUALIFIER_ROW_MAJOR;
    return content;
}

static void describe(vkr_reflector *r, vkr_id id, vkrefit_type *type)
{
    vkr_annotation notes = vkr_annotation_of(r, id);
    type->name = notes.name;
    switch (type->kind) {
    case VKREFIT_TYPE_INT:
    case VKREFIT_TYPE_UINT:
    case VKREFIT_TYPE_FLOAT:
        describe_number(&r->ir, id, type);
        break;
    case VKREFIT_TYPE_VECTOR:
    case VKREFIT_TYPE_MATRIX:
    case VKREFIT_TYPE_ARRAY:
    case VKREFIT_TYPE_RUNTIME_ARRAY:
        describe_sequence(r, id, type, notes.array_stride);
        break;
    case VKREFIT_TYPE_STRUCT:
        describe_struct(r, id, type);
        break;
    case VKREFIT_TYPE_POINTER:
        type->element = vkr_described_type(r, vkr_operand(&r->ir, id, 3));
        break;
    case VKREFIT_TYPE_IMAGE:
        describe_image(r, id, type);
        break;
    case VKREFIT_TYPE_SAMPLED_IMAGE:
        type->element = vkr_described_type(r, vkr_operand(&r->ir, id, 2));
        break;
    default:
        break;
    }
    r->contents[type->index] = content_of(r, type, notes.is_buffer_block);
}

void vkr_reflect_types(vkr_reflector *r)
{
    const vkr_list globals = r->ir.sections[VKR_GLOBALS];
    r->types = VKR_NEW_RAW(r->lasting, const vkrefit_type *, globals.count + 1);
    r->contents = VKR_NEW_RAW(r->ir.arena, vkr_content, globals.count + 1);
    r->result->types = r->types;
    VKR_EACH_ID (id, globals)
        if (kind_of(&r->ir, id) != VKREFIT_TYPE_OTHER)
            add_type(r, id, kind_of(&r->ir, id));
    VKR_EACH_ID (id, globals)
        if (r->described[id])
            describe(r, id, r->described[id]);
}
