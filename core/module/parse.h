#ifndef VKR_PARSE_H
#define VKR_PARSE_H

#include "module/ir.h"

enum {
    VKR_HEADER_WORDS = 5,
    VKR_BOUND_WORD = 3
};

/* Of code that may be unaligned, or of the other byte order. */
static inline uint32_t vkr_read_word(const void *code, size_t index, bool swapped)
{
    uint32_t word = 0;
    memcpy(&word, (const char *)code + index * sizeof word, sizeof word);
    return swapped ? __builtin_bswap32(word) : word;
}

/* Copies and indexes `size` bytes of SPIR-V. Everything in `ir` lives in `arena`. */
void vkr_parse(vkr_arena *arena, const void *code, size_t size, vkr_ir *ir);

#endif
