/* A hash table whose nodes are the first member of what it holds. Its user does the locking. */
#ifndef VKREFIT_LAYER_TABLE_H
#define VKREFIT_LAYER_TABLE_H

#include "memory.h"

/* A handle, or the hash of some content. */
struct key {
    uint64_t low, high;
};

struct key key_of_bytes(const void *bytes, size_t size);
struct key key_extend(struct key key, const void *bytes, size_t size);

/* XORs a key into bytes that must differ whenever the key does. */
void key_salt(struct key key, uint8_t *bytes, size_t size);

static inline struct key key_of_handle(uint64_t handle)
{
    return (struct key){handle, 0};
}

struct table_node {
    struct table_node *next;
    struct key key;
};

enum {
    TABLE_FIRST_BITS = 4
};

/* Empty when zeroed. */
struct table {
    struct table_node **grown; /* NULL: the buckets are `first` */
    struct table_node *first[1 << TABLE_FIRST_BITS];
    uint32_t doublings;
    size_t count;
};

void *table_find(struct table *table, struct key key);

/* Cannot fail: without memory to grow, or without a heap, the table only gets slower. */
void table_insert(struct table *table, struct table_node *node, const struct heap *heap);

/* Returns the node, or NULL if there is none. */
void *table_remove(struct table *table, struct key key);

/* Empties the table and frees its buckets. Returns its nodes, linked by `next`. */
struct table_node *table_drain(struct table *table, const struct heap *heap);

#endif
