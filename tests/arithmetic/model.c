#include "model_lanes.h"

#include <spirv.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_WORDS = 5,
    MAX_LANES = 8,
    MAX_CALL_DEPTH = 8,
};

/* What an ID stands for. Shaders do not recurse, so each needs only one. */
typedef struct entry {
    const uint32_t *definition;
    uint32_t size; /* in words: of a type, or of a value */
    lane lanes[MAX_LANES];
    uint32_t *pointer; /* to the words of a buffer or variable */
    uint32_t *storage;
    uint32_t binding;
    bool is_precise, is_bound, is_invocation;
} entry;

struct model {
    const uint32_t *code, *end;
    entry *ids;
    uint32_t main, invocation[3];
    liberties taken;
    uint64_t seed;
};

const vkrefit_target *model_target(const char *name)
{
    for (uint32_t i = 0; vkrefit_target_at(i); i++) {
        if (!strcmp(vkrefit_target_at(i)->name, name))
            return vkrefit_target_at(i);
    }
    test_fail("there is no target %s", name);
}

static uint32_t opcode_of(const uint32_t *at)
{
    return at[0] & SpvOpCodeMask;
}

static uint32_t length_of(const uint32_t *at)
{
    return at[0] >> SpvWordCountShift;
}

/* Goes to a part of a composite type, and gives its offset. */
static uint32_t enter(const model *m, uint32_t *type, uint32_t index)
{
    const uint32_t *composite = m->ids[*type].definition;
    if (opcode_of(composite) != SpvOpTypeStruct) {
        *type = composite[2];
        return index * m->ids[*type].size;
    }
    uint32_t offset = 0;
    for (uint32_t i = 0; i < index; i++)
        offset += m->ids[composite[2 + i]].size;
    *type = composite[2 + index];
    return offset;
}

static uint32_t type_of(const model *m, uint32_t value)
{
    return m->ids[value].definition[1];
}

static uint32_t pointee_of(const model *m, uint32_t pointer)
{
    return m->ids[type_of(m, pointer)].definition[3];
}

static void declare_type(model *m, const uint32_t *at)
{
    entry *type = &m->ids[at[1]];
    type->definition = at;
    type->size = opcode_of(at) <= SpvOpTypeFloat && opcode_of(at) != SpvOpTypeVoid;
    if (opcode_of(at) == SpvOpTypeVector)
        type->size = at[3];
    if (opcode_of(at) == SpvOpTypeArray)
        type->size = m->ids[at[2]].size * m->ids[at[3]].lanes[0].bits;
    for (uint32_t i = 2; opcode_of(at) == SpvOpTypeStruct && i < length_of(at); i++)
        type->size += m->ids[at[i]].size;
}

static void concatenate(model *m, const uint32_t *at)
{
    lane *out = m->ids[at[2]].lanes;
    for (uint32_t i = 3; i < length_of(at); out += m->ids[at[i++]].size)
        memcpy(out, m->ids[at[i]].lanes, m->ids[at[i]].size * sizeof *out);
}

static void declare_value(model *m, const uint32_t *at, void *const bindings[2])
{
    entry *value = &m->ids[at[2]];
    value->definition = at;
    value->size = m->ids[at[1]].size;
    assert_true(value->size <= MAX_LANES);
    if (opcode_of(at) == SpvOpConstant || opcode_of(at) == SpvOpConstantTrue)
        value->lanes[0].bits = opcode_of(at) == SpvOpConstant ? at[3] : 1;
    if (opcode_of(at) == SpvOpConstantComposite)
        concatenate(m, at);
    if (opcode_of(at) != SpvOpVariable)
        return;
    value->storage = test_alloc((m->ids[pointee_of(m, at[2])].size + 1) * sizeof(uint32_t));
    value->pointer = value->is_bound        ? bindings[value->binding]
                     : value->is_invocation ? m->invocation
                                            : value->storage;
}

static bool has_typed_result(uint32_t op)
{
    return op == SpvOpUndef || op == SpvOpExtInst ||
           (op >= SpvOpConstantTrue && op <= SpvOpPhi && op != SpvOpFunctionEnd &&
            op != SpvOpStore && (op < SpvOpDecorate || op > SpvOpGroupMemberDecorate));
}

model *model_create(const uint32_t *code, size_t size, liberties taken, void *const bindings[2])
{
    model *m = test_alloc(sizeof *m);
    *m = (model){code, code + size / sizeof *code, test_alloc(code[3] * sizeof(entry)),
                 .taken = taken};
    for (const uint32_t *at = code + HEADER_WORDS; at < m->end; at += length_of(at)) {
        uint32_t op = opcode_of(at);
        if (op == SpvOpEntryPoint) {
            m->main = at[2];
        } else if (op == SpvOpDecorate) {
            entry *target = &m->ids[at[1]];
            target->is_precise |= at[2] == SpvDecorationNoContraction;
            target->is_invocation |= at[2] == SpvDecorationBuiltIn;
            target->is_bound |= at[2] == SpvDecorationBinding;
            target->binding |= at[2] == SpvDecorationBinding ? at[3] : 0;
        } else if ((op >= SpvOpTypeVoid && op <= SpvOpTypeFunction) || op == SpvOpLabel) {
            declare_type(m, at);
        } else if (has_typed_result(op)) {
            declare_value(m, at, bindings);
        }
    }
    return m;
}

void model_destroy(model *m)
{
    for (uint32_t id = 0; id < m->code[3]; id++)
        free(m->ids[id].storage);
    free(m->ids);
    free(m);
}

unsigned model_count(const model *m, uint32_t opcode)
{
    unsigned count = 0;
    for (const uint32_t *at = m->code + HEADER_WORDS; at < m->end; at += length_of(at))
        count += opcode_of(at) == opcode;
    return count;
}

static void compute(model *m, const uint32_t *at)
{
    entry *result = &m->ids[at[2]];
    bool is_extended = opcode_of(at) == SpvOpExtInst;
    lane_job job = {.op = is_extended ? 0x10000 + at[4] : opcode_of(at),
                    .is_precise = result->is_precise,
                    .taken = &m->taken,
                    .seed = &m->seed};
    uint32_t first = is_extended ? 5 : 3;
    for (uint32_t i = 0; i < result->size; i++) {
        for (uint32_t word = first; word < length_of(at); word++)
            job.operands[word - first] = m->ids[at[word]].lanes[m->ids[at[word]].size > 1 ? i : 0];
        result->lanes[i] = compute_lane(&job);
    }
}

static void compute_two_words(model *m, const uint32_t *at)
{
    uint64_t a = m->ids[at[3]].lanes[0].bits, b = m->ids[at[4]].lanes[0].bits;
    uint64_t both = opcode_of(at) == SpvOpIAddCarry    ? a + b
                    : opcode_of(at) == SpvOpISubBorrow ? (uint64_t)(a < b) << 32 | (uint32_t)(a - b)
                                                       : a * b;
    m->ids[at[2]].lanes[0] = (lane){.bits = (uint32_t)both};
    m->ids[at[2]].lanes[1] = (lane){.bits = (uint32_t)(both >> 32)};
}

static void assign(entry *to, const entry *from, uint32_t offset)
{
    memcpy(to->lanes, from->lanes + offset, to->size * sizeof(lane));
    to->pointer = from->pointer;
}

static void select_part(model *m, const uint32_t *at)
{
    bool is_chain = opcode_of(at) == SpvOpAccessChain;
    uint32_t type = is_chain ? pointee_of(m, at[3]) : type_of(m, at[3]);
    uint32_t offset = 0;
    for (uint32_t word = 4; word < length_of(at); word++)
        offset += enter(m, &type, is_chain ? m->ids[at[word]].lanes[0].bits : at[word]);
    if (is_chain)
        m->ids[at[2]].pointer = m->ids[at[3]].pointer + offset;
    else
        assign(&m->ids[at[2]], &m->ids[at[3]], offset);
}

/* One instruction that does not branch. */
static void execute(model *m, const uint32_t *at, uint32_t previous_label)
{
    entry *ids = m->ids;
    switch (opcode_of(at)) {
    case SpvOpVariable:
    case SpvOpUndef:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        break;
    case SpvOpLoad:
        for (uint32_t i = 0; i < ids[at[2]].size; i++)
            ids[at[2]].lanes[i] = (lane){.bits = ids[at[3]].pointer[i]};
        break;
    case SpvOpStore:
        for (uint32_t i = 0; i < ids[at[2]].size; i++)
            ids[at[1]].pointer[i] = ids[at[2]].lanes[i].bits;
        break;
    case SpvOpAccessChain:
    case SpvOpCompositeExtract:
    case SpvOpCopyObject:
        select_part(m, at);
        break;
    case SpvOpCompositeConstruct:
        concatenate(m, at);
        break;
    case SpvOpPhi:
        for (uint32_t word = 3; word < length_of(at); word += 2)
            if (at[word + 1] == previous_label)
                assign(&ids[at[2]], &ids[at[word]], 0);
        break;
    case SpvOpAll:
        ids[at[2]].lanes[0].bits = ids[at[3]].lanes[0].bits & ids[at[3]].lanes[1].bits;
        break;
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
        compute_two_words(m, at);
        break;
    default:
        compute(m, at);
    }
}

/* Gives the callee's first label. */
static const uint32_t *pass_arguments(model *m, uint32_t function, const uint32_t *arguments)
{
    const uint32_t *at = m->ids[function].definition;
    for (at += length_of(at); opcode_of(at) == SpvOpFunctionParameter; at += length_of(at))
        assign(&m->ids[at[2]], &m->ids[*arguments++], 0);
    return at;
}

void model_run(model *m, uint32_t invocation)
{
    struct {
        const uint32_t *call;
        uint32_t label;
    } stack[MAX_CALL_DEPTH];
    unsigned depth = 0;
    uint32_t label = 0, previous_label = 0;
    m->invocation[0] = invocation;
    for (const uint32_t *at = pass_arguments(m, m->main, &m->main), *next = NULL;; at = next) {
        next = at + length_of(at);
        switch (opcode_of(at)) {
        case SpvOpLabel:
            previous_label = label;
            label = at[1];
            break;
        case SpvOpBranch:
            next = m->ids[at[1]].definition;
            break;
        case SpvOpBranchConditional:
            next = m->ids[at[m->ids[at[1]].lanes[0].bits ? 2 : 3]].definition;
            break;
        case SpvOpFunctionCall:
            assert_true(depth < MAX_CALL_DEPTH);
            stack[depth].call = at;
            stack[depth++].label = label;
            next = pass_arguments(m, at[3], at + 4);
            break;
        case SpvOpReturn:
        case SpvOpReturnValue:
            if (!depth--)
                return;
            if (opcode_of(at) == SpvOpReturnValue)
                assign(&m->ids[stack[depth].call[2]], &m->ids[at[1]], 0);
            label = stack[depth].label;
            next = stack[depth].call + length_of(stack[depth].call);
            break;
        default:
            execute(m, at, previous_label);
        }
    }
}
