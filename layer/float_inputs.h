/* Vertex shaders that read floats from attributes of doubles. Vulkan forbids that, but programs do
 * it, and cannot know that the format is the layer's. The shader converts them where the attributes
 * are known in time. */
#ifndef VKREFIT_LAYER_FLOAT_INPUTS_H
#define VKREFIT_LAYER_FLOAT_INPUTS_H

#include "call.h"

/* What one vertex shader reads. */
struct float_inputs {
    uint64_t locations; /* a bit for each */
    struct shader_label shader;
};

/* There are none unless doubles are emulated and the shader, or one of the stages, is a vertex
 * shader whose code the layer knows. They fail only for lack of memory. */
VkResult float_inputs_of_shader(struct call *call, const struct shader *shader,
                                struct float_inputs *inputs);
VkResult float_inputs_of_stages(struct call *call, uint32_t count,
                                const VkPipelineShaderStageCreateInfo *stages,
                                struct float_inputs *inputs);

/* Those of the attributes that the shader reads as floats. */
struct double_attributes float_inputs_select(const struct float_inputs *inputs,
                                             const struct double_attributes *attributes);

/* Says that the shader will get wrong values from the attribute, and what to do. */
void float_inputs_warn(const struct device *device, const struct shader_label *shader,
                       const vkrefit_double_attribute *attribute, const char *because);

/* Dynamic vertex input. The layer does not follow what is bound, so it warns, once for a location,
 * when the device has seen both such a shader and such an attribute. */
void float_inputs_note_shader(struct device *device, const struct float_inputs *inputs);
void float_inputs_note_attributes(struct device *device,
                                  const struct double_attributes *attributes);

#endif
