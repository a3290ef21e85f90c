/* Looks a little ahead at a loop's header, where its body is not yet folded: a specialization
 * often makes a loop run no times, or makes its step 0. */
#include "passes/state.h"

enum {
    MAX_DEPTH = 3
};

typedef struct lookahead {
    vkr_optimizer *opt;
    uint32_t header;
    vkr_id only_phi; /* the one phi that is taken at its first value; 0: all of the header's */
    uint32_t test;   /* the block that decides on the first iteration, if loads may be guessed */
} lookahead;

static bool is_in_block(const vkr_ir *ir, vkr_id id, uint32_t block)
{
    return block && id > ir->blocks[block].label && id < ir->blocks[block].terminator;
}

/* The value of `id` in the first iteration, as far as that can be told; else `id`. */
static vkr_id first_value(const lookahead *at, vkr_id id, int depth)
{
    vkr_optimizer *opt = at->opt;
    const vkr_ir *ir = &opt->ir;
    vkr_id value = 0;
    id = vkr_value(opt, id);
    if (vkr_op(ir, id) == SpvOpPhi) {
        if (at->only_phi ? id == at->only_phi : is_in_block(ir, id, at->header))
            value = vkr_only_phi_value(opt, at->header, id, false);
    } else if (vkr_op(ir, id) == SpvOpLoad) {
        if (at->test && (is_in_block(ir, id, at->test) || is_in_block(ir, id, at->header)))
            value = vkr_stored_value(opt, at->header, vkr_words(ir, id)[3]);
    } else if (depth && vkr_is(ir, id, VKR_FOLDABLE)) {
        vkr_operation operation = vkr_operation_of(opt, id);
        uint32_t operands[VKR_MAX_LANE_OPERANDS];
        if (operation.count > VKR_MAX_LANE_OPERANDS)
            return id;
        uint32_t first = (uint32_t)(operation.operands - vkr_words(ir, id));
        for (uint32_t i = 0; i < operation.count; i++) {
            bool is_id = vkr_operand(ir, id, first + i) != 0;
            operands[i] =
                is_id ? first_value(at, operation.operands[i], depth - 1) : operation.operands[i];
        }
        operation.operands = operands;
        value = vkr_fold(opt, &operation);
    }
    return value ? value : id;
}

static bool may_write(const vkr_ir *ir, uint32_t block)
{
    for (vkr_id id = ir->blocks[block].label; id < ir->blocks[block].terminator; id++)
        if (vkr_op(ir, id) == SpvOpStore || vkr_is(ir, id, VKR_LENDS_LOCAL))
            return true;
    return false;
}

bool vkr_loop_exits_at_once(vkr_optimizer *opt, uint32_t header)
{
    const vkr_ir *ir = &opt->ir;
    uint32_t test = header;
    vkr_id branch = ir->blocks[header].terminator;
    if (vkr_op(ir, branch) == SpvOpBranch) {
        test = ir->position[vkr_words(ir, branch)[1]];
        branch = ir->blocks[test].terminator;
    }
    if (vkr_op(ir, branch) != SpvOpBranchConditional || test >= ir->blocks[header].merge ||
        (test != header && ir->blocks[test].continue_target))
        return false;
    const uint32_t *words = vkr_words(ir, branch);
    lookahead at = {opt, header, 0, may_write(ir, header) || may_write(ir, test) ? 0 : test};
    uint64_t condition = 0;
    return vkr_scalar_bits(ir, first_value(&at, words[1], MAX_DEPTH), &condition) &&
           ir->position[words[condition ? 2 : 3]] == ir->blocks[header].merge;
}

vkr_id vkr_unchanging_phi_value(vkr_optimizer *opt, uint32_t header, vkr_id phi)
{
    const vkr_ir *ir = &opt->ir;
    const uint32_t *words = vkr_words(ir, phi);
    vkr_id first = vkr_only_phi_value(opt, header, phi, false);
    vkr_id latch = ir->blocks[ir->blocks[header].latch].label;
    const lookahead at = {opt, header, phi, 0};
    for (uint32_t i = 3; first && i < vkr_word_count(ir, phi); i += 2)
        if (words[i + 1] == latch)
            return first_value(&at, words[i], 2) == first ? first : 0;
    return 0;
}
