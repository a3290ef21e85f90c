/* Arithmetic on whole vectors and matrices of numbers, in any precision. An operand of one number
 * stands for as many as the other has. */
#ifndef VKRL_FORMULA_H
#define VKRL_FORMULA_H

#include "lower/value.h"

/* Further values for a vkr_scalar_op. */
enum {
    VKRL_UMIN = VKR_SCALAR_OP_COUNT,
    VKRL_UMAX,
    VKRL_SMIN,
    VKRL_SMAX,
    VKRL_AND,
    VKRL_OR,
    VKRL_XOR,
    VKRL_SAME_BITS,
    VKRL_EQUAL_OR_UNORDERED,
    VKRL_BOTH, /* of bools */
    VKRL_NOT,
    VKRL_DOT, /* for vkrl_batch: the operands are one vector, then the other */
};

/* `b` is 0 if the operation takes one operand. */
vkr_id vkrl_compute(vkrl_context *c, uint32_t op, vkr_id a, vkr_id b);
/* Does `op` to each of `count` rows of `arity` numbers, in a loop if that is much shorter. */
vkrl_numbers vkrl_batch(vkrl_context *c, uint32_t op, const vkr_id *rows, uint32_t count,
                        uint32_t arity);

/* For VKREFIT_REWRITE_WRAP_ARITHMETIC: which of the source instructions from `first` up to
 * `barrier` is the first to go into the loop. `barrier`, if they need none. */
vkr_id vkrl_start_of_wrapping(const vkrl_context *c, vkr_id first, vkr_id barrier);

vkrl_numbers vkrl_single(vkr_id number);
/* A double that is a small whole number. */
vkrl_numbers vkrl_real(vkrl_context *c, double value);
vkrl_numbers vkrl_integer(vkrl_context *c, uint64_t value);
vkrl_numbers vkrl_unary(vkrl_context *c, uint32_t op, vkrl_numbers a);
vkrl_numbers vkrl_binary(vkrl_context *c, uint32_t op, vkrl_numbers a, vkrl_numbers b);
vkrl_numbers vkrl_choose(vkrl_context *c, vkrl_numbers condition, vkrl_numbers if_true,
                         vkrl_numbers if_false);

/* An instruction that does one operation to each component. */
typedef struct vkrl_operation {
    uint16_t instruction;
    uint8_t op, arity;
} vkrl_operation;

/* Lowers `id`, whose operands start at `word`, if `instruction` is in the list. */
bool vkrl_lower_listed(vkrl_context *c, vkr_id id, uint32_t instruction, uint32_t word,
                       const vkrl_operation *list, size_t count);

/* A comparison, and the one that gives the opposite. */
typedef struct vkrl_comparison {
    SpvOp instruction, negation;
    uint32_t op;
    bool swaps;
} vkrl_comparison;

/* Lowers `id` if it is in the list. */
bool vkrl_lower_comparison(vkrl_context *c, vkr_id id, const vkrl_comparison *list, size_t count);

/* ---- matrix.c: numbers are in the order of columns ---- */

/* `inner` is the number of columns of `a`, and of rows of `b`. */
vkrl_numbers vkrl_product(vkrl_context *c, vkrl_numbers a, vkrl_numbers b, uint32_t inner);
/* The products are rounded, and added from the first to the last. */
vkrl_numbers vkrl_dot(vkrl_context *c, vkrl_numbers a, vkrl_numbers b);
vkrl_numbers vkrl_determinant(vkrl_context *c, vkrl_numbers matrix);
vkrl_numbers vkrl_inverse(vkrl_context *c, vkrl_numbers matrix);

#endif
