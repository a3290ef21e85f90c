#include "compact/control.h"

vkr_id vkrc_begin_function(vkr_ir *ir, vkr_id function, const vkr_id *signature, uint32_t count)
{
    vkr_id type = vkr_global(ir, SpvOpTypeFunction, 0, signature, count);
    vkr_define(ir, function, SpvOpFunction, signature[0],
               VKR_WORDS(SpvFunctionControlMaskNone, type));
    vkr_append(ir, VKR_BODY, function);
    const vkr_id first = ir->count;
    for (uint32_t i = 1; i < count; i++)
        vkr_add(ir, VKR_BODY, SpvOpFunctionParameter, signature[i], NULL, 0);
    vkr_begin_block(ir, vkr_reserve(ir));
    return first;
}

void vkrc_end_function(vkr_ir *ir, vkr_id result)
{
    vkr_add(ir, VKR_BODY, result ? SpvOpReturnValue : SpvOpReturn, 0, &result, result != 0);
    vkr_add(ir, VKR_BODY, SpvOpFunctionEnd, 0, NULL, 0);
}

vkr_id vkrc_begin_if(vkr_ir *ir, vkr_id condition, vkr_id *label)
{
    vkr_id taken = vkr_reserve(ir), merge = vkr_reserve(ir);
    VKR_EMIT(ir, SpvOpSelectionMerge, 0, merge, SpvSelectionControlDontFlattenMask);
    VKR_EMIT(ir, SpvOpBranchConditional, 0, condition, taken, merge);
    vkr_begin_block(ir, taken);
    if (label)
        *label = taken;
    return merge;
}

static void continue_at(vkr_ir *ir, vkr_id label)
{
    const vkr_list *body = &ir->sections[VKR_BODY];
    if (!vkr_is(ir, body->items[body->count - 1], VKR_TERMINATOR))
        VKR_EMIT(ir, SpvOpBranch, 0, label);
    vkr_begin_block(ir, label);
}

void vkrc_end_if(vkr_ir *ir, vkr_id merge)
{
    continue_at(ir, merge);
}

vkrc_loop vkrc_begin_loop(vkr_ir *ir)
{
    vkrc_loop loop;
    loop.header = vkr_reserve(ir);
    loop.continuation = vkr_reserve(ir);
    loop.merge = vkr_reserve(ir);
    continue_at(ir, loop.header);
    VKR_EMIT(ir, SpvOpLoopMerge, 0, loop.merge, loop.continuation, SpvLoopControlDontUnrollMask);
    continue_at(ir, vkr_reserve(ir));
    return loop;
}

void vkrc_repeat_while(vkr_ir *ir, const vkrc_loop *loop, vkr_id condition)
{
    continue_at(ir, loop->continuation);
    VKR_EMIT(ir, SpvOpBranchConditional, 0, condition, loop->header, loop->merge);
    vkr_begin_block(ir, loop->merge);
}

vkr_id vkrc_load(vkr_ir *ir, vkr_id pointer)
{
    return VKR_EMIT(ir, SpvOpLoad, vkr_pointee_of(ir, pointer), pointer);
}

vkr_id vkrc_with_constant(vkr_ir *ir, SpvOp op, vkr_id word, uint32_t constant)
{
    bool compares = op >= SpvOpIEqual && op <= SpvOpSLessThanEqual;
    vkr_id type = compares ? vkr_type_bool(ir) : vkr_type_of(ir, word);
    return VKR_EMIT(ir, op, type, word, vkr_constant_u32(ir, constant));
}
