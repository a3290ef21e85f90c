/* The types that are small enough to take apart. */
#ifndef VKR_RESHAPE_SCALARS_H
#define VKR_RESHAPE_SCALARS_H

#include "module/ir.h"

/* By ID: the scalars in a type that is made of booleans and numbers of 32 bits or more. It is 0 for
 * any other type, and for one so large or deep that it should stay whole; so a walk over the parts
 * of a counted type may recurse. */
const uint8_t *vkr_count_scalars(const vkr_ir *ir);

#endif
