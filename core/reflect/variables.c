/* Specialization constants and global variables. */
#include "reflect/reflect.h"

/* VkDescriptorType */
enum {
    SAMPLER = 0,
    COMBINED_IMAGE_SAMPLER = 1,
    SAMPLED_IMAGE = 2,
    STORAGE_IMAGE = 3,
    UNIFORM_TEXEL_BUFFER = 4,
    STORAGE_TEXEL_BUFFER = 5,
    UNIFORM_BUFFER = 6,
    STORAGE_BUFFER = 7,
    INPUT_ATTACHMENT = 10,
    ACCELERATION_STRUCTURE = 1000150000,
};

/* The bytes of a value for this instruction; 0 if it cannot be given one. */
static uint32_t value_size(const vkr_ir *ir, vkr_id id)
{
    SpvOp op = vkr_op(ir, id);
    if (op == SpvOpSpecConstantTrue || op == SpvOpSpecConstantFalse)
        return sizeof(uint32_t);
    uint32_t width = op == SpvOpSpecConstant ? vkr_scalar_width(ir, vkr_type_of(ir, id)) : 0;
    return width <= 64 ? (width + 7) / 8 : 0;
}

static uint64_t default_bits(const vkr_ir *ir, vkr_id id)
{
    if (vkr_op(ir, id) != SpvOpSpecConstant)
        return vkr_op(ir, id) == SpvOpSpecConstantTrue;
    uint64_t bits = vkr_word(ir, id, 3) | (uint64_t)vkr_word(ir, id, 4) << 32;
    return bits & vkr_low_mask(vkr_scalar_width(ir, vkr_type_of(ir, id)));
}

void vkr_reflect_constants(vkr_reflector *r)
{
    const vkr_ir *ir = &r->ir;
    const vkrefit_constant **list =
        VKR_NEW_RAW(r->lasting, const vkrefit_constant *, ir->sections[VKR_GLOBALS].count);
    r->result->constants = list;
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        if (!value_size(ir, id) || !vkr_find_decoration(ir, id, VKR_NO_MEMBER, SpvDecorationSpecId))
            continue;
        vkr_annotation notes = vkr_annotation_of(r, id);
        vkrefit_constant *constant = VKR_NEW_RAW(r->lasting, vkrefit_constant, 1);
        *constant = (vkrefit_constant){
            .name = notes.name,
            .type = vkr_described_type(r, vkr_type_of(ir, id)),
            .default_bits = default_bits(ir, id),
            .bits = r->pruned.insts ? vkr_specialized_bits(r, id) : default_bits(ir, id),
            .constant_id = notes.constant_id,
            .size = value_size(ir, id),
        };
        list[r->result->constant_count++] = r->described[id] = constant;
    }
}

static uint32_t image_descriptor_type(const vkrefit_type *image, bool has_sampler)
{
    if (image->image_dim == SpvDimSubpassData)
        return INPUT_ATTACHMENT;
    if (image->image_dim == SpvDimBuffer)
        return image->image_storage ? STORAGE_TEXEL_BUFFER : UNIFORM_TEXEL_BUFFER;
    if (has_sampler)
        return COMBINED_IMAGE_SAMPLER;
    return image->image_storage ? STORAGE_IMAGE : SAMPLED_IMAGE;
}

static uint32_t descriptor_type(uint32_t storage_class, const vkr_content *content)
{
    if (storage_class == SpvStorageClassStorageBuffer)
        return STORAGE_BUFFER;
    if (storage_class == SpvStorageClassUniform)
        return content->is_buffer_block ? STORAGE_BUFFER : UNIFORM_BUFFER;
    if (storage_class != SpvStorageClassUniformConstant)
        return VKREFIT_ABSENT;
    switch (content->type->kind) {
    case VKREFIT_TYPE_SAMPLER:
        return SAMPLER;
    case VKREFIT_TYPE_IMAGE:
        return image_descriptor_type(content->type, false);
    case VKREFIT_TYPE_SAMPLED_IMAGE:
        return image_descriptor_type(content->type->element, true);
    case VKREFIT_TYPE_ACCELERATION_STRUCTURE:
        return ACCELERATION_STRUCTURE;
    default:
        return VKREFIT_ABSENT;
    }
}

bool vkr_is_variable(const vkr_ir *ir, vkr_id id)
{
    return vkr_op(ir, id) == SpvOpVariable || ir->insts[id].op == VKR_OP_UNTYPED_VARIABLE;
}

static vkrefit_variable describe_variable(vkr_reflector *r, vkr_id id)
{
    const vkr_ir *ir = &r->ir;
    vkr_id pointee = vkr_op(ir, id) == SpvOpVariable ? vkr_operand(ir, vkr_type_of(ir, id), 3)
                                                     : vkr_operand(ir, id, 4);
    const vkrefit_type *type = vkr_described_type(r, pointee);
    const vkr_content *content = &r->contents[type->index];
    vkr_annotation notes = vkr_annotation_of(r, id);
    return (vkrefit_variable){
        .name = notes.name,
        .type = type,
        .storage_class = vkr_word(ir, id, 3),
        .qualifiers = notes.qualifiers | content->shared_qualifiers,
        .location = notes.location,
        .component = notes.component,
        .built_in = notes.built_in,
        .set = notes.set,
        .binding = notes.binding,
        .descriptor_type = descriptor_type(vkr_word(ir, id, 3), content),
        .descriptor_count = content->count,
    };
}

void vkr_reflect_variables(vkr_reflector *r)
{
    const vkr_list globals = r->ir.sections[VKR_GLOBALS];
    const vkrefit_variable **list =
        VKR_NEW_RAW(r->lasting, const vkrefit_variable *, globals.count);
    r->result->variables = list;
    VKR_EACH_ID (id, globals) {
        if (!vkr_is_variable(&r->ir, id))
            continue;
        vkrefit_variable *variable = VKR_NEW_RAW(r->lasting, vkrefit_variable, 1);
        *variable = describe_variable(r, id);
        list[r->result->variable_count++] = r->described[id] = variable;
    }
}
