/* The execution modes of emulated doubles: which are offered, and which the driver must not see. */
#ifndef VKREFIT_LAYER_FLOAT_CONTROLS_H
#define VKREFIT_LAYER_FLOAT_CONTROLS_H

#include "layer.h"

/* Changes the driver's answer to a query of properties. */
void float_controls_amend(void *chain, const struct settings *settings);

/* The set of modes that the driver lacks for doubles. */
uint32_t float_controls_lacking(const VkPhysicalDeviceFloatControlsProperties *native);

/* Whether the code declares one of the set for doubles, as it may without having any. */
bool float_controls_declared(uint32_t modes, const void *code, size_t size);

#endif
