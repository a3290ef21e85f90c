#include "lower/formula.h"

#include "passes/scalars.h"
#include "routines/elementary.h"

#include <string.h>

enum {
    MAX_ARITY = 3,
    /* Drivers inline every routine, and their time grows faster than the code. So a batch is a loop
     * above one cost, and once the module is large, above a lower one. */
    MAX_UNROLLED_COST = 30,
    LARGE_MODULE_COST = 64,
    MAX_UNROLLED_COST_IF_LARGE = 9,
    /* Below this, the loop costs more in run time than it saves in compiling. */
    MIN_WRAPPED_RESULTS = 64,
    RESULTS_PER_CALL = 16, /* a guess */
};

static vkr_id pick(vkrl_context *c, vkr_scalar_op less, vkr_id a, vkr_id b, bool wants_less)
{
    vkr_id is_less = vkr_compute(c->arithmetic, less, a, b, 0);
    return vkr_select(c->out, is_less, wants_less ? a : b, wants_less ? b : a);
}

/* One instruction on bits or on bools, or its result if the operands are constants. */
static vkr_id bitwise(vkrl_context *c, SpvOp op, vkr_id type, vkr_id a, vkr_id b)
{
    vkr_lane lane = {.op = op, .operand_width = 64};
    uint64_t result = 0;
    if (!vkr_constant_bits(c->out, a, &lane.operands[0]) ||
        (b && !vkr_constant_bits(c->out, b, &lane.operands[1])))
        return op == SpvOpIEqual ? vkrl_same_bits(c, a, b)
                                 : vkr_add(c->out, VKR_BODY, op, type, (vkr_id[]){a, b}, b ? 2 : 1);
    vkr_evaluate_integer(&lane, &result);
    return type == c->bool_type ? vkr_constant(c->out, type, result & 1)
                                : vkrl_bits_constant(c, result);
}

static vkr_id is_equal_or_unordered(vkrl_context *c, vkr_id a, vkr_id b)
{
    vkr_id is_less = vkr_compute(c->arithmetic, VKR_F64_LESS, a, b, 0);
    vkr_id is_greater = vkr_compute(c->arithmetic, VKR_F64_LESS, b, a, 0);
    return bitwise(c, SpvOpLogicalEqual, c->bool_type, is_less, is_greater);
}

vkr_id vkrl_compute(vkrl_context *c, uint32_t op, vkr_id a, vkr_id b)
{
    switch (op) {
    case VKRL_UMIN:
    case VKRL_UMAX:
        return pick(c, VKR_I64_ULESS, a, b, op == VKRL_UMIN);
    case VKRL_SMIN:
    case VKRL_SMAX:
        return pick(c, VKR_I64_SLESS, a, b, op == VKRL_SMIN);
    case VKRL_AND:
        return bitwise(c, SpvOpBitwiseAnd, c->bits_type, a, b);
    case VKRL_OR:
        return bitwise(c, SpvOpBitwiseOr, c->bits_type, a, b);
    case VKRL_XOR:
        return bitwise(c, SpvOpBitwiseXor, c->bits_type, a, b);
    case VKRL_SAME_BITS:
        return bitwise(c, SpvOpIEqual, c->bool_type, a, b);
    case VKRL_EQUAL_OR_UNORDERED:
        return is_equal_or_unordered(c, a, b);
    case VKRL_BOTH:
        return bitwise(c, SpvOpLogicalAnd, c->bool_type, a, b);
    case VKRL_NOT:
        return bitwise(c, SpvOpLogicalNot, c->bool_type, a, 0);
    default:
        return vkr_compute(c->arithmetic, (vkr_scalar_op)op, a, b, 0);
    }
}

static vkr_id compute_row(vkrl_context *c, uint32_t op, const vkr_id *row, uint32_t arity)
{
    if (op == VKR_F64_FMA)
        return vkr_compute(c->arithmetic, VKR_F64_FMA, row[0], row[1], row[2]);
    if (op != VKRL_DOT)
        return vkrl_compute(c, op, row[0], arity > 1 ? row[1] : 0);
    vkr_id sum = 0;
    for (uint32_t i = 0; i < arity / 2; i++) {
        vkr_id product = vkrl_compute(c, VKR_F64_MUL, row[i], row[arity / 2 + i]);
        sum = sum ? vkrl_compute(c, VKR_F64_ADD, sum, product) : product;
    }
    return sum;
}

/* The size of the exact code for one row, in additions. 0 if it is too small to matter, or if it
 * does not give bits from bits. */
static uint32_t cost_of(uint32_t op, uint32_t arity)
{
    switch (op) {
    case VKRL_DOT:
        return arity - 1;
    case VKR_F64_ADD:
    case VKR_F64_SUB:
    case VKR_F64_MUL:
        return 1;
    case VKR_F64_DIV:
    case VKR_F64_FMA:
    case VKR_F64_SQRT:
    case VKR_I64_UDIV:
    case VKR_I64_UMOD:
    case VKR_I64_SDIV:
    case VKR_I64_SREM:
    case VKR_I64_SMOD:
        return 3;
    case VKR_F64_INVERSE_SQRT:
    case VKR_F64_REM:
    case VKR_F64_MOD:
        return 6;
    default:
        return vkr_is_elementary(op) ? 6 : 0;
    }
}

static vkr_id array_of(vkrl_context *c, vkr_id element, uint32_t count)
{
    return vkr_global(c->out, SpvOpTypeArray, 0, VKR_WORDS(element, vkrl_u32(c, count)));
}

static vkr_id element_pointer(vkrl_context *c, vkr_id array, vkr_id index)
{
    vkr_id type = vkr_type_pointer(c->out, SpvStorageClassFunction, c->bits_type);
    return VKRL_EMIT(c, SpvOpAccessChain, type, array, index);
}

/* A table of operand `which` of each row; or 0, if all rows have the same. */
static vkr_id tabulate(vkrl_context *c, const vkr_id *rows, uint32_t count, uint32_t arity,
                       uint32_t which)
{
    vkr_id entries[VKRL_MAX_SCALARS];
    bool varies = false;
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = rows[i * arity + which];
        varies |= entries[i] != entries[0];
    }
    if (!varies)
        return 0;
    vkr_id type = array_of(c, c->bits_type, count);
    vkr_id table = vkrl_temporary(c, type);
    VKRL_EMIT(c, SpvOpStore, 0, table, vkr_construct(c->out, type, entries, count));
    return table;
}

static vkrl_numbers roll(vkrl_context *c, uint32_t op, const vkr_id *rows, uint32_t count,
                         uint32_t arity)
{
    vkr_id tables[2 * VKRL_MAX_COMPONENTS];
    vkr_id row[2 * VKRL_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < arity; i++)
        tables[i] = tabulate(c, rows, count, arity, i);
    vkr_id results_type = array_of(c, c->bits_type, count);
    vkr_id results = vkrl_temporary(c, results_type);

    vkrl_loop loop = vkrl_begin_loop(c, vkrl_u32(c, count));
    for (uint32_t i = 0; i < arity; i++)
        row[i] = tables[i] ? VKRL_EMIT(c, SpvOpLoad, c->bits_type,
                                       element_pointer(c, tables[i], loop.index))
                           : rows[i];
    vkr_id result = compute_row(c, op, row, arity);
    VKRL_EMIT(c, SpvOpStore, 0, element_pointer(c, results, loop.index), result);
    vkrl_end_loop(c, &loop);

    vkr_id all = VKRL_EMIT(c, SpvOpLoad, results_type, results);
    vkrl_numbers numbers = {.count = count};
    for (uint32_t i = 0; i < count; i++)
        numbers.at[i] = VKRL_EMIT(c, SpvOpCompositeExtract, c->bits_type, all, i);
    return numbers;
}

vkrl_numbers vkrl_batch(vkrl_context *c, uint32_t op, const vkr_id *rows, uint32_t count,
                        uint32_t arity)
{
    uint32_t cost = vkr_numbers_are_bits(c->arithmetic) ? cost_of(op, arity) : 0;
    uint32_t limit =
        c->arithmetic_cost > LARGE_MODULE_COST ? MAX_UNROLLED_COST_IF_LARGE : MAX_UNROLLED_COST;
    uint32_t constants = 0;
    while (constants < count * arity && vkr_is(c->out, rows[constants], VKR_CONSTANT))
        constants++;
    cost = constants == count * arity ? 0 : cost;
    bool rolls = count > 1 && count * cost > limit && !c->options->uses_few_kinds;
    c->arithmetic_cost += rolls ? cost : count * cost;
    if (rolls)
        return roll(c, op, rows, count, arity);
    vkrl_numbers numbers = {.count = count};
    for (uint32_t i = 0; i < count; i++)
        numbers.at[i] = compute_row(c, op, rows + (size_t)i * arity, arity);
    return numbers;
}

/* lavapipe's barriers suspend a coroutine. LLVM then copies all the arithmetic behind each value
 * that outlives one, in time that grows with the square of it, unless the value left a loop. */
vkr_id vkrl_start_of_wrapping(const vkrl_context *c, vkr_id first, vkr_id barrier)
{
    vkr_id start = barrier;
    uint64_t results = 0;
    bool wraps =
        (c->options->target->weaknesses & VKREFIT_BAD_AT_BARRIERS) && !c->options->uses_few_kinds;
    for (vkr_id id = first; wraps && id < barrier; id++) {
        SpvOp op = vkr_op(c->source, id);
        bool computes = (op >= SpvOpIAdd && op <= SpvOpDot) || op == SpvOpExtInst;
        if (op == SpvOpFunctionCall)
            results += RESULTS_PER_CALL;
        else if (computes && vkrl_has_wide_type(c, id))
            results += vkrl_value_layout(c, id)->cells;
        if (results && start == barrier)
            start = id;
    }
    return results >= MIN_WRAPPED_RESULTS ? start : barrier;
}

static vkrl_numbers apply(vkrl_context *c, uint32_t op, const vkrl_numbers *operands,
                          uint32_t arity)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < arity; i++)
        count = operands[i].count > count ? operands[i].count : count;
    vkr_id rows[VKRL_MAX_SCALARS * MAX_ARITY] = {0};
    for (uint32_t i = 0; i < count * arity; i++)
        rows[i] = vkrl_number(c, &operands[i % arity], i / arity);
    return vkrl_batch(c, op, rows, count, arity);
}

vkrl_numbers vkrl_single(vkr_id number)
{
    return (vkrl_numbers){1, {number}};
}

vkrl_numbers vkrl_real(vkrl_context *c, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return vkrl_single(vkr_number_constant(c->arithmetic, bits));
}

vkrl_numbers vkrl_integer(vkrl_context *c, uint64_t value)
{
    return vkrl_single(vkrl_bits_constant(c, value));
}

vkrl_numbers vkrl_unary(vkrl_context *c, uint32_t op, vkrl_numbers a)
{
    return apply(c, op, &a, 1);
}

vkrl_numbers vkrl_binary(vkrl_context *c, uint32_t op, vkrl_numbers a, vkrl_numbers b)
{
    return apply(c, op, (const vkrl_numbers[]){a, b}, 2);
}

vkrl_numbers vkrl_choose(vkrl_context *c, vkrl_numbers condition, vkrl_numbers if_true,
                         vkrl_numbers if_false)
{
    vkrl_numbers result = {.count =
                               condition.count > if_true.count ? condition.count : if_true.count};
    for (uint32_t i = 0; i < result.count; i++)
        result.at[i] = vkr_select(c->out, vkrl_number(c, &condition, i),
                                  vkrl_number(c, &if_true, i), vkrl_number(c, &if_false, i));
    return result;
}

bool vkrl_lower_listed(vkrl_context *c, vkr_id id, uint32_t instruction, uint32_t word,
                       const vkrl_operation *list, size_t count)
{
    for (const vkrl_operation *at = list; at < list + count; at++) {
        if (at->instruction != instruction)
            continue;
        vkrl_numbers operands[MAX_ARITY];
        for (uint32_t i = 0; i < at->arity; i++)
            operands[i] = vkrl_numbers_at(c, id, word + i);
        vkrl_numbers result = apply(c, at->op, operands, at->arity);
        vkrl_set_numbers(c, id, &result);
        return true;
    }
    return false;
}

bool vkrl_lower_comparison(vkrl_context *c, vkr_id id, const vkrl_comparison *list, size_t count)
{
    SpvOp instruction = vkr_op(c->source, id);
    for (const vkrl_comparison *at = list; at < list + count; at++) {
        if (instruction != at->instruction && instruction != at->negation)
            continue;
        vkrl_numbers a = vkrl_numbers_at(c, id, at->swaps ? 4 : 3);
        vkrl_numbers result = vkrl_binary(c, at->op, a, vkrl_numbers_at(c, id, at->swaps ? 3 : 4));
        if (instruction == at->negation)
            result = vkrl_unary(c, VKRL_NOT, result);
        vkrl_set_numbers(c, id, &result);
        return true;
    }
    return false;
}
