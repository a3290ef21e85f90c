/* The types that are small enough to take apart. */
#ifndef VKR_RESHAPE_SCALARS_H
#define VKR_RESHAPE_SCALARS_H

#include "module/ir.h"

enum {
    VKR_SMALL_TYPE_NODES = 48, /* two 4 by 4 matrices fit */
    VKR_LARGE_TYPE_NODES = 1024,
};

/* By ID: the scalars in a type that is made of booleans and numbers of 32 bits or more. It is 0 for
 * any other type, and for one of more than `most_nodes` scalars and composites in all; so a walk
 * over the parts of a counted type may recurse. */
const uint16_t *vkr_count_scalars(const vkr_ir *ir, uint32_t most_nodes);

#endif
