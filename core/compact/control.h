/* Writes functions and structured control flow. Values cross their edges in variables. */
#ifndef VKRC_CONTROL_H
#define VKRC_CONTROL_H

#include "module/code.h"

/* Writes the OpFunction, whose ID is reserved, its parameters and its first label. `signature` is
 * the result's type and then the parameters'. Returns the first parameter; the others follow it. */
vkr_id vkrc_begin_function(vkr_ir *ir, vkr_id function, const vkr_id *signature, uint32_t count);
/* Returns `result`, or nothing if that is 0. */
void vkrc_end_function(vkr_ir *ir, vkr_id result);

/* Returns what vkrc_end_if needs. `label` receives the block that begins, and may be NULL. */
vkr_id vkrc_begin_if(vkr_ir *ir, vkr_id condition, vkr_id *label);
/* Ends the block, unless it has a terminator. */
void vkrc_end_if(vkr_ir *ir, vkr_id merge);

/* A loop that is tested at its end, and that the driver is asked not to unroll. */
typedef struct vkrc_loop {
    vkr_id header, continuation, merge;
} vkrc_loop;

vkrc_loop vkrc_begin_loop(vkr_ir *ir);
void vkrc_repeat_while(vkr_ir *ir, const vkrc_loop *loop, vkr_id condition);

vkr_id vkrc_load(vkr_ir *ir, vkr_id pointer);

static inline void vkrc_store(vkr_ir *ir, vkr_id pointer, vkr_id value)
{
    VKR_EMIT(ir, SpvOpStore, 0, pointer, value);
}

/* `op` of an unsigned word and a constant. A comparison gives a bool. */
vkr_id vkrc_with_constant(vkr_ir *ir, SpvOp op, vkr_id word, uint32_t constant);

#endif
