/* Adds the audit's checks as ordinary instructions on doubles, which are then lowered with the
 * rest.
 *
 * A check looks at the operands' bits and foresees the size of the result. Those bits are intact
 * however far out of range a loaded value is, and a product that a driver may fuse with a sum gets
 * no second use, so results stay the same. Each invocation counts in variables of its own, without
 * a branch, and adds them to the counts when it ends. */
#include "audit/audit.h"
#include "audit/range.h"
#include "module/globals.h"

enum {
    MAX_SCALARS = 16,
    TOO_SMALL = 0,
    TOO_LARGE = 1,
    COUNT_KINDS,
};

typedef struct auditor {
    const vkr_ir *source;
    vkr_ir *out;
    vkr_range range;
    vkr_id bool_type, uint_type, int_type;
    vkr_id tallies[COUNT_KINDS];
    vkr_id report; /* the function that adds them to the counts */
} auditor;

typedef struct measure {
    vkr_id size;
    vkr_id is_ordinary; /* neither zero, infinite nor NaN; the size means nothing otherwise */
    vkr_id rank;        /* the high word without the sign, and 1 for what only the low one has */
} measure;

typedef struct measures {
    uint32_t count;
    measure at[MAX_SCALARS];
} measures;

/* ---- Sizes ---- */

static vkr_id with_word(auditor *a, SpvOp op, vkr_id type, vkr_id x, uint32_t word)
{
    return VKR_EMIT(a->out, op, type, x, vkr_constant(a->out, vkr_type_of(a->out, x), word));
}

static vkr_id both(auditor *a, vkr_id x, vkr_id y)
{
    return VKR_EMIT(a->out, SpvOpLogicalAnd, a->bool_type, x, y);
}

static measure measure_rank(auditor *a, vkr_id rank)
{
    vkr_id top = with_word(a, SpvOpShiftRightLogical, a->uint_type, rank, VKR_SIZE_SHIFT);
    vkr_id below = with_word(a, SpvOpISub, a->uint_type, rank, 1);
    measure of = {.rank = rank};
    of.size =
        with_word(a, SpvOpISub, a->int_type, vkr_bitcast(a->out, a->int_type, top), VKR_SIZE_BIAS);
    of.is_ordinary = with_word(a, SpvOpULessThan, a->bool_type, below, VKR_INFINITE_HIGH_WORD - 1);
    return of;
}

static void add_measures(auditor *a, vkr_id value, measures *list)
{
    vkr_ir *out = a->out;
    const uint32_t parts = vkr_part_count(out, vkr_type_of(out, value));
    for (uint32_t i = 0; i < parts && list->count < MAX_SCALARS; i++)
        add_measures(a, vkr_extract(out, value, i), list);
    if (parts)
        return;
    vkr_id words = VKR_EMIT(out, SpvOpBitcast, vkr_type_vector(out, a->uint_type, 2), value);
    vkr_id high =
        with_word(a, SpvOpBitwiseAnd, a->uint_type, vkr_extract(out, words, 1), INT32_MAX);
    vkr_id has_low = with_word(a, SpvOpINotEqual, a->bool_type, vkr_extract(out, words, 0), 0);
    vkr_id marked = with_word(a, SpvOpBitwiseOr, a->uint_type, high, 1);
    list->at[list->count++] = measure_rank(a, vkr_select(out, has_low, marked, high));
}

/* None if it is not made of doubles. */
static measures measures_of(auditor *a, vkr_id value)
{
    measures list = {0};
    if (vkr_is_made_of_doubles(a->out, vkr_type_of(a->out, value)))
        add_measures(a, value, &list);
    return list;
}

/* A small term of a sum may vanish without harm, so only the largest counts. */
static measure largest(auditor *a, const measure *first, uint32_t count)
{
    vkr_id rank = first->rank;
    for (const measure *next = first + 1; next < first + count; next++) {
        vkr_id is_larger = VKR_EMIT(a->out, SpvOpULessThan, a->bool_type, rank, next->rank);
        rank = vkr_select(a->out, is_larger, next->rank, rank);
    }
    return measure_rank(a, rank);
}

static measure combined(auditor *a, SpvOp op, measure x, measure y)
{
    vkr_id size = VKR_EMIT(a->out, op, a->int_type, x.size, y.size);
    return (measure){size, both(a, x.is_ordinary, y.is_ordinary), 0};
}

/* ---- Checks ---- */

static void tally(auditor *a, unsigned kind, vkr_id condition)
{
    vkr_id old = VKR_EMIT(a->out, SpvOpLoad, a->uint_type, a->tallies[kind]);
    vkr_id more = with_word(a, SpvOpIAdd, a->uint_type, old, 1);
    VKR_EMIT(a->out, SpvOpStore, 0, a->tallies[kind], vkr_select(a->out, condition, more, old));
}

/* `smallness_matters` may be 0, for always. */
static void check_if(auditor *a, measure value, vkr_id smallness_matters)
{
    vkr_id small = with_word(a, SpvOpSLessThan, a->bool_type, value.size, (uint32_t)a->range.least);
    small = smallness_matters ? both(a, small, smallness_matters) : small;
    tally(a, TOO_SMALL, both(a, small, value.is_ordinary));
    vkr_id large =
        with_word(a, SpvOpSGreaterThanEqual, a->bool_type, value.size, (uint32_t)a->range.end);
    tally(a, TOO_LARGE, both(a, large, value.is_ordinary));
}

static void check(auditor *a, measure value)
{
    check_if(a, value, 0);
}

static void check_each_pair(auditor *a, vkr_growth growth, const measures *operands)
{
    for (uint32_t i = 0; i < operands[0].count; i++) {
        measure result = combined(a, growth == VKR_DIVIDES ? SpvOpISub : SpvOpIAdd,
                                  operands[0].at[i], operands[1].at[i % operands[1].count]);
        vkr_id stands_alone = 0;
        if (growth == VKR_FUSES && i < operands[2].count)
            stands_alone = with_word(a, SpvOpIEqual, a->bool_type, operands[2].at[i].rank, 0);
        check_if(a, result, stands_alone);
    }
}

static void check_squares(auditor *a, const measures *vector)
{
    if (vector->count < 2)
        return;
    measure component = largest(a, vector->at, vector->count);
    check(a, combined(a, SpvOpIAdd, component, component));
}

static void check_columns(auditor *a, const measures *matrix)
{
    uint32_t rows = 2;
    while (rows * rows < matrix->count)
        rows++;
    measure term = largest(a, matrix->at, matrix->count < rows ? matrix->count : rows);
    for (uint32_t first = rows; first + rows <= matrix->count; first += rows)
        term = combined(a, SpvOpIAdd, term, largest(a, matrix->at + first, rows));
    check(a, term);
}

/* An ordinary operand gives these functions an ordinary result, or NaN. */
static void check_result(auditor *a, vkr_id id, const measures *operand)
{
    const measures result = measures_of(a, id);
    for (uint32_t i = 0; i < result.count && i < operand->count; i++) {
        check(a, result.at[i]);
        vkr_id is_zero = with_word(a, SpvOpIEqual, a->bool_type, result.at[i].rank, 0);
        tally(a, TOO_SMALL, both(a, is_zero, operand->at[i].is_ordinary));
        vkr_id is_infinite =
            with_word(a, SpvOpIEqual, a->bool_type, result.at[i].rank, VKR_INFINITE_HIGH_WORD);
        tally(a, TOO_LARGE, both(a, is_infinite, operand->at[i].is_ordinary));
    }
}

static void check_growth(auditor *a, vkr_id id, vkr_double_use use, const measures *operands)
{
    const vkr_growth growth = use.growth;
    const uint32_t *words = vkr_words(a->source, id) + use.first_operand;
    if (growth == VKR_SUMS_SQUARES) {
        check_squares(a, &operands[0]);
    } else if (growth == VKR_MULTIPLIES_COLUMNS) {
        check_columns(a, &operands[0]);
    } else if (growth == VKR_GROWS_QUICKLY) {
        check_result(a, id, &operands[0]);
    } else if (growth == VKR_KEEPS_SIZE || !operands[1].count) {
        return;
    } else if (growth == VKR_SUMS_SQUARED_DIFFERENCES) {
        vkr_id type = vkr_type_of(a->source, words[0]);
        measures difference = measures_of(a, VKR_EMIT(a->out, SpvOpFSub, type, words[0], words[1]));
        check_squares(a, &difference);
    } else if (growth == VKR_SUMS_PRODUCTS) {
        measure first = largest(a, operands[0].at, operands[0].count);
        check(a, combined(a, SpvOpIAdd, first, largest(a, operands[1].at, operands[1].count)));
    } else {
        check_each_pair(a, growth, operands);
    }
}

static void audit(auditor *a, vkr_id id, vkr_double_use use)
{
    const vkr_ir *source = a->source;
    measures operands[3] = {0};
    for (uint32_t i = 0; i < VKR_COUNT_OF(operands); i++) {
        vkr_id operand = vkr_operand(source, id, use.first_operand + i);
        /* The check of the arithmetic that made it has foreseen its size. */
        bool is_foreseen = vkr_use_of(source, operand).growth != VKR_ONLY_MOVES;
        if (is_foreseen && use.growth == VKR_KEEPS_SIZE)
            continue;
        operands[i] = measures_of(a, operand);
        for (uint32_t k = 0; !is_foreseen && k < operands[i].count; k++)
            check(a, operands[i].at[k]);
    }
    if (operands[0].count)
        check_growth(a, id, use, operands);
}

/* ---- Reporting ---- */

static vkr_id add_atomically(auditor *a, vkr_addressed_words counts, uint32_t index, vkr_id amount)
{
    vkr_id pointer = vkr_addressed_word(a->out, counts, vkr_constant_u32(a->out, index));
    vkr_id scope = vkr_constant_u32(a->out, vkr_widest_scope(a->out));
    return VKR_EMIT(a->out, SpvOpAtomicIAdd, a->uint_type, pointer, scope,
                    vkr_constant_u32(a->out, SpvMemorySemanticsMaskNone), amount);
}

static void report_tally(auditor *a, vkr_addressed_words counts, unsigned kind)
{
    vkr_ir *out = a->out;
    const vkr_id zero = vkr_constant_u32(out, 0);
    const vkr_id adding = vkr_reserve(out);
    const vkr_id merge = vkr_reserve(out);
    vkr_id amount = VKR_EMIT(out, SpvOpLoad, a->uint_type, a->tallies[kind]);
    vkr_id has_any = VKR_EMIT(out, SpvOpINotEqual, a->bool_type, amount, zero);
    VKR_EMIT(out, SpvOpSelectionMerge, 0, merge, SpvSelectionControlMaskNone);
    VKR_EMIT(out, SpvOpBranchConditional, 0, has_any, adding, merge);
    vkr_begin_block(out, adding);
    vkr_id sum =
        VKR_EMIT(out, SpvOpIAdd, a->uint_type, add_atomically(a, counts, 2 * kind, amount), amount);
    vkr_id carries = VKR_EMIT(out, SpvOpULessThan, a->bool_type, sum, amount);
    add_atomically(a, counts, 2 * kind + 1,
                   vkr_select(out, carries, vkr_constant_u32(out, 1), zero));
    VKR_EMIT(out, SpvOpStore, 0, a->tallies[kind], zero);
    VKR_EMIT(out, SpvOpBranch, 0, merge);
    vkr_begin_block(out, merge);
}

static void write_report(auditor *a, vkr_id void_type, uint64_t address)
{
    vkr_ir *out = a->out;
    const vkr_addressed_words counts = vkr_words_at_address(out, address, true);
    vkr_id type = vkr_global(out, SpvOpTypeFunction, 0, VKR_WORDS(void_type));
    vkr_define(out, a->report, SpvOpFunction, void_type,
               VKR_WORDS(SpvFunctionControlMaskNone, type));
    vkr_append(out, VKR_BODY, a->report);
    vkr_begin_block(out, vkr_reserve(out));
    for (unsigned kind = 0; kind < COUNT_KINDS; kind++)
        report_tally(a, counts, kind);
    vkr_add(out, VKR_BODY, SpvOpReturn, 0, NULL, 0);
    vkr_add(out, VKR_BODY, SpvOpFunctionEnd, 0, NULL, 0);
}

/* After these, the invocation's writes may have no effect. */
static bool may_end_invocation(SpvOp op)
{
    return op == SpvOpKill || op == SpvOpTerminateInvocation ||
           op == SpvOpDemoteToHelperInvocation || op == SpvOpIgnoreIntersectionKHR ||
           op == SpvOpTerminateRayKHR || op == SpvOpIgnoreIntersectionNV ||
           op == SpvOpTerminateRayNV || op == SpvOpEmitMeshTasksEXT ||
           op == SpvOpReportIntersectionKHR;
}

void vkr_add_audit(const vkr_ir *source, vkr_ir *out, vkrefit_fp64 precision, uint64_t address)
{
    auditor a = {source, out, .range = vkr_range_of(precision), .bool_type = vkr_type_bool(out)};
    a.uint_type = vkr_type_int(out, 32, false);
    a.int_type = vkr_type_int(out, 32, true);
    a.report = vkr_reserve(out);
    for (unsigned kind = 0; kind < COUNT_KINDS; kind++)
        a.tallies[kind] = vkr_private_variable(out, a.uint_type, vkr_constant_u32(out, 0));
    const vkr_id void_type = vkr_global(out, SpvOpTypeVoid, 0, NULL, 0);
    bool *is_entry_point = VKR_NEW(out->arena, bool, source->function_count);
    VKR_EACH_ID (entry, source->sections[VKR_ENTRY_POINTS])
        is_entry_point[source->position[vkr_words(source, entry)[2]]] = true;

    for (uint32_t i = 0; i < source->function_count; i++) {
        for (vkr_id id = vkr_start_of(&source->functions[i]); id <= source->functions[i].end;
             id++) {
            SpvOp op = vkr_op(source, id);
            if (may_end_invocation(op) || (op == SpvOpReturn && is_entry_point[i]))
                VKR_EMIT(out, SpvOpFunctionCall, void_type, a.report);
            vkr_append(out, VKR_BODY, id);
            vkr_double_use use = vkr_use_of(source, id);
            if (use.growth != VKR_ONLY_MOVES)
                audit(&a, id, use);
        }
    }
    write_report(&a, void_type, address);
}
