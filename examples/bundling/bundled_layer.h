#ifndef BUNDLED_LAYER_H
#define BUNDLED_LAYER_H

#include <stdbool.h>

/* For ppEnabledLayerNames. */
#define BUNDLED_LAYER_NAME "VK_LAYER_VKREFIT_shader_rewrite"

/* Makes the Vulkan loader search the folder "vkrefit" beside this program. It changes the
 * environment, so call it before any Vulkan command and before starting threads. */
bool show_bundled_layer_to_loader(void);

#endif
