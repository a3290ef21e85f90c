/* What is kept between pipelines: rewritten code, and the driver's modules that are made from it.
 * The least recently used go first. Safe to use from any thread. */
#ifndef VKREFIT_LAYER_CACHE_H
#define VKREFIT_LAYER_CACHE_H

#include "platform.h"
#include "table.h"

#include <stdatomic.h>

/* The first member of what is kept. Whoever is given one passes it to cache_release. */
struct cache_entry {
    struct table_node node;
    struct cache_entry *newer, *older;
    atomic_uint references;
    size_t cost;           /* in bytes */
    VkShaderModule module; /* null, or destroyed with the entry */
};

struct cache {
    platform_lock lock;
    const struct device *device;
    struct table entries;
    struct cache_entry *newest, *oldest;
    uint64_t bytes, capacity;
};

void *cache_find(struct cache *cache, struct key key);

/* An entry of `size` bytes that is not yet remembered. NULL: out of memory. */
void *cache_allocate(struct cache *cache, struct key key, size_t size);

/* Remembers the entry if it fits. If another thread has been quicker, returns that one's entry
 * and releases this. */
void *cache_add(struct cache *cache, struct cache_entry *entry);

/* Accepts NULL. */
void cache_release(struct cache *cache, struct cache_entry *entry);
void cache_clear(struct cache *cache);

#endif
