/* The 64-bit atomics that the layer offers, and the lock that shaders take for them. */
#ifndef VKREFIT_LAYER_ATOMICS_H
#define VKREFIT_LAYER_ATOMICS_H

#include "layer.h"

enum {
    ATOMIC_EXTENSION_COUNT = 3
};

/* Sets the plan's atomics, from the rest of it. `version` is the device's. */
void atomics_plan(struct plan *plan, const struct instance *instance, VkPhysicalDevice physical,
                  uint32_t version);

/* ---- Queries ---- */

/* Before the driver is asked, as it does not write the structure of an extension that it lacks. */
void atomics_blank_features(void *chain);
void atomics_offer_features(const struct plan *plan, void *chain);

bool atomics_offer_extension(const struct plan *plan, const char *name);
/* Appends those that are missing to a list with room for them all, and returns its new length. */
uint32_t atomics_add_extensions(const struct plan *plan, VkExtensionProperties *list,
                                uint32_t count);

/* ---- Devices ---- */

/* Takes what is emulated out of a copy of the application's request, and adds what that is built
 * on, but for shaderInt64. */
VkResult atomics_translate_request(struct device *device, VkPhysicalDevice physical,
                                   struct scratch *scratch, VkDeviceCreateInfo *info);
/* The kinds of the driver's own that emulation builds on. */
uint32_t atomics_built_on(const struct plan *plan);

/* Whether the code may hold an atomic that is emulated although its type is not. */
bool atomics_are_barred(const struct plan *plan, const void *code, size_t size);

/* The address of the device's lock, or 0, of which the log then gives the reason. */
VkDeviceAddress atomics_lock(struct device *device, bool may_be_saved);

#endif
