/* Turns on the layer that was built or installed with this tool, through the environment. */
#ifndef CLI_ACTIVATION_H
#define CLI_ACTIVATION_H

#include <stdbool.h>

#define LAYER_NAME "VK_LAYER_VKREFIT_shader_rewrite"

/* The folder that holds vulkan/implicit_layer.d, which the caller frees; NULL after a report. */
char *find_layer_data(void);
/* Whether VKREFIT_DISABLE keeps the layer off, however it is turned on. */
bool layer_is_disabled(void);
void activate_layer(const char *data_folder);

#endif
