/* The range of a precision, and how each instruction can take a double out of it. */
#ifndef VKR_AUDIT_RANGE_H
#define VKR_AUDIT_RANGE_H

#include "module/ir.h"

/* A double's "size" is nearly its binary logarithm: the top of its bits, without the sign and the
 * bias, read as a fixed-point number. It is never too large, and short by less than 0.09. */
enum {
    VKR_SIZE_SHIFT = 4, /* of the high word, so that sums of sizes cannot overflow */
    VKR_SIZE_UNIT = 1 << (20 - VKR_SIZE_SHIFT),
    VKR_SIZE_BIAS = 1023 * VKR_SIZE_UNIT,
    VKR_INFINITE_HIGH_WORD = 0x7ff00000,
};

/* A nonzero value keeps the precision's bits if `least` <= its size < `end`. */
typedef struct vkr_range {
    int32_t least, end;
    const char *name, *in_words;
} vkr_range;

vkr_range vkr_range_of(vkrefit_fp64 precision);

typedef enum vkr_growth {
    VKR_ONLY_MOVES,    /* so all 64 bits stay */
    VKR_KEEPS_SIZE,    /* the result is in range, or truly tiny, if the operands are */
    VKR_MULTIPLIES,    /* each component of one operand by that of the next */
    VKR_DIVIDES,       /* likewise */
    VKR_FUSES,         /* multiplies, and adds a third operand */
    VKR_SUMS_PRODUCTS, /* of two operands */
    VKR_SUMS_SQUARES,
    VKR_SUMS_SQUARED_DIFFERENCES,
    VKR_MULTIPLIES_COLUMNS, /* sums products that have a factor from each column */
    VKR_GROWS_QUICKLY,      /* only the result tells */
} vkr_growth;

typedef struct vkr_double_use {
    vkr_growth growth;
    uint32_t first_operand; /* a word */
} vkr_double_use;

/* What the instruction does if its operands are doubles. */
vkr_double_use vkr_use_of(const vkr_ir *ir, vkr_id id);

/* Whether it is a double, or a vector or matrix of them. */
bool vkr_is_made_of_doubles(const vkr_ir *ir, vkr_id type);

#endif
