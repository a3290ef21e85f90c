/* Chooses the functions of a machine. */
#include "compact/machine.h"
#include "compact/words.h"

enum {
    /* A call of a member costs about a quarter of this in code. */
    LEAST_SHARED_COST = 160
};

bool vkrc_is_worth_sharing(const vkrc_survey *survey, vkr_id id)
{
    const vkrc_function *callee = vkrc_callee(survey, id);
    return callee && !callee->cost->is_routine && !callee->is_convergent &&
           callee->cost->inlined >= LEAST_SHARED_COST &&
           !survey->blocks[survey->values[id].block].is_hot;
}

/* A value that is not portable must be used up before its state can end. */
static bool can_open(const vkrc_machine *m, const vkrc_function *function)
{
    const vkrc_survey *s = m->survey;
    uint32_t needed_until = 0;
    VKRC_EACH_IN (id, s, function) {
        const vkrc_value *value = &s->values[id];
        if (needed_until > id_at &&
            (vkr_is(s->source, id, VKR_TERMINATOR) || vkrc_is_worth_sharing(s, id)))
            return false;
        if (m->is_portable[id])
            continue;
        if (vkr_op(s->source, id) == SpvOpPhi || (value->use_count && value->first_use <= id_at))
            return false;
        needed_until = value->last_use > needed_until ? value->last_use : needed_until;
    }
    VKRC_EACH_IN (id, s, function)
        if (vkr_op(s->source, id) == SpvOpPhi)
            VKR_EACH_ID_OPERAND (at, s->source, id)
                if (!m->is_portable[at.id])
                    return false;
    return !function->is_convergent;
}

static bool has_odd_arguments(const vkrc_survey *s)
{
    const vkr_ir *source = s->source;
    vkr_id *passed_to = VKR_NEW(s->arena, vkr_id, source->count);
    VKR_EACH_ID (id, s->code) {
        if (vkr_op(source, id) != SpvOpFunctionCall)
            continue;
        VKR_EACH_ID_OPERAND (at, source, id) {
            SpvOp op = vkr_op(source, at.id);
            if (vkrc_is_local_pointer(source, at.id) &&
                (passed_to[at.id] == id || (op != SpvOpVariable && op != SpvOpFunctionParameter)))
                return true;
            passed_to[at.id] = id;
        }
    }
    return false;
}

vkrc_machine vkrc_prepare_machines(const vkrc_survey *survey)
{
    vkr_arena *arena = survey->arena;
    vkrc_machine m = {survey, .is_portable = vkrc_find_portable(survey)};
    m.has_odd_arguments = has_odd_arguments(survey);
    m.can_open = VKR_NEW(arena, bool, survey->costs.count);
    for (uint32_t i = 0; i < survey->costs.count; i++)
        m.can_open[i] = can_open(&m, &survey->functions[i]);
    m.shares_nothing = VKR_NEW(arena, bool, survey->costs.count);
    m.members = VKR_NEW(arena, vkrc_member, survey->costs.count);
    m.residences = VKR_NEW(arena, vkrc_residence, survey->source->count);
    m.keeps_merge = VKR_NEW(arena, bool, survey->source->block_count);
    m.states = VKR_NEW_RAW(arena, vkrc_state, survey->code.count);
    return m;
}

/* What a pointer points to is copied to the member and back. */
static bool can_take(const vkrc_machine *m, vkr_id parameter)
{
    const vkr_ir *source = m->survey->source;
    if (!vkrc_is_local_pointer(source, parameter))
        return vkrc_words_of(m->survey, parameter) != 0;
    vkr_id pointee = vkr_pointee_of(source, parameter);
    while (vkr_op(source, pointee) == SpvOpTypeArray && m->survey->sizes[pointee].words)
        pointee = vkr_part_type(source, pointee, 0);
    return !m->has_odd_arguments && m->survey->sizes[pointee].words &&
           !vkr_is_address_type(source, pointee);
}

static bool can_be_member(const vkrc_machine *m, uint32_t index)
{
    const vkr_ir *source = m->survey->source;
    const vkr_id function = m->survey->functions[index].cost->id;
    for (uint32_t i = vkrc_parameter_count(source, function); i; i--)
        if (&m->survey->functions[index] != m->root && !can_take(m, function + i))
            return false;
    return vkr_op(source, vkr_type_of(source, function)) == SpvOpTypeVoid ||
           vkrc_words_of(m->survey, function);
}

/* Leaves `is_member` set on each function that could be one. */
static void count_sites(vkrc_machine *m, uint32_t root)
{
    const vkrc_survey *s = m->survey;
    for (uint32_t i = root + 1; i--;) {
        m->members[i].is_member = (i == root || m->members[i].site_count) && can_be_member(m, i);
        if (!m->members[i].is_member || !m->can_open[i])
            continue;
        m->members[i].is_searched = true;
        vkr_spend_words(s->ir, (s->functions[i].cost->end - s->functions[i].cost->first) / 8);
        VKRC_EACH_IN (id, s, &s->functions[i]) {
            if (!vkrc_is_worth_sharing(s, id))
                continue;
            vkrc_member *callee = vkrc_member_of(m, vkrc_callee(s, id));
            callee->site_count++;
            callee->last_site = id;
        }
    }
}

bool vkrc_choose_members(vkrc_machine *machine, const vkrc_function *root)
{
    const vkrc_survey *s = machine->survey;
    const uint32_t last = vkrc_index_of(s, root);
    if (!machine->can_open[last] || machine->shares_nothing[last] ||
        root->cost->inlined < 2 * LEAST_SHARED_COST)
        return false;
    machine->root = root;
    vkr_spend_words(s->ir, last / 8);
    memset(machine->members, 0, (last + 1) * sizeof *machine->members);
    count_sites(machine, last);
    for (uint32_t i = 0; i <= last; i++) {
        vkrc_member *member = &machine->members[i];
        if (member->is_member && machine->can_open[i])
            VKRC_EACH_IN (id, s, &s->functions[i])
                member->is_opened |= vkrc_calls_member(machine, id);
        member->is_member &= member->is_opened || member->site_count > 1;
    }
    /* If the root has nothing to share, neither has any function that it could have opened. */
    for (uint32_t i = 0; i < last && !machine->members[last].is_opened; i++)
        machine->shares_nothing[i] |= machine->members[i].is_searched;
    return machine->members[last].is_opened;
}
