/* How a state of a machine names the next, and passes values to it. */
#include "compact/control.h"
#include "compact/machine_writer.h"
#include "compact/words.h"

typedef struct jump {
    vkr_id state;
    vkr_list cells;
} jump;

static jump jump_to(const vkrc_writer *w, uint32_t state)
{
    return (jump){.state = vkr_constant_u32(w->ir, state)};
}

static void take(vkrc_writer *w, jump taken)
{
    vkrc_store(w->ir, w->next, taken.state);
    VKR_EACH_ID (cell, taken.cells)
        vkrc_store(w->ir, vkrc_cell(w, w->machine->cell_count + cell_at), cell);
}

static jump along_branch(const vkrc_writer *w, uint32_t block, vkr_id label)
{
    jump along = jump_to(w, w->machine->residences[label].state);
    VKRC_EACH_PHI (phi, w->source, label)
        vkrc_append_cells(w->survey, &along.cells,
                          vkrc_mapped(w, vkrc_phi_operand(w->source, phi, block)));
    return along;
}

static void prefer_if(const vkrc_writer *w, jump *chosen, vkr_id condition, jump other)
{
    vkr_list *cells = &chosen->cells;
    chosen->state = vkr_select(w->ir, condition, other.state, chosen->state);
    VKR_EACH_ID (cell, other.cells) {
        if (cell_at < cells->count)
            cells->items[cell_at] = vkr_select(w->ir, condition, cell, cells->items[cell_at]);
        else
            vkr_list_push(w->ir->arena, cells, cell);
    }
}

static jump along_switch(const vkrc_writer *w, vkr_id id)
{
    const uint32_t *words = vkr_words(w->source, id), block = w->survey->values[id].block;
    const uint32_t length = vkr_case_words(w->source, words[1]);
    jump chosen = along_branch(w, block, words[2]);
    for (uint32_t at = 3; at + length < vkr_word_count(w->source, id); at += length + 1) {
        uint64_t bits = words[at] | (length > 1 ? (uint64_t)words[at + 1] << 32 : 0);
        vkr_id literal = vkr_constant(w->ir, vkr_type_of(w->source, words[1]), bits);
        vkr_id is_equal =
            VKR_EMIT(w->ir, SpvOpIEqual, w->survey->bool_type, vkrc_mapped(w, words[1]), literal);
        prefer_if(w, &chosen, is_equal, along_branch(w, block, words[at + length]));
    }
    return chosen;
}

static jump to_callee(vkrc_writer *w, vkr_id call)
{
    const uint32_t *words = vkr_words(w->source, call);
    const vkrc_member *member = vkrc_member_of(w->machine, vkrc_callee(w->survey, call));
    jump entry = jump_to(w, member->first_state);
    for (uint32_t at = VKRC_FIRST_ARGUMENT; at < vkr_word_count(w->source, call); at++) {
        if (vkrc_is_local_pointer(w->source, words[at]))
            vkrc_copy_through(w, words[3] + 1 + at - VKRC_FIRST_ARGUMENT, words[at]);
        else
            vkrc_append_cells(w->survey, &entry.cells, vkrc_mapped(w, words[at]));
    }
    if (member->site_count > 1) {
        vkr_id back = vkr_constant_u32(w->ir, w->machine->residences[call].state);
        vkr_id cell = vkr_construct(w->ir, w->survey->cell_type, VKR_WORDS(back, back));
        vkrc_store(w->ir, vkrc_cell(w, member->frame), cell);
    }
    return entry;
}

void vkrc_return(vkrc_writer *w, const vkrc_function *function, vkr_id result)
{
    const vkrc_machine *m = w->machine;
    const vkrc_member *member = vkrc_member_of(m, function);
    jump back = {0};
    if (member->site_count > 1)
        back.state = vkrc_load_return_state(w, member);
    else
        back = jump_to(w, function == m->root ? m->state_count
                                              : m->residences[member->last_site].state);
    if (result)
        vkrc_append_cells(w->survey, &back.cells, result);
    take(w, back);
}

void vkrc_leave_state(vkrc_writer *w, const vkrc_function *function, vkr_id id)
{
    const uint32_t *words = vkr_words(w->source, id), block = w->survey->values[id].block;
    switch (vkr_op(w->source, id)) {
    case SpvOpFunctionCall:
        take(w, to_callee(w, id));
        break;
    case SpvOpBranch:
        take(w, along_branch(w, block, words[1]));
        break;
    case SpvOpBranchConditional: {
        jump chosen = along_branch(w, block, words[3]);
        prefer_if(w, &chosen, vkrc_mapped(w, words[1]), along_branch(w, block, words[2]));
        take(w, chosen);
        break;
    }
    case SpvOpSwitch:
        take(w, along_switch(w, id));
        break;
    case SpvOpReturn:
    case SpvOpReturnValue:
        vkrc_return(w, function, vkrc_mapped(w, vkr_operand(w->source, id, 1)));
        break;
    case SpvOpUnreachable:
        take(w, jump_to(w, w->machine->state_count));
        break;
    default:
        vkr_add(w->ir, VKR_BODY, vkr_op(w->source, id), 0, NULL, 0);
    }
}
