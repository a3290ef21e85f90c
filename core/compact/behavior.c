/* What keeps an instruction from being moved: the memory that it touches, and its neighbors in the
 * subgroup. Whatever is not listed here as harmless is taken to do everything. */
#include "compact/survey.h"

#include <GLSL.std.450.h>

enum {
    PRIVATE_MEMORY = VKRC_LOCAL_MEMORY << 1,
    SHARED_MEMORY = VKRC_LOCAL_MEMORY << 2,
    OTHER_MEMORY = VKRC_LOCAL_MEMORY << 3,
    ALL_MEMORY = 2 * OTHER_MEMORY - 1,
};

static const struct {
    uint16_t first, last;
} independent_opcodes[] = {
    {SpvOpNop, SpvOpSampledImage},
    {SpvOpImageSampleExplicitLod, SpvOpImageSampleExplicitLod},
    {SpvOpImageSampleDrefExplicitLod, SpvOpImageSampleDrefExplicitLod},
    {SpvOpImageFetch, SpvOpImageQuerySize},
    {SpvOpImageQueryLevels, SpvOpBitCount},
    {SpvOpMemoryBarrier, SpvOpUnreachable},
    {SpvOpNoLine, SpvOpNoLine},
    {SpvOpCopyLogical, SpvOpPtrDiff},
    {SpvOpTerminateInvocation, SpvOpTerminateInvocation},
    {VKR_OP_FMA, VKR_OP_FMA},
    {SpvOpSDot, SpvOpSUDotAccSat},
    {VKR_OP_CONSTRUCT_REPLICATE, VKR_OP_CONSTRUCT_REPLICATE},
    {SpvOpDemoteToHelperInvocation, SpvOpDemoteToHelperInvocation},
    {SpvOpAtomicFMinEXT, SpvOpAtomicFMaxEXT},
    {SpvOpAtomicFAddEXT, SpvOpAtomicFAddEXT},
};

static vkr_instruction_set set_of(const vkr_ir *ir, vkr_id extended)
{
    return vkr_set_of_import(ir, vkr_operand(ir, extended, 3));
}

bool vkrc_needs_neighbors(const vkrc_survey *survey, vkr_id id)
{
    const vkr_ir *ir = survey->source;
    const uint32_t op = vkr_op(ir, id);
    if (op == SpvOpFunctionCall)
        return vkrc_callee(survey, id)->needs_neighbors;
    if (vkr_is_extended(op)) {
        uint32_t number = vkr_word(ir, id, 4);
        if (set_of(ir, id) == VKR_SET_GLSL)
            return number >= GLSLstd450InterpolateAtCentroid &&
                   number <= GLSLstd450InterpolateAtOffset;
        return set_of(ir, id) != VKR_SET_DEBUG_PRINTF && set_of(ir, id) != VKR_SET_NON_SEMANTIC;
    }
    for (size_t i = 0; i < VKR_COUNT_OF(independent_opcodes); i++)
        if (op >= independent_opcodes[i].first && op <= independent_opcodes[i].last)
            return false;
    return true;
}

static uint8_t memory_behind(const vkr_ir *ir, vkr_id pointer)
{
    switch (vkr_word(ir, vkr_type_of(ir, pointer), 2)) {
    case SpvStorageClassFunction:
        return VKRC_LOCAL_MEMORY;
    case SpvStorageClassPrivate:
        return PRIVATE_MEMORY;
    case SpvStorageClassWorkgroup:
        return SHARED_MEMORY;
    case SpvStorageClassPushConstant:
        return 0;
    default:
        return OTHER_MEMORY;
    }
}

/* One invocation may spin on such an instruction until another has got past it. In a machine, the
 * other could be waiting for its state's turn all that time. */
static bool may_synchronize(const vkrc_survey *survey, vkr_id id)
{
    const vkr_ir *ir = survey->source;
    const uint32_t op = vkr_op(ir, id);
    const uint32_t polling = SpvMemoryAccessVolatileMask | SpvMemoryAccessMakePointerVisibleMask;
    const bool may_poll = survey->has_volatile || survey->has_coherent;
    if (op == SpvOpLoad)
        return (memory_behind(ir, vkr_operand(ir, id, 3)) & (SHARED_MEMORY | OTHER_MEMORY)) &&
               (may_poll || (vkr_word(ir, id, 4) & polling));
    if (op == SpvOpImageRead)
        return may_poll || (vkr_word(ir, id, 5) & (SpvImageOperandsMakeTexelVisibleMask |
                                                   SpvImageOperandsVolatileTexelMask));
    return (op == SpvOpCopyMemory && may_poll) ||
           (op >= SpvOpMemoryBarrier && op <= SpvOpAtomicXor) || op == SpvOpAtomicFMinEXT ||
           op == SpvOpAtomicFMaxEXT || op == SpvOpAtomicFAddEXT;
}

bool vkrc_is_convergent(const vkrc_survey *survey, vkr_id id)
{
    const vkrc_function *callee = vkrc_callee(survey, id);
    return callee ? callee->is_convergent
                  : vkrc_needs_neighbors(survey, id) || may_synchronize(survey, id);
}

static bool takes_pointer(const vkr_ir *ir, vkr_id id)
{
    VKR_EACH_ID_OPERAND (at, ir, id)
        if (vkr_op(ir, vkr_type_of(ir, at.id)) == SpvOpTypePointer)
            return true;
    return false;
}

vkrc_effects vkrc_effects_of(const vkrc_survey *survey, vkr_id id)
{
    const vkr_ir *ir = survey->source;
    const vkrc_effects all = {ALL_MEMORY, ALL_MEMORY};
    switch (vkr_op(ir, id)) {
    case SpvOpLoad: {
        /* A volatile read keeps its place among the others, as a write does. */
        const uint8_t memory = memory_behind(ir, vkr_operand(ir, id, 3));
        bool is_volatile =
            survey->has_volatile || (vkr_word(ir, id, 4) & SpvMemoryAccessVolatileMask);
        return (vkrc_effects){memory, is_volatile ? memory : 0};
    }
    case SpvOpStore:
        return (vkrc_effects){.writes = memory_behind(ir, vkr_operand(ir, id, 1))};
    case SpvOpFunctionCall: {
        vkrc_effects effects = vkrc_callee(survey, id)->effects;
        effects.writes |= takes_pointer(ir, id) ? VKRC_LOCAL_MEMORY : 0;
        return effects;
    }
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionEnd:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
    case SpvOpLabel:
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
        return (vkrc_effects){0};
    default:
        break;
    }
    if (vkrc_is_remark(ir, id))
        return (vkrc_effects){0};
    bool is_pure =
        vkr_is(ir, id, VKR_PURE) || (vkr_op(ir, id) == SpvOpExtInst &&
                                     set_of(ir, id) == VKR_SET_GLSL && !takes_pointer(ir, id));
    return is_pure && !vkrc_is_convergent(survey, id) ? (vkrc_effects){0} : all;
}
