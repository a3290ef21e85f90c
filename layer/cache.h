/* Remembered rewrites; the least recently used go first. Safe to use from any thread. */
#ifndef VKREFIT_LAYER_CACHE_H
#define VKREFIT_LAYER_CACHE_H

#include "platform.h"
#include "table.h"

#include <stdatomic.h>

/* Rewritten code. Whoever is given one passes it to cache_release. */
struct rewritten {
    struct table_node node;
    struct rewritten *newer, *older;
    atomic_uint references;
    size_t size;
    uint32_t code[];
};

struct cache {
    platform_lock lock;
    const struct heap *heap;
    struct table entries;
    struct rewritten *newest, *oldest;
    uint64_t bytes, capacity;
};

struct rewritten *cache_find(struct cache *cache, struct key key);

/* Copies the code, and remembers the copy if it fits. NULL: out of memory. */
struct rewritten *cache_add(struct cache *cache, struct key key, const uint32_t *code, size_t size);

/* Accepts NULL. */
void cache_release(struct cache *cache, struct rewritten *entry);
void cache_clear(struct cache *cache);

#endif
