/* Forwards stores to loads of local variables, and drops stores that nothing reads. No phi is made:
 * a load takes the latest access to its place if that dominates it, and no loop around only the
 * load writes the variable. Blocks come in structured order, so no other write can lie between.
 *
 * Only constants are forwarded out of a loop. A driver that runs lanes together until the last has
 * left may go on computing a value for those that left early, but does not store it. */
#include "passes/state.h"

/* How many earlier accesses a load looks through. */
enum {
    MAX_FACTS = 16,
    MAX_DEPTH = 8
};

/* In `block`, `pointer` was seen to hold `value`. */
typedef struct fact {
    vkr_id pointer, value;
    uint32_t block;
    uint32_t earlier;
    uint32_t loop_end; /* the merge block of the innermost loop around `block`, or 0 */
    bool is_store;
} fact;

typedef struct variable_state {
    uint32_t latest_fact;
    uint32_t next_write; /* the first that is not known to be behind us */
    uint32_t store_block;
    vkr_id read_stores; /* the part of the chain of stores that `store_block` cannot overwrite */
} variable_state;

struct vkr_forwarding {
    variable_state *variables;
    fact *facts;
    uint32_t count, capacity;
};

void vkr_start_forwarding(vkr_optimizer *opt)
{
    vkr_arena *arena = opt->ir.arena;
    vkr_forwarding *forwarding = opt->forwarding = VKR_NEW(arena, vkr_forwarding, 1);
    forwarding->variables = VKR_NEW(arena, variable_state, opt->locals->count);
    forwarding->count = 1;
    forwarding->capacity = 4 * opt->locals->count;
    forwarding->facts = VKR_NEW_RAW(arena, fact, forwarding->capacity);
}

static inline void add_fact(vkr_optimizer *opt, variable_state *state, uint32_t block,
                            vkr_id pointer, vkr_id value, bool is_store)
{
    vkr_forwarding *f = opt->forwarding;
    if (f->count == f->capacity) {
        f->capacity *= 2;
        f->facts = vkr_duplicate(opt->ir.arena, f->facts, f->count, f->capacity, sizeof *f->facts);
    }
    const vkr_list *loops = &opt->loops;
    const uint32_t loop_end =
        loops->count ? opt->ir.blocks[loops->items[loops->count - 1]].merge : 0;
    f->facts[f->count] = (fact){pointer, value, block, state->latest_fact, loop_end, is_store};
    state->latest_fact = f->count++;
}

void vkr_forward_variable(vkr_optimizer *opt, uint32_t block, vkr_id variable)
{
    uint32_t index = opt->locals->index[variable];
    variable_state *state = &opt->forwarding->variables[index];
    vkr_id initializer = vkr_operand(&opt->ir, variable, 4);
    state->next_write = opt->locals->variables[index].first_write;
    if (initializer)
        add_fact(opt, state, block, variable, initializer, true);
}

typedef struct path {
    const vkr_id *indices;
    uint32_t length;
    bool is_known;
} path;

static path path_of(const vkr_optimizer *opt, vkr_id pointer, vkr_id variable)
{
    const vkr_ir *ir = &opt->ir;
    if (pointer == variable)
        return (path){NULL, 0, true};
    SpvOp op = vkr_op(ir, pointer);
    if ((op != SpvOpAccessChain && op != SpvOpInBoundsAccessChain) ||
        vkr_value(opt, vkr_words(ir, pointer)[3]) != variable)
        return (path){NULL, 0, false};
    uint32_t length = vkr_word_count(ir, pointer) - 4;
    return (path){vkr_words(ir, pointer) + 4, length, length <= MAX_DEPTH};
}

typedef enum overlap {
    APART,
    CONTAINS,
    MAY_OVERLAP
} overlap;

static overlap overlap_of(const vkr_optimizer *opt, path outer, path inner)
{
    if (!outer.is_known)
        return MAY_OVERLAP;
    bool same = outer.length <= inner.length;
    for (uint32_t i = 0; i < outer.length && i < inner.length; i++) {
        vkr_id a = vkr_value(opt, outer.indices[i]), b = vkr_value(opt, inner.indices[i]);
        uint64_t x = 0, y = 0;
        if (a == b)
            continue;
        if (!vkr_scalar_bits(&opt->ir, a, &x) || !vkr_scalar_bits(&opt->ir, b, &y))
            same = false;
        else if (x != y)
            return APART;
    }
    return same ? CONTAINS : MAY_OVERLAP;
}

static bool still_holds(vkr_optimizer *opt, variable_state *state, fact known, uint32_t block)
{
    const uint32_t since = known.block;
    const vkr_list *loops = &opt->loops;
    if (!opt->flow[since].dominates ||
        (known.loop_end && block >= known.loop_end && !vkr_is_constant(opt, known.value)))
        return false;
    if (!loops->count || loops->items[loops->count - 1] <= since)
        return true;
    const vkr_write *writes = opt->locals->writes;
    while (state->next_write && writes[state->next_write].block < block)
        state->next_write = writes[state->next_write].next;
    uint32_t low = 0, high = loops->count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (loops->items[middle] <= since)
            low = middle + 1;
        else
            high = middle;
    }
    return !state->next_write ||
           writes[state->next_write].block >= opt->ir.blocks[loops->items[low]].merge;
}

vkr_id vkr_stored_value(vkr_optimizer *opt, uint32_t block, vkr_id variable)
{
    uint32_t index = opt->locals->index[variable];
    variable_state *state = &opt->forwarding->variables[index];
    if (!opt->locals->variables[index].is_tracked ||
        opt->locals->variables[index].variable != variable || !state->latest_fact)
        return 0;
    fact known = opt->forwarding->facts[state->latest_fact];
    bool holds = known.pointer == variable && still_holds(opt, state, known, block);
    return holds ? vkr_value(opt, known.value) : 0;
}

static VKR_INLINE bool load_from_value(vkr_optimizer *opt, vkr_id load, vkr_id value, path rest)
{
    vkr_ir *ir = &opt->ir;
    uint32_t operands[1 + MAX_DEPTH] = {vkr_value(opt, value)};
    vkr_id type = vkr_value(opt, vkr_type_of(ir, value));
    for (uint32_t i = 0; i < rest.length; i++) {
        uint64_t index = 0;
        if (!vkr_scalar_bits(ir, vkr_value(opt, rest.indices[i]), &index) ||
            index >= vkr_part_count(ir, type))
            return false;
        operands[1 + i] = (uint32_t)index;
        type = vkr_value(opt, vkr_part_type(ir, type, (uint32_t)index));
    }
    /* Whether a loaded address may alias is said by decorations of the variable. */
    if (type != vkr_value(opt, vkr_type_of(ir, load)) || vkr_op(ir, type) == SpvOpTypePointer)
        return false;
    if (rest.length || !vkr_replace(opt, load, operands[0]))
        vkr_define(ir, load, rest.length ? SpvOpCompositeExtract : SpvOpCopyObject, type, operands,
                   1 + rest.length);
    return true;
}

void vkr_forward_load(vkr_optimizer *opt, uint32_t block, vkr_id load)
{
    vkr_id pointer = vkr_words(&opt->ir, load)[3];
    uint32_t index = opt->locals->index[pointer];
    vkr_id variable = opt->locals->variables[index].variable;
    variable_state *state = &opt->forwarding->variables[index];
    pointer = vkr_value(opt, pointer);
    const fact *latest = &opt->forwarding->facts[state->latest_fact];
    /* The usual case needs no search. */
    if (pointer == variable && state->latest_fact && latest->pointer == variable &&
        latest->block == block &&
        load_from_value(opt, load, latest->value, (path){.is_known = true}))
        return;
    path wanted = path_of(opt, pointer, variable);
    uint32_t at = wanted.is_known ? state->latest_fact : 0;
    for (int step = 0; at && step < MAX_FACTS; step++) {
        fact known = opt->forwarding->facts[at];
        path place = path_of(opt, known.pointer, variable);
        overlap relation = overlap_of(opt, place, wanted);
        path rest = {wanted.length ? wanted.indices + place.length : NULL,
                     wanted.length - place.length, true};
        if (relation == CONTAINS && still_holds(opt, state, known, block) &&
            load_from_value(opt, load, known.value, rest))
            return;
        at = relation != APART && known.is_store ? 0 : known.earlier;
    }
    state->read_stores = opt->needs[variable].also;
    /* The variable keeps these stores alive anyway. This lets the marking pass, which walks
     * backwards, know that before it comes to them. */
    opt->needs[load].also = state->read_stores;
    add_fact(opt, state, block, pointer, load, false);
}

void vkr_forward_store(vkr_optimizer *opt, uint32_t block, vkr_id store, bool fold)
{
    const uint32_t *words = vkr_words(&opt->ir, store);
    uint32_t index = opt->locals->index[words[1]];
    vkr_id variable = opt->locals->variables[index].variable, pointer = vkr_value(opt, words[1]);
    vkr_id *stores = &opt->needs[variable].also;
    if (fold && opt->locals->variables[index].is_tracked) {
        variable_state *state = &opt->forwarding->variables[index];
        if (state->store_block != block)
            state->read_stores = *stores;
        state->store_block = block;
        if (pointer == variable) {
            *stores = state->read_stores;
            state->latest_fact = 0;
        }
        add_fact(opt, state, block, pointer, words[2], true);
    }
    vkr_add_need(opt, variable, store);
}

void vkr_forget_lent_variables(vkr_optimizer *opt, vkr_id borrower)
{
    VKR_EACH_ID_OPERAND (at, &opt->ir, borrower) {
        uint32_t index = opt->locals->index[at.id];
        variable_state *state = &opt->forwarding->variables[index];
        state->latest_fact = 0;
        state->read_stores = opt->needs[opt->locals->variables[index].variable].also;
    }
}
