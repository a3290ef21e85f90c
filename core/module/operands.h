/* Finds which words of an instruction are IDs. */
#ifndef VKR_OPERANDS_H
#define VKR_OPERANDS_H

#include "module/ir.h"

typedef enum vkr_decoding {
    VKR_DECODED,
    VKR_TOO_FEW_WORDS,
    VKR_TOO_MANY_WORDS,
    VKR_UNTERMINATED_STRING,
    VKR_UNKNOWN_OPERAND,
} vkr_decoding;

/* How many masks follow the words of an instruction; see vkr_inst. */
static inline uint32_t vkr_extra_masks(uint32_t word_count)
{
    return (word_count - 1) / 32;
}

/* Whether the value is known, and takes `words` with its parameters, none of which is an ID. */
static inline bool vkr_is_plain_enum(const vkr_enum *kind, uint32_t value, uint32_t words)
{
    return value < sizeof kind->plain_words && kind->plain_words[value] == words;
}

/* Whether vkr_plain_mask is all there is to know of the operands. */
static inline bool vkr_is_plain(const vkr_op_info *info, const uint32_t *words, uint32_t count)
{
    if (__builtin_expect(count <= info->plain_words, 1))
        return count >= info->min_words;
    if (count > 32 || info->tail == VKR_TAIL_OTHER)
        return false;
    if (info->tail == VKR_TAIL_STRING)
        return words[count - 1] >> 24 == 0;
    uint32_t tail_words = count - info->plain_words, value = words[info->plain_words];
    if (info->tail == VKR_TAIL_ID_PAIRS)
        return tail_words % 2 == 0;
    return vkr_is_plain_enum(&vkr_enums[info->tail - VKR_TAIL_FIRST_ENUM], value, tail_words);
}

static inline uint32_t vkr_plain_mask(const vkr_op_info *info, uint32_t word_count)
{
    return info->id_mask & (uint32_t)vkr_low_mask(word_count);
}

/* Gives the first ID mask, and writes any further ones behind the instruction. `case_words` is the
 * length of a switch's literals. */
vkr_decoding vkr_decode_operands(uint32_t *words, uint32_t case_words, uint32_t *id_mask);

#endif
