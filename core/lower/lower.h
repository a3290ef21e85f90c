#ifndef VKR_LOWER_H
#define VKR_LOWER_H

#include "module/ir.h"

typedef struct vkr_lower_options {
    vkrefit_fp64 fp64;   /* KEEP if the module has no doubles */
    vkrefit_int64 int64; /* KEEP if it has no 64-bit integers */
    const vkrefit_target *target;
    /* For compaction: an operation is a call of the most general routine that gives the same bits,
     * however cheap that is, and no arithmetic is put into a loop. */
    bool uses_few_kinds;
} vkr_lower_options;

/* Makes `out`, a clone of `source` with interned globals, into a module whose code, variables and
 * entry points do not refer to the lowered types, and fills its VKR_BODY.
 *
 * `source` is specialized, swept and deduplicated: no specialization constant has a lowered type
 * or sizes an array that holds one. `out` is optimized afterwards, which forwards local variables,
 * folds extracts of constructs, and drops unused instructions, types and capabilities, and the
 * float-controls modes of 64 bits. */
void vkr_lower(const vkr_ir *source, vkr_ir *out, const vkr_lower_options *options);

#endif
