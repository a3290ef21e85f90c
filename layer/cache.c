#include "cache.h"

#include <string.h>

/* With its share of the table, which has up to two buckets for an entry. */
static uint64_t cost(const struct rewritten *entry)
{
    return sizeof *entry + entry->size + 2 * sizeof(void *);
}

static void unlink_entry(struct cache *cache, struct rewritten *entry)
{
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
}

static void link_as_newest(struct cache *cache, struct rewritten *entry)
{
    entry->newer = NULL;
    entry->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
}

static void shrink_to(struct cache *cache, uint64_t bytes)
{
    while (cache->bytes > bytes) {
        struct rewritten *entry = cache->oldest;
        unlink_entry(cache, entry);
        table_remove(&cache->entries, entry->node.key);
        cache->bytes -= cost(entry);
        cache_release(cache, entry);
    }
}

struct rewritten *cache_find(struct cache *cache, struct key key)
{
    platform_acquire(&cache->lock);
    struct rewritten *entry = table_find(&cache->entries, key);
    if (entry) {
        entry->references++;
        unlink_entry(cache, entry);
        link_as_newest(cache, entry);
    }
    platform_release(&cache->lock);
    return entry;
}

struct rewritten *cache_add(struct cache *cache, struct key key, const uint32_t *code, size_t size)
{
    struct rewritten *entry = heap_allocate(cache->heap, sizeof *entry + size);
    if (!entry)
        return NULL;
    *entry = (struct rewritten){.node.key = key, .references = 1, .size = size};
    memcpy(entry->code, code, size);

    platform_acquire(&cache->lock);
    /* Another thread may have made the same rewrite meanwhile. */
    if (cost(entry) <= cache->capacity && !table_find(&cache->entries, key)) {
        shrink_to(cache, cache->capacity - cost(entry));
        entry->references++;
        table_insert(&cache->entries, &entry->node, cache->heap);
        link_as_newest(cache, entry);
        cache->bytes += cost(entry);
    }
    platform_release(&cache->lock);
    return entry;
}

void cache_release(struct cache *cache, struct rewritten *entry)
{
    if (entry && --entry->references == 0)
        heap_release(cache->heap, entry);
}

void cache_clear(struct cache *cache)
{
    shrink_to(cache, 0);
    table_drain(&cache->entries, cache->heap);
}
