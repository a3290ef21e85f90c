/* Evaluates an instruction on 32-bit floats as a plain device would, in integers alone: the host's
 * rounding mode is the application's to set. It rounds to nearest and keeps subnormals. */
#ifndef VKR_FLOATS_H
#define VKR_FLOATS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct vkr_float_result {
    uint32_t bits;
    bool is_rounded;   /* so the rounding mode matters */
    bool is_uncertain; /* a subnormal took part, or the result is undefined */
} vkr_float_result;

/* `op` is numbered as in passes/scalars.h. Fma rounds once if `fuses`. */
vkr_float_result vkr_evaluate_float32(uint32_t op, const uint32_t operands[3], bool fuses);

#endif
