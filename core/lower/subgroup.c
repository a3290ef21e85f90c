/* Subgroup operations. A module may have asked for just one class of them, so each is built from
 * 32-bit operations of its own class. */
#include "lower/formula.h"
#include "lower/instructions.h"

enum {
    AMD_SWIZZLE = 1,
    AMD_WRITE_INVOCATION = 3,
    /* The words of a reduction or scan. */
    OPERATION_WORD = 4,
    VALUE_WORD = 5,
    CLUSTER_WORD = 6,
};

#define INFINITY_BITS 0x7ff0000000000000u
#define ONE_BITS 0x3ff0000000000000u
#define SIGN_BIT 0x8000000000000000u

typedef struct reduction {
    /* The non-uniform instruction, and the two that SPV_AMD_shader_ballot allows. */
    uint16_t instruction, uniform, amd;
    uint16_t op;
    uint64_t identity;
} reduction;

static const reduction reductions[] = {
    {SpvOpGroupNonUniformIAdd, SpvOpGroupIAdd, SpvOpGroupIAddNonUniformAMD, VKR_I64_ADD, 0},
    {SpvOpGroupNonUniformFAdd, SpvOpGroupFAdd, SpvOpGroupFAddNonUniformAMD, VKR_F64_ADD, 0},
    {SpvOpGroupNonUniformIMul, 0, 0, VKR_I64_MUL, 1},
    {SpvOpGroupNonUniformFMul, 0, 0, VKR_F64_MUL, ONE_BITS},
    {SpvOpGroupNonUniformSMin, SpvOpGroupSMin, SpvOpGroupSMinNonUniformAMD, VKRL_SMIN, INT64_MAX},
    {SpvOpGroupNonUniformUMin, SpvOpGroupUMin, SpvOpGroupUMinNonUniformAMD, VKRL_UMIN, UINT64_MAX},
    {SpvOpGroupNonUniformFMin, SpvOpGroupFMin, SpvOpGroupFMinNonUniformAMD, VKR_F64_MIN,
     INFINITY_BITS},
    {SpvOpGroupNonUniformSMax, SpvOpGroupSMax, SpvOpGroupSMaxNonUniformAMD, VKRL_SMAX, SIGN_BIT},
    {SpvOpGroupNonUniformUMax, SpvOpGroupUMax, SpvOpGroupUMaxNonUniformAMD, VKRL_UMAX, 0},
    {SpvOpGroupNonUniformFMax, SpvOpGroupFMax, SpvOpGroupFMaxNonUniformAMD, VKR_F64_MAX,
     SIGN_BIT | INFINITY_BITS},
};

/* A source instruction, to be emitted again and again with other opcodes and operands. */
typedef struct group {
    vkrl_context *c;
    uint32_t *words;
    uint32_t count;
    uint32_t value_word;
} group;

static group group_of(vkrl_context *c, vkr_id id, uint32_t value_word)
{
    vkrl_operand(c, id, value_word);
    return (group){c, vkrl_draft(c, id), vkr_word_count(c->source, id), value_word};
}

static vkr_id across(const group *g, uint32_t op, vkr_id type, vkr_id value)
{
    g->words[g->value_word] = value;
    return vkr_add(g->c->out, VKR_BODY, op, type, g->words + 3, g->count - 3);
}

/* For instructions that treat each word alike, and whose last wide operand is at `last_word`. */
static void lower_by_words(vkrl_context *c, vkr_id id, uint32_t value_word, uint32_t last_word)
{
    group g = group_of(c, id, value_word);
    vkrl_numbers last = vkrl_bits_of(c, vkrl_operand(c, id, last_word));
    vkrl_numbers bits =
        last_word == value_word ? last : vkrl_bits_of(c, vkrl_operand(c, id, value_word));
    for (uint32_t i = 0; i < bits.count; i++) {
        g.words[last_word] = vkrl_number(c, &last, i);
        bits.at[i] = across(&g, vkr_op(c->source, id), c->bits_type, bits.at[i]);
    }
    vkrl_set_bits(c, id, &bits);
}

/* Bits that are the same just if the values are equal, or the same NaN. */
static vkr_id comparable_bits(vkrl_context *c, vkrl_scalar scalar, bool is_float)
{
    if (!is_float)
        return scalar.bits;
    vkr_id bits = vkrl_to_bits(c, scalar);
    vkr_id is_negative_zero = vkrl_same_bits(c, bits, vkrl_bits_constant(c, SIGN_BIT));
    return vkr_select(c->out, is_negative_zero, c->zero_bits, bits);
}

/* AllEqual and Partition: what holds of each word, and'ed. */
static void lower_equality(vkrl_context *c, vkr_id id, uint32_t value_word)
{
    group g = group_of(c, id, value_word);
    vkr_id value = vkrl_operand(c, id, value_word);
    vkr_id type = vkr_type_of(c->source, id);
    uint32_t op = vkr_op(c->source, id);
    uint32_t count = vkrl_value_layout(c, value)->cells;
    const vkrl_scalar *scalars = vkrl_scalars_of(c, value, count);
    bool is_vote = type == c->bool_type;
    bool is_float = vkrl_holds_floats(c, value);
    vkr_id result = 0;
    for (uint32_t i = 0; i < count; i++) {
        vkr_id bits = comparable_bits(c, scalars[i], is_float);
        /* SwiftShader looks only at the first component of a vector. */
        for (uint32_t word = 0; word < 2; word++) {
            vkr_id same = across(&g, op, type, vkrl_word(c, bits, word));
            result = result ? VKRL_EMIT(c, is_vote ? SpvOpLogicalAnd : SpvOpBitwiseAnd, type,
                                        result, same)
                            : same;
        }
        /* If all have the same bits, all agree on whether that is a NaN. */
        if (is_vote && is_float) {
            vkr_id is_nan = vkrl_compute(c, VKR_F64_IS_NAN, scalars[i].number, 0);
            result = vkrl_compute(c, VKRL_BOTH, result, vkrl_compute(c, VKRL_NOT, is_nan, 0));
        }
    }
    vkrl_set_plain(c, id, result);
}

/* A reduction or scan is a loop. In each round one invocation gives its value to all, and those
 * that it counts for take it in, so all get the same rounding. */
typedef struct scan {
    group group;
    const reduction *reduction;
    uint32_t add; /* the opcode that sums integers */
    bool is_clustered, is_dual;
    vkr_id rank;   /* of this invocation among the active ones; not known in a cluster */
    vkr_id rounds; /* the same for all that take part in the loop */
    vkr_id limit;  /* the rounds that count for this invocation */
} scan;

static void count_invocations(scan *s)
{
    vkrl_context *c = s->group.c;
    uint32_t *operation = &s->group.words[OPERATION_WORD];
    s->is_clustered = *operation == SpvGroupOperationClusteredReduce;
    if (s->is_clustered) {
        if (s->group.count <= CLUSTER_WORD)
            vkrl_invalid(c, "the cluster size is missing");
        uint64_t size = 0;
        s->rounds = s->group.words[CLUSTER_WORD];
        s->rounds =
            vkr_scalar_bits(c->out, s->rounds, &size) ? vkrl_u32(c, (uint32_t)size) : s->rounds;
        s->limit = across(&s->group, s->add, c->uint_type, c->one);
        return;
    }
    uint32_t reduce = *operation >= SpvGroupOperationPartitionedReduceNV
                          ? SpvGroupOperationPartitionedReduceNV
                          : SpvGroupOperationReduce;
    uint32_t kind = *operation - reduce;
    *operation = reduce + SpvGroupOperationExclusiveScan;
    s->rank = across(&s->group, s->add, c->uint_type, c->one);
    *operation = reduce;
    s->rounds = across(&s->group, s->add, c->uint_type, c->one);
    s->limit = kind == SpvGroupOperationReduce ? s->rounds : s->rank;
    if (kind == SpvGroupOperationInclusiveScan)
        s->limit = VKRL_EMIT(c, SpvOpIAdd, c->uint_type, s->rank, c->one);
}

static vkr_id share_by_rank(const scan *s, const vkrl_loop *loop, vkr_id bits)
{
    vkrl_context *c = s->group.c;
    vkr_id is_mine = VKRL_EMIT(c, SpvOpIEqual, c->bool_type, s->rank, loop->index);
    return across(&s->group, s->add, c->bits_type, vkr_select(c->out, is_mine, bits, c->zero_bits));
}

/* Clustered operations alone cannot number the invocations, so values go in the order of their
 * bits. Equal ones wait until there has been a round for each. */
static vkr_id share_by_value(const scan *s, const vkrl_loop *loop, vkr_id bits,
                             vkr_id waits_variable)
{
    vkrl_context *c = s->group.c;
    vkr_id most = vkrl_u32(c, UINT32_MAX);
    vkr_id waits = VKRL_EMIT(c, SpvOpLoad, c->bool_type, waits_variable);
    vkr_id is_least = waits;
    vkr_id least[2];
    for (uint32_t i = 2; i-- > 0;) {
        vkr_id word = vkrl_word(c, bits, i);
        least[i] = across(&s->group, SpvOpGroupNonUniformUMin, c->uint_type,
                          vkr_select(c->out, is_least, word, most));
        is_least = vkrl_compute(c, VKRL_BOTH, is_least,
                                VKRL_EMIT(c, SpvOpIEqual, c->bool_type, word, least[i]));
    }
    vkr_id is_later = vkrl_compute(c, VKRL_BOTH, waits, vkrl_compute(c, VKRL_NOT, is_least, 0));
    vkr_id so_far =
        across(&s->group, s->add, c->uint_type, vkr_select(c->out, is_later, c->zero, c->one));
    vkr_id round = VKRL_EMIT(c, SpvOpIAdd, c->uint_type, loop->index, c->one);
    vkr_id is_last = VKRL_EMIT(c, SpvOpIEqual, c->bool_type, round, so_far);
    VKRL_EMIT(c, SpvOpStore, 0, waits_variable, vkr_select(c->out, is_last, is_later, waits));
    return vkrl_pair(c, least[0], least[1]);
}

static vkr_id scan_one(const scan *s, vkr_id bits)
{
    vkrl_context *c = s->group.c;
    vkr_id identity = s->is_dual ? vkr_number_constant(c->arithmetic, s->reduction->identity)
                                 : vkrl_bits_constant(c, s->reduction->identity);
    vkr_id type = vkr_type_of(c->out, identity);
    vkr_id total = vkrl_temporary(c, type);
    VKRL_EMIT(c, SpvOpStore, 0, total, identity);
    vkr_id waits = s->is_clustered ? vkrl_temporary(c, c->bool_type) : 0;
    if (waits)
        VKRL_EMIT(c, SpvOpStore, 0, waits, vkr_constant(c->out, c->bool_type, true));

    vkrl_loop loop = vkrl_begin_loop(c, s->rounds);
    vkr_id shared = waits ? share_by_value(s, &loop, bits, waits) : share_by_rank(s, &loop, bits);
    vkr_id value = vkrl_from_bits(c, s->is_dual, shared).number;
    vkr_id old = VKRL_EMIT(c, SpvOpLoad, type, total);
    vkr_id combined = vkrl_compute(c, s->reduction->op, old, value);
    /* Combining with the identity would change a -0 or a NaN. */
    combined = vkr_select(c->out, vkrl_equals(c, loop.index, 0), value, combined);
    vkr_id counts = VKRL_EMIT(c, SpvOpULessThan, c->bool_type, loop.index, s->limit);
    VKRL_EMIT(c, SpvOpStore, 0, total, vkr_select(c->out, counts, combined, old));
    vkrl_end_loop(c, &loop);
    return VKRL_EMIT(c, SpvOpLoad, type, total);
}

static bool lower_scan(vkrl_context *c, vkr_id id)
{
    uint32_t op = vkr_op(c->source, id);
    for (const reduction *r = reductions; r < reductions + VKR_COUNT_OF(reductions); r++) {
        if (op != r->instruction && op != r->uniform && op != r->amd)
            continue;
        scan s = {group_of(c, id, VALUE_WORD), r, .is_dual = vkrl_value_layout(c, id)->is_dual};
        s.add = op == r->instruction ? reductions->instruction
                : op == r->uniform   ? reductions->uniform
                                     : reductions->amd;
        vkrl_numbers values = vkrl_bits_of(c, vkrl_operand(c, id, VALUE_WORD));
        count_invocations(&s);
        for (uint32_t i = 0; i < values.count; i++)
            values.at[i] = scan_one(&s, values.at[i]);
        vkrl_set_numbers(c, id, &values);
        return true;
    }
    return false;
}

/* The word of the value, for an instruction that moves bits or combines each on its own; or 0. */
static uint32_t moved_word(const vkrl_context *c, vkr_id id)
{
    uint32_t instruction = vkr_word(c->source, id, 4);
    switch ((uint32_t)vkr_op(c->source, id)) {
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupReadInvocationKHR:
        return 3;
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpGroupNonUniformShuffle:
    case SpvOpGroupNonUniformShuffleXor:
    case SpvOpGroupNonUniformShuffleUp:
    case SpvOpGroupNonUniformShuffleDown:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformQuadSwap:
    case SpvOpGroupBroadcast:
    case SpvOpGroupNonUniformRotateKHR:
        return 4;
    case SpvOpGroupNonUniformBitwiseAnd:
    case SpvOpGroupNonUniformBitwiseOr:
    case SpvOpGroupNonUniformBitwiseXor:
        return VALUE_WORD;
    default:
        return vkrl_is_from_set(c, id, "SPV_AMD_shader_ballot") && instruction >= AMD_SWIZZLE &&
                       instruction <= AMD_WRITE_INVOCATION
                   ? 5
                   : 0;
    }
}

bool vkrl_lower_subgroup(vkrl_context *c, vkr_id id)
{
    SpvOp op = vkr_op(c->source, id);
    if (op == SpvOpGroupNonUniformAllEqual || op == SpvOpSubgroupAllEqualKHR ||
        op == SpvOpGroupNonUniformPartitionNV) {
        lower_equality(c, id, op == SpvOpGroupNonUniformAllEqual ? 4 : 3);
        return true;
    }
    if (!vkrl_has_wide_type(c, id))
        return false;
    uint32_t word = moved_word(c, id);
    if (!word)
        return lower_scan(c, id);
    bool has_two_values = op == SpvOpExtInst && vkr_word(c->source, id, 4) == AMD_WRITE_INVOCATION;
    lower_by_words(c, id, word, word + has_two_values);
    return true;
}
