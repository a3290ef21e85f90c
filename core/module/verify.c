#include "module/verify.h"

#include "module/dominance.h"

typedef struct verifier {
    const vkr_ir *ir;
    const vkr_dominance *tree;
    uint32_t *block_of;     /* by ID; 0 outside the ordered blocks */
    uint64_t *predecessors; /* by block: the sum of their weights */
    uint32_t *last_seen_by; /* by block: the last phi or predecessor that named it */
    const vkr_function *function;
} verifier;

static vkr_id type_at(const vkr_ir *ir, vkr_id id, uint32_t word)
{
    return vkr_type_of(ir, vkr_operand(ir, id, word));
}

static uint32_t lane_count(const vkr_ir *ir, vkr_id type)
{
    return vkr_op(ir, type) == SpvOpTypeVector ? vkr_words(ir, type)[3] : 1;
}

static bool points_to(const vkr_ir *ir, vkr_id pointer_type, vkr_id type)
{
    return vkr_op(ir, pointer_type) == SpvOpTypePointer
               ? vkr_words(ir, pointer_type)[3] == type
               : vkr_op(ir, pointer_type) == (SpvOp)VKR_OP_TYPE_UNTYPED_POINTER;
}

/* The type of a part that the literals from `word` on select, or `unknown` in an opaque type. */
static vkr_id selected_type(const vkr_ir *ir, vkr_id id, vkr_id type, uint32_t word, vkr_id unknown)
{
    for (; word < vkr_word_count(ir, id); word++) {
        if (vkr_op(ir, type) > SpvOpTypeForwardPointer)
            return unknown;
        type = vkr_part_type(ir, type, vkr_words(ir, id)[word]);
    }
    return type;
}

static bool chain_fits(const vkr_ir *ir, vkr_id id)
{
    vkr_id type = vkr_operand(ir, type_at(ir, id, 3), 3);
    for (uint32_t word = 4; word < vkr_word_count(ir, id); word++) {
        uint64_t member = 0;
        if (vkr_op(ir, type) > SpvOpTypeForwardPointer)
            return true;
        if (vkr_op(ir, type) == SpvOpTypeStruct &&
            !vkr_scalar_bits(ir, vkr_words(ir, id)[word], &member))
            return false;
        type = vkr_part_type(ir, type, (uint32_t)member);
    }
    return points_to(ir, vkr_type_of(ir, id), type);
}

static bool call_fits(const vkr_ir *ir, vkr_id call)
{
    vkr_id signature = vkr_operand(ir, vkr_words(ir, call)[3], 4);
    bool fits = vkr_word_count(ir, call) == vkr_word_count(ir, signature) + 1 &&
                vkr_type_of(ir, call) == vkr_operand(ir, signature, 2);
    for (uint32_t word = 4; fits && word < vkr_word_count(ir, call); word++)
        fits = type_at(ir, call, word) == vkr_operand(ir, signature, word - 1);
    return fits;
}

static bool is_like(const vkr_ir *ir, vkr_id a, vkr_id b)
{
    if (lane_count(ir, a) != lane_count(ir, b))
        return false;
    if (vkr_op(ir, a) == SpvOpTypeVector)
        a = vkr_part_type(ir, a, 0), b = vkr_part_type(ir, b, 0);
    return vkr_op(ir, a) == vkr_op(ir, b) && vkr_scalar_width(ir, a) == vkr_scalar_width(ir, b);
}

static bool types_fit(const verifier *v, vkr_id id)
{
    const vkr_ir *ir = v->ir;
    const SpvOp op = vkr_op(ir, id);
    const vkr_id type = vkr_type_of(ir, id);
    if ((op >= SpvOpIAdd && op <= SpvOpFMod) || (op >= SpvOpBitwiseOr && op <= SpvOpBitwiseAnd))
        return is_like(ir, type, type_at(ir, id, 3)) && is_like(ir, type, type_at(ir, id, 4));
    if (op >= SpvOpIEqual && op <= SpvOpFUnordGreaterThanEqual)
        return is_like(ir, type_at(ir, id, 3), type_at(ir, id, 4));
    switch (op) {
    case SpvOpLoad:
        return points_to(ir, type_at(ir, id, 3), type);
    case SpvOpStore:
        return points_to(ir, type_at(ir, id, 1), type_at(ir, id, 2));
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return chain_fits(ir, id);
    case SpvOpFunctionCall:
        return call_fits(ir, id);
    case SpvOpReturnValue:
        return type_at(ir, id, 1) == vkr_type_of(ir, v->function->id);
    case SpvOpSelect:
        return type_at(ir, id, 4) == type && type_at(ir, id, 5) == type;
    case SpvOpCopyObject:
        return type_at(ir, id, 3) == type;
    case SpvOpCompositeExtract:
        return selected_type(ir, id, type_at(ir, id, 3), 4, type) == type;
    case SpvOpCompositeInsert:
        return type_at(ir, id, 4) == type &&
               selected_type(ir, id, type, 5, type_at(ir, id, 3)) == type_at(ir, id, 3);
    case SpvOpBranchConditional:
        return vkr_op(ir, type_at(ir, id, 1)) == SpvOpTypeBool;
    default:
        return true;
    }
}

static bool is_available(const verifier *v, vkr_id value, uint32_t block)
{
    const vkr_ir *ir = v->ir;
    bool is_in_block = value > v->function->entry && value < v->function->end;
    return !is_in_block || !vkr_is(ir, value, VKR_HAS_TYPE) || !v->tree[block].depth ||
           (v->block_of[value] && vkr_dominates(v->tree, v->block_of[value], block));
}

/* Two sets of blocks with the same sum are all but certain to be the same. */
static uint64_t weight_of(uint32_t block)
{
    return (uint64_t)block * block * block + (UINT64_C(1) << 40);
}

static const char *fault_of_phi(verifier *v, vkr_id phi, uint32_t block)
{
    const vkr_ir *ir = v->ir;
    const uint32_t *words = vkr_words(ir, phi);
    uint64_t parents = 0;
    for (uint32_t word = 3; word < vkr_word_count(ir, phi); word += 2) {
        if (vkr_op(ir, words[word + 1]) != SpvOpLabel || type_at(ir, phi, word) != words[1])
            return "the types of its operands do not fit";
        uint32_t parent = ir->position[words[word + 1]];
        if (!parent)
            continue;
        if (v->last_seen_by[parent] == phi)
            return "it names a block twice";
        if (!is_available(v, words[word], parent))
            return "an operand is not defined on every path to its block";
        v->last_seen_by[parent] = phi;
        parents += weight_of(parent);
    }
    return parents == v->predecessors[block] ? NULL : "it does not match the branches to it";
}

static const char *fault_of(verifier *v, vkr_id id, uint32_t block)
{
    const vkr_ir *ir = v->ir;
    if (vkr_op(ir, id) == SpvOpPhi)
        return fault_of_phi(v, id, block);
    if (vkr_op(ir, id) == SpvOpVariable && block != v->function->first_block)
        return "it is not in the first block";
    if (vkr_is(ir, id, VKR_DEBUG_INFO))
        return NULL;
    VKR_EACH_ID_OPERAND (at, ir, id)
        if (!is_available(v, at.id, block))
            return "an operand is not defined on every path to it";
    return types_fit(v, id) ? NULL : "the types of its operands do not fit";
}

static void index_blocks(verifier *v)
{
    const vkr_ir *ir = v->ir;
    v->block_of = VKR_NEW(ir->arena, uint32_t, ir->count);
    v->predecessors = VKR_NEW(ir->arena, uint64_t, ir->block_count);
    v->last_seen_by = VKR_NEW(ir->arena, uint32_t, ir->block_count);
    for (uint32_t block = 1; block < ir->block_count; block++) {
        const vkr_id terminator = ir->blocks[block].terminator;
        for (vkr_id id = ir->blocks[block].label; id <= terminator; id++)
            v->block_of[id] = block;
        VKR_EACH_TARGET (at, ir, terminator) {
            uint32_t target = ir->position[at.id];
            if (v->last_seen_by[target] != terminator)
                v->predecessors[target] += weight_of(block);
            v->last_seen_by[target] = terminator;
        }
    }
}

static const char *fault_of_global(const vkr_ir *ir, vkr_id id)
{
    SpvOp op = vkr_op(ir, id);
    if ((op == SpvOpTypeVector || op == SpvOpTypeMatrix) && vkr_words(ir, id)[3] < 2)
        return "it has fewer than two parts";
    uint32_t parts = op == SpvOpConstantComposite ? vkr_part_count(ir, vkr_type_of(ir, id)) : 0;
    for (uint32_t i = 0; i < parts; i++)
        if (type_at(ir, id, 3 + i) != vkr_part_type(ir, vkr_type_of(ir, id), i) ||
            vkr_word_count(ir, id) != 3 + parts)
            return "the types of its operands do not fit";
    /* What a decoration refers to must be declared before what it decorates. */
    VKR_EACH_NOTE (note, ir, id)
        VKR_EACH_ID_OPERAND (at, ir, note)
            if (at.id > id && vkr_is(ir, at.id, VKR_CONSTANT | VKR_SPEC_CONSTANT))
                return "a constant of its decoration comes after it";
    return NULL;
}

vkr_fault vkr_find_invalidity(const vkr_ir *ir)
{
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        const char *what = fault_of_global(ir, id);
        if (what)
            return (vkr_fault){what, id};
    }
    verifier v = {.ir = ir, .tree = vkr_find_dominators(ir)};
    index_blocks(&v);
    for (v.function = ir->functions; v.function < ir->functions + ir->function_count;
         v.function++) {
        uint32_t end = v.function->is_irregular ? 0 : v.function->end_block;
        for (uint32_t block = v.function->first_block; block < end; block++) {
            for (vkr_id id = ir->blocks[block].label; id <= ir->blocks[block].terminator; id++) {
                const char *what = fault_of(&v, id, block);
                if (what)
                    return (vkr_fault){what, id};
            }
        }
    }
    return (vkr_fault){0};
}
