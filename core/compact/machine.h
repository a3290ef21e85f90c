/* A machine is a function that holds one copy of each of its members: itself, and the functions
 * below it that would otherwise be inlined several times. It is one loop over guarded states:
 *
 *     do { if (next == 0) { ...; next = 7; }  if (next == 1) { ... }  ... } while (next != done);
 *
 * A member that calls another is opened: it is cut into states at those calls, and at the branches
 * around them. A construct without such a call stays as it is, within a state. Any other member is
 * one state that calls it. Callers come before callees, so only a return or a loop costs a round.
 *
 * Shaders cannot recurse, so whatever outlives its state has a fixed place in one array of cells,
 * within its member's frame. Arguments, results and phis pass from one state to the next in cells
 * that all members share. A cell is two words.
 *
 * Invocations in different states do not run together, so no convergent function is a member. */
#ifndef VKRC_MACHINE_H
#define VKRC_MACHINE_H

#include "compact/survey.h"

typedef struct vkrc_member {
    uint32_t site_count; /* the calls of it in the machine */
    vkr_id last_site;
    bool is_searched, is_member, is_opened;
    uint32_t first_state;
    uint32_t frame; /* its first cell, which holds the state to return to if it has several */
} vkrc_member;

typedef struct vkrc_state {
    const vkrc_function *function;
    uint32_t first, end; /* positions; the last instruction is a terminator or calls a member */
} vkrc_state;

/* Of an instruction in an opened member, or a parameter of any. */
typedef struct vkrc_residence {
    uint32_t state;      /* for a call of a member: the one that it returns to */
    uint32_t last_state; /* the first that may overwrite its cells */
    uint32_t seen_in;    /* a state's number in the module, from 1 */
    bool outlives_state;
    uint32_t *cells;
    /* Of a pointer: the variable or parameter that it leads into, and how many cells far. */
    vkr_id variable;
    uint32_t offset;
    /* Of that variable. If it outlives its state, it is in the cells from `first_cell` on. */
    uint32_t first_cell;
    bool is_used_freely; /* otherwise than by loads, stores and calls with constant indices */
} vkrc_residence;

typedef struct vkrc_machine {
    const vkrc_survey *survey;
    const bool *is_portable;
    bool *can_open, *shares_nothing; /* by function */
    /* Some call's pointers may alias, so that copies of what they point to would not do. */
    bool has_odd_arguments;
    const vkrc_function *root;
    vkrc_member *members;       /* by function, up to the root */
    vkrc_residence *residences; /* by ID */
    bool *keeps_merge;          /* by block: it is in a construct that stays, or heads one */
    vkrc_state *states;
    uint32_t state_count;
    uint32_t cell_count;    /* in all frames */
    uint32_t states_before; /* in other machines */
} vkrc_machine;

/* ---- members.c ---- */

vkrc_machine vkrc_prepare_machines(const vkrc_survey *survey);

/* Whether a call is outside hot code, and of something that is large enough to share. */
bool vkrc_is_worth_sharing(const vkrc_survey *survey, vkr_id id);

/* Returns false if `root` cannot be a machine, or would share nothing. */
bool vkrc_choose_members(vkrc_machine *machine, const vkrc_function *root);

static inline vkrc_member *vkrc_member_of(const vkrc_machine *machine,
                                          const vkrc_function *function)
{
    return &machine->members[vkrc_index_of(machine->survey, function)];
}

static inline bool vkrc_calls_member(const vkrc_machine *machine, vkr_id id)
{
    return vkrc_is_worth_sharing(machine->survey, id) &&
           vkrc_member_of(machine, vkrc_callee(machine->survey, id))->is_member;
}

/* ---- variables.c ---- */

/* Gives cells, from `first` on, to the variables and pointer parameters of a member that outlive
 * a state. Returns the end of those. An opened member must have its states. */
uint32_t vkrc_place_variables(const vkrc_machine *machine, const vkrc_function *function,
                              uint32_t first);

static inline bool vkrc_points_to_cells(const vkrc_machine *machine, vkr_id pointer)
{
    return machine->residences[machine->residences[pointer].variable].outlives_state;
}

/* ---- states.c ---- */

void vkrc_plan_states(vkrc_machine *machine);

/* Calls `visit` for each value from another state that `state` needs, once, with the block that
 * needs it. The operands of a value that is to be remade come before it. */
typedef void vkrc_visitor(void *context, vkr_id value, uint32_t block);
void vkrc_visit_imports(const vkrc_machine *machine, uint32_t state, vkrc_visitor *visit,
                        void *context);

/* What a phi gives to a branch from `block`. */
vkr_id vkrc_phi_operand(const vkr_ir *source, vkr_id phi, uint32_t block);

/* Visits the phis of the block with that label. */
#define VKRC_EACH_PHI(phi, source, label)                                                          \
    for (vkr_id phi = (label) + 1; vkr_op(source, phi) == SpvOpPhi || vkrc_is_remark(source, phi); \
         (phi)++)                                                                                  \
        if (vkr_op(source, phi) == SpvOpPhi)

#endif
