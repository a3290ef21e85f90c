/* Tells whether a shader's doubles fit the range of `fast` or `f32`. Both functions read a module
 * that is about to be lowered. */
#ifndef VKR_AUDIT_H
#define VKR_AUDIT_H

#include "module/ir.h"

/* Warns of each constant that the precision cannot hold, and each product or quotient of two. */
void vkr_warn_of_constants(const vkr_ir *source, vkrefit_fp64 precision);

/* Fills VKR_BODY of `out`, a clone with interned globals, with code that also counts at run time,
 * into the vkrefit_audit_counts at `address`. */
void vkr_add_audit(const vkr_ir *source, vkr_ir *out, vkrefit_fp64 precision, uint64_t address);

#endif
