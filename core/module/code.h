/* Writes the code of functions, at the end of VKR_BODY: values, blocks, and copies of parsed code.
 *
 * The output must not depend on the order in which a compiler evaluates arguments, so no call may
 * have two arguments that add instructions or constants. */
#ifndef VKR_CODE_H
#define VKR_CODE_H

#include "module/builder.h"

#define VKR_EMIT(ir, op, type, ...) vkr_add(ir, VKR_BODY, op, type, VKR_WORDS(__VA_ARGS__))

/* ---- Values ---- */

/* Gives a constant if all parts are. */
vkr_id vkr_construct(vkr_ir *ir, vkr_id type, const vkr_id *parts, uint32_t count);
/* Gives a constant for a part of one. */
vkr_id vkr_extract(vkr_ir *ir, vkr_id composite, uint32_t index);
/* Emits nothing if `value` has that type. */
vkr_id vkr_bitcast(vkr_ir *ir, vkr_id type, vkr_id value);
/* Chooses between two scalars or vectors by one bool. */
vkr_id vkr_select(vkr_ir *ir, vkr_id condition, vkr_id if_true, vkr_id if_false);

/* ---- Blocks and variables ---- */

/* `label` is a reserved ID. */
void vkr_begin_block(vkr_ir *ir, vkr_id label);
/* A new variable, which waits in `variables` until the function is complete. */
vkr_id vkr_local_variable(vkr_ir *ir, vkr_list *variables, vkr_id type);
/* Moves `variables` to that index of VKR_BODY, which must be just after a function's first label.
 */
void vkr_insert_variables(vkr_ir *ir, vkr_list *variables, uint32_t position);

/* ---- Copies ---- */

/* Appends `id` with each operand replaced by its entry in `map`, where that is not 0. If `id` has
 * an entry itself, that reserved ID becomes the copy, with the same names and decorations. If not,
 * `id` is changed in place. `source` is the parsed module that `ir` is a clone of. */
vkr_id vkr_append_mapped(vkr_ir *ir, const vkr_ir *source, vkr_id id, const vkr_id *map);
/* Appends the IDs from `first` up to `end` as they are. */
void vkr_append_range(vkr_ir *ir, vkr_id first, vkr_id end);
/* Gives `target` the names and decorations that `id` has in `source`. */
void vkr_copy_notes(vkr_ir *ir, const vkr_ir *source, vkr_id id, vkr_id target);

/* The first ID of a parsed function, which may be its OpLine. */
static inline vkr_id vkr_start_of(const vkr_function *function)
{
    return function->line ? function->line : function->id;
}

/* What follows the variables of a parsed function. */
vkr_id vkr_after_variables(const vkr_ir *source, const vkr_function *function);

#endif
