/* A driver may run a loop for all lanes until the last one leaves, and only mask the stores and
 * phis of those that have left. A value that is used after the loop is then the one from the last
 * round, whichever lane ran it. For a lane that left earlier that is right if the value follows
 * from phis alone, and wrong if it follows from a load, which gives such a lane 0.
 *
 * It is not enough to keep values inside their loops, because the driver's own optimizer moves them
 * out, and does so more often in pruned or lowered code. So whatever a loop reads before its first
 * exit goes through a variable of its own, a latch, where each lane keeps what it read last. All
 * that follows from it is then right in every lane. OpCopyMemory keeps the optimizer off the latch.
 */
#include "module/code.h"
#include "reshape/reshape.h"
#include "reshape/scalars.h"

enum {
    /* How many instructions may make up a loop's test, for it to be seen as the same in all lanes.
     */
    MAX_TEST_STEPS = 16
};

typedef struct latcher {
    const vkr_ir *source;
    vkr_ir *out;
    const uint16_t *scalars;
    bool *is_exposed; /* by block: what it computes may be used after a loop */
    bool *is_indexed; /* by ID: a variable with an index that is not one constant */
    vkr_list variables;
} latcher;

/* ---- Where ---- */

static bool leaves(const vkr_ir *ir, uint32_t block, const vkr_block *loop)
{
    vkr_id terminator = ir->blocks[block].terminator;
    VKR_EACH_TARGET (at, ir, terminator)
        if (ir->position[at.id] >= loop->merge)
            return true;
    return vkr_op(ir, terminator) == SpvOpReturn || vkr_op(ir, terminator) == SpvOpReturnValue;
}

/* Whether `value` follows from constants and from phis of the header that do so themselves. */
static bool counts_rounds(const vkr_ir *ir, const vkr_block *loop, vkr_id value)
{
    vkr_id found[MAX_TEST_STEPS] = {value};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        vkr_id id = found[next];
        bool is_counter = vkr_op(ir, id) == SpvOpPhi && id > loop->label && id < loop->terminator &&
                          vkr_word_count(ir, id) == 7;
        if (!is_counter && !vkr_is(ir, id, VKR_FOLDABLE))
            return false;
        VKR_EACH_ID_OPERAND (at, ir, id) {
            bool is_settled = !vkr_is(ir, at.id, VKR_HAS_TYPE) ||
                              vkr_is(ir, at.id, VKR_CONSTANT | VKR_SPEC_CONSTANT);
            for (uint32_t i = 0; i < count; i++)
                is_settled |= found[i] == at.id;
            if (is_settled)
                continue;
            if (count == MAX_TEST_STEPS)
                return false;
            found[count++] = at.id;
        }
    }
    return true;
}

/* The last exposed block of a loop, or 0. Behind the first exit, values reach the merge block only
 * through a phi. */
static uint32_t end_of_exposure(latcher *l, uint32_t header)
{
    const vkr_ir *ir = l->source;
    const vkr_block *loop = &ir->blocks[header];
    uint32_t exit = header;
    while (exit < loop->merge && !leaves(ir, exit, loop))
        exit++;
    vkr_spend_words(l->out, (exit - header) / 16);
    vkr_id test = ir->blocks[exit].terminator;
    bool leaves_together = exit == loop->latch && vkr_op(ir, test) == SpvOpBranchConditional &&
                           counts_rounds(ir, loop, vkr_words(ir, test)[1]);
    return exit == loop->merge || leaves_together ? 0 : exit;
}

static void expose(latcher *l, uint32_t block, vkr_list *pending)
{
    if (!l->is_exposed[block])
        vkr_list_push(l->out->arena, pending, block);
    l->is_exposed[block] = true;
}

/* What is computed in such a selection leaves it only through a phi, which stays one. */
static bool stays_a_branch(const vkr_ir *ir, const vkr_block *header)
{
    return header->merge && !header->continue_target &&
           (vkr_word(ir, header->terminator - 1, 2) & SpvSelectionControlDontFlattenMask);
}

/* The driver inlines every call, so all of a function is exposed if a call of it is. */
static void find_exposed_blocks(latcher *l)
{
    const vkr_ir *ir = l->source;
    vkr_list pending = {0};
    uint32_t *resumed = VKR_NEW(l->out->arena, uint32_t, ir->block_count); /* by block: `last` */
    for (uint32_t block = 1, last = 0; block < ir->block_count; block++) {
        last = resumed[block] > last ? resumed[block] : last;
        uint32_t end = ir->blocks[block].latch ? end_of_exposure(l, block) : 0;
        last = end > last ? end : last;
        if (block <= last)
            expose(l, block, &pending);
        if (stays_a_branch(ir, &ir->blocks[block]) && ir->blocks[block].merge <= last) {
            resumed[ir->blocks[block].merge] = last;
            last = 0;
        }
    }
    VKR_EACH_ID (block, pending) {
        for (vkr_id id = ir->blocks[block].label; id < ir->blocks[block].terminator; id++) {
            if (vkr_op(ir, id) != SpvOpFunctionCall)
                continue;
            const vkr_function *callee = &ir->functions[ir->position[vkr_words(ir, id)[3]]];
            uint32_t end = l->is_exposed[callee->first_block] ? 0 : callee->end_block;
            for (uint32_t inner = callee->first_block; inner < end; inner++)
                expose(l, inner, &pending);
        }
    }
}

/* ---- What ---- */

static uint32_t storage_of(const vkr_ir *ir, vkr_id pointer)
{
    return vkr_word(ir, vkr_type_of(ir, pointer), 2);
}

static bool is_aggregate(const vkr_ir *ir, vkr_id type)
{
    return vkr_op(ir, type) == SpvOpTypeArray || vkr_op(ir, type) == SpvOpTypeStruct;
}

static void find_indexed_variables(latcher *l)
{
    const vkr_ir *ir = l->source;
    for (vkr_id id = ir->functions[0].id; id < ir->count; id++)
        if (vkr_is(ir, id, VKR_DERIVES_POINTER) &&
            (vkr_word_count(ir, id) > 5 || !vkr_is(ir, vkr_operand(ir, id, 4), VKR_CONSTANT)))
            l->is_indexed[vkr_words(ir, id)[3]] = true;
}

/* An input does not change, and the driver turns a simple variable into phis. */
static bool is_steady(const latcher *l, vkr_id pointer)
{
    const vkr_ir *ir = l->source;
    const uint32_t storage = storage_of(ir, pointer);
    if (vkr_is(ir, pointer, VKR_DERIVES_POINTER))
        pointer = vkr_words(ir, pointer)[3];
    if (vkr_is(ir, pointer, VKR_DERIVES_POINTER) || l->is_indexed[pointer])
        return false;
    return storage == SpvStorageClassInput ||
           ((storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) &&
            !is_aggregate(ir, vkr_pointee_of(ir, pointer)));
}

static bool needs_latch(const latcher *l, vkr_id id)
{
    const vkr_ir *ir = l->source;
    const SpvOp op = vkr_op(ir, id);
    if (!l->scalars[vkr_type_of(ir, id)])
        return false;
    if (op == SpvOpLoad)
        return !is_steady(l, vkr_words(ir, id)[3]);
    return !vkr_is(ir, id, VKR_FOLDABLE) && op != SpvOpPhi && op != SpvOpFunctionCall &&
           op != SpvOpUndef && op != SpvOpExtInst;
}

/* ---- How ---- */

static vkr_id latch_memory(latcher *l, vkr_id pointer, vkr_id type)
{
    vkr_id latch = vkr_local_variable(l->out, &l->variables, type);
    VKR_EMIT(l->out, SpvOpCopyMemory, 0, latch, pointer);
    return VKR_EMIT(l->out, SpvOpLoad, type, latch);
}

/* `from` is a pointer or a value. A variable cannot have an aggregate's layout, so its parts are
 * latched one by one. */
static vkr_id latch(latcher *l, vkr_id from, vkr_id type)
{
    vkr_ir *out = l->out;
    const bool is_value = vkr_type_of(out, from) == type;
    if (!is_aggregate(out, type) && !is_value)
        return latch_memory(l, from, type);
    if (!is_aggregate(out, type)) {
        vkr_id holder = vkr_local_variable(out, &l->variables, type);
        VKR_EMIT(out, SpvOpStore, 0, holder, from);
        return latch_memory(l, holder, type);
    }
    const uint32_t count = vkr_part_count(out, type);
    vkr_id *parts = VKR_NEW_RAW(out->arena, vkr_id, count);
    for (uint32_t i = 0; i < count; i++) {
        vkr_id part_type = vkr_part_type(out, type, i), part = 0;
        if (is_value) {
            part = vkr_extract(out, from, i);
        } else {
            vkr_id pointer_type = vkr_type_pointer(out, storage_of(out, from), part_type);
            part = VKR_EMIT(out, SpvOpAccessChain, pointer_type, from, vkr_constant_u32(out, i));
        }
        parts[i] = latch(l, part, part_type);
    }
    return vkr_construct(out, type, parts, count);
}

/* A load is not kept, as the driver would use it in place of an equal one after the loop. */
static void write_latched(latcher *l, vkr_id id, vkr_id *map)
{
    const vkr_ir *source = l->source;
    const vkr_id type = vkr_type_of(source, id), pointer = vkr_operand(source, id, 3);
    bool is_plain_load = vkr_op(source, id) == SpvOpLoad && vkr_word_count(source, id) == 4 &&
                         vkr_pointee_of(source, pointer) == type;
    vkr_id from = pointer;
    if (!is_plain_load) {
        map[id] = vkr_reserve(l->out);
        from = vkr_append_mapped(l->out, source, id, map);
        map[id] = 0;
    }
    vkr_id value = latch(l, from, type);
    vkr_define(l->out, id, SpvOpCopyObject, type, VKR_WORDS(value));
    vkr_append(l->out, VKR_BODY, id);
}

void vkr_latch_loop_inputs(const vkr_ir *source, vkr_ir *out)
{
    latcher l = {source, out, .scalars = vkr_count_scalars(source, VKR_LARGE_TYPE_NODES)};
    l.is_exposed = VKR_NEW(out->arena, bool, source->block_count);
    vkr_id *map = VKR_NEW(out->arena, vkr_id, source->count);
    l.is_indexed = VKR_NEW(out->arena, bool, source->count);
    find_indexed_variables(&l);
    find_exposed_blocks(&l);
    for (uint32_t i = 0; i < source->function_count; i++) {
        const vkr_function *function = &source->functions[i];
        vkr_append_range(out, vkr_start_of(function), function->entry);
        const uint32_t after_first_label = out->sections[VKR_BODY].count + 1;
        bool is_exposed = false;
        for (vkr_id id = function->entry; id <= function->end; id++) {
            if (vkr_op(source, id) == SpvOpLabel)
                is_exposed = l.is_exposed[source->position[id]];
            if (is_exposed && needs_latch(&l, id))
                write_latched(&l, id, map);
            else
                vkr_append(out, VKR_BODY, id);
        }
        vkr_insert_variables(out, &l.variables, after_first_label);
    }
}
