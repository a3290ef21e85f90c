/* The execution modes that decide what a conversion to a float gives. */
#ifndef VKR_FLOAT_MODES_H
#define VKR_FLOAT_MODES_H

#include "module/ir.h"

/* Each is a sum of float widths. */
typedef struct vkr_float_modes {
    uint8_t toward_zero, flushed;
} vkr_float_modes;

/* By the index of a function; none for one that is no entry point. */
const vkr_float_modes *vkr_find_float_modes(const vkr_ir *ir, vkr_arena *arena);

#endif
