#ifndef VKR_PARSE_H
#define VKR_PARSE_H

#include "module/ir.h"

enum {
    VKR_HEADER_WORDS = 5,
    VKR_BOUND_WORD = 3
};

/* Copies and indexes `size` bytes of SPIR-V. Everything in `ir` lives in `arena`. */
void vkr_parse(vkr_arena *arena, const void *code, size_t size, vkr_ir *ir);

/* ---- The parser's own steps ---- */

/* Orders and checks the blocks of each function. A label's position comes in as its terminator. */
void vkr_order_blocks(vkr_ir *ir, vkr_function *functions, uint32_t *position,
                      uint32_t label_count);

/* Replaces the OpGroupDecorate and OpGroupMemberDecorate in `uses` with plain decorations. */
void vkr_expand_groups(vkr_ir *ir, const vkr_list *uses);

#endif
