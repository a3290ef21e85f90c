#include "module/operands.h"

#include <string.h>

typedef struct decoder {
    uint32_t *words;
    uint32_t at, count;
    uint32_t case_words;
    uint32_t id_mask;
    bool inside_spec_op;
} decoder;

static vkr_decoding decode_list(decoder *d, const uint8_t *codes);

/* The ID mask that has the bit of the next word. */
static uint32_t *next_mask(decoder *d)
{
    return d->at < 32 ? &d->id_mask : &d->words[d->count + d->at / 32 - 1];
}

static vkr_decoding decode_id(decoder *d)
{
    if (d->at >= d->count)
        return VKR_TOO_FEW_WORDS;
    uint32_t *mask = next_mask(d);
    *mask |= 1u << (d->at++ % 32);
    return VKR_DECODED;
}

static void take_the_rest_as_ids(decoder *d)
{
    while (d->at < d->count) {
        const uint32_t base = d->at & ~31u, end = d->count - base < 32 ? d->count : base + 32;
        *next_mask(d) |= (uint32_t)(vkr_low_mask(end - base) - vkr_low_mask(d->at - base));
        d->at = end;
    }
}

static vkr_decoding decode_string(decoder *d)
{
    const char *start = (const char *)&d->words[d->at];
    const char *end = memchr(start, 0, (d->count - d->at) * sizeof(uint32_t));
    if (!end)
        return VKR_UNTERMINATED_STRING;
    d->at += (uint32_t)((size_t)(end - start) / sizeof(uint32_t)) + 1;
    return VKR_DECODED;
}

static vkr_decoding decode_enumerant(decoder *d, const vkr_enum *kind, uint32_t value)
{
    const vkr_enumerant *values = &vkr_enumerants[kind->first];
    /* Sorted and distinct, so a value is never behind its own index; the common ones are close. */
    uint32_t at = value < kind->count ? value : kind->count - 1u;
    while (at > 0 && values[at].value > value)
        at--;
    if (values[at].value != value)
        return VKR_UNKNOWN_OPERAND;
    return decode_list(d, &vkr_operand_codes[values[at].operands]);
}

static vkr_decoding decode_enum(decoder *d, const vkr_enum *kind)
{
    uint32_t value = d->words[d->at++];
    if (!kind->is_mask)
        return decode_enumerant(d, kind, value);
    vkr_decoding result = VKR_DECODED;
    for (; value && result == VKR_DECODED; value &= value - 1)
        result = decode_enumerant(d, kind, value & (0u - value));
    return result;
}

static vkr_decoding decode_spec_op(decoder *d)
{
    const vkr_op_info *info = vkr_op_lookup(d->words[d->at++]);
    const unsigned has_value = VKR_HAS_TYPE | VKR_HAS_RESULT;
    if (d->inside_spec_op || (info->flags & has_value) != has_value)
        return VKR_UNKNOWN_OPERAND;
    d->inside_spec_op = true;
    return decode_list(d, &vkr_operand_codes[info->operands + 2]);
}

static vkr_decoding decode_operand(decoder *d, unsigned code)
{
    vkr_decoding result = VKR_DECODED;
    switch (code) {
    case VKR_OPERAND_ID:
        return decode_id(d);
    case VKR_OPERAND_WORD:
        d->at++;
        return VKR_DECODED;
    case VKR_OPERAND_STRING:
        return decode_string(d);
    case VKR_OPERAND_NUMBER:
        d->at = d->count;
        return VKR_DECODED;
    case VKR_OPERAND_OPCODE:
        return decode_spec_op(d);
    case VKR_OPERAND_CASE:
        d->at += d->case_words;
        return decode_id(d);
    case VKR_OPERAND_ID_AND_WORD:
        result = decode_id(d);
        return d->at++ < d->count ? result : VKR_TOO_FEW_WORDS;
    case VKR_OPERAND_ID_AND_ID:
        result = decode_id(d);
        return result == VKR_DECODED ? decode_id(d) : result;
    default:
        return decode_enum(d, &vkr_enums[code - VKR_OPERAND_FIRST_ENUM]);
    }
}

/* The recursion is as deep as the grammar, whatever the input. */
static vkr_decoding decode_list(decoder *d, const uint8_t *codes)
{
    const unsigned quantifiers = VKR_OPERAND_OPTIONAL | VKR_OPERAND_REPEATED;
    while (*codes != VKR_OPERAND_END) {
        if (d->at == d->count) {
            if (!(*codes++ & quantifiers))
                return VKR_TOO_FEW_WORDS;
            continue;
        }
        if (*codes == (VKR_OPERAND_ID | VKR_OPERAND_REPEATED)) {
            take_the_rest_as_ids(d);
            continue;
        }
        vkr_decoding result = decode_operand(d, *codes & ~quantifiers);
        if (result != VKR_DECODED)
            return result;
        codes += !(*codes & VKR_OPERAND_REPEATED);
    }
    return VKR_DECODED;
}

vkr_decoding vkr_decode_operands(uint32_t *words, uint32_t case_words, uint32_t *id_mask)
{
    decoder d = {words, 1, words[0] >> SpvWordCountShift, case_words, 0, false};
    for (uint32_t i = 0; i < vkr_extra_masks(d.count); i++)
        words[d.count + i] = 0;
    const vkr_op_info *info = vkr_op_lookup(words[0] & SpvOpCodeMask);
    vkr_decoding result = decode_list(&d, &vkr_operand_codes[info->operands]);
    *id_mask = d.id_mask;
    return result == VKR_DECODED && d.at < d.count ? VKR_TOO_MANY_WORDS : result;
}
