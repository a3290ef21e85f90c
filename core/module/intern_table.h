/* The inside of the intern table, so that the usual case can be inlined where a module is analyzed.
 */
#ifndef VKR_INTERN_TABLE_H
#define VKR_INTERN_TABLE_H

#include "module/ir.h"

#include <xxhash.h>

/* The hash has no secret, so a module could be made to crowd one part of the table. Probes past so
 * many are paid for. */
enum {
    VKR_FREE_PROBES = 16
};

typedef struct vkr_intern_slot {
    uint32_t hash;
    vkr_id id;
} vkr_intern_slot;

struct vkr_intern_table {
    vkr_intern_slot *slots;
    uint32_t mask;
    uint32_t room; /* it grows when this many more slots are taken */
    vkr_list key, other_key, encoded, notes;
    vkr_list strides; /* by struct, that of its arrays; empty until two structs are alike */
    struct sorted_note *sorted;
    uint32_t sorted_capacity;
};

/* Most types and constants fit in this: the first word, and the others but for the result. */
typedef struct vkr_short_key {
    uint64_t first_word, rest;
} vkr_short_key;

static inline bool vkr_has_short_key(const vkr_inst *inst)
{
    return inst->words[0] >> SpvWordCountShift <= 4;
}

/* As if each operand were its own alias. */
static inline vkr_short_key vkr_raw_short_key(const vkr_inst *inst)
{
    static const uint64_t present[] = {0, 0, 0, UINT32_MAX, UINT64_MAX};
    const uint32_t *words = inst->words;
    uint64_t rest = words[2 - (size_t)(inst->flags & VKR_HAS_TYPE)] | (uint64_t)words[3] << 32;
    return (vkr_short_key){words[0], rest & present[words[0] >> SpvWordCountShift]};
}

/* This hash and the next have 31 bits. */
static inline uint32_t vkr_hash_short_key(vkr_short_key key)
{
    return (uint32_t)XXH3_64bits(&key, sizeof key) >> 1;
}

/* Of all words but the result. */
static inline uint32_t vkr_hash_long_key(const uint32_t *words, unsigned flags)
{
    const bool has_type = flags & VKR_HAS_TYPE;
    const size_t first = 2u + has_type, count = (words[0] >> SpvWordCountShift) - first;
    const uint64_t seed = (uint64_t)words[0] << 32 | (has_type ? words[1] : 0);
    return (uint32_t)XXH3_64bits_withSeed(words + first, count * sizeof *words, seed) >> 1;
}

static inline void vkr_prefetch_slot(const vkr_intern_table *table, const vkr_inst *inst)
{
    if (vkr_has_short_key(inst))
        __builtin_prefetch(
            &table->slots[vkr_hash_short_key(vkr_raw_short_key(inst)) & table->mask]);
}

/* Interns what has no operand with an alias, if it is plainly like nothing before it. Else it
 * returns false. */
static inline bool vkr_intern_if_new(vkr_intern_table *table, const vkr_inst *inst, vkr_id id)
{
    if (table->room <= 1)
        return false;
    uint32_t hash = vkr_has_short_key(inst) ? vkr_hash_short_key(vkr_raw_short_key(inst))
                                            : vkr_hash_long_key(inst->words, inst->flags);
    for (uint32_t at = hash;; at++) {
        vkr_intern_slot *slot = &table->slots[at & table->mask];
        if (!slot->id) {
            *slot = (vkr_intern_slot){hash, id};
            table->room--;
            return true;
        }
        if (slot->hash == hash || at - hash == VKR_FREE_PROBES)
            return false;
    }
}

#endif
