/* One pass is enough: blocks are in reverse postorder, and a back edge leads to a dominator. */
#include "module/dominance.h"

static uint32_t common_dominator(const vkr_dominance *tree, uint32_t a, uint32_t b)
{
    while (a != b) {
        uint32_t early = a < b ? a : b, late = a < b ? b : a;
        a = early;
        b = tree[late].jump >= early ? tree[late].jump : tree[late].parent;
    }
    return a;
}

/* Two jumps of equal length combine into one, as the digits of a skew binary number do. */
static void attach(vkr_dominance *tree, uint32_t block)
{
    const vkr_dominance *parent = &tree[tree[block].parent], *next = &tree[parent->jump];
    bool combines = parent->depth - next->depth == next->depth - tree[next->jump].depth;
    tree[block].jump = combines ? next->jump : tree[block].parent;
    tree[block].depth = parent->depth + 1;
}

const vkr_dominance *vkr_find_dominators(const vkr_ir *ir)
{
    vkr_dominance *tree = VKR_NEW(ir->arena, vkr_dominance, ir->block_count);
    for (const vkr_function *f = ir->functions; f < ir->functions + ir->function_count; f++) {
        for (uint32_t block = f->first_block; block < f->end_block; block++) {
            if (block != f->first_block && !tree[block].parent)
                continue;
            attach(tree, block);
            VKR_EACH_TARGET (at, ir, ir->blocks[block].terminator) {
                uint32_t target = ir->position[at.id], *parent = &tree[target].parent;
                if (target > block)
                    *parent = *parent ? common_dominator(tree, *parent, block) : block;
            }
        }
    }
    return tree;
}
