/* What a stage can add to a module for its own use, beside types and constants. */
#ifndef VKR_GLOBALS_H
#define VKR_GLOBALS_H

#include "module/code.h"

/* Adds an instruction whose one operand is a string. */
vkr_id vkr_add_string(vkr_ir *ir, vkr_section section, SpvOp op, const char *text);
bool vkr_has_extension(const vkr_ir *ir, const char *name);

bool vkr_lists_in_interface(const vkr_ir *ir, vkr_id entry_point, vkr_id variable);
void vkr_add_to_interface(vkr_ir *ir, vkr_id entry_point, vkr_id variable);

/* Lists it in the entry points, where SPIR-V wants that. `initializer` may be 0. */
vkr_id vkr_private_variable(vkr_ir *ir, vkr_id type, vkr_id initializer);

/* 32-bit words in device memory that no descriptor leads to. */
typedef struct vkr_addressed_words {
    vkr_id block_pointer_type, address;
} vkr_addressed_words;

/* The module then needs the feature bufferDeviceAddress. */
vkr_addressed_words vkr_words_at_address(vkr_ir *ir, uint64_t address, bool is_writable);
/* Emits the pointer to one of them. A load or store through it needs the Aligned operand. */
vkr_id vkr_addressed_word(vkr_ir *ir, vkr_addressed_words words, vkr_id index);

/* The widest scope of an atomic that needs no feature, in the module's memory model. */
SpvScope vkr_widest_scope(const vkr_ir *ir);

#endif
