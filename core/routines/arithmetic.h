/* Scalar arithmetic on emulated 64-bit values: all that differs between the precisions.
 *
 * Each function appends straight-line code to VKR_BODY, never a block, and returns the ID of the
 * result. That is a constant, or a copy of one, if the operands are. */
#ifndef VKR_ARITHMETIC_H
#define VKR_ARITHMETIC_H

#include "module/ir.h"
#include "routines/operations.h"

typedef struct vkr_arithmetic vkr_arithmetic;

typedef struct vkr_arithmetic_options {
    vkrefit_fp64 fp64; /* where doubles are kept, the VKR_F64 operations are the exact ones */
    const vkrefit_target *target;
    /* An operation is a call of the most general routine that gives the same bits. */
    bool uses_few_kinds;
} vkr_arithmetic_options;

/* `ir` has had vkr_intern_globals. */
vkr_arithmetic *vkr_arithmetic_create(vkr_ir *ir, const vkr_arithmetic_options *options);

/* Whether a number is its bits, so that the conversions between them emit nothing. */
bool vkr_numbers_are_bits(const vkr_arithmetic *arithmetic);
/* A scalar or a vector type. */
vkr_id vkr_number_type(vkr_arithmetic *arithmetic);
vkr_id vkr_number_constant(vkr_arithmetic *arithmetic, uint64_t bits);
vkr_id vkr_number_from_bits(vkr_arithmetic *arithmetic, vkr_id bits);
vkr_id vkr_number_to_bits(vkr_arithmetic *arithmetic, vkr_id number);

/* Whether `id` is a constant of one or two words. The first word is the low one. */
bool vkr_constant_bits(const vkr_ir *ir, vkr_id id, uint64_t *bits);

/* What the shader says of an instruction. */
typedef struct vkr_arithmetic_modes {
    bool is_precise;    /* it may not be combined with others */
    bool is_finite;     /* no operand or result is infinite or NaN */
    bool is_directed;   /* 32-bit floats do not round to nearest */
    uint32_t fast_math; /* its SpvFPFastMathMode flags */
} vkr_arithmetic_modes;

/* For the operations that follow. At first all are false. */
void vkr_arithmetic_set_modes(vkr_arithmetic *arithmetic, vkr_arithmetic_modes modes);

/* Operands that the operation does not take are 0. What is known of an operand selects a cheaper
 * form. */
vkr_id vkr_compute(vkr_arithmetic *arithmetic, vkr_scalar_op op, vkr_id a, vkr_id b, vkr_id c);

/* Appends the routines that were called, once each. Call it after the last function. */
void vkr_arithmetic_link(vkr_arithmetic *arithmetic);

#endif
