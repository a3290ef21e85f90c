/* Writes the live blocks in structured order, with the branches and headers that are left. */
#include "passes/state.h"

typedef struct layout {
    vkr_optimizer *opt;
    vkr_list *body;
    vkr_line_filter lines;
    bool may_merge;
    /* The last block is left open if it ends in a plain branch, as the target may come next. */
    uint32_t open_block, open_target;
    vkr_id open_label;
    vkr_id open_loop; /* its OpLoopMerge, which moves down with the end of the block */
} layout;

void vkr_flush_line(vkr_optimizer *opt, vkr_line_filter *lines, vkr_list *output)
{
    const vkr_ir *ir = &opt->ir;
    vkr_id line = lines->pending;
    lines->pending = 0;
    if (!line || opt->options.strip)
        return;
    bool is_line = vkr_op(ir, line) == SpvOpLine;
    if (is_line ? lines->current && memcmp(vkr_words(ir, line), vkr_words(ir, lines->current),
                                           4 * sizeof(uint32_t)) == 0
                : !lines->current)
        return;
    if (is_line)
        opt->live[vkr_words(ir, line)[1]] = true;
    lines->current = is_line ? line : 0;
    vkr_list_push(ir->arena, output, line);
}

static void put(layout *l, vkr_id id)
{
    vkr_list_push(l->opt->ir.arena, l->body, id);
}

static void put_new(layout *l, uint32_t op, const uint32_t *operands, uint32_t count)
{
    vkr_add(&l->opt->ir, VKR_BODY, op, 0, operands, count);
}

static void put_range(layout *l, vkr_id first, vkr_id end)
{
    const vkr_ir *ir = &l->opt->ir;
    const uint8_t *live = l->opt->live;
    if (ir->has_lines && !l->opt->options.strip) {
        for (vkr_id id = first; id < end; id++) {
            if (vkr_is_line(ir, id)) {
                l->lines.pending = id;
            } else if (live[id]) {
                vkr_flush_line(l->opt, &l->lines, l->body);
                put(l, id);
            }
        }
        return;
    }
    vkr_list_reserve(ir->arena, l->body, end - first + 1);
    vkr_id *out = l->body->items + l->body->count;
    for (vkr_id id = first; id < end; id++) {
        *out = id;
        out += live[id];
    }
    l->body->count = (uint32_t)(out - l->body->items);
}

/* A merge instruction must come just before its branch, so any line goes before both. */
static void put_merge(layout *l, vkr_id merge)
{
    vkr_flush_line(l->opt, &l->lines, l->body);
    if (l->open_loop)
        put(l, l->open_loop);
    if (merge)
        put(l, merge);
    l->open_loop = 0;
}

static void close_block(layout *l)
{
    vkr_ir *ir = &l->opt->ir;
    if (!l->open_block)
        return;
    put_merge(l, 0);
    vkr_id terminator = ir->blocks[l->open_block].terminator;
    if (vkr_op(ir, terminator) == SpvOpBranch &&
        ir->position[vkr_words(ir, terminator)[1]] == l->open_target)
        put(l, terminator);
    else
        put_new(l, SpvOpBranch, VKR_WORDS(ir->blocks[l->open_target].label));
    l->open_block = 0;
}

static void start_block(layout *l, vkr_id label)
{
    close_block(l);
    l->lines = (vkr_line_filter){0};
    l->open_label = label;
    l->opt->live[label] = true;
    put(l, label);
}

static bool has_live_phi(const vkr_optimizer *opt, uint32_t block)
{
    for (vkr_id id = opt->ir.blocks[block].label + 1; vkr_may_precede_phi(&opt->ir, id); id++)
        if (opt->live[id] && vkr_op(&opt->ir, id) == SpvOpPhi)
            return true;
    return false;
}

static bool can_merge(const layout *l, uint32_t block, uint32_t merge)
{
    const vkr_ir *ir = &l->opt->ir;
    const vkr_flow *flow = &l->opt->flow[block];
    if (!l->may_merge || !l->open_block || l->open_target != block || flow->has_many_predecessors ||
        flow->is_named || (merge && ir->blocks[block].continue_target) ||
        has_live_phi(l->opt, block))
        return false;
    SpvOp op = vkr_op(ir, ir->blocks[block].terminator);
    return !l->open_loop || (!merge && (flow->taken || op == SpvOpBranchConditional));
}

static void merge_with_open_block(layout *l, uint32_t block)
{
    vkr_ir *ir = &l->opt->ir;
    vkr_id label = ir->blocks[block].label;
    ir->alias[label] = l->open_label;
    l->opt->live[label] = false;
    l->open_block = 0;
    /* A line ends with its block. */
    l->lines.pending = l->lines.current ? vkr_reserve(ir) : 0;
    if (l->lines.pending)
        vkr_define(ir, l->lines.pending, SpvOpNoLine, 0, NULL, 0);
}

static bool keeps_back_edge(const vkr_optimizer *opt, uint32_t block)
{
    const vkr_ir *ir = &opt->ir;
    VKR_EACH_TARGET (at, ir, ir->blocks[block].terminator) {
        uint32_t target = ir->position[at.id];
        if (target <= block && opt->flow[target].merge && opt->flow[block].taken != target)
            return true;
    }
    return false;
}

static void put_selection(layout *l, uint32_t block)
{
    vkr_ir *ir = &l->opt->ir;
    const vkr_block *bounds = &ir->blocks[block];
    const vkr_flow *flow = &l->opt->flow[block];
    put_merge(l, bounds->merge ? bounds->terminator - 1 : 0);
    if (!bounds->merge)
        put_new(l, SpvOpSelectionMerge,
                VKR_WORDS(ir->blocks[flow->merge].label, SpvSelectionControlMaskNone));
    if (flow->taken)
        put_new(l, SpvOpSwitch,
                VKR_WORDS(vkr_words(ir, bounds->terminator)[1], ir->blocks[flow->taken].label));
    else
        put(l, bounds->terminator);
}

/* Returns the next block to look at. */
static uint32_t put_block(layout *l, uint32_t block)
{
    vkr_optimizer *opt = l->opt;
    const vkr_block *bounds = &opt->ir.blocks[block];
    vkr_flow *flow = &opt->flow[block];
    /* Nothing in a construct whose label is dead matters, nor which way it goes. */
    bool is_empty = flow->merge && !opt->live[bounds->label] && opt->flow[flow->merge].is_live;
    uint32_t merge = is_empty ? 0 : flow->merge;
    flow->taken = is_empty ? flow->merge : flow->taken;

    if (can_merge(l, block, merge))
        merge_with_open_block(l, block);
    else
        start_block(l, bounds->label);
    put_range(l, bounds->label + 1, bounds->terminator);

    opt->flow[merge].is_named = true;
    if (merge && !bounds->continue_target) {
        put_selection(l, block);
        return block + 1;
    }
    if (merge) {
        opt->flow[bounds->continue_target].is_named = true;
        l->open_loop = bounds->terminator - 1;
    }
    if (flow->taken && (is_empty || !keeps_back_edge(opt, block))) {
        l->open_block = block;
        l->open_target = flow->taken;
    } else {
        put_merge(l, 0);
        put(l, bounds->terminator);
    }
    if (!is_empty)
        return block + 1;
    opt->flow[flow->merge].has_many_predecessors = opt->flow[flow->merge].continue_of != 0;
    return flow->merge;
}

/* A header must name blocks that exist, and a loop must have a back edge. */
static void put_stub(layout *l, uint32_t block)
{
    const vkr_block *blocks = l->opt->ir.blocks;
    uint32_t loop = l->opt->flow[block].continue_of;
    start_block(l, blocks[block].label);
    if (loop && l->opt->flow[loop].merge)
        put_new(l, SpvOpBranch, VKR_WORDS(blocks[loop].label));
    else
        put_new(l, SpvOpUnreachable, NULL, 0);
}

static void put_function(layout *l, const vkr_function *function)
{
    vkr_optimizer *opt = l->opt;
    l->may_merge = opt->options.fold && !function->is_irregular;
    l->lines = (vkr_line_filter){.pending = function->line};
    vkr_flush_line(opt, &l->lines, l->body);
    put_range(l, function->id, function->entry);
    vkr_flush_line(opt, &l->lines, l->body);
    for (uint32_t block = function->first_block; block < function->end_block;) {
        if (opt->flow[block].is_live) {
            block = put_block(l, block);
            continue;
        }
        if (opt->flow[block].is_named)
            put_stub(l, block);
        block++;
    }
    close_block(l);
    put(l, function->end);
}

void vkr_lay_out_functions(vkr_optimizer *opt)
{
    layout l = {.opt = opt, .body = &opt->ir.sections[VKR_BODY]};
    for (uint32_t i = 0; i < opt->ir.function_count; i++)
        if (opt->live[opt->ir.functions[i].id] && opt->functions[i].is_reached)
            put_function(&l, &opt->ir.functions[i]);
}
