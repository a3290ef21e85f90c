/* Changes a module: new IDs and instructions, and interned types and constants.
 *
 * `operands` are the words after the result type and the result. Nothing need be removed: the
 * sweep drops the types, constants, variables, names and decorations that no code refers to. */
#ifndef VKR_BUILDER_H
#define VKR_BUILDER_H

#include "module/ir.h"

/* Gives the `operands, count` arguments from a list: VKR_WORDS(a, b). */
#define VKR_WORDS(...)               \
    (const uint32_t[]){__VA_ARGS__}, \
        (uint32_t)(sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* Makes `copy` a changeable module with the same IDs. It shares words with `source`. */
void vkr_clone(vkr_arena *arena, const vkr_ir *source, vkr_ir *copy);

/* Makes each ID its own alias. A clone has that already. */
void vkr_start_aliases(vkr_ir *ir);

/* An ID to be defined later. */
vkr_id vkr_reserve(vkr_ir *ir);
/* Defines `id`, or replaces its instruction. It keeps its notes and its place in any section. */
void vkr_define(vkr_ir *ir, vkr_id id, uint32_t op, vkr_id type, const uint32_t *operands,
                uint32_t count);
/* Puts `id` at the end of a section. A name or decoration also joins its target's notes. */
void vkr_append(vkr_ir *ir, vkr_section section, vkr_id id);
/* Reserves, defines and appends. */
vkr_id vkr_add(vkr_ir *ir, vkr_section section, uint32_t op, vkr_id type, const uint32_t *operands,
               uint32_t count);
/* Takes `id` out of the output, and off its target's notes if it is one. */
void vkr_remove(vkr_ir *ir, vkr_id id);

/* `operands` start with the decoration. `member` may be VKR_NO_MEMBER. */
void vkr_decorate(vkr_ir *ir, vkr_id target, uint32_t member, const uint32_t *operands,
                  uint32_t count);
void vkr_require_capability(vkr_ir *ir, SpvCapability capability);
vkr_id vkr_import_glsl(vkr_ir *ir);

/* Counts against the limit on growth, which thereby also bounds the time that a pass can take. */
void vkr_spend_words(vkr_ir *ir, uint32_t count);

/* The words that vkr_encode needs for `count` operands. */
static inline size_t vkr_encoded_room(uint32_t count)
{
    size_t room = (size_t)count + 3 + (count + 2) / 32;
    return room > VKR_READ_AHEAD ? room : VKR_READ_AHEAD;
}

/* Makes an instruction in `words`, and fails unless its operands fit the grammar and exist. */
vkr_inst vkr_encode(const vkr_ir *ir, uint32_t *words, uint32_t op, vkr_id type,
                    const uint32_t *operands, uint32_t count);

/* ---- Interning (intern.c) ---- */

/* The type, constant or undef that equals `id`, in operands and in decorations; a struct also in
 * its names and in the stride of its arrays. That is `id` itself if it is the first; else it
 * becomes the alias of `id`. Decorate first, intern last. */
vkr_id vkr_intern(vkr_ir *ir, vkr_id id);
/* For a struct that is about to become the element of an array. */
vkr_id vkr_intern_element(vkr_ir *ir, vkr_id id, uint32_t stride);
/* Interns all that the module already has. Call it before the functions below. */
void vkr_intern_globals(vkr_ir *ir);
/* Finds or adds an undecorated type, constant or undef. */
vkr_id vkr_global(vkr_ir *ir, uint32_t op, vkr_id type, const uint32_t *operands, uint32_t count);

vkr_id vkr_type_bool(vkr_ir *ir);
vkr_id vkr_type_int(vkr_ir *ir, uint32_t width, bool is_signed);
vkr_id vkr_type_float(vkr_ir *ir, uint32_t width);
vkr_id vkr_type_vector(vkr_ir *ir, vkr_id component, uint32_t count);
vkr_id vkr_type_pointer(vkr_ir *ir, SpvStorageClass storage, vkr_id pointee);
/* A boolean, integer or float constant from the low bits of `bits`. */
vkr_id vkr_constant(vkr_ir *ir, vkr_id type, uint64_t bits);
vkr_id vkr_constant_u32(vkr_ir *ir, uint32_t value);

#endif
