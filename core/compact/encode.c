/* Turns recorded tapes into the words of the table. */
#include "compact/tape.h"
#include "compact/words.h"

static vkrc_part *part_of(const vkrc_tape *tape, const vkrc_step *step)
{
    return &tape->interpreter->kinds[step->kind].parts[step->part];
}

/* ---- The order of an interpreter's kinds ----
 *
 * An interpreter offers each kind its turn in a fixed cycle. SwiftShader runs the code of a kind
 * even if no invocation takes the turn, so the cycle should follow the tapes closely. The commonest
 * kinds may get an inner cycle of their own. */

typedef struct successions {
    uint32_t count[VKRC_MOST_KINDS][VKRC_MOST_KINDS];
} successions;

static void describe_kinds(const vkrc_survey *survey, vkrc_interpreter *interpreter,
                           successions *follows)
{
    uint32_t width = 1;
    for (const vkrc_tape *tape = interpreter->tapes; tape; tape = tape->next) {
        for (const vkrc_step *step = tape->steps; step < tape->steps + tape->step_count; step++) {
            vkrc_part *part = part_of(tape, step);
            interpreter->kinds[step->kind].turn_count += !step->part;
            part->modified |= step->modified;
            part->constant |= step->constant;
            if (__builtin_popcount(step->constant) > part->constant_count)
                part->constant_count = (uint8_t)__builtin_popcount(step->constant);
            for (uint32_t i = 0; i <= step->operand_count; i++) {
                uint32_t words = vkrc_words_of(survey, i ? step->operands[i - 1] : step->id);
                width = words > width ? words : width;
            }
            if (step > tape->steps && !step->part)
                follows->count[step[-1].kind][step->kind]++;
        }
    }
    interpreter->width = width;
}

/* Numbers the `inner_count` commonest kinds first. Each is followed by its commonest successor. */
static void number_kinds(vkrc_interpreter *interpreter, const successions *follows,
                         uint32_t inner_count)
{
    vkrc_kind *kinds = interpreter->kinds;
    const uint32_t count = interpreter->kind_count;
    bool is_inner[VKRC_MOST_KINDS];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t commoner = 0;
        for (uint32_t j = 0; j < count; j++)
            commoner += kinds[j].turn_count + (j < i) > kinds[i].turn_count;
        is_inner[i] = commoner < inner_count;
        kinds[i].number = 0;
    }
    for (uint32_t number = 1, last = 0; number <= count; number++) {
        uint32_t best = count;
        for (uint32_t i = 0; i < count; i++) {
            if (kinds[i].number || is_inner[i] != (number <= inner_count))
                continue;
            if (best == count ||
                (number > 1 && follows->count[last][i] > follows->count[last][best]))
                best = i;
        }
        kinds[last = best].number = number;
    }
    interpreter->inner_count = inner_count;
}

static uint64_t cost_of_running(const vkrc_interpreter *interpreter)
{
    const uint32_t inner_count = interpreter->inner_count;
    uint64_t inner_rounds = 0, outer_rounds = 0, cost = 0;
    for (const vkrc_tape *tape = interpreter->tapes; tape; tape = tape->next) {
        for (uint32_t i = 0, last = UINT32_MAX; i < tape->step_count; i++) {
            if (tape->steps[i].part)
                continue;
            uint32_t number = interpreter->kinds[tape->steps[i].kind].number;
            inner_rounds += number <= last;
            outer_rounds += number <= last && last > inner_count;
            last = number;
        }
    }
    for (uint32_t i = 0; i < interpreter->kind_count; i++) {
        const vkrc_kind *kind = &interpreter->kinds[i];
        uint64_t rounds = kind->number <= inner_count ? inner_rounds : outer_rounds;
        cost = vkr_bounded_sum(cost, vkr_bounded_product(kind->cost + VKRC_KIND_OVERHEAD, rounds));
    }
    return cost;
}

static void order_kinds(const vkrc_survey *survey, vkrc_interpreter *interpreter)
{
    successions follows = {{{0}}};
    describe_kinds(survey, interpreter, &follows);
    uint64_t least = UINT64_MAX;
    uint32_t best = 0;
    for (uint32_t inner_count = interpreter->kind_count; inner_count; inner_count--) {
        number_kinds(interpreter, &follows, inner_count);
        uint64_t cost = cost_of_running(interpreter);
        if (cost < least)
            least = cost, best = inner_count;
    }
    number_kinds(interpreter, &follows, best);
}

/* ---- Registers and words ---- */

typedef struct allocation {
    const vkrc_tape *tape; /* that the rest is about */
    uint32_t last_step;    /* that reads it */
    uint32_t place;
} allocation;

typedef struct encoder {
    const vkrc_survey *survey;
    const vkrc_recording *recording;
    allocation *values;
    uint64_t taken; /* a bit for each register */
    vkr_list table;
} encoder;

static uint32_t take_register(encoder *e, const vkrc_tape *tape, vkr_id value)
{
    vkrc_registers *registers = tape->interpreter->registers;
    uint32_t place = (uint32_t)__builtin_ctzll(~e->taken);
    e->taken |= UINT64_C(1) << place;
    registers->count = place < registers->count ? registers->count : place + 1;
    return e->values[value].place = place;
}

static bool is_output(const encoder *e, const vkrc_tape *tape, vkr_id value)
{
    return e->recording->tape_of[value] == tape && e->recording->uses_left[value];
}

static void release_if_last(encoder *e, const vkrc_tape *tape, vkr_id value, uint32_t step)
{
    if (e->values[value].last_step == step && !is_output(e, tape, value))
        e->taken &= ~(UINT64_C(1) << e->values[value].place);
}

/* The first operand of the first step that is no constant, or 0. */
static vkr_id first_input(const vkrc_tape *tape)
{
    for (uint32_t i = 0; i < tape->steps[0].operand_count; i++)
        if (!(tape->steps[0].constant >> i & 1))
            return tape->steps[0].operands[i];
    return 0;
}

static bool is_forwarded(const vkrc_tape *tape, uint32_t index, vkr_id operand)
{
    return operand == (index ? tape->steps[index - 1].id : first_input(tape));
}

static void place_inputs(encoder *e, vkrc_tape *tape)
{
    if (first_input(tape))
        tape->inputs[tape->input_count++] = (vkrc_transfer){first_input(tape), VKRC_LAST_RESULT};
    for (uint32_t index = 0; index < tape->step_count; index++) {
        const vkrc_step *step = &tape->steps[index];
        for (uint32_t i = 0; i < step->operand_count; i++) {
            vkr_id value = step->operands[i];
            if ((step->constant >> i & 1) || part_of(tape, step)->wires[i].exists ||
                is_forwarded(tape, index, value))
                continue;
            if (e->values[value].tape != tape)
                tape->inputs[tape->input_count++] =
                    (vkrc_transfer){value, take_register(e, tape, value)};
            e->values[value].tape = tape;
            e->values[value].last_step = index;
        }
        e->values[step->id] = (allocation){tape, index, 0};
    }
}

static void encode_step(encoder *e, vkrc_tape *tape, uint32_t index)
{
    vkr_arena *arena = e->survey->arena;
    const vkrc_step *step = &tape->steps[index];
    const uint32_t at = e->table.count;
    const vkrc_kind *kind = &tape->interpreter->kinds[step->kind];
    vkrc_part *part = part_of(tape, step);
    uint32_t control = kind->number | (uint32_t)step->modified << VKRC_MODIFIER_SHIFT;
    vkr_list_push(arena, &e->table, 0);
    for (uint32_t i = 0, constants = 0; i < step->operand_count; i++) {
        if (part->wires[i].exists)
            continue;
        uint32_t place = e->values[step->operands[i]].place;
        if (step->constant >> i & 1) {
            uint32_t bits[VKRC_WIDEST_REGISTER] = {0};
            vkrc_constant_bits(e->survey, step->operands[i], bits);
            for (uint32_t word = 0; word < tape->interpreter->width; word++)
                vkr_list_push(arena, &e->table, bits[word]);
            place = constants++;
        } else if (is_forwarded(tape, index, step->operands[i])) {
            part->forwarded |= (uint8_t)(1u << i);
            place = VKRC_LAST_RESULT;
        } else {
            part->loaded |= (uint8_t)(1u << i);
            release_if_last(e, tape, step->operands[i], index);
        }
        control |= place << (VKRC_OPERAND_SHIFT + i * VKRC_REGISTER_BITS);
    }
    /* The parts of a phrase stand at fixed distances. */
    while (kind->part_count > 1 && e->table.count < at + vkrc_most_words(tape->interpreter, part))
        vkr_list_push(arena, &e->table, 0);
    const bool stores = e->values[step->id].last_step > index ||
                        (is_output(e, tape, step->id) && index + 1 < tape->step_count);
    const uint32_t result = stores ? take_register(e, tape, step->id) : VKRC_LAST_RESULT;
    part->stores |= stores;
    e->table.items[at] = control | result << VKRC_RESULT_SHIFT;
    if (is_output(e, tape, step->id))
        tape->outputs[tape->output_count++] = (vkrc_transfer){step->id, result};
}

static void encode_tape(encoder *e, vkrc_tape *tape)
{
    vkr_arena *arena = e->survey->arena;
    tape->inputs = VKR_NEW_RAW(arena, vkrc_transfer, VKRC_MOST_OPERANDS * tape->step_count);
    tape->outputs = VKR_NEW_RAW(arena, vkrc_transfer, tape->step_count);
    tape->start = e->table.count;
    e->taken = vkr_low_mask(VKRC_LAST_RESULT + 1);
    place_inputs(e, tape);
    for (uint32_t index = 0; index < tape->step_count; index++)
        encode_step(e, tape, index);
    vkr_list_push(arena, &e->table, 0);
}

/* A function that is no routine may run tapes of its own, in the middle of its caller's. */
static bool may_nest(const vkrc_survey *survey, const vkrc_interpreter *interpreter)
{
    for (uint32_t i = 0; i < interpreter->kind_count; i++) {
        const vkrc_function *callee = vkrc_callee(survey, interpreter->kinds[i].parts->example.id);
        if (callee && !callee->cost->is_routine)
            return true;
    }
    return false;
}

vkr_list vkrc_encode_tapes(const vkrc_survey *survey, const vkrc_recording *recording)
{
    vkr_arena *arena = survey->arena;
    encoder e = {survey, recording, .values = VKR_NEW(arena, allocation, survey->source->count)};
    vkrc_registers *by_width = VKR_NEW(arena, vkrc_registers, VKRC_WIDEST_REGISTER + 1);
    uint32_t longest_turn = 0;
    for (vkrc_interpreter *each = recording->interpreters; each; each = each->next) {
        order_kinds(survey, each);
        each->registers =
            may_nest(survey, each) ? VKR_NEW(arena, vkrc_registers, 1) : &by_width[each->width];
        if (!each->registers->count)
            each->registers->count = VKRC_LAST_RESULT + 1;
        for (vkrc_tape *tape = each->tapes; tape; tape = tape->next)
            encode_tape(&e, tape);
        for (const vkrc_kind *kind = each->kinds; kind < each->kinds + each->kind_count; kind++) {
            const uint32_t words = vkrc_words_before(each, kind, kind->part_count);
            longest_turn = words > longest_turn ? words : longest_turn;
        }
    }
    /* A step reads as many constants as any step of its kind has, and a driver may read all that a
     * turn needs even if no invocation takes it. */
    for (uint32_t i = 0; i < longest_turn; i++)
        vkr_list_push(arena, &e.table, 0);
    return e.table;
}
