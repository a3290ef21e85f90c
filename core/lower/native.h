#ifndef VKR_NATIVE_H
#define VKR_NATIVE_H

#include "module/ir.h"

/* For a module that keeps its doubles: replaces exp, log, sin and their kin on doubles with calls
 * of routines that use the device's own arithmetic. `out` is a clone of `source` with interned
 * globals, whose VKR_BODY this fills. */
void vkr_link_native_functions(const vkr_ir *source, vkr_ir *out, const vkrefit_target *target);

#endif
