/* Finds exp, log, sin and their kin applied to doubles. No driver takes that, whatever it has. */
#ifndef VKR_DOUBLE_FUNCTIONS_H
#define VKR_DOUBLE_FUNCTIONS_H

#include "module/ir.h"

#include <GLSL.std.450.h>

/* Whether GLSL.std.450 limits the instruction to 16 and 32 bits, and we do not. */
static inline bool vkr_is_only_for_floats(uint32_t instruction)
{
    return instruction >= GLSLstd450Radians && instruction <= GLSLstd450Log2;
}

/* Whether `id` is such an instruction, and gives a double or a vector of them. */
bool vkr_is_double_function(const vkr_ir *ir, vkr_id id);
bool vkr_has_double_functions(const vkr_ir *ir);

/* The same for words that need not be a valid module, nor aligned. They have a header. */
bool vkr_code_has_double_functions(const void *code, size_t word_count);

#endif
