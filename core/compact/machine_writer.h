/* What the files that write a machine share. */
#ifndef VKRC_MACHINE_WRITER_H
#define VKRC_MACHINE_WRITER_H

#include "compact/machine.h"

typedef struct vkrc_writer {
    vkrc_machine *machine;
    const vkrc_survey *survey;
    const vkr_ir *source;
    vkr_ir *ir;
    vkr_id *map;     /* by ID: what stands for it in the state that is being written */
    bool *is_called; /* by function: as a function, by the code that has been written */
    vkr_list variables;
    vkr_id next;  /* the variable that holds the state to run */
    vkr_id cells; /* the array: the frames, and then what passes between states */
    uint32_t cell_count;
    uint32_t state; /* that is being written */
    bool keeps_cells_in_memory;
} vkrc_writer;

static inline vkr_id vkrc_mapped(const vkrc_writer *w, vkr_id id)
{
    return w->map[id] ? w->map[id] : id;
}

/* ---- cells.c ---- */

void vkrc_begin_cells(vkrc_writer *w);
void vkrc_end_cells(vkrc_writer *w);

vkr_id vkrc_cell(vkrc_writer *w, uint32_t index);
/* The state that a member with several callers returns to. */
vkr_id vkrc_load_return_state(vkrc_writer *w, const vkrc_member *member);

/* These use the cells with the given indices, or if that is NULL, those from `first` on. */
vkr_id vkrc_load_cells(vkrc_writer *w, vkr_id type, const uint32_t *indices, uint32_t first);
void vkrc_store_cells(vkrc_writer *w, vkr_id value, const uint32_t *indices, uint32_t first);

/* These take local pointers of the source, whether or not they point to cells. */
vkr_id vkrc_load_through(vkrc_writer *w, vkr_id pointer);
void vkrc_store_through(vkrc_writer *w, vkr_id pointer, vkr_id value);
void vkrc_copy_through(vkrc_writer *w, vkr_id target, vkr_id origin);

/* ---- jumps.c ---- */

/* Writes what stands for a state's last instruction. */
void vkrc_leave_state(vkrc_writer *w, const vkrc_function *function, vkr_id id);
/* `result` may be 0. */
void vkrc_return(vkrc_writer *w, const vkrc_function *function, vkr_id result);

#endif
