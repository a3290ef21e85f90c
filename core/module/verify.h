/* Checks a parsed module for the mistakes that a stage can make. It is no validator: it knows the
 * order of definitions, phis, and the types of the instructions that stages build. */
#ifndef VKR_VERIFY_H
#define VKR_VERIFY_H

#include "module/ir.h"

/* What a stage may assume or promise, beyond a valid module. "Wide" are the 64-bit types that are
 * being lowered, and the types that hold them. */
typedef enum vkr_property {
    /* No specialization constant is wide, or converts a wide constant. */
    VKR_WIDE_CONSTANTS_ARE_FROZEN = 1 << 0,
    /* No wide type is declared. */
    VKR_TYPES_ARE_NARROW = 1 << 1,
} vkr_property;

typedef struct vkr_fault {
    const char *what; /* NULL if there is none */
    vkr_id at;
} vkr_fault;

vkr_fault vkr_find_invalidity(const vkr_ir *ir);

/* Of a module that is ready to emit. `wide` has the vkrefit_feature bits of the types that are
 * being lowered. */
vkr_fault vkr_find_broken_property(const vkr_ir *ir, unsigned properties, uint32_t wide);

/* By ID: whether a global is a wide type, a pointer to one, or a value of either. */
const bool *vkr_find_wide_globals(const vkr_ir *ir, uint32_t wide);

/* Whether a global is a wide specialization constant, or one that converts a wide constant. */
bool vkr_is_wide_specialization(const vkr_ir *ir, const bool *is_wide, vkr_id id);

#endif
