/* Finds the tapes. A block is read once. An operation joins the open tape; any other instruction
 * goes before the tape if it can, and else after it; and an operation that needs one of those ends
 * the tape. */
#include "compact/tape.h"
#include "compact/words.h"

enum {
    /* An operation from this cost on is worth a step in any module. */
    COSTLY = 48,
    /* About what it takes to start a tape, and to move a value to or from its register. */
    RUN_OVERHEAD = 12,
    TRANSFER_COST = 2,
    /* A shared interpreter's tape also costs a state, and a round of its machine. */
    LEAST_SHARED_SAVING = 56,
    SHARED_WIDTH = 2,
    /* Parts of the budget: what a tape with an interpreter of its own must save, and the cost at
     * which the rest of the module is left as it is. */
    LEAST_SAVING = 16,
    SMALL_ENOUGH = 3,
};

typedef enum place {
    ELSEWHERE,
    INPUT,
    ON_TAPE,
    AFTER_TAPE
} place;

typedef struct mark {
    uint32_t tape; /* the number of the open tape that `where` is about */
    uint8_t where;
    bool feeds_costly; /* in its block, directly or through cheap operations */
} mark;

typedef struct open_tape {
    uint32_t first; /* its first step's position */
    uint32_t step_count, input_count, live_count, most_live;
    uint32_t old_kind_count;
    uint64_t inlined_cost;
    vkrc_effects effects, later_effects;
} open_tape;

typedef struct recorder {
    const vkrc_survey *survey;
    const vkr_ir *source;
    const vkrc_tape_options *options;
    vkrc_recording result;
    vkrc_interpreter *interpreter;
    uint64_t least_cost; /* a cheaper operation becomes a step only to keep a tape going */
    uint64_t saved, left_for_phrases;
    mark *marks;
    uint64_t *copies; /* by function: what is left of them */
    uint32_t function, tape_number;
    open_tape open;
    vkrc_step *steps;
    vkr_list before, after, consumed;
} recorder;

/* ---- What can be a step ---- */

uint32_t vkrc_operand_word(const vkr_ir *ir, vkr_id id, uint32_t index)
{
    uint32_t word = index + (vkr_op(ir, id) == SpvOpFunctionCall ? VKRC_FIRST_ARGUMENT : 3);
    return vkr_operand(ir, id, word) ? word : 0;
}

/* Float arithmetic is not, since a driver may fuse it with what stands beside it. */
static bool is_exact_and_cheap(SpvOp op)
{
    return (op >= SpvOpVectorShuffle && op <= SpvOpCopyObject) || op == SpvOpBitcast ||
           op == SpvOpSNegate || op == SpvOpIAdd || op == SpvOpISub || op == SpvOpIMul ||
           op == SpvOpAny || op == SpvOpAll ||
           (op >= SpvOpLogicalEqual && op <= SpvOpSLessThanEqual) ||
           (op >= SpvOpShiftRightLogical && op <= SpvOpNot);
}

static uint64_t cost_of(const recorder *r, vkr_id id)
{
    return vkr_cost_of(r->survey->ir, &r->survey->costs, id);
}

static bool fits_register(const recorder *r, vkr_id value)
{
    uint32_t words = vkrc_words_of(r->survey, value);
    return words &&
           words <= (r->options->shares_interpreter ? SHARED_WIDTH : VKRC_WIDEST_REGISTER) &&
           !vkr_is_address_type(r->source, vkr_type_of(r->source, value));
}

static bool can_be_step(const recorder *r, vkr_id id)
{
    const vkrc_function *callee = vkrc_callee(r->survey, id);
    if (!callee) {
        if (!is_exact_and_cheap(vkr_op(r->source, id)) || r->source->notes[id])
            return false;
    } else if (callee->is_convergent ||
               !(callee->cost->is_routine ||
                 (!r->options->only_routines && callee->cost->inlined >= COSTLY))) {
        return false;
    }
    for (uint32_t i = 0, word; (word = vkrc_operand_word(r->source, id, i)); i++)
        if (i == VKRC_MOST_OPERANDS || !fits_register(r, vkr_words(r->source, id)[word]))
            return false;
    return fits_register(r, id);
}

static bool is_same_kind(const vkr_ir *ir, vkr_id a, vkr_id b)
{
    const uint32_t *x = vkr_words(ir, a), *y = vkr_words(ir, b);
    if (x[0] != y[0] || x[1] != y[1])
        return false;
    if (vkr_op(ir, a) == SpvOpFunctionCall)
        return x[3] == y[3];
    for (uint32_t word = 3; word < vkr_word_count(ir, a); word++)
        if (vkr_operand(ir, a, word) ? vkr_type_of(ir, x[word]) != vkr_type_of(ir, y[word])
                                     : x[word] != y[word])
            return false;
    return true;
}

static vkr_id choose_modifier(const vkrc_survey *s)
{
    const vkr_callable *best = NULL;
    for (uint32_t i = 0; i < s->costs.count; i++) {
        const vkr_callable *each = s->functions[i].cost;
        if (each->is_routine && each->inlined <= 8 && !s->functions[i].is_convergent &&
            !s->functions[i].effects.reads && !s->functions[i].effects.writes &&
            vkrc_parameter_count(s->source, each->id) == 1 &&
            vkr_type_of(s->source, each->id) == vkr_type_of(s->source, each->id + 1) &&
            (!best || each->copies > best->copies))
            best = each;
    }
    return best ? best->id : 0;
}

/* In a cheap precision, the operations that make up most of a module are cheap too. */
static uint64_t choose_least_cost(const vkrc_survey *s)
{
    uint64_t largest_part = 0, least = COSTLY;
    for (const vkr_callable *each = s->costs.functions; each < s->costs.functions + s->costs.count;
         each++) {
        uint64_t part = each->is_routine ? vkr_bounded_product(each->inlined, each->copies) : 0;
        if (part > largest_part)
            largest_part = part, least = each->inlined / 3 + 2;
    }
    return least < COSTLY ? least : COSTLY;
}

static bool is_modifier(const recorder *r, vkr_id id)
{
    return vkr_op(r->source, id) == SpvOpFunctionCall &&
           vkr_words(r->source, id)[3] == r->result.modifier;
}

static vkrc_step step_for(const recorder *r, vkr_id id)
{
    vkrc_step step = {.id = id};
    uint32_t bits[VKRC_WIDEST_REGISTER], constants = 0;
    for (uint32_t i = 0, word; (word = vkrc_operand_word(r->source, id, i)); i++) {
        vkr_id value = vkr_words(r->source, id)[word];
        if (is_modifier(r, value)) {
            value = vkr_words(r->source, value)[VKRC_FIRST_ARGUMENT];
            step.modified |= (uint8_t)(1u << i);
        }
        if (constants < VKRC_MOST_CONSTANTS && vkrc_constant_bits(r->survey, value, bits)) {
            step.constant |= (uint8_t)(1u << i);
            constants++;
        }
        step.operands[step.operand_count++] = value;
    }
    return step;
}

static void find_feeders(const recorder *r, const vkr_block *block)
{
    for (vkr_id id = block->terminator; id > block->label; id--) {
        if (!can_be_step(r, id) || !(r->marks[id].feeds_costly || cost_of(r, id) >= r->least_cost))
            continue;
        for (uint32_t i = 0, word; (word = vkrc_operand_word(r->source, id, i)); i++) {
            vkr_id value = vkr_words(r->source, id)[word];
            r->marks[value].feeds_costly |= value > block->label && value < id;
        }
    }
}

/* ---- The open tape ---- */

static place place_of(const recorder *r, vkr_id id)
{
    return r->marks[id].tape == r->tape_number ? r->marks[id].where : ELSEWHERE;
}

static void set_place(const recorder *r, vkr_id id, place where)
{
    r->marks[id].tape = r->tape_number;
    r->marks[id].where = (uint8_t)where;
}

/* Counts one use of `id` as served by the tape. */
static void consume(recorder *r, vkr_id id)
{
    vkr_list_push(r->survey->arena, &r->consumed, id);
    if (--r->result.uses_left[id])
        return;
    r->open.live_count -= place_of(r, id) == ON_TAPE;
    r->result.is_absorbed[id] = is_modifier(r, id);
}

static void consume_operands(recorder *r, vkr_id id)
{
    for (uint32_t i = 0, word; (word = vkrc_operand_word(r->source, id, i)); i++) {
        vkr_id value = vkr_words(r->source, id)[word];
        /* The code before the tape reads an input, so that use stays. */
        if (place_of(r, value) != ON_TAPE && !is_modifier(r, value))
            continue;
        consume(r, value);
        vkr_id modified =
            r->result.is_absorbed[value] ? vkr_words(r->source, value)[VKRC_FIRST_ARGUMENT] : 0;
        if (place_of(r, modified) == ON_TAPE)
            consume(r, modified);
    }
}

static uint32_t find_kind(const recorder *r, vkr_id id)
{
    uint32_t kind = 0;
    while (kind < r->interpreter->kind_count &&
           !is_same_kind(r->source, r->interpreter->kinds[kind].parts->example.id, id))
        kind++;
    return kind;
}

static bool can_join(const recorder *r, const vkrc_step *step)
{
    const open_tape *open = &r->open;
    for (uint32_t i = 0; i < step->operand_count; i++)
        if (place_of(r, step->operands[i]) == AFTER_TAPE)
            return false;
    return find_kind(r, step->id) < VKRC_MOST_KINDS &&
           !vkrc_conflict(vkrc_effects_of(r->survey, step->id), open->later_effects) &&
           open->input_count + open->most_live + step->operand_count < VKRC_FREE_REGISTERS;
}

static void join(recorder *r, vkrc_step step)
{
    open_tape *open = &r->open;
    if (!open->step_count) {
        open->first = r->survey->values[step.id].position;
        open->old_kind_count = r->interpreter->kind_count;
    }
    step.kind = (uint8_t)find_kind(r, step.id);
    if (step.kind == r->interpreter->kind_count) {
        vkrc_part *only = VKR_NEW(r->survey->arena, vkrc_part, 1);
        only->example = step;
        r->interpreter->kinds[r->interpreter->kind_count++] =
            (vkrc_kind){.parts = only, .part_count = 1, .cost = cost_of(r, step.id)};
    }
    for (uint32_t i = 0; i < step.operand_count; i++) {
        if (!(step.constant >> i & 1) && place_of(r, step.operands[i]) == ELSEWHERE) {
            set_place(r, step.operands[i], INPUT);
            open->input_count++;
        }
    }
    consume_operands(r, step.id);
    set_place(r, step.id, ON_TAPE);
    if (++open->live_count > open->most_live)
        open->most_live = open->live_count;
    open->inlined_cost = vkr_bounded_sum(open->inlined_cost, cost_of(r, step.id));
    vkrc_add_effects(&open->effects, vkrc_effects_of(r->survey, step.id));
    r->steps[open->step_count++] = step;
}

/* What the tape takes off the module's cost, or 0 if that is not worth its run time. */
static uint64_t saving_of(const recorder *r)
{
    const open_tape *open = &r->open;
    const vkrc_tape_options *options = r->options;
    uint64_t cost = RUN_OVERHEAD + TRANSFER_COST * (uint64_t)(open->input_count + open->live_count);
    if (options->shares_interpreter)
        return open->inlined_cost >= cost + LEAST_SHARED_SAVING ? open->inlined_cost - cost : 0;
    uint64_t kinds = 0;
    for (uint32_t i = 0; i < r->interpreter->kind_count; i++)
        kinds = vkr_bounded_sum(kinds, r->interpreter->kinds[i].cost);
    if (!options->budget)
        return open->inlined_cost >= kinds + COSTLY ? open->inlined_cost - kinds : 0;
    cost += kinds + VKRC_KIND_OVERHEAD * r->interpreter->kind_count;
    const uint64_t total = r->survey->costs.total;
    if (open->inlined_cost / 2 < cost ||
        (total < VKR_BOUNDLESS && r->saved + options->budget / SMALL_ENOUGH >= total))
        return 0;
    uint64_t saving = vkr_bounded_product(open->inlined_cost - cost, r->copies[r->function]);
    return saving >= options->budget / LEAST_SAVING ? saving : 0;
}

/* Adds an instruction that runs as it is, or as a kind of an interpreter. */
static void count_copy(const recorder *r, vkr_id id)
{
    const vkrc_function *callee = vkrc_callee(r->survey, id);
    uint64_t *copies = callee ? &r->copies[vkrc_index_of(r->survey, callee)] : NULL;
    if (copies)
        *copies = vkr_bounded_sum(*copies, r->copies[r->function]);
}

static void put(recorder *r, vkr_id id)
{
    count_copy(r, id);
    vkr_list_push(r->survey->arena, &r->result.code, id);
}

static void keep_tape(recorder *r)
{
    vkr_arena *arena = r->survey->arena;
    vkrc_interpreter *interpreter = r->interpreter;
    const uint32_t count = r->open.step_count;
    vkrc_tape *tape = VKR_NEW(arena, vkrc_tape, 1);
    *tape = (vkrc_tape){interpreter->tapes, interpreter,
                        vkr_duplicate(arena, r->steps, count, count, sizeof *r->steps),
                        .step_count = count};
    if (!interpreter->tapes) {
        interpreter->next = r->result.interpreters;
        r->result.interpreters = interpreter;
    }
    interpreter->tapes = tape;
    for (uint32_t i = 0; i < count; i++)
        r->result.tape_of[r->steps[i].id] = tape;
    for (uint32_t i = r->open.old_kind_count; i < interpreter->kind_count; i++)
        count_copy(r, interpreter->kinds[i].parts->example.id);
    /* Each step takes at most a round of both loops. */
    r->result.loop_rounds = vkr_bounded_sum(
        r->result.loop_rounds,
        vkr_bounded_product(2 * (uint64_t)count, r->survey->functions[r->function].cost->copies));

    VKR_EACH_ID (id, r->before)
        put(r, id);
    vkr_list_push(arena, &r->result.code, r->steps[0].id);
    VKR_EACH_ID (id, r->after)
        put(r, id);
    if (r->options->shares_interpreter)
        return;
    const uint64_t copies = r->copies[r->function];
    r->left_for_phrases -= copies * vkrc_add_phrase(r->survey, tape, r->left_for_phrases / copies);
    r->interpreter = VKR_NEW(arena, vkrc_interpreter, 1);
}

static void abandon_tape(recorder *r, uint32_t end)
{
    r->interpreter->kind_count = r->open.old_kind_count;
    VKR_EACH_ID (id, r->consumed) {
        r->result.uses_left[id]++;
        r->result.is_absorbed[id] = false;
    }
    VKRC_EACH_BETWEEN (id, r->survey, r->open.first, end)
        put(r, id);
}

/* `end` is the position of the first instruction that has not been read. */
static void close_tape(recorder *r, uint32_t end)
{
    if (!r->open.step_count)
        return;
    const uint64_t saving = saving_of(r);
    r->saved = vkr_bounded_sum(r->saved, saving);
    if (saving)
        keep_tape(r);
    else
        abandon_tape(r, end);
    r->open = (open_tape){0};
    r->before.count = r->after.count = r->consumed.count = 0;
    r->tape_number++;
}

/* ---- Reading blocks ---- */

static bool needs_tape(const recorder *r, vkr_id id)
{
    VKR_EACH_ID_OPERAND (at, r->source, id)
        if (place_of(r, at.id) >= ON_TAPE)
            return true;
    return false;
}

static void place_beside_tape(recorder *r, vkr_id id)
{
    open_tape *open = &r->open;
    const vkrc_effects effects = vkrc_effects_of(r->survey, id);
    if (!open->step_count) {
        put(r, id);
    } else if (needs_tape(r, id) || vkrc_conflict(effects, open->effects) ||
               vkrc_conflict(effects, open->later_effects)) {
        set_place(r, id, AFTER_TAPE);
        vkrc_add_effects(&open->later_effects, effects);
        vkr_list_push(r->survey->arena, &r->after, id);
    } else {
        vkr_list_push(r->survey->arena, &r->before, id);
    }
}

static void read_instruction(recorder *r, vkr_id id)
{
    if (can_be_step(r, id) && !is_modifier(r, id)) {
        const vkrc_step step = step_for(r, id);
        const bool is_costly = cost_of(r, id) >= r->least_cost;
        if (is_costly && !can_join(r, &step))
            close_tape(r, r->survey->values[id].position);
        if ((is_costly || (r->marks[id].feeds_costly && needs_tape(r, id))) && can_join(r, &step)) {
            join(r, step);
            return;
        }
    }
    place_beside_tape(r, id);
}

static void read_function(recorder *r)
{
    const vkrc_survey *s = r->survey;
    const vkrc_function *function = &s->functions[r->function];
    r->copies[r->function] += !r->copies[r->function];
    VKRC_EACH_IN (id, s, function) {
        const uint32_t index = s->values[id].block;
        const vkr_block *block = &r->source->blocks[index];
        if (!index || s->blocks[index].is_hot || function->cost->is_routine ||
            function->parsed->is_irregular) {
            put(r, id);
        } else if (id >= block->terminator - (block->merge != 0)) {
            close_tape(r, id_at);
            put(r, id);
        } else {
            if (id == block->label)
                find_feeders(r, block);
            read_instruction(r, id);
        }
    }
}

vkrc_recording vkrc_record(const vkrc_survey *survey, const vkrc_tape_options *options)
{
    vkr_arena *arena = survey->arena;
    const uint32_t count = survey->source->count;
    recorder r = {survey, survey->source, options, .tape_number = 1};
    r.left_for_phrases = options->phrase_budget;
    r.least_cost = choose_least_cost(survey);
    r.result.modifier = choose_modifier(survey);
    r.result.tape_of = VKR_NEW(arena, vkrc_tape *, count);
    r.result.is_absorbed = VKR_NEW(arena, bool, count);
    r.result.uses_left = VKR_NEW_RAW(arena, uint32_t, count);
    for (vkr_id id = 0; id < count; id++)
        r.result.uses_left[id] = survey->values[id].use_count;
    r.interpreter = VKR_NEW(arena, vkrc_interpreter, 1);
    r.marks = VKR_NEW(arena, mark, count);
    r.copies = VKR_NEW(arena, uint64_t, survey->costs.count);
    r.steps = VKR_NEW_RAW(arena, vkrc_step, survey->code.count);
    /* Callers come first, as a tape leaves fewer copies of the functions on it. */
    for (r.function = survey->costs.count; r.function--;)
        read_function(&r);
    return r.result;
}
