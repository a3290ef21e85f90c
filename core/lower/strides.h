/* Strides that Metal can express.
 *
 * Metal, like C, has none: an array's elements follow one another, and its last element is as long
 * as the others. SPIRV-Cross pads a struct to the one stride at which it is used, and nothing else.
 * So an element gets a struct of its own around it, a wrapper; and an array whose last padding
 * holds the next member is peeled: it becomes a struct of the other elements and of the last. */
#ifndef VKRL_STRIDES_H
#define VKRL_STRIDES_H

#include "lower/layout.h"

/* Whether the module does more with a pointer into a buffer than access what it points to. It may
 * then step from one element to the next, so arrays must stay as they are where they can. */
bool vkrl_chains_escape(const vkrl_context *c);
bool vkrl_is_narrow_atomic(const vkrl_context *c, vkr_id id);

/* The layout, with arrays peeled if its span is over `room` bytes. */
const vkrl_layout *vkrl_fit(vkrl_context *c, const vkrl_layout *layout, uint64_t room);

#endif
