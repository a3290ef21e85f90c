/* Copies routines into a module: short ones in place, the others once each, as functions. */
#ifndef VKR_LINKER_H
#define VKR_LINKER_H

#include "routines/library.h"

/* Starts as zero, but for `ir` and `variant`. */
typedef struct vkr_linker {
    vkr_ir *ir;
    vkr_variant variant;
    bool uses_few_kinds; /* see vkr_lower_options */
    vkr_id types[VKR_STEP_TYPE_COUNT];
    vkr_id functions[VKR_LIBRARY_COUNT][VKR_ROUTINE_COUNT];
    vkr_id glsl;
    vkr_list values; /* by step of the routine that is being copied */
} vkr_linker;

vkr_id vkr_linker_type(vkr_linker *linker, vkr_step_type type);

/* Appends a use of the routine to VKR_BODY. If `relaxed`, the driver may contract and reorder its
 * float arithmetic with that around it. */
vkr_id vkr_linker_use(vkr_linker *linker, vkr_library library, unsigned routine,
                      const vkr_id arguments[VKR_MAX_OPERANDS], bool relaxed);

/* Appends the functions that were called. */
void vkr_linker_finish(vkr_linker *linker);

#endif
