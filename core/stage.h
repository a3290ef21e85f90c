/* The wrapper that every stage of a rewrite runs in. It hands the stage a freshly parsed module,
 * and can time, verify and report what the stage makes of it. */
#ifndef VKR_STAGE_H
#define VKR_STAGE_H

#include "compact/cost.h"
#include "module/emit.h"
#include "module/module.h"
#include "module/verify.h"
#include "request.h"

typedef struct vkr_rewrite {
    vkr_arena *arena;
    const vkr_request *request;
    const vkrefit_module *module; /* the caller's */
    /* What it was just parsed from, if nothing else will see it: then the first stage uses it up.
     */
    const void *code;
    size_t code_size;
    uint32_t features; /* the vkrefit_feature bits that the module declares, or a stage has added */
    bool needs_native_functions; /* it keeps its doubles, and takes exp or the like of one */
    bool has_more_to_fold;       /* as far as the last stage can tell */
    uint32_t lowered;            /* the vkrefit_feature bits of the types that lowering met */
    bool uses_few_kinds;         /* see vkr_lower_options */
    vkr_cost_report cost;
    uint64_t table_address, lock_address;
    const struct vkr_stage *last_stage;
    vkr_ir ir; /* what the last stage left, ready to emit */
} vkr_rewrite;

/* Every stage may assume what ir.h says of a parsed module. It must leave one that is valid, if the
 * caller's was, with its sections in the order of the output. */
typedef struct vkr_stage {
    const char *name;
    /* `source` is NULL for the first stage, which reads the caller's module. */
    void (*run)(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out);
    /* `out` starts as a clone of `source` with interned globals, and is put in order afterwards. */
    bool edits_clone;
    unsigned assumes, leaves; /* vkr_property bits, besides that */
} vkr_stage;

void vkr_run_stage(vkr_rewrite *rewrite, const vkr_stage *stage);

/* Verifies the last stage's module, unless the wrapper has, and returns its words. */
vkr_emitted vkr_verify_result(const vkr_rewrite *rewrite);

/* Whether the same checks find no fault in it, ours or the caller's. */
bool vkr_result_seems_valid(const vkr_rewrite *rewrite);

#endif
