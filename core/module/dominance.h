/* Which blocks of a parsed module lie on every path to which. */
#ifndef VKR_DOMINANCE_H
#define VKR_DOMINANCE_H

#include "module/ir.h"

typedef struct vkr_dominance {
    uint32_t parent; /* the nearest dominator; 0 for an entry and for what is never reached */
    uint32_t jump;   /* a farther one, spaced so that a search takes logarithmic time */
    uint32_t depth;  /* 1 for an entry; 0 for what is never reached */
} vkr_dominance;

/* By block. It is exact for the functions that are not irregular. */
const vkr_dominance *vkr_find_dominators(const vkr_ir *ir);

/* A block dominates itself. */
static inline bool vkr_dominates(const vkr_dominance *tree, uint32_t early, uint32_t late)
{
    while (late > early)
        late = tree[late].jump >= early ? tree[late].jump : tree[late].parent;
    return late == early;
}

#endif
