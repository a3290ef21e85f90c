/* Evaluates one lane of an instruction. No host floating point is used: the application may have
 * changed its rounding mode or unmasked its exceptions. */
#ifndef VKR_SCALARS_H
#define VKR_SCALARS_H

#include "module/float_modes.h"

/* GLSL.std.450 instructions are numbered from here, beside the opcodes. */
enum {
    VKR_GLSL = 0x10000,
    VKR_MAX_LANE_OPERANDS = 4
};

typedef struct vkr_lane {
    uint32_t op;
    uint32_t result_width;                    /* 1 for a boolean */
    uint32_t operand_width;                   /* of the first operand */
    uint64_t operands[VKR_MAX_LANE_OPERANDS]; /* extended with zeros */
    vkr_float_modes modes;
} vkr_lane;

typedef enum vkr_certainty {
    VKR_NOT_EVALUATED,
    VKR_ONE_ALLOWED_RESULT, /* a device may give another */
    VKR_THE_ONLY_RESULT,
} vkr_certainty;

vkr_certainty vkr_evaluate_integer(const vkr_lane *lane, uint64_t *result);
vkr_certainty vkr_evaluate_float(const vkr_lane *lane, uint64_t *result);

#endif
