/* Marks what the entry points need, following operands and vkr_needs from the roots.
 *
 * An instruction mostly needs earlier ones, so one walk from the end follows nearly all that is
 * live. What is marked behind that walk, as in a loop, is then followed from a queue. */
#include "passes/state.h"

enum {
    LOOK_AHEAD = 16,
    UNMARKED = sizeof(vkr_id),
    FOLLOWED = UNMARKED, /* in an array of its own; the same bit, so that one OR tests both */
};

typedef struct marker {
    const vkr_id *alias;
    uint8_t *step; /* by ID: how far marking it moves `top`, in bytes; 0 once it is marked */
    vkr_id *top;   /* of the stack of what is live but not yet followed */
} marker;

/* Without a branch, which would be a coin toss. */
static inline void mark(marker *m, vkr_id id)
{
    id = m->alias[id];
    *m->top = id;
    m->top = (vkr_id *)((char *)m->top + m->step[id]);
    m->step[id] = 0;
}

/* A call to a function with effects is live if its caller is, and is an effect of the caller. */
static void spread_effects(vkr_optimizer *opt)
{
    const vkr_ir *ir = &opt->ir;
    const vkr_list *calls = &opt->calls;
    if (!calls->count)
        return;
    uint32_t *first_call_to = VKR_NEW(ir->arena, uint32_t, ir->function_count);
    uint32_t *next_call = VKR_NEW_RAW(ir->arena, uint32_t, calls->count / 2 + 1);
    for (uint32_t i = 0; i < calls->count; i += 2) {
        uint32_t callee = ir->position[vkr_words(ir, calls->items[i])[3]];
        next_call[i / 2 + 1] = first_call_to[callee];
        first_call_to[callee] = i / 2 + 1;
    }
    vkr_list *pending = &opt->scratch;
    pending->count = 0;
    VKR_EACH_ID (index, opt->reached)
        if (opt->functions[index].has_effects)
            vkr_list_push(ir->arena, pending, index);
    VKR_EACH_ID (callee, *pending) {
        for (uint32_t at = first_call_to[callee]; at; at = next_call[at]) {
            vkr_id call = calls->items[2 * at - 2];
            uint32_t caller = calls->items[2 * at - 1];
            vkr_add_need(opt, ir->functions[caller].id, call);
            if (!opt->functions[caller].has_effects)
                vkr_list_push(ir->arena, pending, caller);
            opt->functions[caller].has_effects = true;
        }
    }
}

static void mark_decorated(vkr_optimizer *opt, marker *m)
{
    const vkr_ir *ir = &opt->ir;
    VKR_EACH_ID (note, opt->analysis->needy_notes) {
        const vkr_inst *inst = &ir->insts[note];
        vkr_id target = inst->words[1];
        if (vkr_op(ir, target) == SpvOpLabel || vkr_op(ir, target) == SpvOpFunctionCall) {
            /* Their chains serve another purpose. */
            VKR_EACH_ID_OPERAND (at, ir, note)
                if (at.index > 1)
                    mark(m, at.id);
        } else if (inst->id_mask > 2 && vkr_value(opt, target) == target) {
            vkr_add_need(opt, target, note);
        }
        if (vkr_is_used_unnamed(ir, target, inst->words[2]))
            mark(m, target);
    }
}

/* Other stages, and fixed function, see the variables of all other storage classes. */
static bool may_leave_interface(const vkr_ir *ir, vkr_id variable)
{
    switch (vkr_word(ir, variable, 3)) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassPrivate:
        return true;
    default:
        return false;
    }
}

static void mark_interfaces(vkr_optimizer *opt, marker *m)
{
    const vkr_ir *ir = &opt->ir;
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS])
        VKR_EACH_ID_OPERAND (at, ir, entry)
            if (at.index == 2 || !may_leave_interface(ir, at.id))
                mark(m, at.id);
    VKR_EACH_ID (mode, ir->sections[VKR_EXECUTION_MODES]) {
        const uint32_t *words = vkr_words(ir, mode);
        if (!vkr_is_entry_point(opt, words[1]))
            continue;
        VKR_EACH_ID_OPERAND (at, ir, mode)
            if (at.index != 3 || !vkr_mode_goes_with_type(opt, mode))
                mark(m, at.id);
    }
}

static void mark_globals(vkr_optimizer *opt, marker *m)
{
    const vkr_ir *ir = &opt->ir;
    bool keeps_debug = !opt->options.strip;
    VKR_EACH_ID (id, ir->sections[VKR_SOURCES])
        if (keeps_debug && (vkr_op(ir, id) != SpvOpString || !opt->options.prune))
            mark(m, id);
    VKR_EACH_ID (id, opt->analysis->debug_globals)
        if (keeps_debug)
            mark(m, id);
}

static void mark_everything(vkr_optimizer *opt, marker *m)
{
    const vkr_ir *ir = &opt->ir;
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        if (vkr_is(ir, id, VKR_HAS_RESULT) && !vkr_is(ir, id, VKR_DEBUG_INFO))
            mark(m, id);
    for (uint32_t i = 0; i < ir->function_count; i++)
        mark(m, ir->functions[i].id);
    for (uint32_t block = 1; block < ir->block_count; block++)
        for (vkr_id id = ir->blocks[block].label; id < ir->blocks[block].terminator; id++)
            if (vkr_is(ir, id, VKR_HAS_RESULT) && !vkr_is(ir, id, VKR_DEBUG_INFO))
                mark(m, id);
}

/* For the few that need more: a long instruction, a construct with exits, a function with roots. */
VKR_OUT_OF_LINE static vkr_id *follow_rare(const vkr_optimizer *opt, marker m, vkr_id id)
{
    const vkr_ir *ir = &opt->ir;
    VKR_EACH_ID_OPERAND (at, ir, id)
        mark(&m, at.id);
    if (vkr_op(ir, id) == SpvOpLabel) {
        for (uint32_t at = opt->flow[ir->position[id]].exits; at; at = opt->exits.items[at - 1])
            mark(&m, opt->exits.items[at - 2]);
    } else if (vkr_op(ir, id) == SpvOpFunction) {
        const vkr_function_state *state = &opt->functions[ir->position[id]];
        for (vkr_id parameter = id + 1; parameter < ir->functions[ir->position[id]].entry;
             parameter++)
            if (vkr_op(ir, parameter) == SpvOpFunctionParameter)
                mark(&m, parameter);
        for (uint32_t i = state->first_root; i < state->end_root; i++)
            mark(&m, opt->roots.items[i]);
    }
    return m.top;
}

/* One of the first eight words must be an ID. */
static inline void mark_operands(marker *m, const uint32_t *words, uint32_t mask)
{
    const vkr_first_ids *first = &vkr_first_ids_of[(uint8_t)mask];
    const vkr_id ids[] = {words[first->words[0]], words[first->words[1]], words[first->words[2]]};
    mask = (mask & ~0xffu) | first->others;
    for (size_t i = 0; i < VKR_COUNT_OF(ids); i++)
        mark(m, ids[i]);
    for (; VKR_UNLIKELY(mask); mask &= mask - 1)
        mark(m, words[vkr_lowest_bit(mask)]);
}

/* In the order of marking, so that one step need not wait for the one before. For the same reason,
 * a step reads the next ID before it adds to the queue, unless the queue has run empty. */
VKR_OUT_OF_LINE static void follow(const vkr_optimizer *opt, marker m, const vkr_id *next)
{
    const vkr_inst *insts = opt->ir.insts;
    const vkr_needs *needs = opt->needs;
    if (next == m.top)
        return;
    for (vkr_id id = *next, ahead;; id = ahead) {
        const bool is_last = ++next == m.top;
        ahead = *next;
        /* A long queue means a large module, whose instructions are not in the cache. */
        if (VKR_UNLIKELY(m.top - next > 8 * LOOK_AHEAD)) {
            __builtin_prefetch(&insts[next[LOOK_AHEAD]]);
            __builtin_prefetch(&needs[next[LOOK_AHEAD]]);
            __builtin_prefetch(insts[next[LOOK_AHEAD / 2]].words);
        }
        const uint32_t *words = insts[id].words;
        bool is_rare = false;
        if (VKR_UNLIKELY(!(uint8_t)insts[id].id_mask || insts[id].op == SpvOpFunction))
            is_rare = insts[id].id_mask || insts[id].op == SpvOpLabel;
        else
            mark_operands(&m, words, insts[id].id_mask);
        if (VKR_UNLIKELY(is_rare || words[0] >= 33u << SpvWordCountShift))
            m.top = follow_rare(opt, m, id);
        if (VKR_UNLIKELY(m.step[needs[id].header]))
            mark(&m, needs[id].header);
        if (needs[id].also)
            mark(&m, needs[id].also);
        if (VKR_UNLIKELY(is_last)) {
            if (next == m.top)
                return;
            ahead = *next;
        }
    }
}

/* Follows the marked IDs from `end` down to `first`, none of which may be a label or a function.
 * This only stores, so unlike in the queue no step waits for the marks of the one before. */
VKR_OUT_OF_LINE static void walk_back(const vkr_optimizer *opt, uint8_t *step, uint8_t *followed,
                                      size_t first, size_t end)
{
    const vkr_inst *inst = opt->ir.insts + end;
    const vkr_needs *needs = opt->needs;
    const vkr_id *alias = opt->ir.alias;
    for (size_t id = end; inst--, id-- > first;) {
        if (step[id])
            continue;
        const uint32_t *words = inst->words;
        uint32_t mask = inst->id_mask;
        if (VKR_UNLIKELY(mask > UINT8_MAX || words[0] >= 33u << SpvWordCountShift))
            continue;
        const vkr_needs need = needs[id];
        followed[id] = FOLLOWED;
        step[need.header] = step[alias[need.also]] = 0;
        if (!mask)
            continue;
        const vkr_first_ids *at = &vkr_first_ids_of[mask];
        const vkr_id ids[] = {alias[words[at->words[0]]], alias[words[at->words[1]]],
                              alias[words[at->words[2]]]};
        mask = at->others;
        step[ids[0]] = step[ids[1]] = step[ids[2]] = 0;
        for (; VKR_UNLIKELY(mask); mask &= mask - 1)
            step[alias[words[vkr_lowest_bit(mask)]]] = 0;
    }
}

/* A label or a function needs what comes after it, so it is followed before the walk gets there. */
static void follow_head(const vkr_optimizer *opt, marker m, uint8_t *followed, vkr_id id)
{
    if (m.step[id])
        return;
    follow_rare(opt, m, id);
    m.step[opt->needs[id].header] = m.step[m.alias[opt->needs[id].also]] = 0;
    followed[id] = FOLLOWED;
}

/* The section's first ID, if that is below `limit`. */
static vkr_id start_of(const vkr_list *section, vkr_id limit)
{
    return section->count && section->items[0] < limit ? section->items[0] : limit;
}

static void walk_module(const vkr_optimizer *opt, marker m, uint8_t *followed)
{
    const vkr_ir *ir = &opt->ir;
    VKR_EACH_ID (index, opt->reached) {
        const vkr_function *function = &ir->functions[index];
        follow_head(opt, m, followed, function->id);
        for (uint32_t block = function->end_block; block-- > function->first_block;) {
            const vkr_block *bounds = &ir->blocks[block];
            if (!opt->flow[block].is_live)
                continue;
            follow_head(opt, m, followed, bounds->label);
            walk_back(opt, m.step, followed, bounds->label + 1, bounds->terminator + 1);
        }
    }
    walk_back(opt, m.step, followed, ir->parsed_count, ir->count);
    /* Few notes are marked, so the walk skips them, and ends with the sources and imports. */
    const vkr_id end = ir->functions[0].id;
    const vkr_id first_global = start_of(&ir->sections[VKR_GLOBALS], end);
    walk_back(opt, m.step, followed, first_global, end);
    walk_back(
        opt, m.step, followed, 1,
        start_of(&ir->sections[VKR_NAMES], start_of(&ir->sections[VKR_DECORATIONS], first_global)));
}

/* Returns the new top. `count` is a multiple of eight. */
static vkr_id *queue_unfollowed(marker m, const uint8_t *followed, uint32_t count)
{
    const uint64_t in_each_byte = UINT64_MAX / UINT8_MAX * FOLLOWED;
    for (vkr_id id = 0; id < count; id += 8) {
        uint64_t unmarked = 0, done = 0;
        memcpy(&unmarked, m.step + id, sizeof unmarked);
        memcpy(&done, followed + id, sizeof done);
        for (uint64_t left = ~(unmarked | done) & in_each_byte; left; left &= left - 1)
            *m.top++ = id + (vkr_id)__builtin_ctzll(left) / 8;
    }
    return m.top;
}

void vkr_mark(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    vkr_id *stack = VKR_NEW_RAW(ir->arena, vkr_id, ir->count + 1);
    const uint32_t count = (ir->count + 15) & ~15u; /* whole vectors */
    uint8_t *step = memset(VKR_NEW_RAW(ir->arena, uint8_t, count), UNMARKED, count);
    step[0] = 0;
    if (ir->count > opt->needs_count) {
        opt->needs =
            vkr_duplicate(ir->arena, opt->needs, opt->needs_count, ir->count, sizeof *opt->needs);
        memset(opt->needs + opt->needs_count, 0,
               (ir->count - opt->needs_count) * sizeof *opt->needs);
    }
    marker start = {ir->alias, step, stack};
    mark_decorated(opt, &start);
    spread_effects(opt);
    mark_interfaces(opt, &start);
    mark_globals(opt, &start);
    if (!opt->options.prune)
        mark_everything(opt, &start);

    uint8_t *followed = VKR_NEW(ir->arena, uint8_t, count);
    followed[0] = FOLLOWED;
    start.top = stack;
    walk_module(opt, start, followed);
    start.top = queue_unfollowed(start, followed, count);
    follow(opt, start, stack);
    opt->live = step;
    for (uint32_t id = 0; id < count; id++)
        step[id] = step[id] == 0;
    opt->live[0] = false;
    /* The stack has room for all of the body. */
    ir->sections[VKR_BODY] = (vkr_list){stack, 0, ir->count + 1};
}
