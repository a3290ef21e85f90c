/* Finds the run of steps that a tape keeps repeating, such as the butterfly of an FFT or a row of a
 * matrix product, and makes it one kind. Its values then pass from step to step directly. */
#include "compact/tape.h"

enum {
    /* A phrase is one more copy of its routines, which only so many repeats are worth. */
    LEAST_REPEATS = 4,
    /* A phrase must cover half of its tape, so one of a few places is likely to be in it. */
    PLACES_TRIED = 4,
    SAMPLE = 256, /* the steps of a long tape on which a phrase is tried first */
    /* Of the number of steps. In a random tape, some pair of steps gains 50 by chance. */
    LEAST_GAIN_PERCENT = 75,
};

typedef struct phrase {
    const vkrc_step *example;
    uint32_t length;
    vkrc_wire wires[VKRC_LONGEST_PHRASE][VKRC_MOST_OPERANDS];
    uint32_t wire_count;
    uint64_t cost;
} phrase;

static vkr_id value_at(const vkrc_step *steps, vkrc_wire wire)
{
    const vkrc_step *step = &steps[wire.part];
    return wire.slot == VKRC_MOST_OPERANDS ? step->id : step->operands[wire.slot];
}

/* To where an earlier part has `value`. Equal constants are as a rule chance, and get none. */
static vkrc_wire find_wire(const phrase *of, vkr_id value)
{
    for (uint32_t part = 0; part < of->length; part++) {
        for (uint32_t slot = 0; slot <= VKRC_MOST_OPERANDS; slot++) {
            const vkrc_wire wire = {true, (uint8_t)part, (uint8_t)slot};
            if (value_at(of->example, wire) == value && !(of->example[part].constant >> slot & 1))
                return wire;
        }
    }
    return (vkrc_wire){0};
}

/* A function that is no routine may have tapes of its own, and is not to be copied. */
static bool can_extend(const vkrc_survey *survey, const vkrc_tape *tape, const phrase *p)
{
    const vkrc_step *next = &p->example[p->length];
    if (p->length == VKRC_LONGEST_PHRASE || next == tape->steps + tape->step_count)
        return false;
    const vkrc_function *callee = vkrc_callee(survey, next->id);
    return !callee || callee->cost->is_routine;
}

static void extend(const vkrc_tape *tape, phrase *p)
{
    const vkrc_step *step = &p->example[p->length];
    for (uint32_t i = 0; i < step->operand_count; i++) {
        p->wires[p->length][i] = find_wire(p, step->operands[i]);
        p->wire_count += p->wires[p->length][i].exists;
    }
    p->cost += tape->interpreter->kinds[step->kind].cost;
    p->length++;
}

static bool stands_at(const phrase *p, const vkrc_tape *tape, uint32_t index)
{
    const vkrc_step *steps = tape->steps + index;
    if (index + p->length > tape->step_count)
        return false;
    for (uint32_t part = 0; part < p->length; part++) {
        if (steps[part].kind != p->example[part].kind)
            return false;
        for (uint32_t i = 0; i < steps[part].operand_count; i++)
            if (p->wires[part][i].exists &&
                steps[part].operands[i] != value_at(steps, p->wires[part][i]))
                return false;
    }
    return true;
}

/* The turns and the reads of registers that it spares in those steps, or 0 if it is too rare. */
static uint64_t gain_between(const phrase *p, const vkrc_tape *tape, uint32_t first, uint32_t end)
{
    uint32_t repeats = 0, left_over = 0;
    for (uint32_t index = first; index < end;) {
        const bool stands = stands_at(p, tape, index);
        index += stands ? p->length : 1;
        repeats += stands;
        if (!stands && ++left_over > (end - first) / 2)
            return 0;
    }
    const uint64_t gain = (uint64_t)repeats * (p->length - 1 + p->wire_count);
    const bool pays = 100 * gain >= (uint64_t)LEAST_GAIN_PERCENT * (end - first);
    return repeats >= LEAST_REPEATS && pays ? gain : 0;
}

static uint64_t gain_of(const phrase *p, const vkrc_tape *tape)
{
    const uint32_t start = (uint32_t)(p->example - tape->steps);
    if (start + SAMPLE < tape->step_count && !gain_between(p, tape, start, start + SAMPLE))
        return 0;
    return gain_between(p, tape, 0, tape->step_count);
}

/* Its length is 0 if there is none. */
static phrase best_phrase(const vkrc_survey *survey, const vkrc_tape *tape, uint64_t most_cost)
{
    phrase best = {0};
    uint64_t best_gain = 0;
    for (uint32_t place = 0; place < PLACES_TRIED; place++) {
        const uint32_t first = place * (tape->step_count / PLACES_TRIED);
        for (uint32_t start = first;
             start < first + VKRC_LONGEST_PHRASE && start < tape->step_count; start++) {
            for (phrase p = {.example = tape->steps + start}; can_extend(survey, tape, &p);) {
                extend(tape, &p);
                const uint64_t gain = p.cost <= most_cost ? gain_of(&p, tape) : 0;
                if (gain > best_gain)
                    best_gain = gain, best = p;
            }
        }
    }
    return best;
}

static void add_kind(vkr_arena *arena, vkrc_interpreter *interpreter, const phrase *p)
{
    vkrc_kind kind = {.parts = VKR_NEW(arena, vkrc_part, p->length), p->length, p->cost};
    for (uint32_t part = 0; part < p->length; part++) {
        kind.parts[part].example = p->example[part];
        memcpy(kind.parts[part].wires, p->wires[part], sizeof p->wires[part]);
    }
    interpreter->kinds[interpreter->kind_count++] = kind;
}

static void drop_unused_kinds(vkrc_tape *tape)
{
    vkrc_interpreter *interpreter = tape->interpreter;
    bool is_used[VKRC_MOST_KINDS] = {false};
    uint8_t moved_to[VKRC_MOST_KINDS], kept = 0;
    for (uint32_t index = 0; index < tape->step_count; index++)
        is_used[tape->steps[index].kind] = true;
    for (uint32_t kind = 0; kind < interpreter->kind_count; kind++) {
        interpreter->kinds[kept] = interpreter->kinds[kind];
        moved_to[kind] = kept;
        kept += is_used[kind];
    }
    interpreter->kind_count = kept;
    for (uint32_t index = 0; index < tape->step_count; index++)
        tape->steps[index].kind = moved_to[tape->steps[index].kind];
}

uint64_t vkrc_add_phrase(const vkrc_survey *survey, vkrc_tape *tape, uint64_t most_cost)
{
    vkrc_interpreter *interpreter = tape->interpreter;
    if (interpreter->kind_count == VKRC_MOST_KINDS)
        return 0;
    phrase p = best_phrase(survey, tape, most_cost);
    if (!p.length)
        return 0;
    /* The example's own steps are about to change their kind. */
    p.example = vkr_duplicate(survey->arena, p.example, p.length, p.length, sizeof *p.example);
    for (uint32_t index = 0; index < tape->step_count;) {
        if (!stands_at(&p, tape, index)) {
            index++;
            continue;
        }
        for (uint32_t part = 0; part < p.length; part++) {
            vkrc_step *step = &tape->steps[index++];
            step->kind = (uint8_t)interpreter->kind_count;
            step->part = (uint8_t)part;
            for (uint32_t i = 0; i < step->operand_count; i++)
                step->constant &= (uint8_t) ~(p.wires[part][i].exists << i);
        }
    }
    add_kind(survey->arena, interpreter, &p);
    drop_unused_kinds(tape);
    return p.cost;
}
