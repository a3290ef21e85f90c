/* Walks each reached function's blocks in structured order, following only the branches that can
 * be taken, and decides which constructs keep their header. */
#include "passes/state.h"

typedef struct walk {
    vkr_optimizer *opt;
    const vkr_block *blocks;
    vkr_flow *flow;
    vkr_function_state *function;
    vkr_list constructs; /* the open headers */
    vkr_list dominators; /* blocks that are known to dominate the current one */
    bool fold;
    bool keeps_unreachable_blocks;
} walk;

static uint32_t last(const vkr_list *list)
{
    return list->count ? list->items[list->count - 1] : 0;
}

static void keep_branch_of(walk *w, uint32_t block)
{
    vkr_list_push(w->opt->ir.arena, &w->opt->roots, w->blocks[block].label);
}

static void keep_branch_with(walk *w, uint32_t block, uint32_t header)
{
    vkr_optimizer *opt = w->opt;
    if (!header) {
        keep_branch_of(w, block);
        return;
    }
    vkr_list_push(opt->ir.arena, &opt->exits, w->blocks[block].label);
    vkr_list_push(opt->ir.arena, &opt->exits, w->flow[header].exits);
    w->flow[header].exits = opt->exits.count;
}

static void keep_condition_of(walk *w, uint32_t block)
{
    const vkr_block *bounds = &w->blocks[block];
    if (vkr_op(&w->opt->ir, bounds->terminator) != SpvOpBranch)
        w->opt->needs[bounds->label].also = vkr_words(&w->opt->ir, bounds->terminator)[1];
}

/* The only block that the terminator can branch to, or 0. */
static uint32_t only_target(const vkr_optimizer *opt, vkr_id terminator)
{
    const vkr_ir *ir = &opt->ir;
    const uint32_t *words = vkr_words(ir, terminator);
    uint32_t count = vkr_word_count(ir, terminator);
    SpvOp op = vkr_op(ir, terminator);
    if (op == SpvOpBranch)
        return ir->position[words[1]];
    if (op != SpvOpBranchConditional && op != SpvOpSwitch)
        return 0;
    if (op == SpvOpSwitch ? count == 3 : words[2] == words[3])
        return ir->position[words[2]];
    uint64_t bits = 0;
    if (!vkr_is_constant(opt, words[1]) || !vkr_scalar_bits(ir, vkr_value(opt, words[1]), &bits))
        return 0;
    if (op == SpvOpBranchConditional)
        return ir->position[words[bits ? 2 : 3]];
    uint32_t length = vkr_case_words(ir, words[1]);
    uint64_t mask = vkr_low_mask(vkr_scalar_width(ir, vkr_type_of(ir, words[1])));
    for (uint32_t i = 3; i + length < count; i += length + 1)
        if (((words[i] | (length > 1 ? (uint64_t)words[i + 1] << 32 : 0)) & mask) == bits)
            return ir->position[words[i + length]];
    return ir->position[words[2]];
}

static bool may_repeat(const walk *w, uint32_t header)
{
    if (!w->fold)
        return true;
    uint32_t target = only_target(w->opt, w->blocks[w->blocks[header].latch].terminator);
    return (!target || target == header) && !vkr_loop_exits_at_once(w->opt, header);
}

static void reach(walk *w, uint32_t from, uint32_t to)
{
    vkr_flow *target = &w->flow[to];
    target->has_many_predecessors |= target->is_live;
    if (!target->is_live)
        target->first_predecessor = from;
    target->is_live = true;
}

static void leave_construct(walk *w, uint32_t from, uint32_t header, bool is_conditional)
{
    if (header && (is_conditional || header != last(&w->constructs))) {
        w->flow[header].has_nested_exit = true;
        keep_branch_with(w, from, header);
    }
}

static void follow_edge(walk *w, uint32_t from, uint32_t to, bool is_conditional)
{
    if (to <= from) {
        w->flow[to].is_repeated = true;
        return;
    }
    reach(w, from, to);
    bool heads_selection = w->flow[to].merge_of == from && !w->blocks[from].continue_target;
    if (!heads_selection)
        leave_construct(w, from, w->flow[to].merge_of, is_conditional);
    leave_construct(w, from, w->flow[to].continue_of, is_conditional);
}

static void open_construct(walk *w, uint32_t header, uint32_t merge)
{
    w->flow[header].merge = merge;
    w->flow[merge].merge_of = header;
    vkr_list_push(w->opt->ir.arena, &w->constructs, header);
}

static void close_loop(walk *w, uint32_t header)
{
    vkr_flow *flow = &w->flow[header];
    const vkr_block *loop = &w->blocks[header];
    if (last(&w->opt->loops) == header)
        w->opt->loops.count--;
    if (w->fold && !flow->is_repeated && !flow->has_nested_exit) {
        flow->merge = 0;
        return;
    }
    /* A loop that does nothing can go, unless it never ends or waits for another invocation. */
    bool may_wait = !w->flow[loop->merge].is_live || w->opt->last_poll >= header;
    w->function->has_effects |= may_wait;
    if (may_wait || !w->fold)
        keep_branch_of(w, header);
    if (w->flow[loop->latch].is_live) {
        if (!flow->is_repeated)
            keep_condition_of(w, loop->latch);
        keep_branch_with(w, loop->latch, header);
    }
    /* An endless loop must not cut off the back edge of the loop whose continue construct has it.
     */
    if (flow->in_continue && !w->flow[loop->merge].is_live) {
        reach(w, header, loop->merge);
        w->flow[loop->merge].has_many_predecessors = true;
        w->keeps_unreachable_blocks = true;
    }
}

static void close_constructs(walk *w, uint32_t block)
{
    while (w->constructs.count && w->flow[last(&w->constructs)].merge <= block) {
        uint32_t header = w->constructs.items[--w->constructs.count];
        vkr_flow *flow = &w->flow[header];
        if (w->blocks[header].continue_target)
            close_loop(w, header);
        else if (flow->taken && flow->has_nested_exit)
            keep_condition_of(w, header);
        else if (flow->taken)
            flow->merge = 0;
    }
}

/* What was on the stack at a block's first predecessor dominates all of them, if it still is. */
static void enter_block(walk *w, uint32_t block)
{
    while (last(&w->dominators) > w->flow[block].first_predecessor)
        w->flow[w->dominators.items[--w->dominators.count]].dominates = false;
    vkr_list_push(w->opt->ir.arena, &w->dominators, block);
    w->flow[block].dominates = true;

    uint32_t around = last(&w->constructs), continue_target = w->blocks[around].continue_target;
    w->flow[block].in_continue =
        w->flow[around].in_continue || (continue_target && block >= continue_target);
    w->opt->needs[w->blocks[block].label].header = w->blocks[around].label;
    if (w->blocks[block].continue_target && may_repeat(w, block))
        vkr_list_push(w->opt->ir.arena, &w->opt->loops, block);
}

/* A conditional branch with no header of its own may go only to a merge block, a case and the
 * like. Where its target's header has folded away, the branch becomes the header. */
static void adopt_lost_merge(walk *w, uint32_t block)
{
    const vkr_ir *ir = &w->opt->ir;
    uint32_t around = last(&w->constructs);
    VKR_EACH_TARGET (at, ir, w->blocks[block].terminator) {
        uint32_t target = ir->position[at.id];
        if (w->flow[target].lost_header && target > block &&
            (!around || target < w->flow[around].merge)) {
            w->flow[target].lost_header = false;
            open_construct(w, block, target);
            return;
        }
    }
}

static void open_constructs_of(walk *w, uint32_t block)
{
    const vkr_ir *ir = &w->opt->ir;
    const vkr_block *bounds = &w->blocks[block];
    bool is_folded = w->flow[block].taken != 0;
    if (bounds->continue_target) {
        w->flow[bounds->continue_target].continue_of = block;
        open_construct(w, block, bounds->merge);
    } else if (!bounds->merge) {
        if (!is_folded)
            adopt_lost_merge(w, block);
    } else if (!is_folded) {
        open_construct(w, block, bounds->merge);
    } else if (vkr_op(ir, bounds->terminator) == SpvOpSwitch) {
        /* Whether it can go depends on where its live case breaks. */
        open_construct(w, block, bounds->merge);
        VKR_EACH_TARGET (at, ir, bounds->terminator)
            w->flow[ir->position[at.id]].lost_header |= ir->position[at.id] != bounds->merge;
    } else {
        w->flow[bounds->merge].lost_header = true;
    }
}

static void leave_block(walk *w, uint32_t block, vkr_id header)
{
    vkr_optimizer *opt = w->opt;
    const vkr_ir *ir = &opt->ir;
    const vkr_block *bounds = &w->blocks[block];
    SpvOp op = vkr_op(ir, bounds->terminator);
    if (op != SpvOpBranch && op != SpvOpBranchConditional && op != SpvOpSwitch) {
        opt->needs[bounds->terminator].header = header;
        vkr_list_push(ir->arena, &opt->roots, bounds->terminator);
        w->function->has_effects |=
            op != SpvOpReturn && op != SpvOpReturnValue && op != SpvOpUnreachable;
        return;
    }
    uint32_t taken = w->fold || op == SpvOpBranch ? only_target(opt, bounds->terminator) : 0;
    w->flow[block].taken = taken;
    open_constructs_of(w, block);
    if (taken) {
        follow_edge(w, block, taken, false);
        return;
    }
    keep_condition_of(w, block);
    if (!w->flow[block].merge || !w->fold)
        keep_branch_with(w, block, w->fold ? last(&w->constructs) : 0);
    VKR_EACH_TARGET (at, ir, bounds->terminator)
        follow_edge(w, block, ir->position[at.id], true);
}

/* A block that stays although it never runs may use values from blocks that go. */
VKR_RARE static void undefine_lost_values(vkr_optimizer *opt, const vkr_function *function)
{
    vkr_ir *ir = &opt->ir;
    const uint32_t count = function->end - function->entry;
    bool *is_lost = VKR_NEW_RAW(ir->arena, bool, count), lost = false;
    for (vkr_id id = function->entry; id < function->end; id++) {
        if (vkr_op(ir, id) == SpvOpLabel)
            lost = !opt->flow[ir->position[id]].is_live;
        is_lost[id - function->entry] = lost;
    }
    for (vkr_id id = function->entry; id < function->end; id++) {
        if (is_lost[id - function->entry])
            continue;
        VKR_EACH_ID_OPERAND (at, ir, id) {
            vkr_id value = vkr_value(opt, at.id), type = vkr_type_of(ir, value);
            if (type && value - function->entry < count && is_lost[value - function->entry]) {
                vkr_id undefined = vkr_global(ir, SpvOpUndef, type, NULL, 0);
                ir->alias[at.id] = undefined;
            }
        }
    }
}

static void fold_function(walk *w, uint32_t index)
{
    vkr_optimizer *opt = w->opt;
    const vkr_function *function = &opt->ir.functions[index];
    w->function = &opt->functions[index];
    w->function->first_root = opt->roots.count;
    w->fold = opt->options.fold && !function->is_irregular;
    w->keeps_unreachable_blocks = !w->fold;
    w->dominators.count = opt->loops.count = opt->last_poll = 0;
    opt->has_phis = false;
    w->flow[function->first_block].is_live = true;
    for (uint32_t block = function->first_block; block < function->end_block; block++) {
        close_constructs(w, block);
        w->flow[block].is_live |= !w->fold;
        if (!w->flow[block].is_live)
            continue;
        enter_block(w, block);
        vkr_id header =
            w->blocks[w->blocks[block].continue_target ? block : last(&w->constructs)].label;
        vkr_fold_block(opt, w->function, block, header, w->fold);
        leave_block(w, block, header);
    }
    close_constructs(w, UINT32_MAX);
    if (opt->has_phis)
        vkr_repair_phis(opt, function, w->fold);
    if (w->keeps_unreachable_blocks)
        undefine_lost_values(opt, function);
    w->function->end_root = opt->roots.count;
}

void vkr_fold_functions(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS]) {
        uint32_t index = ir->position[vkr_words(ir, entry)[2]];
        vkr_reach_function(opt, index);
        opt->functions[index].is_entry_point = true;
    }
    VKR_EACH_ID (id, opt->analysis->debug_globals)
        if (vkr_is(ir, id, VKR_NAMES_FUNCTION))
            vkr_reach_functions_named_by(opt, id);
    for (uint32_t i = 0; !opt->options.prune && i < ir->function_count; i++)
        vkr_reach_function(opt, i);

    vkr_start_forwarding(opt);
    walk w = {.opt = opt,
              .blocks = ir->blocks,
              .flow = opt->flow,
              .constructs = vkr_make_list(ir->arena, 16),
              .dominators = vkr_make_list(ir->arena, 32)};
    VKR_EACH_ID (index, opt->reached)
        fold_function(&w, index);
}
