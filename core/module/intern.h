/* The parts of interning that only deduplication needs; builder.h has the rest. */
#ifndef VKR_INTERN_H
#define VKR_INTERN_H

#include "module/ir.h"

static inline bool vkr_can_intern(const vkr_ir *ir, vkr_id id)
{
    return vkr_is(ir, id, VKR_TYPE | VKR_CONSTANT) || vkr_op(ir, id) == SpvOpUndef;
}

/* Makes the table, with room for `count` without growing. */
void vkr_expect_interned(vkr_ir *ir, uint32_t count);
/* Accepts NULL. */
vkr_intern_table *vkr_copy_interned(vkr_arena *arena, const vkr_intern_table *table);
/* As vkr_intern, but sets no alias. */
vkr_id vkr_find_twin(vkr_ir *ir, vkr_id id);
void vkr_forget_interned(vkr_ir *ir);

#endif
