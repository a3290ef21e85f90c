/* The types that are small enough to take apart. */
#ifndef VKR_RESHAPE_SCALARS_H
#define VKR_RESHAPE_SCALARS_H

#include "module/ir.h"

/* By ID: the scalars in a type that is made of booleans and numbers of 32 bits or more. It is 0 for
 * any other type, and for one so large or deep that it should stay whole; so a walk over the parts
 * of a counted type may recurse. */
const uint8_t *vkr_count_scalars(const vkr_ir *ir);

/* What a value of a pointer type points to, or 0. */
static inline vkr_id vkr_pointee_of(const vkr_ir *ir, vkr_id pointer)
{
    vkr_id type = vkr_type_of(ir, pointer);
    return vkr_op(ir, type) == SpvOpTypePointer ? vkr_words(ir, type)[3] : 0;
}

#endif
