/* A driver that unrolls before it specializes ignores Unroll on a loop whose count follows from a
 * specialization constant. Once that is frozen it obeys, and may compile a hundred times as long.
 * So for such a driver these loops lose the hint. */
#include "passes/state.h"

/* The second carries values along back edges, and to callees that stand before their callers. */
enum {
    ROUNDS = 2
};

static void pass_arguments(const vkr_ir *ir, vkr_id call, bool *depends)
{
    vkr_id parameter = vkr_operand(ir, call, 3) + 1;
    for (uint32_t word = 4;
         word < vkr_word_count(ir, call) && vkr_op(ir, parameter) == SpvOpFunctionParameter; word++)
        depends[parameter++] |= depends[vkr_operand(ir, call, word)];
}

/* By ID: whether a value, or what a variable holds, may follow from a specialization constant. */
static const bool *find_dependents(const vkr_ir *ir, vkr_arena *arena)
{
    bool *depends = VKR_NEW(arena, bool, ir->count);
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        depends[id] = vkr_is(ir, id, VKR_SPEC_CONSTANT);
    for (int round = 0; round < ROUNDS; round++) {
        for (const vkr_block *block = ir->blocks + 1; block < ir->blocks + ir->block_count;
             block++) {
            for (vkr_id id = block->label + 1; id <= block->terminator; id++) {
                VKR_EACH_ID_OPERAND (at, ir, id)
                    depends[id] |= depends[at.id];
                if (vkr_op(ir, id) == SpvOpStore)
                    depends[vkr_operand(ir, id, 1)] |= depends[id];
                if (vkr_op(ir, id) == SpvOpFunctionCall)
                    pass_arguments(ir, id, depends);
            }
        }
    }
    return depends;
}

static void drop_hint(vkr_ir *ir, vkr_id merge)
{
    uint32_t count = vkr_word_count(ir, merge) - 1;
    uint32_t *operands =
        vkr_duplicate(ir->arena, vkr_words(ir, merge) + 1, count, count, sizeof *operands);
    operands[2] &= ~(uint32_t)SpvLoopControlUnrollMask;
    vkr_define(ir, merge, SpvOpLoopMerge, 0, operands, count);
}

void vkr_prevent_new_unrolling(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    const bool *depends = find_dependents(ir, ir->arena);
    bool *is_dependent_exit = VKR_NEW(ir->arena, bool, ir->block_count);
    /* Backwards, so that a loop's exits are seen before its header. */
    for (uint32_t i = ir->block_count; i-- > 1;) {
        const vkr_block *block = &ir->blocks[i];
        if (depends[block->terminator])
            VKR_EACH_TARGET (at, ir, block->terminator)
                is_dependent_exit[ir->position[at.id]] = true;
        if (block->continue_target && is_dependent_exit[block->merge] &&
            (vkr_word(ir, block->terminator - 1, 3) & SpvLoopControlUnrollMask))
            drop_hint(ir, block->terminator - 1);
    }
}
