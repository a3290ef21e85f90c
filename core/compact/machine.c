/* Writes machines. */
#include "compact/compact.h"
#include "compact/control.h"
#include "compact/machine_writer.h"
#include "compact/words.h"

enum {
    /* Guards are nested in groups of so many, so that a round tests only a few. */
    GROUP_SIZE = 6
};

/* ---- States ---- */

static void call_function(vkrc_writer *w, vkr_id result, const vkrc_function *callee,
                          const vkr_id *arguments, uint32_t count)
{
    vkr_id *operands = VKR_NEW_RAW(w->ir->arena, vkr_id, count + 1);
    operands[0] = callee->cost->id;
    for (uint32_t i = 0; i < count; i++) {
        operands[1 + i] = vkrc_mapped(w, arguments[i]);
        if (vkrc_points_to_cells(w->machine, arguments[i]))
            vkrc_store(w->ir, operands[1 + i], vkrc_load_through(w, arguments[i]));
    }
    vkr_define(w->ir, result, SpvOpFunctionCall, vkr_type_of(w->source, operands[0]), operands,
               count + 1);
    vkr_append(w->ir, VKR_BODY, result);
    for (uint32_t i = 0; i < count; i++)
        if (vkrc_points_to_cells(w->machine, arguments[i]))
            vkrc_store_through(w, arguments[i], vkrc_load(w->ir, operands[1 + i]));
    w->is_called[vkrc_index_of(w->survey, callee)] = true;
}

static void copy_instruction(vkrc_writer *w, vkr_id id)
{
    const SpvOp op = vkr_op(w->source, id);
    const uint32_t *words = vkr_words(w->source, id);
    if (op == SpvOpFunctionCall) {
        call_function(w, w->map[id], vkrc_callee(w->survey, id), words + VKRC_FIRST_ARGUMENT,
                      vkr_word_count(w->source, id) - VKRC_FIRST_ARGUMENT);
        vkr_copy_notes(w->ir, w->source, id, w->map[id]);
    } else if (op == SpvOpStore && vkrc_points_to_cells(w->machine, words[1])) {
        vkrc_store_through(w, words[1], vkrc_mapped(w, words[2]));
    } else if (op == SpvOpLoad && vkrc_points_to_cells(w->machine, words[3])) {
        vkr_id value = vkrc_load_through(w, words[3]);
        vkr_define(w->ir, w->map[id], SpvOpCopyObject, words[1], VKR_WORDS(value));
        vkr_append(w->ir, VKR_BODY, w->map[id]);
        vkr_copy_notes(w->ir, w->source, id, w->map[id]);
    } else {
        vkr_append_mapped(w->ir, w->source, id, w->map);
    }
}

static void import(void *context, vkr_id value, uint32_t block)
{
    vkrc_writer *w = context;
    (void)block;
    if (vkrc_can_remake(w->survey, value)) {
        w->map[value] = vkr_reserve(w->ir);
        copy_instruction(w, value);
    } else {
        w->map[value] = vkrc_load_cells(w, vkr_type_of(w->source, value),
                                        w->machine->residences[value].cells, 0);
    }
}

static void export(vkrc_writer *w, vkr_id value, uint32_t state)
{
    const vkrc_residence *residence = &w->machine->residences[value];
    if (residence->cells && residence->state == state)
        vkrc_store_cells(w, w->map[value], residence->cells, 0);
}

/* Takes the next value that the last state has passed, as `id`. */
static void receive(vkrc_writer *w, vkr_id id, uint32_t *taken)
{
    const uint32_t count = vkrc_cells_of(w->survey, id);
    if (count)
        w->map[id] =
            vkrc_load_cells(w, vkr_type_of(w->source, id), NULL, w->machine->cell_count + *taken);
    *taken += count;
}

static void receive_arguments(vkrc_writer *w, const vkrc_function *function)
{
    uint32_t taken = 0;
    for (uint32_t i = 1; i <= vkrc_parameter_count(w->source, function->cost->id); i++)
        receive(w, function->cost->id + i, &taken);
}

static void return_from(vkrc_writer *w, vkr_id call)
{
    const uint32_t *words = vkr_words(w->source, call);
    receive(w, call, &(uint32_t){0});
    for (uint32_t at = VKRC_FIRST_ARGUMENT; at < vkr_word_count(w->source, call); at++)
        if (vkrc_is_local_pointer(w->source, words[at]))
            vkrc_copy_through(w, words[at], words[3] + 1 + at - VKRC_FIRST_ARGUMENT);
}

/* Returns the position of the first of the values that the state receives. */
static uint32_t enter(vkrc_writer *w, const vkrc_state *state)
{
    const vkr_id first = w->survey->code.items[state->first];
    if (vkr_op(w->source, first) != SpvOpLabel) {
        return_from(w, first - 1);
        return state->first - 1;
    }
    if (first == state->function->parsed->entry) {
        if (state->function != w->machine->root)
            receive_arguments(w, state->function);
        return state->function->cost->first + 1;
    }
    uint32_t taken = 0;
    VKRC_EACH_PHI (phi, w->source, first)
        receive(w, phi, &taken);
    return state->first;
}

/* Whether the state has a copy of an instruction of its own, other than its last. */
static bool is_copied(const vkrc_writer *w, vkr_id id, uint32_t first_block)
{
    const uint32_t block = w->survey->values[id].block;
    switch (vkr_op(w->source, id)) {
    case SpvOpLabel:
    case SpvOpPhi:
        return block != first_block;
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
        return w->machine->keeps_merge[block];
    default:
        return vkr_op(w->source, id) != SpvOpVariable && !vkrc_is_remark(w->source, id) &&
               !vkrc_points_to_cells(w->machine, id);
    }
}

static void write_opened_state(vkrc_writer *w, uint32_t index, vkr_id label)
{
    const vkrc_survey *s = w->survey;
    const vkrc_state *state = &w->machine->states[index];
    const uint32_t first_block = s->values[s->code.items[state->first]].block,
                   last = state->end - 1;
    const uint32_t first_value = enter(w, state);
    vkrc_visit_imports(w->machine, index, import, w);
    w->map[w->source->blocks[first_block].label] = label;
    VKRC_EACH_BETWEEN (id, s, state->first, last)
        if (is_copied(w, id, first_block))
            w->map[id] = vkr_reserve(w->ir);
    VKRC_EACH_BETWEEN (id, s, state->first, last) {
        if (is_copied(w, id, first_block))
            copy_instruction(w, id);
        else if (vkr_op(w->source, id) == SpvOpVariable && vkr_operand(w->source, id, 4))
            vkrc_store_through(w, id, vkr_operand(w->source, id, 4));
    }
    VKRC_EACH_BETWEEN (id, s, first_value, last)
        export(w, id, index);
    vkrc_leave_state(w, state->function, s->code.items[last]);
}

static void write_calling_state(vkrc_writer *w, const vkrc_function *function)
{
    const vkr_id id = function->cost->id, result = vkr_reserve(w->ir);
    vkr_list parameters = {0};
    receive_arguments(w, function);
    for (uint32_t i = 1; i <= vkrc_parameter_count(w->source, id); i++)
        vkr_list_push(w->ir->arena, &parameters, id + i);
    call_function(w, result, function, parameters.items, parameters.count);
    vkrc_return(w, function, vkrc_cells_of(w->survey, id) ? result : 0);
}

static void write_states(vkrc_writer *w, uint32_t first, uint32_t end)
{
    vkr_ir *ir = w->ir;
    uint32_t step = 1;
    while (step * GROUP_SIZE < end - first)
        step *= GROUP_SIZE;
    for (; first < end; first += step) {
        const uint32_t count = end - first < step ? end - first : step;
        vkr_id next = vkrc_load(ir, w->next), label = 0;
        vkr_id is_here =
            count == 1 ? vkrc_with_constant(ir, SpvOpIEqual, next, first)
                       : vkrc_with_constant(ir, SpvOpULessThan,
                                            vkrc_with_constant(ir, SpvOpISub, next, first), count);
        const vkr_id merge = vkrc_begin_if(ir, is_here, &label);
        const vkrc_function *function = w->machine->states[first].function;
        w->state = first;
        if (count > 1)
            write_states(w, first, first + count);
        else if (vkrc_member_of(w->machine, function)->is_opened)
            write_opened_state(w, first, label);
        else
            write_calling_state(w, function);
        vkrc_end_if(ir, merge);
    }
}

/* ---- Machines ---- */

static vkr_id variable_like(vkrc_writer *w, vkr_id pointer)
{
    return vkr_local_variable(w->ir, &w->variables, vkr_pointee_of(w->source, pointer));
}

static void make_variables(vkrc_writer *w, const vkrc_function *function)
{
    const vkrc_member *member = vkrc_member_of(w->machine, function);
    for (uint32_t i = 0; i < vkrc_parameter_count(w->source, function->cost->id); i++) {
        const vkr_id parameter = function->cost->id + 1 + i;
        bool is_copied =
            function != w->machine->root && vkrc_is_local_pointer(w->source, parameter);
        w->map[parameter] = is_copied ? variable_like(w, parameter) : 0;
    }
    if (!member->is_opened)
        return;
    VKRC_EACH_IN (id, w->survey, function) {
        if (vkr_op(w->source, id) == SpvOpVariable) {
            w->map[id] = variable_like(w, id);
            vkr_copy_notes(w->ir, w->source, id, w->map[id]);
        }
    }
}

static void write_machine(vkrc_writer *w)
{
    vkr_ir *ir = w->ir;
    const vkrc_machine *m = w->machine;
    const vkr_id function = m->root->cost->id;
    vkr_append_range(ir, function, function + 1 + vkrc_parameter_count(w->source, function));
    vkr_begin_block(ir, vkr_reserve(ir));
    const uint32_t variables_at = ir->sections[VKR_BODY].count;
    vkrc_begin_cells(w);
    w->next = vkr_local_variable(ir, &w->variables, w->survey->uint_type);
    for (uint32_t i = vkrc_index_of(w->survey, m->root) + 1; i--;)
        if (m->members[i].is_member)
            make_variables(w, &w->survey->functions[i]);

    vkrc_store(ir, w->next, vkr_constant_u32(ir, 0));
    const vkrc_loop loop = vkrc_begin_loop(ir);
    write_states(w, 0, m->state_count);
    vkrc_repeat_while(
        ir, &loop, vkrc_with_constant(ir, SpvOpULessThan, vkrc_load(ir, w->next), m->state_count));
    vkrc_end_function(ir, vkrc_cells_of(w->survey, function)
                              ? vkrc_load_cells(w, vkr_type_of(ir, function), NULL, m->cell_count)
                              : 0);
    vkrc_end_cells(w);
    vkr_insert_variables(ir, &w->variables, variables_at);
}

void vkr_make_machines(const vkr_ir *source, vkr_ir *out, uint64_t budget)
{
    const vkrc_survey survey = vkrc_begin_stage(source, out);
    vkrc_mark_hot_code(&survey, budget / 2, false);
    vkrc_machine machine = vkrc_prepare_machines(&survey);
    vkrc_writer w = {&machine, &survey, source, out,
                     .map = VKR_NEW(survey.arena, vkr_id, source->count)};
    w.is_called = VKR_NEW(survey.arena, bool, survey.costs.count);
    VKR_EACH_ID (entry, source->sections[VKR_ENTRY_POINTS])
        w.is_called[survey.costs.index[vkr_words(source, entry)[2]]] = true;
    for (uint32_t i = survey.costs.count; i--;) {
        const vkrc_function *function = &survey.functions[i];
        if (w.is_called[i] && vkrc_choose_members(&machine, function)) {
            vkrc_plan_states(&machine);
            write_machine(&w);
            continue;
        }
        VKRC_EACH_IN (id, &survey, function) {
            const vkrc_function *callee = vkrc_callee(&survey, id);
            if (callee)
                w.is_called[vkrc_index_of(&survey, callee)] |= w.is_called[i];
            vkr_append(out, VKR_BODY, id);
        }
    }
    vkrc_end_stage(&survey);
}
