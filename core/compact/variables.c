/* Finds the local variables of a machine's members that go into its cells. A driver takes a
 * variable that any state reads before writing it to be in use in every state, and so runs out of
 * registers. Cells are in memory, and frames that are never in use together share them. */
#include "compact/machine.h"
#include "compact/words.h"

static bool has_cells(const vkrc_machine *m, vkr_id pointer)
{
    return vkrc_is_local_pointer(m->survey->source, pointer) && !m->has_odd_arguments &&
           m->survey->sizes[vkr_pointee_of(m->survey->source, pointer)].cells;
}

/* Fails if an index is not a constant, or leads into a cell. */
static bool follow_chain(const vkrc_machine *m, vkr_id chain)
{
    const vkrc_survey *s = m->survey;
    const uint32_t *words = vkr_words(s->source, chain);
    vkr_id type = vkr_pointee_of(s->source, words[3]);
    uint32_t offset = m->residences[words[3]].offset;
    for (uint32_t word = 4; word < vkr_word_count(s->source, chain); word++) {
        uint64_t index = 0;
        if (vkrc_is_one_cell(s, type) || !vkr_scalar_bits(s->source, words[word], &index) ||
            index >= vkr_part_count(s->source, type))
            return false;
        for (uint32_t i = 0; i < index; i++)
            offset += s->sizes[vkr_part_type(s->source, type, i)].cells;
        type = vkr_part_type(s->source, type, (uint32_t)index);
    }
    m->residences[chain].variable = m->residences[words[3]].variable;
    m->residences[chain].offset = offset;
    return true;
}

/* A variable's `last_state` is here the last that wrote all of it, from 1. */
static void note_use(const vkrc_machine *m, vkr_id user, uint32_t word, uint32_t state)
{
    const vkr_ir *source = m->survey->source;
    const vkr_id pointer = vkr_words(source, user)[word];
    vkrc_residence *variable = &m->residences[m->residences[pointer].variable];
    const SpvOp op = vkr_op(source, user);
    if ((op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain) && follow_chain(m, user))
        return;
    if (op == SpvOpStore && word == 1 && pointer == variable->variable)
        variable->last_state = state + 1;
    variable->is_used_freely |=
        !(op == SpvOpLoad || op == SpvOpFunctionCall || (op == SpvOpStore && word == 1));
    variable->outlives_state |= variable->last_state != state + 1;
    if (vkrc_calls_member(m, user))
        variable->last_state = state + 2;
}

static void note_uses(const vkrc_machine *m, const vkrc_function *function)
{
    const vkrc_survey *s = m->survey;
    VKRC_EACH_IN (id, s, function) {
        if (vkr_op(s->source, id) == SpvOpVariable && has_cells(m, id))
            m->residences[id].variable = id;
        if (!s->values[id].block || vkrc_is_remark(s->source, id))
            continue;
        VKR_EACH_ID_OPERAND (at, s->source, id)
            if (m->residences[at.id].variable)
                note_use(m, id, at.index, m->residences[id].state - vkrc_calls_member(m, id));
    }
}

uint32_t vkrc_place_variables(const vkrc_machine *machine, const vkrc_function *function,
                              uint32_t first)
{
    const vkrc_survey *s = machine->survey;
    const bool is_opened = vkrc_member_of(machine, function)->is_opened;
    const vkr_id end = is_opened ? s->source->blocks[function->parsed->first_block].terminator
                                 : function->parsed->entry;
    for (vkr_id id = function->cost->id + 1; id < function->parsed->entry; id++) {
        if (function != machine->root && has_cells(machine, id)) {
            machine->residences[id].variable = id;
            machine->residences[id].outlives_state = true;
        }
    }
    if (is_opened)
        note_uses(machine, function);
    for (vkr_id id = function->cost->id + 1; id < end; id++) {
        vkrc_residence *variable = &machine->residences[id];
        if (variable->variable != id)
            continue;
        variable->outlives_state &= !variable->is_used_freely;
        variable->first_cell = first;
        if (variable->outlives_state)
            first += s->sizes[vkr_pointee_of(s->source, id)].cells;
    }
    return first;
}
