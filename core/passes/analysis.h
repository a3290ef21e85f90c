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
} vkr_analysis;

const vkr_analysis *vkr_analyze(vkr_ir *ir);

#endif
