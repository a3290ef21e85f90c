/* Loops and conditions within what was one block of the source. */
#include "lower/context.h"

#include "module/code.h"

void vkrl_begin_block(vkrl_context *c, vkr_id label)
{
    vkr_begin_block(c->out, label);
    c->label = label;
}

static void continue_in(vkrl_context *c, vkr_id label)
{
    VKRL_EMIT(c, SpvOpBranch, 0, label);
    vkrl_begin_block(c, label);
}

/* A loop's merge instruction must stay in the block that the back edge leads to. */
static void leave_loop_header(vkrl_context *c)
{
    if (!c->loop_merge)
        return;
    uint32_t count = vkr_word_count(c->source, c->loop_merge) - 1;
    uint32_t *operands = vkr_duplicate(c->arena, vkr_words(c->source, c->loop_merge) + 1, count,
                                       count, sizeof *operands);
    vkr_id rest = vkr_reserve(c->out);
    operands[0] = c->entries[operands[0]].output;
    operands[1] = c->entries[operands[1]].output;
    if (operands[1] == c->label)
        operands[1] = rest;
    vkr_add(c->out, VKR_BODY, SpvOpLoopMerge, 0, operands, count);
    c->loop_merge = 0;
    continue_in(c, rest);
}

vkrl_loop vkrl_begin_loop(vkrl_context *c, vkr_id count)
{
    leave_loop_header(c);
    vkr_id entry = c->label;
    vkrl_loop loop = {.count = count};
    loop.next = vkr_reserve(c->out);
    loop.header = vkr_reserve(c->out);
    loop.continue_target = vkr_reserve(c->out);
    loop.merge = vkr_reserve(c->out);
    continue_in(c, loop.header);
    loop.index =
        VKRL_EMIT(c, SpvOpPhi, c->uint_type, c->zero, entry, loop.next, loop.continue_target);
    VKRL_EMIT(c, SpvOpLoopMerge, 0, loop.merge, loop.continue_target, SpvLoopControlDontUnrollMask);
    continue_in(c, vkr_reserve(c->out));
    return loop;
}

void vkrl_end_loop(vkrl_context *c, const vkrl_loop *loop)
{
    continue_in(c, loop->continue_target);
    vkr_define(c->out, loop->next, SpvOpIAdd, c->uint_type, VKR_WORDS(loop->index, c->one));
    vkr_append(c->out, VKR_BODY, loop->next);
    vkr_id has_more = VKRL_EMIT(c, SpvOpULessThan, c->bool_type, loop->next, loop->count);
    VKRL_EMIT(c, SpvOpBranchConditional, 0, has_more, loop->header, loop->merge);
    vkrl_begin_block(c, loop->merge);
}

vkr_id vkrl_begin_if(vkrl_context *c, vkr_id condition)
{
    if (!condition)
        return 0;
    leave_loop_header(c);
    vkr_id body = vkr_reserve(c->out);
    vkr_id merge = vkr_reserve(c->out);
    VKRL_EMIT(c, SpvOpSelectionMerge, 0, merge, SpvSelectionControlMaskNone);
    VKRL_EMIT(c, SpvOpBranchConditional, 0, condition, body, merge);
    vkrl_begin_block(c, body);
    return merge;
}

void vkrl_end_if(vkrl_context *c, vkr_id merge)
{
    if (merge)
        continue_in(c, merge);
}
