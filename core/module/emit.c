#include "module/emit.h"

#include "module/parse.h"

/* An ID that is in no section has this bit in its number, which makes it all but free to notice. */
#define UNDEFINED 0x80000000u

static bool holds_notes(const vkr_ir *ir, const vkr_list *section)
{
    return section == &ir->sections[VKR_NAMES] || section == &ir->sections[VKR_DECORATIONS];
}

vkr_numbering vkr_number(const vkr_ir *ir)
{
    const vkr_inst *insts = ir->insts;
    uint32_t *numbers = VKR_NEW_RAW(ir->arena, uint32_t, ir->count);
    memset(numbers, UINT8_MAX, ir->count * sizeof *numbers);
    uint32_t bound = 1, words = VKR_HEADER_WORDS, instructions = 0;
    for (const vkr_list *list = ir->sections; list < ir->sections + VKR_SECTION_COUNT; list++) {
        if (!list->count)
            continue;
        const bool has_results = !holds_notes(ir, list);
        for (const vkr_id *at = list->items, *end = at + list->count; at < end; at++) {
            const size_t id = *at;
            const vkr_inst *inst = &insts[id];
            if (has_results) {
                numbers[id] = bound;
                bound += (inst->flags & VKR_HAS_RESULT) != 0;
            }
            words += inst->words[0] >> SpvWordCountShift;
        }
        instructions += list->count;
    }
    return (vkr_numbering){numbers, bound, words, instructions};
}

/* The two functions below return the OR of the operands' numbers. */
VKR_OUT_OF_LINE static uint32_t emit_long(const vkr_ir *ir, const uint32_t *numbers, vkr_id id,
                                          uint32_t *out)
{
    memcpy(out, vkr_words(ir, id), vkr_word_count(ir, id) * sizeof *out);
    uint32_t seen = 0;
    VKR_EACH_ID_OPERAND (at, ir, id)
        seen |= out[at.index] = numbers[ir->alias[at.id]];
    if (vkr_is(ir, id, VKR_HAS_RESULT))
        out[vkr_first_operand(ir, id) - 1] = numbers[id];
    return seen;
}

static VKR_INLINE uint32_t emit_short(const vkr_id *alias, const uint32_t *numbers, size_t id,
                                      const vkr_inst *inst, uint32_t *out, bool is_note)
{
    /* Without a result, the number lands behind the instruction, where there is room to write. */
    static const uint8_t result_word[] = {VKR_READ_AHEAD, VKR_READ_AHEAD, 1, 2};
    const uint32_t *words = inst->words;
    uint32_t mask = inst->id_mask, seen = 0;
    memcpy(out, words, VKR_READ_AHEAD * sizeof *out);
    if (is_note && mask == VKR_FIRST_WORD)
        return out[1] = numbers[alias[words[1]]];
    out[result_word[inst->flags & (VKR_HAS_TYPE | VKR_HAS_RESULT)]] = numbers[id];
    if (!mask)
        return 0;
    const vkr_first_ids *first = &vkr_first_ids_of[mask];
    for (size_t i = 0; i < VKR_COUNT_OF(first->words); i++) {
        const size_t at = first->words[i];
        seen |= out[at] = numbers[alias[words[at]]];
    }
    for (mask = first->others; VKR_UNLIKELY(mask); mask &= mask - 1)
        seen |= out[vkr_lowest_bit(mask)] = numbers[alias[words[vkr_lowest_bit(mask)]]];
    return seen;
}

static VKR_INLINE uint32_t *emit_list(const vkr_ir *ir, const uint32_t *numbers,
                                      const vkr_list *list, uint32_t *code, bool of_notes)
{
    uint32_t seen = 0;
    for (const vkr_id *id = list->items, *end = id + list->count; id < end;) {
        /* The inner loop makes no call, so that its state stays in registers. */
        const vkr_inst *insts = ir->insts;
        const vkr_id *alias = ir->alias;
        size_t count;
        while ((count = insts[*id].words[0] >> SpvWordCountShift) <= VKR_READ_AHEAD) {
            seen |= emit_short(alias, numbers, *id, &insts[*id], code, of_notes);
            code += count;
            if (++id == end)
                return seen & UNDEFINED ? NULL : code;
        }
        seen |= emit_long(ir, numbers, *id++, code);
        code += count;
    }
    return seen & UNDEFINED ? NULL : code;
}

/* Returns the end of what it wrote, or NULL if an operand is undefined. */
VKR_OUT_OF_LINE static uint32_t *emit_section(const vkr_ir *ir, const uint32_t *numbers,
                                              const vkr_list *list, uint32_t *code)
{
    return holds_notes(ir, list) ? emit_list(ir, numbers, list, code, true)
                                 : emit_list(ir, numbers, list, code, false);
}

bool vkr_emit(const vkr_ir *ir, const vkr_numbering *numbering, uint32_t *code)
{
    const uint32_t header[] = {SpvMagicNumber, ir->version, ir->generator, numbering->bound, 0};
    memcpy(code, header, sizeof header);
    code += VKR_HEADER_WORDS;
    for (const vkr_list *list = ir->sections; list < ir->sections + VKR_SECTION_COUNT; list++)
        if (list->count && code)
            code = emit_section(ir, numbering->numbers, list, code);
    return code != NULL;
}

void vkr_fail_for_undefined_operand(const vkr_ir *ir, const vkr_numbering *numbering)
{
    vkr_id culprit = 0;
    for (const vkr_list *list = ir->sections; list < ir->sections + VKR_SECTION_COUNT; list++)
        VKR_EACH_ID (id, *list)
            VKR_EACH_ID_OPERAND (at, ir, id)
                culprit =
                    !culprit && (numbering->numbers[ir->alias[at.id]] & UNDEFINED) ? id : culprit;
    vkr_fail_at(ir, culprit, VKREFIT_ERROR_INTERNAL,
                "an operand would be undefined in the output; is the module valid?");
}

void vkr_emit_input(const vkr_ir *ir, uint32_t *code)
{
    memcpy(code, ir->input, ir->input_words * sizeof *code);
    code += VKR_HEADER_WORDS;
    for (vkr_id id = 1; !ir->opaque && id < ir->parsed_count; code += vkr_word_count(ir, id++))
        VKR_EACH_ID_OPERAND (at, ir, id)
            code[at.index] = vkr_words(ir, at.id)[vkr_first_operand(ir, at.id) - 1];
}
