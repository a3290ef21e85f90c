/* The application's shader modules. Their handles are the driver's own, so that debug names,
 * private data and any command unknown to the layer work on them. */
#ifndef VKREFIT_LAYER_MODULES_H
#define VKREFIT_LAYER_MODULES_H

#include "shader.h"

/* Fills in the shader's code and name, which last as long as the module. False for a module that
 * the layer has not seen. */
bool module_describe(struct device *device, VkShaderModule handle, struct shader *shader);

/* The driver's module for rewritten code, in an entry of the cache. A driver may keep its
 * translation of a shader with the module, so equal code gets the same one while the cache has
 * room. `name` is that of the module that it stands for. */
VkResult module_for_rewritten(struct device *device, const struct rewritten *rewritten,
                              const char *name, struct cache_entry **entry);

void modules_forget_all(struct device *device);

#endif
