#include "table.h"

#include <string.h>
#include <xxhash.h>

struct key key_of_bytes(const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (struct key){hash.low64, hash.high64};
}

struct key key_extend(struct key key, const void *bytes, size_t size)
{
    struct key pair[] = {key, key_of_bytes(bytes, size)};
    return key_of_bytes(pair, sizeof pair);
}

void key_salt(struct key key, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size && i < sizeof key; i++)
        bytes[i] ^= (uint8_t)((i < 8 ? key.low : key.high) >> i % 8 * 8);
}

static size_t bucket_count(const struct table *table)
{
    return (size_t)1 << (TABLE_FIRST_BITS + table->doublings);
}

static struct table_node **buckets(struct table *table)
{
    return table->grown ? table->grown : table->first;
}

static struct table_node **bucket(struct table *table, struct key key)
{
    /* Handles are aligned addresses: multiply, and take the top bits. */
    uint64_t mixed = key.low * 0x9e3779b97f4a7c15;
    return &buckets(table)[mixed >> (64 - TABLE_FIRST_BITS - table->doublings)];
}

static struct table_node **link_to(struct table *table, struct key key)
{
    struct table_node **link = bucket(table, key);
    while (*link && ((*link)->key.low != key.low || (*link)->key.high != key.high))
        link = &(*link)->next;
    return link;
}

static void add(struct table *table, struct table_node *node)
{
    struct table_node **head = bucket(table, node->key);
    node->next = *head;
    *head = node;
    table->count++;
}

static void grow(struct table *table, const struct heap *heap)
{
    size_t size = 2 * bucket_count(table) * sizeof(struct table_node *);
    struct table larger = {.grown = heap_allocate(heap, size), .doublings = table->doublings + 1};
    if (!larger.grown)
        return;
    memset((void *)larger.grown, 0, size);
    for (struct table_node *node = table_drain(table, heap), *next; node; node = next) {
        next = node->next;
        add(&larger, node);
    }
    *table = larger;
}

void *table_find(struct table *table, struct key key)
{
    return *link_to(table, key);
}

void table_insert(struct table *table, struct table_node *node, const struct heap *heap)
{
    if (heap && table->count >= bucket_count(table))
        grow(table, heap);
    add(table, node);
}

void *table_remove(struct table *table, struct key key)
{
    struct table_node **link = link_to(table, key);
    struct table_node *node = *link;
    if (node) {
        *link = node->next;
        table->count--;
    }
    return node;
}

struct table_node *table_drain(struct table *table, const struct heap *heap)
{
    struct table_node *all = NULL;
    for (size_t i = 0; i < bucket_count(table); i++) {
        for (struct table_node *node = buckets(table)[i], *next; node; node = next) {
            next = node->next;
            node->next = all;
            all = node;
        }
    }
    heap_release(heap, (void *)table->grown);
    *table = (struct table){0};
    return all;
}
