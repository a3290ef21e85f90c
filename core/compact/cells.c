/* Reads and writes the cells of a machine. */
#include "compact/control.h"
#include "compact/machine_writer.h"
#include "compact/words.h"

enum {
    /* Up to so many cells, a driver does better with registers. */
    MOST_CELLS_IN_REGISTERS = 24
};

void vkrc_begin_cells(vkrc_writer *w)
{
    w->cells = vkr_reserve(w->ir);
    w->cell_count = w->machine->cell_count;
    w->keeps_cells_in_memory = w->cell_count > MOST_CELLS_IN_REGISTERS;
}

void vkrc_end_cells(vkrc_writer *w)
{
    vkr_ir *ir = w->ir;
    vkr_id length = vkr_constant_u32(ir, w->cell_count);
    vkr_id array = vkr_global(ir, SpvOpTypeArray, 0, VKR_WORDS(w->survey->cell_type, length));
    vkr_define(ir, w->cells, SpvOpVariable, vkr_type_pointer(ir, SpvStorageClassFunction, array),
               VKR_WORDS(SpvStorageClassFunction));
    vkr_list_push(ir->arena, &w->variables, w->cells);
}

static vkr_id pointer_to_cell(const vkrc_writer *w, vkr_id index)
{
    vkr_id type = vkr_type_pointer(w->ir, SpvStorageClassFunction, w->survey->cell_type);
    return VKR_EMIT(w->ir, SpvOpAccessChain, type, w->cells, index);
}

vkr_id vkrc_cell(vkrc_writer *w, uint32_t index)
{
    w->cell_count = index < w->cell_count ? w->cell_count : index + 1;
    return pointer_to_cell(w, vkr_constant_u32(w->ir, index));
}

/* A driver would give each cell a register for the whole loop, and then spend most of its time on
 * spilling them; the M1's crashes. One index that it cannot see through keeps them in memory. */
vkr_id vkrc_load_return_state(vkrc_writer *w, const vkrc_member *member)
{
    vkr_id index = vkr_constant_u32(w->ir, member->frame);
    if (w->keeps_cells_in_memory) {
        index = vkrc_with_constant(w->ir, SpvOpIAdd, vkrc_load(w->ir, w->next),
                                   member->frame - w->state);
        w->keeps_cells_in_memory = false;
    }
    return vkr_extract(w->ir, vkrc_load(w->ir, pointer_to_cell(w, index)), 0);
}

vkr_id vkrc_load_cells(vkrc_writer *w, vkr_id type, const uint32_t *indices, uint32_t first)
{
    vkr_id cells[VKRC_MOST_WORDS];
    for (uint32_t i = 0; i < w->survey->sizes[type].cells; i++)
        cells[i] = vkrc_load(w->ir, vkrc_cell(w, indices ? indices[i] : first + i));
    return vkrc_join_cells(w->survey, type, cells);
}

void vkrc_store_cells(vkrc_writer *w, vkr_id value, const uint32_t *indices, uint32_t first)
{
    vkr_list cells = {0};
    vkrc_append_cells(w->survey, &cells, value);
    VKR_EACH_ID (cell, cells)
        vkrc_store(w->ir, vkrc_cell(w, indices ? indices[cell_at] : first + cell_at), cell);
}

static uint32_t first_cell_of(const vkrc_writer *w, vkr_id pointer)
{
    const vkrc_residence *residences = w->machine->residences;
    return residences[residences[pointer].variable].first_cell + residences[pointer].offset;
}

vkr_id vkrc_load_through(vkrc_writer *w, vkr_id pointer)
{
    if (!vkrc_points_to_cells(w->machine, pointer))
        return vkrc_load(w->ir, vkrc_mapped(w, pointer));
    return vkrc_load_cells(w, vkr_pointee_of(w->source, pointer), NULL, first_cell_of(w, pointer));
}

void vkrc_store_through(vkrc_writer *w, vkr_id pointer, vkr_id value)
{
    if (vkrc_points_to_cells(w->machine, pointer))
        vkrc_store_cells(w, value, NULL, first_cell_of(w, pointer));
    else
        vkrc_store(w->ir, vkrc_mapped(w, pointer), value);
}

void vkrc_copy_through(vkrc_writer *w, vkr_id target, vkr_id origin)
{
    if (!vkrc_points_to_cells(w->machine, target) || !vkrc_points_to_cells(w->machine, origin)) {
        vkrc_store_through(w, target, vkrc_load_through(w, origin));
        return;
    }
    for (uint32_t i = 0; i < w->survey->sizes[vkr_pointee_of(w->source, target)].cells; i++) {
        vkr_id content = vkrc_load(w->ir, vkrc_cell(w, first_cell_of(w, origin) + i));
        vkrc_store(w->ir, vkrc_cell(w, first_cell_of(w, target) + i), content);
    }
}
