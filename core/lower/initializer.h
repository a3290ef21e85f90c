/* The initializer of a stage's output, taken apart as the output is. */
#ifndef VKRL_INITIALIZER_H
#define VKRL_INITIALIZER_H

#include "lower/value.h"

/* What one part of an output starts as. */
typedef struct vkrl_initializer {
    const vkr_id *values; /* a source constant, or 0 for zero, for each vertex; NULL for none */
    uint32_t count;
    vkr_id vertex_count; /* the output ID of the length of the per-vertex array, or 0 */
} vkrl_initializer;

/* That of a variable, or of the elements of one that is a per-vertex array. */
vkrl_initializer vkrl_initializer_of(vkrl_context *c, vkr_id variable, vkr_id vertex_count);
vkrl_initializer vkrl_initializer_part(vkrl_context *c, vkrl_initializer whole, uint32_t index);

/* The output constant for a variable of `type`, or of a per-vertex array of that; 0 for none. If
 * the part is a wide scalar or vector, `type` holds its words from scalar `first` on. */
vkr_id vkrl_initial_value(vkrl_context *c, vkrl_initializer part, vkr_id type, uint32_t first);

#endif
