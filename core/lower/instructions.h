/* The families of instructions. A function that returns a bool lowers `id` if it is of its family;
 * it is asked only about instructions that involve a wide type or a place. */
#ifndef VKRL_INSTRUCTIONS_H
#define VKRL_INSTRUCTIONS_H

#include "lower/place.h"

/* instructions.c */
bool vkrl_involves_wide(const vkrl_context *c, vkr_id id);
uint32_t vkrl_default_fast_math(const vkrl_context *c);
/* Lowers or copies one instruction that is neither a phi nor a terminator. */
void vkrl_lower_instruction(vkrl_context *c, vkr_id id);

/* function.c */
void vkrl_lower_functions(vkrl_context *c);

/* variable.c */
void vkrl_find_addressed_variables(vkrl_context *c);
void vkrl_lower_variable(vkrl_context *c, vkr_id id);
/* Lists in each entry point the variables that have replaced its own. */
void vkrl_update_entry_points(vkrl_context *c);

/* interface.c: splits the wide inputs and outputs of all entry points. */
void vkrl_lower_interfaces(vkrl_context *c);

/* memory.c */
bool vkrl_lower_memory(vkrl_context *c, vkr_id id);
/* The place of a pointer operand, if that is not laid out as its type would have it. */
const vkrl_place *vkrl_unusual_pointee(vkrl_context *c, vkr_id pointer);
/* The output ID of a pointer operand that must be laid out like another. */
vkr_id vkrl_pointer_like(vkrl_context *c, vkr_id pointer, const vkrl_place *other);

/* composite.c */
void vkrl_lower_constant(vkrl_context *c, vkr_id id);
bool vkrl_lower_composite(vkrl_context *c, vkr_id id);

/* debug.c */
bool vkrl_lower_debug(vkrl_context *c, vkr_id id);
void vkrl_redefine_debug_info(vkrl_context *c, vkr_id id);

bool vkrl_lower_float(vkrl_context *c, vkr_id id);
bool vkrl_lower_integer(vkrl_context *c, vkr_id id);
bool vkrl_lower_conversion(vkrl_context *c, vkr_id id);
bool vkrl_lower_bitcast(vkrl_context *c, vkr_id id);
bool vkrl_lower_extended(vkrl_context *c, vkr_id id);
bool vkrl_lower_subgroup(vkrl_context *c, vkr_id id);
bool vkrl_lower_cooperative(vkrl_context *c, vkr_id id);
/* narrowing.c: instructions whose wide operands or result have no use for more than 32 bits. */
bool vkrl_lower_by_narrowing(vkrl_context *c, vkr_id id);

/* bitcast.c: gives `id` the bits of `operand`. */
void vkrl_reinterpret(vkrl_context *c, vkr_id id, vkr_id operand);

/* conversion.c: the doubles, in the precision's form, that equal the floats of any width at `word`.
 */
vkrl_numbers vkrl_doubles_at(vkrl_context *c, vkr_id id, uint32_t word);
/* The bits of a 64-bit integer with the value of a uint or an int. */
vkr_id vkrl_extend(vkrl_context *c, vkr_id word, bool is_signed);

#endif
