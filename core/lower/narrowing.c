/* Instructions that are not about 64-bit values, but accept one as an index, a count or a
 * coordinate, or give a count as one; and those that take a uvec2 just as well. */
#include "lower/instructions.h"

#include <GLSL.std.450.h>

static bool is_within(uint32_t op, uint32_t first, uint32_t last)
{
    return op >= first && op <= last;
}

static bool gives_count(uint32_t op)
{
    return op == SpvOpBitCount || op == SpvOpPtrDiff ||
           is_within(op, SpvOpImageQuerySizeLod, SpvOpImageQuerySize) ||
           is_within(op, SpvOpImageQueryLevels, SpvOpImageQuerySamples) ||
           is_within(op, SpvOpGroupNonUniformBallotBitCount, SpvOpGroupNonUniformBallotFindMSB);
}

static bool takes_narrowed(const vkrl_context *c, vkr_id id)
{
    static const uint16_t ranges[][2] = {
        {SpvOpImageTexelPointer, SpvOpImageTexelPointer},
        {SpvOpCopyMemorySized, SpvOpCopyMemorySized},
        {SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic},
        {SpvOpImageSampleImplicitLod, SpvOpImageQuerySamples},
        {SpvOpShiftRightLogical, SpvOpShiftLeftLogical},
        {SpvOpBitFieldInsert, SpvOpBitFieldUExtract},
        {SpvOpEmitStreamVertex, SpvOpEndStreamPrimitive},
        {SpvOpGroupBroadcast, SpvOpGroupBroadcast},
        {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseTexelsResident},
        {SpvOpImageSparseRead, SpvOpImageSparseRead},
        {SpvOpGroupNonUniformBroadcast, SpvOpGroupNonUniformQuadSwap},
        {SpvOpGroupNonUniformRotateKHR, SpvOpSubgroupReadInvocationKHR},
    };
    for (size_t i = 0; i < VKR_COUNT_OF(ranges); i++)
        if (is_within(vkr_op(c->source, id), ranges[i][0], ranges[i][1]))
            return true;
    uint32_t instruction = vkr_word(c->source, id, 4);
    return vkrl_is_from_set(c, id, "GLSL.std.450") &&
           (instruction == GLSLstd450Ldexp || instruction == GLSLstd450Refract);
}

static void lower_count(vkrl_context *c, vkr_id id)
{
    uint32_t *words = vkrl_draft(c, id);
    vkrl_numbers counts = {.count = vkrl_value_layout(c, id)->cells};
    if (counts.count > VKRL_MAX_COMPONENTS)
        vkrl_invalid(c, "the result has the wrong type");
    vkr_id result = vkr_add(c->out, VKR_BODY, vkr_op(c->source, id),
                            vkrl_vector_type(c, c->uint_type, counts.count), words + 3,
                            vkr_word_count(c->source, id) - 3);
    /* A difference of pointers may be negative, and a failed search gives -1. */
    for (uint32_t i = 0; i < counts.count; i++)
        counts.at[i] = vkrl_extend(c, counts.count == 1 ? result : vkrl_word(c, result, i), true);
    vkrl_set_numbers(c, id, &counts);
}

bool vkrl_lower_by_narrowing(vkrl_context *c, vkr_id id)
{
    SpvOp op = vkr_op(c->source, id);
    if (op == SpvOpReadClockKHR && vkrl_has_wide_type(c, id)) {
        vkrl_numbers time = {1, {VKRL_EMIT(c, op, c->bits_type, vkrl_draft(c, id)[3])}};
        vkrl_set_numbers(c, id, &time);
    } else if (op == SpvOpConvertUToAccelerationStructureKHR) {
        vkr_id address = vkrl_scalars_of(c, vkrl_operand(c, id, 3), 1)->bits;
        vkrl_set_plain(c, id, VKRL_EMIT(c, op, vkr_type_of(c->source, id), address));
    } else if (vkrl_has_wide_type(c, id)) {
        if (!gives_count(op))
            return false;
        lower_count(c, id);
    } else if (takes_narrowed(c, id)) {
        vkrl_define_draft(c, id, vkrl_draft(c, id), vkr_word_count(c->source, id));
        vkr_append(c->out, VKR_BODY, c->entries[id].output);
    } else {
        return false;
    }
    return true;
}
