/* Which pointers lead into Function, Private and Workgroup variables, and which loops write those.
 * None of it depends on a specialization, so it is found once, when the module is parsed. */
#ifndef VKR_LOCALS_H
#define VKR_LOCALS_H

#include "module/ir.h"

typedef struct vkr_local {
    vkr_id variable;
    uint32_t first_write, last_write;
    /* It is a Function variable of plain data, and every pointer into it is known. */
    bool is_tracked;
} vkr_local;

/* A block in a loop that may write a variable, and the next such one. */
typedef struct vkr_write {
    uint32_t block, next;
} vkr_write;

/* Both arrays start at index 1. */
typedef struct vkr_locals {
    const uint32_t *index; /* by ID: the variable that it points into, or 0 */
    const vkr_local *variables;
    const vkr_write *writes;
    uint32_t count;
} vkr_locals;

/* `globals` has the Private and Workgroup variables. Also sets VKR_LENDS_LOCAL. */
void vkr_find_locals(vkr_ir *ir, const vkr_list *globals, vkr_locals *found);

/* Whether the load or store has an operand that makes it more than a plain access. */
static inline bool vkr_access_is_special(const vkr_ir *ir, vkr_id access)
{
    uint32_t operands = vkr_word(ir, access, vkr_op(ir, access) == SpvOpLoad ? 4 : 3);
    return (operands & (SpvMemoryAccessVolatileMask | SpvMemoryAccessMakePointerVisibleMask)) != 0;
}

#endif
