#ifndef VKR_OPTIMIZE_H
#define VKR_OPTIMIZE_H

#include "module/emit.h"
#include "passes/analysis.h"

typedef struct vkr_optimize_options {
    const char *entry_point; /* NULL: any */
    uint32_t stages;         /* 0: any */
    const vkrefit_specialization *specialization;
    /* The vkrefit_feature bits of the types that are lowered, before or after this. The constants
     * whose values lowering needs are frozen even with `keep_specs`, each with a warning. */
    uint32_t lowered;
    /* Doubles will be emulated with fewer bits, so only lowering knows what arithmetic on them
     * gives. */
    bool rounds_doubles;
    bool keep_specs;
    bool is_last_specialization; /* so those warnings would say nothing */
    bool fold;                   /* values, local variables and branches */
    bool prune;                  /* what nothing uses */
    bool strip;
    bool consumes;       /* the module is not used again, so its memory need not be copied */
    uint32_t weaknesses; /* of the target */
} vkr_optimize_options;

/* Makes `out` a clone of the analyzed module, ready to emit: its sections hold what survives, in
 * order. IDs stay put, and a frozen constant's alias is its value, whether or not that survives.
 * Returns whether a call passes a constant boolean, which a later stage can carry into the callee.
 */
bool vkr_optimize(vkr_arena *arena, const vkr_analysis *analysis,
                  const vkr_optimize_options *options, vkr_ir *out);

static inline uint32_t vkr_features_of_types(const vkr_ir *ir)
{
    uint32_t features = 0;
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        features |= vkr_feature_of_type(ir, id);
    return features;
}

/* Replaces the numbers that vkr_number gave with ones that follow from the content. */
void vkr_canonicalize(vkr_ir *ir, vkr_numbering *numbering);

#endif
