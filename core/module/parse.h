#ifndef VKR_PARSE_H
#define VKR_PARSE_H

#include "module/ir.h"

enum {
    VKR_HEADER_WORDS = 5,
    VKR_BOUND_WORD = 3
};

/* Copies and indexes `size` bytes of SPIR-V. Everything in `ir` lives in `arena`. */
void vkr_parse(vkr_arena *arena, const void *code, size_t size, vkr_ir *ir);

#endif
