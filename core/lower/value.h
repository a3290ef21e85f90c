/* Wide scalars, vectors and matrices, which are taken apart into their scalars, column by column;
 * and the operands and results of the instructions that work on them. */
#ifndef VKRL_VALUE_H
#define VKRL_VALUE_H

#include "lower/layout.h"

/* An integer or an exact double has one form: `number` is `bits`. Any other double has two, and
 * the optimizer drops the one that nothing uses. Arithmetic gives only a number; the bits are made
 * where they are needed, so that they are never made within a loop that does not store. */
struct vkrl_scalar {
    vkr_id number;
    vkr_id bits; /* 0 for a result of arithmetic */
    /* At run time, bits of zero mean "convert the number". That is right for +0 too, so phis and
     * variables, which may get either kind of double, need no flag. */
    bool may_lack_bits;
};

/* What arithmetic works on: the numbers of doubles, the bits of 64-bit integers, and for narrower
 * types a float, a uint or a bool. Native 64-bit values appear as their bits. */
typedef struct vkrl_numbers {
    uint32_t count;
    vkr_id at[VKRL_MAX_SCALARS];
} vkrl_numbers;

vkrl_scalar vkrl_from_bits(vkrl_context *c, bool is_dual, vkr_id bits);
vkr_id vkrl_to_bits(vkrl_context *c, vkrl_scalar scalar);
/* The bits, or zero bits, without emitting anything. */
vkr_id vkrl_carried_bits(const vkrl_context *c, vkrl_scalar scalar);
vkrl_scalar vkrl_select_scalar(vkrl_context *c, vkr_id condition, vkrl_scalar if_true,
                               vkrl_scalar if_false);
/* The output value of a scalar, or of a vector or matrix whose layout is not explicit. */
vkr_id vkrl_pack(vkrl_context *c, const vkrl_layout *layout, const vkrl_scalar *scalars);

/* The local layout of the type of `id`. */
const vkrl_layout *vkrl_value_layout(const vkrl_context *c, vkr_id id);
/* The scalars of `id`, which must have `count` of them. */
const vkrl_scalar *vkrl_scalars_of(const vkrl_context *c, vkr_id id, uint32_t count);
/* Makes `id` a wide scalar, vector or matrix. The caller fills in its scalars. */
vkrl_scalar *vkrl_new_scalars(vkrl_context *c, vkr_id id);

/* The output ID of what is not wide. A pointer gets the type that its source type has become. */
vkr_id vkrl_plain(vkrl_context *c, vkr_id id);
/* Lets the output ID `result` stand for `id`, which is not wide. */
void vkrl_set_plain(vkrl_context *c, vkr_id id, vkr_id result);

/* The width of the scalars of `id`. */
uint32_t vkrl_width_of(const vkrl_context *c, vkr_id id);
bool vkrl_holds_floats(const vkrl_context *c, vkr_id id);
/* The instruction that changes the width of a scalar type. */
SpvOp vkrl_resizing_op(const vkrl_context *c, vkr_id scalar, bool is_signed);
/* Integers of under 32 bits are extended with their sign, or with zeros. */
vkrl_numbers vkrl_extended_numbers(vkrl_context *c, vkr_id id, bool is_signed);
/* The numbers of the operand at `word`. */
vkrl_numbers vkrl_numbers_at(vkrl_context *c, vkr_id id, uint32_t word);
/* A uint of all ones if the top bit of a word is set, else zero. */
vkr_id vkrl_sign_mask(vkrl_context *c, vkr_id word);
/* Integers of any width as uints. Those of 64 bits stop at the limits of an int. */
vkrl_numbers vkrl_words_at(vkrl_context *c, vkr_id id, uint32_t word, bool is_signed);
/* Number `index`, or the only one. */
vkr_id vkrl_number(const vkrl_context *c, const vkrl_numbers *numbers, uint32_t index);

/* The output value, in the local layout of a source type, that holds these numbers. */
vkr_id vkrl_assemble(vkrl_context *c, vkr_id type, const vkrl_numbers *numbers);
void vkrl_set_numbers(vkrl_context *c, vkr_id id, const vkrl_numbers *numbers);
/* These keep every bit of a wide scalar, vector or matrix, in any precision. */
vkrl_numbers vkrl_bits_of(vkrl_context *c, vkr_id id);
void vkrl_set_bits(vkrl_context *c, vkr_id id, const vkrl_numbers *bits);

/* A 32-bit value for a wide scalar or vector: for indices, counts and coordinates. */
vkr_id vkrl_narrowed(vkrl_context *c, vkr_id id);
/* The words of `id`, to change at will, with output IDs as operands; wide ones are narrowed. */
uint32_t *vkrl_draft(vkrl_context *c, vkr_id id);
/* Defines the output of `id` as `count` such words. */
void vkrl_define_draft(vkrl_context *c, vkr_id id, const uint32_t *words, uint32_t count);
/* Appends `id` with output IDs as operands. */
void vkrl_copy(vkrl_context *c, vkr_id id);

#endif
