/* The device's records of the driver's objects, in tables that its lock guards. A driver may give
 * one handle for equal objects, which then lasts until it is destroyed as often as it was created.
 */
#ifndef VKREFIT_LAYER_HANDLES_H
#define VKREFIT_LAYER_HANDLES_H

#include "layer.h"

/* The first member of a record. */
struct handle_node {
    struct table_node node;
    uint32_t creations;
};

/* False if the handle was known already: then the record is not kept. */
bool handle_created(struct device *device, struct table *table, uint64_t handle,
                    struct handle_node *record);

/* Returns the record, for the caller to free, once the object is gone; else NULL. Call it before
 * the driver is free to give the handle to another thread. */
void *handle_destroyed(struct device *device, struct table *table, uint64_t handle);

#endif
