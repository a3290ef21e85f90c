/* The parser's map from the input's numbers to IDs. */
#ifndef VKR_NUMBERS_H
#define VKR_NUMBERS_H

#include "module/ir.h"

/* An entry is an ID with one of these tags, or 0. Their order lets one comparison tell whether an
 * operand is defined, in scope and, where it must be, a type. */
enum {
    VKR_ID_BITS = (1 << 28) - 1,
    VKR_TAG_RESERVED = 1 << 28, /* no ID, and no place for one */
    VKR_TAG_LOCAL = 2 << 28,
    VKR_TAG_GLOBAL = 3 << 28,
    VKR_TAG_TYPE = 4 << 28,
};

enum {
    VKR_PAGE_BITS = 6,
    VKR_PAGE_SIZE = 1 << VKR_PAGE_BITS
};

/* One array, or, where the numbers are sparse, pages that are made on demand. */
typedef struct vkr_number_map {
    uint32_t *entries;
    uint32_t **pages;
    uint32_t bound;
} vkr_number_map;

/* `map` must be all zeros. */
void vkr_start_number_map(vkr_arena *arena, vkr_number_map *map, uint32_t bound,
                          uint32_t module_words);

/* `number` must be below the bound. A loop saves a test by passing a constant for `is_sparse`. */
static inline uint32_t *vkr_entry_at(const vkr_number_map *map, uint32_t number, bool is_sparse)
{
    return is_sparse ? &map->pages[number >> VKR_PAGE_BITS][number % VKR_PAGE_SIZE]
                     : &map->entries[number];
}

/* Makes the entry writable. That of number 0 always is, and holds VKR_TAG_RESERVED. */
uint32_t *vkr_claim_entry(vkr_arena *arena, const vkr_number_map *map, uint32_t number);

/* 0 if nothing has that number. */
static inline vkr_id vkr_id_of_number(const vkr_number_map *map, uint32_t number)
{
    return number < map->bound ? *vkr_entry_at(map, number, !map->entries) & VKR_ID_BITS : 0;
}

#endif
