/* The application's shader modules. Their handles are the driver's own, so that debug names,
 * private data and any command unknown to the layer work on them. */
#ifndef VKREFIT_LAYER_MODULES_H
#define VKREFIT_LAYER_MODULES_H

#include "shader.h"

/* Fills in the shader's code and name, which last as long as the module. False for a module that
 * the layer has not seen. */
bool module_describe(struct device *device, VkShaderModule handle, struct shader *shader);

/* Gives one of the layer's temporary modules the name of the one that it stands for. */
void module_name_below(const struct device *device, VkShaderModule handle, const char *name);

void modules_forget_all(struct device *device);

#endif
