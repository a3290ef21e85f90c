/* Numbers the IDs of a module, and writes its words. */
#ifndef VKR_EMIT_H
#define VKR_EMIT_H

#include "module/ir.h"

typedef struct vkr_numbering {
    uint32_t *numbers; /* by ID: its number in the output */
    uint32_t bound;
    uint32_t words, instructions; /* of the output */
} vkr_numbering;

/* Numbers the results in the order of the sections. */
vkr_numbering vkr_number(const vkr_ir *ir);

/* Writes the sections. `code` needs room for VKR_READ_AHEAD more words. Returns whether every
 * operand is defined in them; if not, call the next function. */
bool vkr_emit(const vkr_ir *ir, const vkr_numbering *numbering, uint32_t *code);
_Noreturn void vkr_fail_for_undefined_operand(const vkr_ir *ir, const vkr_numbering *numbering);

/* A module's words, in an arena. */
typedef struct vkr_emitted {
    const uint32_t *code;
    uint32_t words, instructions;
} vkr_emitted;

/* Writes the `input_words` that a parsed module was made from. */
void vkr_emit_input(const vkr_ir *ir, uint32_t *code);

#endif
