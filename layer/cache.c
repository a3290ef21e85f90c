#include "layer.h"

static void unlink_entry(struct cache *cache, struct cache_entry *entry)
{
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
}

static void link_as_newest(struct cache *cache, struct cache_entry *entry)
{
    entry->references++;
    entry->newer = NULL;
    entry->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
}

static struct cache_entry *use(struct cache *cache, struct key key)
{
    struct cache_entry *entry = table_find(&cache->entries, key);
    if (entry) {
        unlink_entry(cache, entry);
        link_as_newest(cache, entry);
    }
    return entry;
}

/* Returns what had to go, linked by `older`: releasing it calls the driver, so the lock must be
 * given up first. */
static struct cache_entry *shrink_to(struct cache *cache, uint64_t bytes)
{
    struct cache_entry *evicted = NULL;
    while (cache->bytes > bytes) {
        struct cache_entry *entry = cache->oldest;
        unlink_entry(cache, entry);
        table_remove(&cache->entries, entry->node.key);
        cache->bytes -= entry->cost;
        entry->older = evicted;
        evicted = entry;
    }
    return evicted;
}

static void release_all(struct cache *cache, struct cache_entry *entry)
{
    for (struct cache_entry *next; entry; entry = next) {
        next = entry->older;
        cache_release(cache, entry);
    }
}

void *cache_find(struct cache *cache, struct key key)
{
    platform_acquire(&cache->lock);
    struct cache_entry *entry = use(cache, key);
    platform_release(&cache->lock);
    return entry;
}

void *cache_allocate(struct cache *cache, struct key key, size_t size)
{
    struct cache_entry *entry = heap_allocate(&cache->device->heap, size);
    /* The cost includes its share of the table, which has up to two buckets for an entry. */
    if (entry)
        *entry = (struct cache_entry){
            .node.key = key, .references = 1, .cost = size + 2 * sizeof(void *)};
    return entry;
}

void *cache_add(struct cache *cache, struct cache_entry *entry)
{
    struct cache_entry *unwanted = entry;
    platform_acquire(&cache->lock);
    struct cache_entry *known = use(cache, entry->node.key);
    if (!known && entry->cost <= cache->capacity) {
        unwanted = shrink_to(cache, cache->capacity - entry->cost);
        table_insert(&cache->entries, &entry->node, &cache->device->heap);
        link_as_newest(cache, entry);
        cache->bytes += entry->cost;
    } else if (!known) {
        unwanted = NULL;
    }
    platform_release(&cache->lock);
    release_all(cache, unwanted);
    return known ? known : entry;
}

void cache_release(struct cache *cache, struct cache_entry *entry)
{
    if (!entry || --entry->references)
        return;
    const struct device *device = cache->device;
    if (entry->module)
        device->next.DestroyShaderModule(device->handle, entry->module, NULL);
    heap_release(&device->heap, entry);
}

void cache_clear(struct cache *cache)
{
    release_all(cache, shrink_to(cache, 0));
    table_drain(&cache->entries, &cache->device->heap);
}
