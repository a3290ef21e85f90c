/* The function that does one atomic, in each form. It takes and gives values as bits: a uvec2, or
 * the uint of a float. */
#include "atomics/site.h"

enum {
    /* A lock is 0 or this. An invocation whose atomics have no effect is unlikely to read it. */
    HELD = 0x4b434f4c,

    ORDERS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
             SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask,
    STORAGE_CLASSES = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                      SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
};

typedef struct pair {
    vkr_id low, high;
} pair;

typedef struct writer {
    vkra_context *c;
    vkr_ir *out;
    const vkra_site *site;
    vkra_location location; /* in terms of the parameters */
    vkr_id value, comparator;
    vkr_id scope;   /* of the atomics on words */
    vkr_id label;   /* of the block being written */
    vkr_id relaxed; /* memory semantics, and the uint 0 */
} writer;

static vkr_id bits_type_of(const vkra_context *c, const vkra_site *site)
{
    return site->form == VKRA_SWAP_WORD ? c->uint_type : c->bits_type;
}

/* ---- Arithmetic on words ---- */

static vkr_id u32(const writer *w, uint32_t value)
{
    return vkr_constant_u32(w->out, value);
}

static vkr_id word(const writer *w, SpvOp op, vkr_id a, vkr_id b)
{
    return VKR_EMIT(w->out, op, w->c->uint_type, a, b);
}

static vkr_id test(const writer *w, SpvOp op, vkr_id a, vkr_id b)
{
    return VKR_EMIT(w->out, op, w->c->bool_type, a, b);
}

static pair split(const writer *w, vkr_id bits)
{
    const vkr_id low = vkr_extract(w->out, bits, 0);
    return (pair){low, vkr_extract(w->out, bits, 1)};
}

static vkr_id join(const writer *w, pair words)
{
    return vkr_construct(w->out, w->c->bits_type, VKR_WORDS(words.low, words.high));
}

static vkr_id as_word(const writer *w, vkr_id condition)
{
    return vkr_select(w->out, condition, u32(w, 1), w->relaxed);
}

static vkr_id is_less(const writer *w, pair a, pair b, bool is_signed)
{
    const vkr_id by_high = test(w, is_signed ? SpvOpSLessThan : SpvOpULessThan, a.high, b.high);
    const vkr_id by_low = test(w, SpvOpULessThan, a.low, b.low);
    return vkr_select(w->out, test(w, SpvOpIEqual, a.high, b.high), by_low, by_high);
}

/* A signed integer that is ordered as the double is, with -0 below +0. */
static pair rank_of_double(const writer *w, pair bits)
{
    const vkr_id sign = word(w, SpvOpShiftRightArithmetic, bits.high, u32(w, 31));
    const vkr_id low = word(w, SpvOpBitwiseXor, bits.low, sign);
    const vkr_id flipped = word(w, SpvOpBitwiseAnd, sign, u32(w, INT32_MAX));
    return (pair){low, word(w, SpvOpBitwiseXor, bits.high, flipped)};
}

static vkr_id is_nan(const writer *w, pair bits)
{
    const pair infinity = {w->relaxed, u32(w, 0x7ff00000)};
    bits.high = word(w, SpvOpBitwiseAnd, bits.high, u32(w, INT32_MAX));
    return is_less(w, infinity, bits, false);
}

/* Doubles are compared as bits, so that the winner keeps all of its bits in every precision. */
static vkr_id extreme(const writer *w, vkr_id old, bool is_maximum)
{
    const SpvOp op = w->site->op;
    const bool is_double = op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT;
    const pair held = split(w, old), offered = split(w, w->value);
    const pair a = is_double ? rank_of_double(w, held) : held;
    const pair b = is_double ? rank_of_double(w, offered) : offered;
    vkr_id wins = is_less(w, is_maximum ? a : b, is_maximum ? b : a,
                          op != SpvOpAtomicUMin && op != SpvOpAtomicUMax);
    if (!is_double)
        return vkr_select(w->out, wins, w->value, old);
    wins = test(w, SpvOpLogicalOr, wins, is_nan(w, held));
    const vkr_id better = vkr_select(w->out, wins, w->value, old);
    return vkr_select(w->out, is_nan(w, offered), old, better);
}

static pair addend(const writer *w)
{
    if (w->site->op == SpvOpAtomicIIncrement)
        return (pair){u32(w, 1), w->relaxed};
    if (w->site->op == SpvOpAtomicIDecrement)
        return (pair){u32(w, UINT32_MAX), u32(w, UINT32_MAX)};
    const pair value = split(w, w->value);
    if (w->site->op == SpvOpAtomicIAdd)
        return value;
    const vkr_id low = word(w, SpvOpISub, w->relaxed, value.low);
    const vkr_id high = word(w, SpvOpISub, w->relaxed, value.high);
    const vkr_id borrow = as_word(w, test(w, SpvOpINotEqual, low, w->relaxed));
    return (pair){low, word(w, SpvOpISub, high, borrow)};
}

/* What adding `step` to a value with that low word adds to its high word. */
static vkr_id high_step(const writer *w, vkr_id old_low, pair step)
{
    const vkr_id low = word(w, SpvOpIAdd, old_low, step.low);
    return word(w, SpvOpIAdd, step.high, as_word(w, test(w, SpvOpULessThan, low, step.low)));
}

static vkr_id sum_of_integers(const writer *w, vkr_id old)
{
    const pair held = split(w, old), step = addend(w);
    const vkr_id low = word(w, SpvOpIAdd, held.low, step.low);
    return join(w, (pair){low, word(w, SpvOpIAdd, held.high, high_step(w, held.low, step))});
}

static vkr_id sum_of_floats(const writer *w, vkr_id old)
{
    const vkr_id type = w->site->type, held = vkr_bitcast(w->out, type, old);
    const vkr_id sum = VKR_EMIT(w->out, SpvOpFAdd, type, held, vkr_bitcast(w->out, type, w->value));
    return vkr_bitcast(w->out, vkr_type_of(w->out, old), sum);
}

static vkr_id swapped_if_equal(const writer *w, vkr_id old)
{
    const vkr_id bools = vkr_type_vector(w->out, w->c->bool_type, 2);
    const vkr_id same = VKR_EMIT(w->out, SpvOpIEqual, bools, old, w->comparator);
    return vkr_select(w->out, VKR_EMIT(w->out, SpvOpAll, w->c->bool_type, same), w->value, old);
}

/* What the atomic leaves in memory that held `old`. */
static vkr_id updated(const writer *w, vkr_id old)
{
    const vkr_id bits_type = w->c->bits_type;
    switch (w->site->op) {
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange:
        return w->value;
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        return swapped_if_equal(w, old);
    case SpvOpAtomicSMin:
    case SpvOpAtomicUMin:
    case SpvOpAtomicFMinEXT:
        return extreme(w, old, false);
    case SpvOpAtomicSMax:
    case SpvOpAtomicUMax:
    case SpvOpAtomicFMaxEXT:
        return extreme(w, old, true);
    case SpvOpAtomicAnd:
        return VKR_EMIT(w->out, SpvOpBitwiseAnd, bits_type, old, w->value);
    case SpvOpAtomicOr:
        return VKR_EMIT(w->out, SpvOpBitwiseOr, bits_type, old, w->value);
    case SpvOpAtomicXor:
        return VKR_EMIT(w->out, SpvOpBitwiseXor, bits_type, old, w->value);
    case SpvOpAtomicFAddEXT:
        return sum_of_floats(w, old);
    default:
        return sum_of_integers(w, old);
    }
}

/* ---- Blocks ---- */

static void begin_block(writer *w, vkr_id label)
{
    vkr_begin_block(w->out, label);
    w->label = label;
}

static void continue_in(writer *w, vkr_id label)
{
    VKR_EMIT(w->out, SpvOpBranch, 0, label);
    begin_block(w, label);
}

/* Returns the block that both ways lead to. */
static vkr_id begin_if(writer *w, vkr_id condition)
{
    const vkr_id body = vkr_reserve(w->out), merge = vkr_reserve(w->out);
    VKR_EMIT(w->out, SpvOpSelectionMerge, 0, merge, SpvSelectionControlMaskNone);
    VKR_EMIT(w->out, SpvOpBranchConditional, 0, condition, body, merge);
    begin_block(w, body);
    return merge;
}

typedef struct loop {
    vkr_id header, latch, merge;
} loop;

/* Phis may follow, and then `begin_round`. */
static loop begin_loop(writer *w)
{
    const vkr_id header = vkr_reserve(w->out), latch = vkr_reserve(w->out);
    continue_in(w, header);
    return (loop){header, latch, vkr_reserve(w->out)};
}

static void begin_round(writer *w, loop of)
{
    VKR_EMIT(w->out, SpvOpLoopMerge, 0, of.merge, of.latch, SpvLoopControlDontUnrollMask);
    continue_in(w, vkr_reserve(w->out));
}

/* A helper invocation would try for ever. */
static void end_loop(writer *w, loop of, vkr_id has_failed)
{
    if (w->site->is_in_fragment_stage) {
        vkr_id counts = VKR_EMIT(w->out, SpvOpLogicalNot, w->c->bool_type, vkra_is_helper(w->c));
        has_failed = test(w, SpvOpLogicalAnd, has_failed, counts);
    }
    continue_in(w, of.latch);
    VKR_EMIT(w->out, SpvOpBranchConditional, 0, has_failed, of.header, of.merge);
    begin_block(w, of.merge);
}

/* ---- With the device's compare-and-swap ---- */

static vkr_id swap_until_unchanged(writer *w, vkr_id pointer, vkr_id semantics)
{
    vkr_ir *out = w->out;
    const vkr_id type = w->location.cell_type, scope = w->site->scope, entry = w->label;
    const vkr_id unordered = u32(w, w->site->semantics & SpvMemorySemanticsVolatileMask);
    const vkr_id first = VKR_EMIT(out, SpvOpAtomicLoad, type, pointer, scope, unordered);
    const vkr_id seen = vkr_reserve(out);
    const loop retry = begin_loop(w);
    const vkr_id expected = VKR_EMIT(out, SpvOpPhi, type, first, entry, seen, retry.latch);
    begin_round(w, retry);
    const vkr_id old = vkr_bitcast(out, bits_type_of(w->c, w->site), expected);
    const vkr_id wanted = vkr_bitcast(out, type, updated(w, old));
    vkr_define(out, seen, SpvOpAtomicCompareExchange, type,
               VKR_WORDS(pointer, scope, semantics, unordered, wanted, expected));
    vkr_append(out, VKR_BODY, seen);
    end_loop(w, retry, test(w, SpvOpINotEqual, seen, expected));
    return old;
}

static vkr_id write_swap(writer *w)
{
    const SpvOp op = w->site->op;
    const vkr_id type = w->location.cell_type, pointer = vkra_pointer(w->c, &w->location, 0);
    uint32_t operands[] = {pointer, w->site->scope, u32(w, w->site->semantics), 0};
    if (op != SpvOpAtomicLoad && op != SpvOpAtomicStore && op != SpvOpAtomicExchange)
        return swap_until_unchanged(w, pointer, operands[2]);
    operands[3] = w->value ? vkr_bitcast(w->out, type, w->value) : 0;
    const vkr_id old = vkr_add(w->out, VKR_BODY, op, op == SpvOpAtomicStore ? 0 : type, operands,
                               w->value ? 4 : 3);
    return op == SpvOpAtomicStore ? w->value : vkr_bitcast(w->out, w->c->bits_type, old);
}

/* ---- With 32-bit atomics ---- */

/* `value` is 0 for a load. */
static vkr_id on_word(const writer *w, SpvOp op, uint32_t index, vkr_id semantics, vkr_id value)
{
    const uint32_t operands[] = {vkra_pointer(w->c, &w->location, index), w->scope, semantics,
                                 value};
    return vkr_add(w->out, VKR_BODY, op, w->c->uint_type, operands, value ? 4 : 3);
}

/* Each addition that wraps the low word sees that it does, so the total is right in any order. */
static vkr_id write_carry(writer *w)
{
    const vkr_id semantics = u32(w, w->site->semantics);
    const pair step = addend(w);
    w->scope = w->site->scope;
    const vkr_id rest = high_step(w, on_word(w, SpvOpAtomicIAdd, 0, semantics, step.low), step);
    const vkr_id merge = begin_if(w, test(w, SpvOpINotEqual, rest, w->relaxed));
    on_word(w, SpvOpAtomicIAdd, 1, semantics, rest);
    continue_in(w, merge);
    return join(w, (pair){w->relaxed, w->relaxed});
}

/* What happened under a lock. `last_seen` is what the last access of each word gave. */
typedef struct outcome {
    vkr_id old;
    pair last_seen;
} outcome;

/* The words are reached by atomics, which are coherent in any buffer and in any memory model. */
static outcome update_words(const writer *w)
{
    pair seen;
    /* This keeps the total right even beside a shader that adds without the lock. */
    if (vkra_is_addition(w->site->op)) {
        const pair step = addend(w);
        seen.low = on_word(w, SpvOpAtomicIAdd, 0, w->relaxed, step.low);
        seen.high = on_word(w, SpvOpAtomicIAdd, 1, w->relaxed, high_step(w, seen.low, step));
        return (outcome){join(w, seen), seen};
    }
    seen.low = on_word(w, SpvOpAtomicLoad, 0, w->relaxed, 0);
    seen.high = on_word(w, SpvOpAtomicLoad, 1, w->relaxed, 0);
    const vkr_id old = join(w, seen);
    if (w->site->op != SpvOpAtomicLoad) {
        const pair wanted = split(w, updated(w, old));
        seen.low = on_word(w, SpvOpAtomicExchange, 0, w->relaxed, wanted.low);
        seen.high = on_word(w, SpvOpAtomicExchange, 1, w->relaxed, wanted.high);
    }
    return (outcome){old, seen};
}

static outcome update_plainly(const writer *w)
{
    vkr_ir *out = w->out;
    const bool says_more = vkra_has_vulkan_model(w->c);
    const vkr_id type = w->location.cell_type, pointer = vkra_pointer(w->c, &w->location, 0);
    const uint32_t load[] = {
        pointer, SpvMemoryAccessNonPrivatePointerMask | SpvMemoryAccessMakePointerVisibleMask,
        w->scope};
    const vkr_id loaded = vkr_add(out, VKR_BODY, SpvOpLoad, type, load, says_more ? 3 : 1);
    const vkr_id old = vkr_bitcast(out, w->c->bits_type, loaded);
    if (w->site->op != SpvOpAtomicLoad) {
        const uint32_t store[] = {pointer, vkr_bitcast(out, type, updated(w, old)),
                                  SpvMemoryAccessNonPrivatePointerMask |
                                      SpvMemoryAccessMakePointerAvailableMask,
                                  w->scope};
        vkr_add(out, VKR_BODY, SpvOpStore, 0, store, says_more ? 4 : 2);
    }
    return (outcome){old, split(w, old)};
}

typedef struct lock {
    vkr_id pointer, scope, acquires, releases;
} lock;

/* Taking and releasing it also do the ordering that the atomic asks for. */
static lock lock_for(const writer *w)
{
    vkra_context *c = w->c;
    const bool is_local = vkra_is_shared(w->site) && c->shared_lock;
    const uint32_t asked = w->site->semantics & ORDERS ? w->site->semantics : 0;
    const uint32_t memory = (asked & STORAGE_CLASSES) |
                            (is_local ? 0 : SpvMemorySemanticsUniformMemoryMask) |
                            (vkra_is_shared(w->site) ? SpvMemorySemanticsWorkgroupMemoryMask : 0);
    const SpvScope widest = vkr_has_capability(c->source, SpvCapabilityVulkanMemoryModelDeviceScope)
                                ? SpvScopeDevice
                                : vkr_widest_scope(c->source);
    lock made = {is_local ? c->shared_lock : vkr_addressed_word(w->out, c->device_lock, w->relaxed),
                 .scope = 0};
    made.scope = u32(w, is_local && !asked ? SpvScopeWorkgroup : widest);
    made.acquires = u32(w, SpvMemorySemanticsAcquireMask | memory |
                               (asked & SpvMemorySemanticsMakeVisibleMask));
    made.releases = u32(w, SpvMemorySemanticsReleaseMask | memory |
                               (asked & SpvMemorySemanticsMakeAvailableMask));
    return made;
}

/* Any mask without HELD's bits releases. One that follows from the words makes the release wait
 * for their accesses even where semantics are dropped, as on the way to Metal. */
static vkr_id release(const writer *w, lock held, pair last_seen)
{
    const vkr_id any = word(w, SpvOpBitwiseOr, last_seen.low, last_seen.high);
    const vkr_id mask = word(w, SpvOpBitwiseAnd, any, u32(w, ~(uint32_t)HELD));
    return VKR_EMIT(w->out, SpvOpAtomicAnd, w->c->uint_type, held.pointer, held.scope,
                    held.releases, mask);
}

/* The lanes of a subgroup may move in step, so the one that takes the lock releases it within the
 * same round. A compiler that could see that it then leaves the loop might move its work behind
 * the loop, where it would wait for the others. So the exit depends on what memory gave. */
static vkr_id write_locked(writer *w)
{
    vkr_ir *out = w->out;
    const vkr_id uint_type = w->c->uint_type, held = u32(w, HELD);
    const vkr_id nothing = join(w, (pair){w->relaxed, w->relaxed});
    const lock guard = lock_for(w);
    w->scope = vkra_is_shared(w->site) ? u32(w, SpvScopeWorkgroup) : guard.scope;

    const loop retry = begin_loop(w);
    begin_round(w, retry);
    const vkr_id trying = w->label;
    const vkr_id found = VKR_EMIT(out, SpvOpAtomicExchange, uint_type, guard.pointer, guard.scope,
                                  guard.acquires, held);
    const vkr_id merge = begin_if(w, test(w, SpvOpIEqual, found, w->relaxed));
    const vkr_id holding = w->label;
    const outcome done = w->site->form == VKRA_LOCK ? update_words(w) : update_plainly(w);
    const vkr_id released = release(w, guard, done.last_seen);
    const vkr_id finished = word(w, SpvOpIAdd, released, u32(w, 1));
    continue_in(w, merge);
    const vkr_id old = VKR_EMIT(out, SpvOpPhi, w->c->bits_type, done.old, holding, nothing, trying);
    const vkr_id state = VKR_EMIT(out, SpvOpPhi, uint_type, finished, holding, found, trying);
    end_loop(w, retry, test(w, SpvOpIEqual, state, held));
    return old;
}

/* ---- The function and its call ---- */

/* The IDs that the function needs of its caller, in the order of its parameters. */
static uint32_t list_inputs(const vkr_ir *ir, vkra_location *location, vkr_id *value,
                            vkr_id *comparator, vkr_id ***inputs)
{
    vkr_id **list = *inputs = VKR_NEW_RAW(ir->arena, vkr_id *, location->indices.count + 3);
    uint32_t count = 0;
    if (location->storage == SpvStorageClassPhysicalStorageBuffer)
        list[count++] = &location->base;
    for (uint32_t i = 0; i < location->indices.count; i++)
        if (!vkr_is(ir, location->indices.items[i], VKR_CONSTANT))
            list[count++] = &location->indices.items[i];
    if (*value)
        list[count++] = value;
    if (*comparator)
        list[count++] = comparator;
    return count;
}

void vkra_append_call(vkra_context *c, vkra_site *site)
{
    vkr_ir *out = c->out;
    const vkr_id bits_type = bits_type_of(c, site);
    site->location = vkra_locate(c, &site->path, site->form);
    site->value = site->value ? vkr_bitcast(out, bits_type, site->value) : 0;
    site->comparator = site->comparator ? vkr_bitcast(out, bits_type, site->comparator) : 0;
    vkr_id **inputs = NULL;
    const uint32_t count =
        list_inputs(out, &site->location, &site->value, &site->comparator, &inputs);
    vkr_id *operands = VKR_NEW_RAW(out->arena, vkr_id, count + 1);
    operands[0] = site->function = vkr_reserve(out);
    for (uint32_t i = 0; i < count; i++)
        operands[i + 1] = *inputs[i];
    const vkr_id old = vkr_add(out, VKR_BODY, SpvOpFunctionCall, bits_type, operands, count + 1);
    if (site->op == SpvOpAtomicStore)
        return;
    vkr_define(out, site->id, SpvOpBitcast, site->type, VKR_WORDS(old));
    vkr_append(out, VKR_BODY, site->id);
}

static void begin_function(writer *w)
{
    vkr_ir *out = w->out;
    vkr_id **inputs = NULL;
    const uint32_t count = list_inputs(out, &w->location, &w->value, &w->comparator, &inputs);
    vkr_id *types = VKR_NEW_RAW(out->arena, vkr_id, count + 1);
    types[0] = bits_type_of(w->c, w->site);
    for (uint32_t i = 0; i < count; i++)
        types[i + 1] = vkr_type_of(out, *inputs[i]);
    const vkr_id type = vkr_global(out, SpvOpTypeFunction, 0, types, count + 1);
    vkr_define(out, w->site->function, SpvOpFunction, types[0],
               VKR_WORDS(SpvFunctionControlMaskNone, type));
    vkr_append(out, VKR_BODY, w->site->function);
    for (uint32_t i = 0; i < count; i++)
        *inputs[i] = vkr_add(out, VKR_BODY, SpvOpFunctionParameter, types[i + 1], NULL, 0);
    begin_block(w, vkr_reserve(out));
}

void vkra_append_function(vkra_context *c, const vkra_site *site)
{
    writer w = {c,
                c->out,
                site,
                site->location,
                site->value,
                site->comparator,
                .relaxed = vkr_constant_u32(c->out, 0)};
    begin_function(&w);
    const vkr_id old = vkra_is_locked(site)       ? write_locked(&w)
                       : site->form == VKRA_CARRY ? write_carry(&w)
                                                  : write_swap(&w);
    VKR_EMIT(c->out, SpvOpReturnValue, 0, old);
    vkr_add(c->out, VKR_BODY, SpvOpFunctionEnd, 0, NULL, 0);
}
