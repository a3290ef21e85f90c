/* The setting `audit`: counters for each shader of the values that leave its precision's range. */
#ifndef VKREFIT_LAYER_AUDIT_H
#define VKREFIT_LAYER_AUDIT_H

#include "shader.h"

/* Enables the features that counting needs, in a copy of the application's request. */
void audit_request(struct device *device, VkPhysicalDevice physical,
                   VkPhysicalDeviceFeatures *features);

/* The address of the shader's counters, or 0. If it ought to have some, *trouble says why not. */
VkDeviceAddress audit_address(struct device *device, const struct shader *shader,
                              enum precision precision, const char **trouble);

/* Reports what has been counted. Call it before the device's memory is released. */
void audit_finish(struct device *device);

/* The same for the devices that the application has failed to destroy before their instance. */
void audit_abandon(const struct instance *instance);

#endif
