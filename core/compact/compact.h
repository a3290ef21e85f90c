/* The stages of compaction, which make a driver's work follow the kinds of operation in a module
 * rather than their number. docs/compaction.md explains them.
 *
 * `source` has been through the optimizer, is valid by vkr_find_invalidity and is not recursive.
 * `out` is a clone of it with interned globals, whose VKR_BODY the stage fills.
 * They leave unused functions behind. `budget` is the cost to get below, or 0 to share all that can
 * be. Hot loops keep half of it. */
#ifndef VKR_COMPACT_H
#define VKR_COMPACT_H

#include "module/ir.h"

typedef struct vkrc_tape_options {
    uint64_t budget;
    /* One interpreter runs all tapes, however short, as a machine will have one copy of it. If not,
     * each tape has its own. */
    bool shares_interpreter;
    bool only_routines;                 /* other functions are no kinds of operation */
    const vkrefit_table_memory *memory; /* may be NULL */
    uint64_t phrase_budget; /* the cost that phrases may add, to make tapes run faster */
} vkrc_tape_options;

typedef struct vkrc_tape_result {
    bool has_tapes;
    bool needs_helpers; /* it is a fragment shader with derivatives or the like */
    uint64_t table_address;
    uint64_t loop_rounds; /* the most that an invocation can take, with `only_routines` */
} vkrc_tape_result;

/* Turns runs of operations into tapes; see tape.h. */
vkrc_tape_result vkr_make_tapes(const vkr_ir *source, vkr_ir *out,
                                const vkrc_tape_options *options);

/* Makes functions of the stretches between barriers, derivatives and subgroup operations, so that
 * those can become machines. */
void vkr_outline_stretches(const vkr_ir *source, vkr_ir *out, uint64_t budget);

/* Turns functions into state machines that have one copy of each callee; see machine.h. */
void vkr_make_machines(const vkr_ir *source, vkr_ir *out, uint64_t budget);

#endif
