/* Cooperative matrices and vectors take their bytes from an array of any scalar or vector type. A
 * wide vector has become an array itself, so the pointer moves on to its scalars. */
#include "lower/instructions.h"

/* The word that holds a matrix's stride, which counts what the pointer points to; or 0. */
static uint32_t stride_word(uint32_t op)
{
    switch (op) {
    case VKR_OP_COOPERATIVE_MATRIX_LOAD:
        return 5;
    case VKR_OP_COOPERATIVE_MATRIX_STORE:
    case SpvOpCooperativeMatrixLoadNV:
        return 4;
    case SpvOpCooperativeMatrixStoreNV:
        return 3;
    default:
        return 0;
    }
}

/* These point to the whole array, and count in bytes. */
static bool is_vector_access(uint32_t op)
{
    return (op >= VKR_OP_COOPERATIVE_VECTOR_MATRIX_MUL &&
            op <= VKR_OP_COOPERATIVE_VECTOR_MATRIX_MUL_ADD) ||
           op == VKR_OP_COOPERATIVE_VECTOR_LOAD || op == VKR_OP_COOPERATIVE_VECTOR_STORE;
}

/* The wide vector that `pointer` points to, or to an array of; or NULL. */
static const vkrl_layout *vector_behind(const vkrl_context *c, vkr_id pointer)
{
    vkr_id type = vkr_type_of(c->source, pointer);
    if (!vkrl_points_to_wide(c, type))
        return NULL;
    const vkrl_layout *layout = vkrl_layout_of(c, vkr_operand(c->source, type, 3), VKRL_SHARED);
    layout = layout->kind == VKRL_ARRAY ? layout->element : layout;
    return layout->kind == VKRL_VECTOR ? layout : NULL;
}

static vkr_id pointer_to_first_part(vkrl_context *c, vkr_id pointer)
{
    vkrl_place place = vkrl_pointee(c, pointer, 0);
    if (place.home != VKRL_IN_MEMORY || !vkrl_is_whole(&place) || place.layout->form == VKRL_FLAT)
        vkrl_invalid(c, "the pointer does not lead into an array in a buffer or in shared memory");
    vkrl_enter(c, &place, (vkrl_index){.literal = 0});
    vkr_id result = vkr_reserve(c->out);
    vkrl_emit_chain(c, &place, result, SpvOpAccessChain,
                    vkr_type_pointer(c->out, place.storage, place.layout->type));
    return result;
}

static vkr_id scaled(vkrl_context *c, vkr_id stride, uint32_t factor)
{
    vkr_id type = vkr_type_of(c->out, stride);
    if (vkr_op(c->out, type) != SpvOpTypeInt)
        vkrl_invalid(c, "the stride is not an integer");
    if (vkr_scalar_width(c->out, type) < 32) {
        type = c->uint_type;
        stride = VKRL_EMIT(c, SpvOpUConvert, type, stride);
    }
    return VKRL_EMIT(c, SpvOpIMul, type, stride, vkr_constant(c->out, type, factor));
}

bool vkrl_lower_cooperative(vkrl_context *c, vkr_id id)
{
    uint32_t op = vkr_op(c->source, id), stride = stride_word(op);
    if ((!stride && !is_vector_access(op)) || vkrl_has_wide_type(c, id))
        return false;
    uint32_t *words = vkrl_draft(c, id);
    VKR_EACH_ID_OPERAND (at, c->source, id) {
        const vkrl_layout *vector = vector_behind(c, at.id);
        if (!vector)
            continue;
        words[at.index] = pointer_to_first_part(c, at.id);
        if (vkr_operand(c->source, id, stride))
            words[stride] = scaled(c, words[stride], vector->count);
    }
    vkrl_define_draft(c, id, words, vkr_word_count(c->source, id));
    vkr_append(c->out, VKR_BODY, c->entries[id].output);
    return true;
}
