/* Cuts the members of a machine into states, and gives cells to the values that outlive theirs. */
#include "compact/machine.h"
#include "compact/words.h"

/* ---- States ---- */

static bool follows_on(const vkrc_survey *s, uint32_t block)
{
    return s->blocks[block].first_predecessor == block - 1 &&
           vkr_op(s->source, s->source->blocks[block - 1].terminator) == SpvOpBranch;
}

/* `next_call` is the position of the first call of a member that is within the construct or after.
 */
static bool can_stay(const vkrc_survey *s, uint32_t header, uint32_t next_call)
{
    const vkr_block *block = &s->source->blocks[header];
    return s->blocks[header].is_closed && (!block->continue_target || follows_on(s, header)) &&
           next_call > s->values[s->source->blocks[block->merge].label].position;
}

static uint32_t find_next_call(const vkrc_machine *m, const vkrc_function *function, uint32_t from)
{
    VKRC_EACH_BETWEEN (id, m->survey, from, function->cost->end)
        if (vkrc_calls_member(m, id))
            return id_at;
    return UINT32_MAX;
}

static void begin_state(vkrc_machine *m, const vkrc_function *function, uint32_t position)
{
    m->states[m->state_count++] = (vkrc_state){function, position, position};
}

static void cut_into_states(vkrc_machine *m, const vkrc_function *function)
{
    const vkrc_survey *s = m->survey;
    const vkr_block *blocks = s->source->blocks;
    uint32_t next_call = find_next_call(m, function, function->cost->first);
    uint32_t kept_until = 0; /* the merge block of the last construct that stays */
    for (uint32_t block = function->parsed->first_block; block < function->parsed->end_block;
         block++) {
        const uint32_t first = s->values[blocks[block].label].position;
        const bool is_inside = block < kept_until;
        const bool loop_stays =
            !is_inside && blocks[block].continue_target && can_stay(s, block, next_call);
        if (block > kept_until && !loop_stays &&
            !(follows_on(s, block) && s->blocks[block].last_predecessor == block - 1))
            begin_state(m, function, first);
        VKRC_EACH_BETWEEN (id, s, first, s->values[blocks[block].terminator].position + 1) {
            m->states[m->state_count - 1].end = id_at + 1;
            if (id_at == next_call) {
                begin_state(m, function, id_at + 1);
                next_call = find_next_call(m, function, id_at + 1);
            }
            m->residences[id] = (vkrc_residence){.state = m->state_count - 1};
        }
        if (loop_stays ||
            (!is_inside && !blocks[block].continue_target && can_stay(s, block, next_call)))
            kept_until = blocks[block].merge;
        m->keeps_merge[block] = block < kept_until;
    }
}

/* ---- What a state needs of the others ---- */

typedef struct import_walk {
    const vkrc_machine *machine;
    uint32_t state;
    vkrc_visitor *visit;
    void *context;
} import_walk;

vkr_id vkrc_phi_operand(const vkr_ir *source, vkr_id phi, uint32_t block)
{
    const uint32_t *words = vkr_words(source, phi);
    uint32_t word = 3;
    while (word + 2 < vkr_word_count(source, phi) && words[word + 1] != source->blocks[block].label)
        word += 2;
    return vkr_operand(source, phi, word);
}

/* Globals, variables, pointers to cells and the root's parameters are at hand in every state. */
static bool belongs_to_state(const vkrc_machine *m, const vkrc_function *function, vkr_id id)
{
    const vkr_ir *source = m->survey->source;
    if (vkr_op(source, id) == SpvOpFunctionParameter)
        return function != m->root && !vkrc_is_local_pointer(source, id);
    return !vkrc_points_to_cells(m, id) && m->survey->values[id].block &&
           vkr_is(source, id, VKR_HAS_TYPE) && vkr_op(source, id) != SpvOpVariable;
}

static void import(const import_walk *walk, vkr_id value, uint32_t block)
{
    const vkrc_machine *m = walk->machine;
    vkrc_residence *residence = &m->residences[value];
    const uint32_t number = m->states_before + walk->state + 1;
    if (!belongs_to_state(m, m->states[walk->state].function, value) ||
        residence->state == walk->state || residence->seen_in == number)
        return;
    residence->seen_in = number;
    if (vkrc_can_remake(m->survey, value))
        VKR_EACH_ID_OPERAND (at, m->survey->source, value)
            import(walk, at.id, block);
    walk->visit(walk->context, value, block);
}

void vkrc_visit_imports(const vkrc_machine *machine, uint32_t state, vkrc_visitor *visit,
                        void *context)
{
    const vkrc_survey *s = machine->survey;
    const vkr_ir *source = s->source;
    const import_walk walk = {machine, state, visit, context};
    const vkrc_state *range = &machine->states[state];
    const uint32_t first_block = s->values[s->code.items[range->first]].block;
    VKRC_EACH_BETWEEN (id, s, range->first, range->end) {
        const uint32_t block = s->values[id].block;
        if (vkrc_is_remark(source, id) || (vkr_op(source, id) == SpvOpPhi && block == first_block))
            continue;
        VKR_EACH_ID_OPERAND (at, source, id)
            import(&walk, at.id, block);
        if (id_at + 1 == range->end)
            VKR_EACH_TARGET (at, source, id)
                VKRC_EACH_PHI (phi, source, at.id)
                    import(&walk, vkrc_phi_operand(source, phi, block), block);
    }
}

/* ---- Cells ---- */

typedef struct use_site {
    const vkrc_machine *machine;
    uint32_t state;
} use_site;

/* A value that is used in a loop, and made before it, must last for all its rounds. */
static void extend_life(void *context, vkr_id value, uint32_t block)
{
    const use_site *use = context;
    const vkrc_survey *s = use->machine->survey;
    const vkr_block *blocks = s->source->blocks;
    vkrc_residence *residences = use->machine->residences;
    uint32_t last = use->state;
    for (uint32_t loop = s->blocks[block].loop; loop > s->values[value].block;
         loop = s->blocks[loop].outer_loop) {
        vkr_spend_words(s->ir, 1);
        last = residences[blocks[blocks[loop].merge].label].state;
    }
    if (last > residences[value].last_state)
        residences[value].last_state = last;
    residences[value].outlives_state = !vkrc_can_remake(s, value);
}

typedef struct frame {
    uint32_t end; /* of the cells that it has used */
    vkr_list free;
    vkr_list *expiring; /* by state of the member: cells */
} frame;

static void give_cells(const vkrc_machine *m, frame *cells, uint32_t first_state, vkr_id value)
{
    vkr_arena *arena = m->survey->arena;
    vkrc_residence *residence = &m->residences[value];
    if (!residence->outlives_state || residence->variable)
        return;
    const uint32_t count = vkrc_cells_of(m->survey, value);
    residence->cells = VKR_NEW_RAW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        residence->cells[i] =
            cells->free.count ? cells->free.items[--cells->free.count] : cells->end++;
        vkr_list_push(arena, &cells->expiring[residence->last_state - first_state],
                      residence->cells[i]);
    }
}

/* A state reads cells only at its start and writes them only at its end, so it may give a cell to
 * a new value as soon as it is the last to read the old. Returns the end of the frame. */
static uint32_t place_values(const vkrc_machine *m, const vkrc_function *function,
                             uint32_t first_cell)
{
    const vkrc_survey *s = m->survey;
    const uint32_t first = vkrc_member_of(m, function)->first_state;
    frame cells = {first_cell, .expiring = VKR_NEW(s->arena, vkr_list, m->state_count - first)};
    for (uint32_t state = first; state < m->state_count; state++)
        vkrc_visit_imports(m, state, extend_life, &(use_site){m, state});
    uint32_t state = first;
    VKRC_EACH_BETWEEN (id, s, function->cost->first + 1, function->cost->end - 1) {
        for (; state < m->residences[id].state; state++)
            VKR_EACH_ID (cell, cells.expiring[state + 1 - first])
                vkr_list_push(s->arena, &cells.free, cell);
        give_cells(m, &cells, first, id);
    }
    return cells.end;
}

static void plan_member(vkrc_machine *m, const vkrc_function *function)
{
    const vkrc_survey *s = m->survey;
    vkrc_member *member = vkrc_member_of(m, function);
    member->first_state = m->state_count;
    for (vkr_id id = function->cost->id; id < function->parsed->entry; id++)
        m->residences[id] = (vkrc_residence){.state = m->state_count};
    if (member->is_opened)
        cut_into_states(m, function);
    else
        begin_state(m, function, 0);

    uint32_t end = vkrc_place_variables(m, function, member->frame + (member->site_count > 1));
    if (member->is_opened) {
        end = place_values(m, function, end);
        VKRC_EACH_IN (id, s, function)
            if (vkrc_calls_member(m, id) && vkrc_member_of(m, vkrc_callee(s, id))->frame < end)
                vkrc_member_of(m, vkrc_callee(s, id))->frame = end;
    }
    m->cell_count = end > m->cell_count ? end : m->cell_count;
}

void vkrc_plan_states(vkrc_machine *machine)
{
    const vkrc_survey *s = machine->survey;
    machine->states_before += machine->state_count;
    machine->state_count = machine->cell_count = 0;
    for (uint32_t i = vkrc_index_of(s, machine->root) + 1; i--;)
        if (machine->members[i].is_member)
            plan_member(machine, &s->functions[i]);
    /* The states are walked again when they are written. */
    machine->states_before += machine->state_count;
}
