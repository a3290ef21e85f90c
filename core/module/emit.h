#ifndef VKR_EMIT_H
#define VKR_EMIT_H

#include "module/ir.h"

/* Takes what vkr_remove left behind out of the sections. */
void vkr_drop_removed(vkr_ir *ir);

/* Puts each global after those that it refers to, with a forward pointer wherever it must not. */
void vkr_sort_globals(vkr_ir *ir);

/* The non-semantic instructions that stood after a function may name it, so they leave the globals
 * for the end of the module. */
void vkr_put_trailers_last(vkr_ir *ir);

typedef struct vkr_numbering {
    uint32_t *numbers; /* by ID: its number in the output */
    uint32_t bound;
    uint32_t words, instructions; /* of the output */
} vkr_numbering;

/* Numbers the results in the order of the sections. */
vkr_numbering vkr_number(const vkr_ir *ir);

/* Writes the sections. `code` needs room for VKR_READ_AHEAD more words. */
void vkr_emit(const vkr_ir *ir, const vkr_numbering *numbering, uint32_t *code);

/* Writes the `input_words` that a parsed module was made from. */
void vkr_emit_input(const vkr_ir *ir, uint32_t *code);

#endif
