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
            words += (uint32_t)vkr_length_of(inst->words);
        }
        instructions += list->count;
    }
    return (vkr_numbering){numbers, bound, words, instructions};
}

enum {
    SHORT_WORDS = VKR_READ_AHEAD,
    RUN = 128, /* the most instructions that are copied between two looks at the list of places */
};

/* A branch on how many operands an instruction has would often be mispredicted. So short ones are
 * copied as they are, and a second loop numbers the operands at the places that the first lists. */
typedef struct emitter {
    const vkr_ir *ir;
    const uint32_t *numbers;
    uint32_t *start, *out;
    uint32_t seen; /* the OR of the operands' numbers */
    uint32_t place_count;
    uint16_t places[2 * RUN * SHORT_WORDS]; /* in words from `start` */
} emitter;

VKR_OUT_OF_LINE static void number_places(emitter *e)
{
    const vkr_id *alias = e->ir->alias;
    const uint32_t *numbers = e->numbers;
    uint32_t *code = e->start, seen = 0;
#pragma GCC unroll 4
    for (const uint16_t *place = e->places, *end = place + e->place_count; place < end; place++)
        seen |= code[*place] = numbers[alias[code[*place]]];
    e->seen |= seen;
    e->start = e->out;
    e->place_count = 0;
}

VKR_OUT_OF_LINE static void emit_any(emitter *e, vkr_id id)
{
    const vkr_ir *ir = e->ir;
    const uint32_t count = vkr_word_count(ir, id);
    uint32_t *out = memcpy(e->out, vkr_words(ir, id), count * sizeof *out), seen = 0;
    VKR_EACH_ID_OPERAND (at, ir, id)
        seen |= out[at.index] = e->numbers[ir->alias[at.id]];
    if (vkr_is(ir, id, VKR_HAS_RESULT))
        out[vkr_first_operand(ir, id) - 1] = e->numbers[id];
    e->seen |= seen;
    e->out += count;
}

#define IN_EACH_LANE(n)        \
    {                          \
        n, n, n, n, n, n, n, n \
    }

/* This and the next function return the first instruction that they leave to emit_any, or `end`. */
VKR_OUT_OF_LINE static const vkr_id *emit_short(emitter *e, const vkr_id *next, const vkr_id *end)
{
    /* Without a result, the number lands behind the instruction, where there is room to write. */
    static const uint8_t result_word[] = {SHORT_WORDS, SHORT_WORDS, 1, 2};
    static const vkr_id_words steps[SHORT_WORDS + 1] = {
        IN_EACH_LANE(0), IN_EACH_LANE(1), IN_EACH_LANE(2), IN_EACH_LANE(3), IN_EACH_LANE(4),
        IN_EACH_LANE(5), IN_EACH_LANE(6), IN_EACH_LANE(7), IN_EACH_LANE(8)};
    const vkr_inst *insts = e->ir->insts;
    const uint32_t *numbers = e->numbers;
    uint16_t *place = e->places + e->place_count;
    uint32_t *out = e->out;
    vkr_id_words here = {0};
    here += (uint16_t)(out - e->start);
    for (; next < end; next++) {
        const size_t id = *next;
        const vkr_inst inst = insts[id];
        const size_t count = vkr_length_of(inst.words);
        if (VKR_UNLIKELY(count > SHORT_WORDS))
            break;
        const uint32_t number = numbers[id];
        const vkr_id_words *ids = &vkr_id_words_of[inst.id_mask], places = here + *ids;
        const size_t place_count = ((const uint16_t *)ids)[7];
        memcpy(out, inst.words, SHORT_WORDS * sizeof *out);
        out[result_word[inst.flags & (VKR_HAS_TYPE | VKR_HAS_RESULT)]] = number;
        memcpy(place, &places, sizeof places);
        place += place_count;
        here += steps[count];
        out += count;
    }
    e->out = out;
    e->place_count = (uint32_t)(place - e->places);
    return next;
}

VKR_OUT_OF_LINE static const vkr_id *emit_notes(emitter *e, const vkr_id *next, const vkr_id *end)
{
    const vkr_inst *insts = e->ir->insts;
    const uint32_t *numbers = e->numbers;
    const vkr_id *alias = e->ir->alias;
    uint32_t *out = e->out, seen = 0;
    for (; next < end && insts[*next].id_mask == VKR_FIRST_WORD; next++) {
        const uint32_t *words = insts[*next].words;
        const uint32_t count = (uint32_t)vkr_length_of(words), target = numbers[alias[words[1]]];
        vkr_copy_words(out, words, count);
        seen |= out[1] = target;
        out += count;
    }
    e->out = out;
    e->seen |= seen;
    return next;
}

static void emit_section(emitter *e, const vkr_list *list)
{
    const bool of_notes = holds_notes(e->ir, list);
    for (const vkr_id *next = list->items, *end = next + list->count; next < end;) {
        if (e->place_count > RUN * SHORT_WORDS ||
            e->out - e->start > UINT16_MAX - RUN * SHORT_WORDS)
            number_places(e);
        const vkr_id *end_of_run = end - next > RUN ? next + RUN : end;
        next = of_notes ? emit_notes(e, next, end_of_run) : emit_short(e, next, end_of_run);
        if (next < end_of_run)
            emit_any(e, *next++);
    }
}

bool vkr_emit(const vkr_ir *ir, const vkr_numbering *numbering, uint32_t *code)
{
    code[0] = SpvMagicNumber;
    code[1] = ir->version;
    code[2] = ir->generator;
    code[VKR_BOUND_WORD] = numbering->bound;
    code[4] = 0;
    emitter e; /* its places are too many to clear */
    e.ir = ir;
    e.numbers = numbering->numbers;
    e.start = e.out = code + VKR_HEADER_WORDS;
    e.seen = e.place_count = 0;
    for (const vkr_list *list = ir->sections; list < ir->sections + VKR_SECTION_COUNT; list++)
        if (list->count)
            emit_section(&e, list);
    number_places(&e);
    return !(e.seen & UNDEFINED);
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
