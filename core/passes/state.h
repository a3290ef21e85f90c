/* What the optimizer's passes share. optimize.c lists them in order. */
#ifndef VKR_STATE_H
#define VKR_STATE_H

#include "module/builder.h"
#include "passes/optimize.h"
#include "passes/scalars.h"

/* What is known of a block once its branches are folded. */
typedef struct vkr_flow {
    uint32_t first_predecessor;     /* the earliest live block that branches here */
    uint32_t taken;                 /* the only block that it can branch to, or 0 */
    uint32_t merge;                 /* the merge block of the construct that it still heads, or 0 */
    uint32_t merge_of, continue_of; /* the open headers that name it */
    uint32_t exits; /* the first of the branches that matter if its construct does */
    bool is_live;
    bool has_many_predecessors;
    bool dominates;       /* the block that is being folded */
    bool has_nested_exit; /* its construct is left from where only a header allows that */
    bool is_repeated;     /* its back edge is live */
    bool lost_header;     /* it was a merge block or a case of a header that folded */
    bool is_named;        /* by a merge instruction in the output */
    bool in_continue;     /* it is in a continue construct */
} vkr_flow;

/* What an instruction keeps alive besides its operands. A live label means that the way to its
 * block and the block's own branch matter. */
typedef struct vkr_needs {
    vkr_id header; /* the label that heads the construct around it */
    /* For a label, its branch's condition. For a variable, a chain of its stores. For a load from
     * one, the part of that chain that comes before it. For the target of decorations with ID
     * operands, a chain of those. For a function, a chain of its calls that have effects. */
    vkr_id also;
} vkr_needs;

typedef struct vkr_function_state {
    uint32_t first_root, end_root;
    bool is_reached, is_entry_point;
    bool has_effects; /* so a call counts even if its result is unused */
} vkr_function_state;

typedef struct vkr_forwarding vkr_forwarding;

typedef struct vkr_optimizer {
    vkr_ir ir;
    const vkr_analysis *analysis;
    const vkr_locals *locals;
    vkr_optimize_options options;

    vkr_flow *flow;   /* by block */
    vkr_needs *needs; /* by ID; the marking pass extends it to new ones */
    uint32_t needs_count;
    vkr_function_state *functions;
    vkr_list reached; /* the indices of the functions that live code names */
    vkr_list roots;   /* what is live if its function is */
    vkr_list exits;   /* pairs of a label and the next in its list; a pair is named by its end */
    vkr_list calls;   /* pairs of a call and the index of the function that it is in */
    vkr_list loops;   /* the headers of the repeating loops around the current block */
    vkr_forwarding *forwarding;
    uint8_t *live; /* by ID */

    vkr_list scratch;
    /* The sum of the widths that constants may have. Others can only be loaded and stored. */
    uint32_t int_widths, float_widths;
    bool has_cooperative_vectors;
    bool passes_constant_flag;
    bool folded_to_negative;
    bool has_phis;      /* in the live blocks of the current function */
    uint32_t last_poll; /* the last block that may read what another invocation writes */
} vkr_optimizer;

/* ---- The passes ---- */

void vkr_select_entry_points(vkr_optimizer *opt);
void vkr_prevent_new_unrolling(vkr_optimizer *opt);
/* Freezes and folds the constants, and deduplicates them and the types on the way. */
void vkr_specialize(vkr_optimizer *opt);
void vkr_merge_recursive_types(vkr_optimizer *opt);
/* Walks the live blocks of every reached function once, and records what needs what. */
void vkr_fold_functions(vkr_optimizer *opt);
void vkr_keep_a_fast_math_default(vkr_optimizer *opt);
void vkr_mark(vkr_optimizer *opt);
/* Fills VKR_BODY with the live code, and merges straight-line blocks. */
void vkr_lay_out_functions(vkr_optimizer *opt);
/* Takes what is dead out of the other sections. */
void vkr_sweep(vkr_optimizer *opt);
void vkr_relax_precise_functions(vkr_optimizer *opt);
void vkr_hide_negative_indices(vkr_optimizer *opt);
void vkr_trim_capabilities(vkr_optimizer *opt);

/* ---- Their parts ---- */

static inline vkr_id vkr_value(const vkr_optimizer *opt, vkr_id id)
{
    return opt->ir.alias[id];
}

static inline bool vkr_is_constant(const vkr_optimizer *opt, vkr_id id)
{
    return vkr_is(&opt->ir, vkr_value(opt, id), VKR_CONSTANT);
}

/* Whether it is the fast-math default of a lowered type, and so no reason to keep that type. */
static inline bool vkr_mode_goes_with_type(const vkr_optimizer *opt, vkr_id mode)
{
    const vkr_ir *ir = &opt->ir;
    return vkr_words(ir, mode)[2] == VKR_MODE_FAST_MATH_DEFAULT &&
           (vkr_feature_of_type(ir, vkr_operand(ir, mode, 3)) & opt->options.lowered);
}

/* By ID, for a rewrite that keeps constants. `is_given` has those that the caller sets. */
const bool *vkr_find_what_must_freeze(const vkr_optimizer *opt, const bool *is_given);
void vkr_warn_of_freezing(const vkr_optimizer *opt, vkr_id constant);

/* An instruction, or the one inside an OpSpecConstantOp. */
typedef struct vkr_operation {
    uint32_t op;
    vkr_id type;
    const uint32_t *operands;
    uint32_t count;
    bool is_spec_op; /* it must become a constant, even where its result is undefined */
    bool is_decorated;
    vkr_float_modes modes; /* of a conversion that must become a constant */
} vkr_operation;

/* Of an instruction that is VKR_FOLDABLE. */
static inline vkr_operation vkr_operation_of(const vkr_optimizer *opt, vkr_id id)
{
    const vkr_ir *ir = &opt->ir;
    const uint32_t *words = vkr_words(ir, id);
    bool is_extended = vkr_op(ir, id) == SpvOpExtInst;
    uint32_t first = is_extended ? 5 : 3;
    return (vkr_operation){.op = is_extended ? VKR_GLSL | words[4] : vkr_op(ir, id),
                           .type = vkr_value(opt, words[1]),
                           .operands = words + first,
                           .count = vkr_word_count(ir, id) - first,
                           .is_decorated = ir->notes[id] != 0};
}

static inline bool vkr_is_composite_op(uint32_t op)
{
    return (op >= SpvOpVectorExtractDynamic && op <= SpvOpCopyObject) || op == SpvOpCopyLogical;
}

/* These give a constant or an earlier value that equals the result, or 0. */
vkr_id vkr_fold_lanes(vkr_optimizer *opt, const vkr_operation *operation);
vkr_id vkr_fold_composite(vkr_optimizer *opt, const vkr_operation *operation);

static inline vkr_id vkr_fold(vkr_optimizer *opt, const vkr_operation *operation)
{
    return vkr_is_composite_op(operation->op) ? vkr_fold_composite(opt, operation)
                                              : vkr_fold_lanes(opt, operation);
}

/* Part `index` of a constant, or 0. */
vkr_id vkr_constant_part(vkr_optimizer *opt, vkr_id constant, uint32_t index);
bool vkr_may_make_constant(const vkr_optimizer *opt, vkr_id scalar_type);

/* Makes `value` stand for `id`. False if `id` must stay, to carry its NonUniform. */
bool vkr_replace(vkr_optimizer *opt, vkr_id id, vkr_id value);
/* To be told of each constant that comes to stand for something that was not one. */
void vkr_note_folded(vkr_optimizer *opt, vkr_id constant);
void vkr_reach_functions_named_by(vkr_optimizer *opt, vkr_id id);
/* Folds what is between a block's label and its branch. `header` is the label of its construct. */
void vkr_fold_block(vkr_optimizer *opt, vkr_function_state *function, uint32_t block, vkr_id header,
                    bool fold);

static inline void vkr_reach_function(vkr_optimizer *opt, uint32_t index)
{
    if (!opt->functions[index].is_reached)
        vkr_list_push(opt->ir.arena, &opt->reached, index);
    opt->functions[index].is_reached = true;
}

static inline bool vkr_is_entry_point(const vkr_optimizer *opt, vkr_id id)
{
    return vkr_op(&opt->ir, id) == SpvOpFunction &&
           opt->functions[opt->ir.position[id]].is_entry_point;
}

/* Makes `needed`, which has no chain of its own, live if `id` is. */
static inline void vkr_add_need(vkr_optimizer *opt, vkr_id id, vkr_id needed)
{
    vkr_id *chain = &opt->needs[id].also;
    opt->needs[needed].also = *chain;
    *chain = needed;
}

static inline bool vkr_may_precede_phi(const vkr_ir *ir, vkr_id id)
{
    return vkr_op(ir, id) == SpvOpPhi || vkr_is_line(ir, id) || vkr_is(ir, id, VKR_DEBUG_INFO);
}

static inline bool vkr_edge_is_live(const vkr_optimizer *opt, uint32_t from, uint32_t to)
{
    return opt->flow[from].is_live && (!opt->flow[from].taken || opt->flow[from].taken == to);
}

/* The one value that reaches the phi, or 0. That on a back edge counts only if `repeats`. */
vkr_id vkr_only_phi_value(const vkr_optimizer *opt, uint32_t block, vkr_id phi, bool repeats);
void vkr_fold_phi(vkr_optimizer *opt, uint32_t block, vkr_id phi);
/* Makes the function's phis agree with its remaining edges. */
void vkr_repair_phis(vkr_optimizer *opt, const vkr_function *function, bool fold);

/* Both are asked before the header is folded. */
bool vkr_loop_exits_at_once(vkr_optimizer *opt, uint32_t header);
vkr_id vkr_unchanging_phi_value(vkr_optimizer *opt, uint32_t header, vkr_id phi);

void vkr_start_forwarding(vkr_optimizer *opt);
void vkr_forward_variable(vkr_optimizer *opt, uint32_t block, vkr_id variable);
/* What a whole local variable is known to hold at the start of `block`, or 0. */
vkr_id vkr_stored_value(vkr_optimizer *opt, uint32_t block, vkr_id variable);
/* Of a tracked variable. May give the load an alias, or make it an OpCompositeExtract. */
void vkr_forward_load(vkr_optimizer *opt, uint32_t block, vkr_id load);
/* Makes the store live only if its variable is. */
void vkr_forward_store(vkr_optimizer *opt, uint32_t block, vkr_id store, bool fold);
void vkr_forget_lent_variables(vkr_optimizer *opt, vkr_id borrower);

/* Holds back an OpLine until something that it describes is emitted. */
typedef struct vkr_line_filter {
    vkr_id pending; /* an OpLine, an OpNoLine, or 0 */
    vkr_id current; /* the OpLine in force in the output, or 0 */
} vkr_line_filter;

void vkr_flush_line(vkr_optimizer *opt, vkr_line_filter *lines, vkr_list *output);

#endif
