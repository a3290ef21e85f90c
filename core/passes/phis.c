#include "passes/state.h"

/* The block of a phi's parent operand, or 0 if it is none of the ordered ones. */
static uint32_t parent_block(const vkr_ir *ir, vkr_id label)
{
    return vkr_op(ir, label) == SpvOpLabel ? ir->position[label] : 0;
}

vkr_id vkr_only_phi_value(const vkr_optimizer *opt, uint32_t block, vkr_id phi, bool repeats)
{
    const vkr_ir *ir = &opt->ir;
    const uint32_t *words = vkr_words(ir, phi);
    vkr_id only = 0;
    for (uint32_t i = 3; i < vkr_word_count(ir, phi); i += 2) {
        uint32_t from = parent_block(ir, words[i + 1]);
        vkr_id value = vkr_value(opt, vkr_value(opt, words[i]));
        if (value == phi || !(from >= block ? repeats : vkr_edge_is_live(opt, from, block)))
            continue;
        if (only && only != value)
            return 0;
        only = value;
    }
    return only;
}

void vkr_fold_phi(vkr_optimizer *opt, uint32_t block, vkr_id phi)
{
    const vkr_list *loops = &opt->loops;
    bool repeats = loops->count && loops->items[loops->count - 1] == block;
    vkr_id value = repeats ? vkr_unchanging_phi_value(opt, block, phi)
                           : vkr_only_phi_value(opt, block, phi, false);
    if (value)
        vkr_replace(opt, phi, value);
}

static void drop_dead_edges(vkr_optimizer *opt, uint32_t block, vkr_id phi)
{
    vkr_ir *ir = &opt->ir;
    const vkr_block *bounds = &ir->blocks[block];
    const uint32_t *words = vkr_words(ir, phi);
    uint32_t count = vkr_word_count(ir, phi);
    /* A loop that stays keeps a back edge: from its latch, or else from a stub. */
    bool is_loop = bounds->continue_target && opt->flow[block].merge;
    bool has_stub = is_loop && !opt->flow[bounds->continue_target].is_live;
    vkr_list *pairs = &opt->scratch;
    pairs->count = 0;
    vkr_list_reserve(ir->arena, pairs, count);
    for (uint32_t i = 3; i < count; i += 2) {
        uint32_t from = parent_block(ir, words[i + 1]);
        if (from >= block ? is_loop && opt->flow[from].is_live
                          : vkr_edge_is_live(opt, from, block)) {
            pairs->items[pairs->count++] = words[i];
            pairs->items[pairs->count++] = words[i + 1];
        }
    }
    if (!pairs->count) {
        vkr_define(ir, phi, SpvOpUndef, words[1], NULL, 0);
        return;
    }
    if (has_stub) {
        pairs->items[pairs->count++] = pairs->items[0];
        pairs->items[pairs->count++] = ir->blocks[bounds->continue_target].label;
    }
    if (has_stub || pairs->count != count - 3)
        vkr_define(ir, phi, SpvOpPhi, words[1], pairs->items, pairs->count);
}

void vkr_repair_phis(vkr_optimizer *opt, const vkr_function *function, bool fold)
{
    vkr_ir *ir = &opt->ir;
    bool collapsed = false;
    for (uint32_t block = function->first_block; block < function->end_block; block++) {
        if (!opt->flow[block].is_live)
            continue;
        for (vkr_id id = ir->blocks[block].label + 1; vkr_may_precede_phi(ir, id); id++) {
            if (vkr_op(ir, id) != SpvOpPhi || vkr_value(opt, id) != id)
                continue;
            /* Only now is it known what comes around a loop. */
            bool is_header = ir->blocks[block].continue_target != 0;
            vkr_id value = fold && is_header
                               ? vkr_only_phi_value(opt, block, id, opt->flow[block].is_repeated)
                               : 0;
            if (value && vkr_replace(opt, id, value))
                collapsed = true;
            else
                drop_dead_edges(opt, block, id);
        }
    }
    for (vkr_id id = function->entry; collapsed && id < function->end; id++)
        ir->alias[id] = ir->alias[ir->alias[id]];
}
