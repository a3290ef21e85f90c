/* Folds the instructions of one live block, and finds those that must stay. */
#include "passes/state.h"

static bool is_non_uniform(const vkr_ir *ir, vkr_id id)
{
    return ir->notes[id] && vkr_find_decoration(ir, id, VKR_NO_MEMBER, SpvDecorationNonUniform);
}

/* Many may ask this of one value, so the search is paid for. */
VKR_RARE static bool may_stand_for_non_uniform(vkr_ir *ir, vkr_id value)
{
    if (vkr_is(ir, value, VKR_CONSTANT))
        return true;
    VKR_EACH_NOTE (note, ir, value)
        vkr_spend_words(ir, 1);
    return is_non_uniform(ir, value);
}

bool vkr_replace(vkr_optimizer *opt, vkr_id id, vkr_id value)
{
    vkr_ir *ir = &opt->ir;
    if (is_non_uniform(ir, id) && !may_stand_for_non_uniform(ir, value))
        return false;
    ir->alias[id] = value;
    if (vkr_op(ir, value) == SpvOpConstant)
        vkr_note_folded(opt, value);
    return true;
}

void vkr_reach_functions_named_by(vkr_optimizer *opt, vkr_id id)
{
    const vkr_ir *ir = &opt->ir;
    VKR_EACH_ID_OPERAND (at, ir, id)
        if (vkr_op(ir, at.id) == SpvOpFunction)
            vkr_reach_function(opt, ir->position[at.id]);
}

VKR_OUT_OF_LINE static void fold_value(vkr_optimizer *opt, vkr_id id)
{
    vkr_operation operation = vkr_operation_of(opt, id);
    vkr_id value = vkr_fold(opt, &operation);
    /* A logical copy must change the type. */
    if (value && !vkr_replace(opt, id, value) && operation.op == SpvOpCopyLogical)
        vkr_define(&opt->ir, id, SpvOpCopyObject, operation.type, VKR_WORDS(value));
}

/* What an operand is, as far as folding cares. */
enum {
    MADE_OF_PARTS = 1,
    A_PART = 2,
    ANYTHING = 4,
    CONSTANT = VKR_CONSTANT,
    SPEC_CONSTANT = VKR_SPEC_CONSTANT,
};

_Static_assert(CONSTANT > ANYTHING && SPEC_CONSTANT > ANYTHING &&
                   (CONSTANT | SPEC_CONSTANT) <= UINT8_MAX,
               "traits are distinct bits of a byte");

/* A larger opcode shares the entry of a smaller one, which can only let more instructions pass. */
enum {
    TABLED_OPCODES = 512
};

static inline unsigned traits_of(const vkr_optimizer *opt, vkr_id operand)
{
    static const uint8_t traits[TABLED_OPCODES] = {
        [SpvOpUndef] = MADE_OF_PARTS,
        [SpvOpCompositeConstruct] = MADE_OF_PARTS,
        [SpvOpCompositeInsert] = MADE_OF_PARTS,
        [SpvOpVectorShuffle] = MADE_OF_PARTS,
        [SpvOpCompositeExtract] = A_PART,
        [SpvOpExtInstImport] = CONSTANT, /* which leaves it to the last operand */
    };
    const vkr_inst *value = &opt->ir.insts[vkr_value(opt, operand)];
    return (value->flags & (CONSTANT | SPEC_CONSTANT)) | traits[value->op % TABLED_OPCODES];
}

/* A look at the first and the last operand that rules out most instructions, without a branch on
 * the opcode. It may err only towards true. Anything may fold if both are constant. */
static inline bool may_fold(const vkr_optimizer *opt, const vkr_inst *inst)
{
    static const struct {
        uint8_t of_either, of_both;
    } traits_that_fold[TABLED_OPCODES] = {
        [SpvOpCompositeExtract] = {.of_either = CONSTANT | SPEC_CONSTANT | MADE_OF_PARTS},
        [SpvOpCompositeConstruct] = {.of_both = A_PART},
        [SpvOpVectorExtractDynamic] = {.of_either = CONSTANT},
        [SpvOpVectorShuffle] = {.of_either = ANYTHING},
        [SpvOpCopyObject] = {.of_either = ANYTHING},
        [SpvOpCopyLogical] = {.of_either = ANYTHING},
        [SpvOpSelect] = {.of_either = ANYTHING},
        /* Those that have an identity in fold.c. */
        [SpvOpIAdd] = {.of_either = CONSTANT},
        [SpvOpISub] = {.of_either = CONSTANT},
        [SpvOpIMul] = {.of_either = CONSTANT},
        [SpvOpUDiv] = {.of_either = CONSTANT},
        [SpvOpSDiv] = {.of_either = CONSTANT},
        [SpvOpLogicalEqual... SpvOpLogicalAnd] = {.of_either = CONSTANT},
        [SpvOpShiftRightLogical... SpvOpBitwiseAnd] = {.of_either = CONSTANT},
    };
    if (VKR_UNLIKELY(!(inst->id_mask & 1u << 3)))
        return false;
    const unsigned first = traits_of(opt, inst->words[3]);
    const unsigned last = traits_of(opt, inst->words[31 ^ __builtin_clz(inst->id_mask)]);
    const size_t op = inst->op % TABLED_OPCODES;
    return ((first | last | ANYTHING) & traits_that_fold[op].of_either) |
           (first & last & (CONSTANT | traits_that_fold[op].of_both));
}

static void keep(vkr_optimizer *opt, vkr_function_state *function, vkr_id id)
{
    function->has_effects = true;
    vkr_list_push(opt->ir.arena, &opt->roots, id);
}

/* Whether the load must stay for the memory that it reads, in a module that has such memory. */
VKR_OUT_OF_LINE static bool watches_others(vkr_optimizer *opt, uint32_t block, vkr_id pointer)
{
    const vkr_ir *ir = &opt->ir;
    uint32_t storage = vkr_word(ir, vkr_type_of(ir, pointer), 2);
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate)
        return false;
    if (vkr_is_shared_storage(storage) || opt->analysis->has_coherent)
        opt->last_poll = block;
    return opt->analysis->has_volatile;
}

static void visit_load(vkr_optimizer *opt, vkr_function_state *function, uint32_t block,
                       vkr_id load, bool fold)
{
    vkr_ir *ir = &opt->ir;
    vkr_id pointer = vkr_words(ir, load)[3];
    if ((opt->analysis->may_poll && watches_others(opt, block, pointer)) ||
        vkr_access_is_special(ir, load)) {
        keep(opt, function, load);
    } else if (opt->locals->variables[opt->locals->index[pointer]].is_tracked && fold) {
        vkr_forward_load(opt, block, load);
        if (vkr_op(ir, load) == SpvOpCompositeExtract)
            fold_value(opt, load);
    }
}

static void visit_store(vkr_optimizer *opt, vkr_function_state *function, uint32_t block,
                        vkr_id store, bool fold)
{
    const vkr_ir *ir = &opt->ir;
    uint32_t index = opt->locals->index[vkr_words(ir, store)[1]];
    if (!index || vkr_access_is_special(ir, store)) {
        keep(opt, function, store);
        return;
    }
    function->has_effects |= opt->locals->variables[index].variable < ir->functions[0].id;
    vkr_forward_store(opt, block, store, fold);
}

static void look_for_constant_flag(vkr_optimizer *opt, uint32_t block, vkr_id call)
{
    const vkr_ir *ir = &opt->ir;
    for (uint32_t word = 4; word < vkr_word_count(ir, call); word++) {
        vkr_id argument = vkr_words(ir, call)[word];
        SpvOp op = vkr_op(ir, opt->locals->index[argument] ? vkr_stored_value(opt, block, argument)
                                                           : vkr_value(opt, argument));
        opt->passes_constant_flag |= op == SpvOpConstantTrue || op == SpvOpConstantFalse;
    }
}

VKR_OUT_OF_LINE static void visit_other(vkr_optimizer *opt, vkr_function_state *function,
                                        uint32_t block, vkr_id id)
{
    vkr_ir *ir = &opt->ir;
    SpvOp op = vkr_op(ir, id);
    if (vkr_is(ir, id, VKR_DEBUG_INFO)) {
        /* It goes where the code around it goes, and keeps no branch alive. */
        opt->needs[id].header = 0;
        if (opt->options.strip)
            return;
        vkr_list_push(ir->arena, &opt->roots, id);
    } else if (op == SpvOpFunctionCall) {
        opt->last_poll = block;
        look_for_constant_flag(opt, block, id);
        vkr_list_push(ir->arena, &opt->calls, id);
        vkr_list_push(ir->arena, &opt->calls, (uint32_t)(function - opt->functions));
    } else if (!vkr_is(ir, id, VKR_PURE) || vkr_is(ir, id, VKR_NAMES_FUNCTION)) {
        keep(opt, function, id);
    }
    if (vkr_is(ir, id, VKR_NAMES_FUNCTION))
        vkr_reach_functions_named_by(opt, id);
    if (vkr_is(ir, id, VKR_LENDS_LOCAL))
        vkr_forget_lent_variables(opt, id);
}

void vkr_fold_block(vkr_optimizer *opt, vkr_function_state *function, uint32_t block, vkr_id header,
                    bool fold)
{
    vkr_ir *ir = &opt->ir;
    const vkr_block *bounds = &ir->blocks[block];
    for (vkr_id id = bounds->label + 1, end = bounds->terminator - (bounds->merge != 0); id < end;
         id++) {
        opt->needs[id].header = header;
        unsigned flags = ir->insts[id].flags & (VKR_PURE | VKR_FOLDABLE | VKR_NAMES_FUNCTION);
        if (flags == (VKR_PURE | VKR_FOLDABLE)) {
            if (VKR_UNLIKELY(may_fold(opt, &ir->insts[id])) &&
                (fold || vkr_op(ir, id) == SpvOpCopyLogical))
                fold_value(opt, id);
            continue;
        }
        switch (__builtin_expect(vkr_op(ir, id), SpvOpLoad)) {
        case SpvOpLoad:
            visit_load(opt, function, block, id, fold);
            break;
        case SpvOpStore:
            visit_store(opt, function, block, id, fold);
            break;
        case SpvOpVariable:
            vkr_forward_variable(opt, block, id);
            break;
        case SpvOpPhi:
            opt->has_phis = true;
            if (fold)
                vkr_fold_phi(opt, block, id);
            break;
        case SpvOpAccessChain:
        case SpvOpLine:
        case SpvOpNoLine:
        case SpvOpNop:
        case SpvOpSelectionMerge:
        case SpvOpLoopMerge:
            break;
        default:
            visit_other(opt, function, block, id);
        }
    }
}
