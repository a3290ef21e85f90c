#include "handles.h"

bool handle_created(struct device *device, struct table *table, uint64_t handle,
                    struct handle_node *record)
{
    *record = (struct handle_node){.node.key = key_of_handle(handle), .creations = 1};
    platform_acquire(&device->lock);
    struct handle_node *known = table_find(table, record->node.key);
    if (known)
        known->creations++;
    else
        table_insert(table, &record->node, &device->heap);
    platform_release(&device->lock);
    return !known;
}

void *handle_destroyed(struct device *device, struct table *table, uint64_t handle)
{
    platform_acquire(&device->lock);
    struct handle_node *record = table_find(table, key_of_handle(handle));
    record = record && --record->creations == 0 ? table_remove(table, record->node.key) : NULL;
    platform_release(&device->lock);
    return record;
}
