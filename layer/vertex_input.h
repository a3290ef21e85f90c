/* The R64 vertex formats. A lowered shader reads each 64-bit component as two unsigned words, four
 * words to a location, so an attribute becomes one or two of R32G32_UINT or R32G32B32A32_UINT. */
#ifndef VKREFIT_LAYER_VERTEX_INPUT_H
#define VKREFIT_LAYER_VERTEX_INPUT_H

#include "call.h"

/* Replaces the state by a copy if it has such attributes. Accepts a NULL state. */
VkResult vertex_input_prepare(struct call *call,
                              const VkPipelineVertexInputStateCreateInfo **state);

/* The state may be NULL. */
struct double_attributes vertex_input_doubles(const struct device *device,
                                              const VkPipelineVertexInputStateCreateInfo *state);

#endif
