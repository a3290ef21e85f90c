/* Memory of the layer's own, which shaders reach by address, so that the application's layouts and
 * descriptors never change. Nothing is freed before the device is: the layer does not follow the
 * lives of pipelines. Safe to use from any thread. */
#ifndef VKREFIT_LAYER_DEVICE_MEMORY_H
#define VKREFIT_LAYER_DEVICE_MEMORY_H

#include "platform.h"
#include "table.h"

struct device;

enum {
    DEVICE_MEMORY_BLOCKS = 6, /* each twice the last, from 1 MiB: 63 MiB in all */
    DEVICE_MEMORY_FAMILIES = 16,
};

/* Mapped and coherent. All zero where there is none. */
struct device_span {
    void *host;
    VkDeviceAddress address;
};

struct device_memory {
    bool is_enabled; /* the device was created with bufferDeviceAddress */
    bool by_extension;
    VkPhysicalDeviceMemoryProperties properties;
    uint32_t family_count, families[DEVICE_MEMORY_FAMILIES]; /* of the device's queues */

    platform_lock lock; /* guards what follows */
    struct device_block {
        VkBuffer buffer;
        VkDeviceMemory memory;
        struct device_span start;
        size_t used;
    } blocks[DEVICE_MEMORY_BLOCKS];
    struct table constants;
};

/* ---- addresses.c ---- */

/* Adds bufferDeviceAddress to a copy of the application's request, if the plan has a use for it and
 * the device can have it, and sets up device->memory to match. */
VkResult addresses_request(struct device *device, VkPhysicalDevice physical,
                           struct scratch *scratch, VkDeviceCreateInfo *info);

/* ---- device_memory.c ---- */

/* Zeroed and aligned to 256 bytes. There is none past the cap, or without `is_enabled`. */
struct device_span device_memory_allocate(struct device *device, size_t size);

/* The address of a copy that nothing may write, the same for equal bytes; or 0. */
VkDeviceAddress device_memory_share(struct device *device, const void *bytes, size_t size);

void device_memory_release(struct device *device);

#endif
