/* Graphics pipeline libraries that have vertex input or a vertex shader, but not both.
 *
 * A shader's library is compiled before it meets its attributes. So beside it the layer makes a
 * twin for each vertex input library of the device whose doubles the shader would read as floats,
 * and links the twin in its place. It cannot be made any later, as the create-info does not last.
 */
#ifndef VKREFIT_LAYER_LIBRARIES_H
#define VKREFIT_LAYER_LIBRARIES_H

#include "float_inputs.h"

/* What a graphics pipeline has, by itself or from its libraries. */
struct vertex_parts {
    bool has_input;
    bool is_dynamic;
    struct double_attributes doubles;
    struct float_inputs floats; /* of a shader that has not met its input */
};

/* Adds those of the libraries that `info` links. */
void libraries_collect(struct device *device, const VkGraphicsPipelineCreateInfo *info,
                       struct vertex_parts *parts);

/* Changes a copy of a create-info to link the twin for these attributes. Warns if it has none,
 * unless `is_twin`. */
VkResult libraries_link_twin(struct call *call, VkGraphicsPipelineCreateInfo *info,
                             const struct double_attributes *attributes, bool is_twin);

/* Makes the library again for these attributes. Null if that fails. */
typedef VkPipeline twin_maker(void *user, const struct double_attributes *attributes);

/* Keeps what a later link needs to know of a new library, and has its twins made. */
VkResult library_remember(struct device *device, VkPipeline handle,
                          const struct vertex_parts *parts, twin_maker *make_twin, void *user);

void libraries_forget_all(struct device *device);

#endif
