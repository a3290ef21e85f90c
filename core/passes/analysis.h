/* What the optimizer can know without a specialization. It is found once for a parsed module. */
#ifndef VKR_ANALYSIS_H
#define VKR_ANALYSIS_H

#include "passes/locals.h"

typedef struct vkr_analysis {
    vkr_locals locals;
    /* The module with the globals deduplicated that no specialization constant affects. */
    vkr_ir ir;
    vkr_list affected;      /* the other types and constants */
    vkr_list debug_globals; /* the non-semantic instructions outside functions */
    vkr_list needy_notes;   /* the decorations that keep something alive */
    bool has_volatile, has_coherent;
    bool may_poll; /* it has either, or memory that invocations share */
    bool has_ray_data;
} vkr_analysis;

const vkr_analysis *vkr_analyze(vkr_ir *ir);

static inline bool vkr_is_shared_storage(uint32_t storage)
{
    return storage == SpvStorageClassWorkgroup || storage == SpvStorageClassTaskPayloadWorkgroupEXT;
}

static inline bool vkr_is_ray_storage(uint32_t storage)
{
    return storage == SpvStorageClassRayPayloadNV || storage == SpvStorageClassCallableDataNV;
}

/* WorkgroupSize overrides LocalSize, whether or not anything reads it. The ray instructions of
 * SPV_NV_ray_tracing give their data by location, and before SPIR-V 1.4 no interface lists it. */
static inline bool vkr_is_used_unnamed(const vkr_ir *ir, vkr_id target, uint32_t decoration)
{
    if (VKR_UNLIKELY(vkr_is(ir, target, VKR_CONSTANT | VKR_SPEC_CONSTANT)))
        return decoration == SpvDecorationBuiltIn;
    const uint32_t storage = vkr_words(ir, target)[3]; /* first, as that is seldom true */
    return vkr_is_ray_storage(storage) && decoration == SpvDecorationLocation &&
           vkr_op(ir, target) == SpvOpVariable;
}

#endif
