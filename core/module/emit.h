#ifndef VKR_EMIT_H
#define VKR_EMIT_H

#include "module/ir.h"

/* Puts each global after those that it refers to, with a forward pointer wherever it must not. */
void vkr_sort_globals(vkr_ir *ir);

typedef struct vkr_extent {
    uint32_t words, instructions;
} vkr_extent;

/* The size of the sections. A buffer for vkr_emit needs VKR_READ_AHEAD more words. */
vkr_extent vkr_measure(const vkr_ir *ir);

/* Writes the sections. `numbers` gives each ID's number in the output; those that are 0 get the
 * next one from `bound` on when they first appear. */
void vkr_emit(const vkr_ir *ir, uint32_t *numbers, uint32_t bound, uint32_t *code);

/* Writes the `input_words` that a parsed module was made from. */
void vkr_emit_input(const vkr_ir *ir, uint32_t *code);

#endif
