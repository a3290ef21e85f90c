/* Each scalar of a promoted variable is a cell. One walk in structured order carries the values of
 * all cells from block to block. A join gets a phi where its predecessors differ, and a loop header
 * where the loop stores; the optimizer then drops those that nothing needs. */
#include "module/code.h"
#include "module/verify.h"
#include "passes/locals.h"
#include "reshape/reshape.h"
#include "reshape/scalars.h"

enum {
    /* For the module, of cells times branches. It bounds the memory, the time and the phis. */
    MAX_WORK = 1 << 19
};

typedef struct pointer {
    vkr_id variable; /* that it points into, at constant indices; or 0 */
    uint32_t offset; /* in scalars */
} pointer;

typedef struct promoter {
    const vkr_ir *source;
    vkr_ir *out;
    const uint16_t *scalars;
    const bool *is_wide;
    pointer *pointers;      /* by ID */
    uint32_t *first_cell;   /* by ID, of a promoted variable; cells count from 1 */
    vkr_list *predecessors; /* by block */
    uint32_t work_left;

    /* Of the current function. */
    const vkr_function *function;
    vkr_list cell_types;
    vkr_id *values; /* a row of cells for each block, as it ends */
    vkr_list phis;  /* triples of a phi, its block and its cell; their operands come last */
    vkr_list operands;
} promoter;

/* ---- Choosing the variables ---- */

static pointer follow_chain(const promoter *p, vkr_id chain)
{
    const vkr_ir *source = p->source;
    const uint32_t *words = vkr_words(source, chain);
    pointer at = p->pointers[words[3]];
    vkr_id type = vkr_pointee_of(source, words[3]);
    for (uint32_t word = 4; at.variable && word < vkr_word_count(source, chain); word++) {
        uint64_t index = 0;
        if (!vkr_scalar_bits(source, words[word], &index) || index >= vkr_part_count(source, type))
            return (pointer){0};
        for (uint32_t i = 0; i < index; i++)
            at.offset += p->scalars[vkr_part_type(source, type, i)];
        type = vkr_part_type(source, type, (uint32_t)index);
    }
    return type == vkr_pointee_of(source, chain) ? at : (pointer){0};
}

/* The word of the pointer that `id` merely loads, stores or indexes by constants; or 0. */
static uint32_t plain_use(promoter *p, vkr_id id)
{
    const vkr_ir *source = p->source;
    const uint32_t *words = vkr_words(source, id);
    switch (vkr_op(source, id)) {
    case SpvOpLoad:
        return !vkr_access_is_special(source, id) && vkr_pointee_of(source, words[3]) == words[1]
                   ? 3
                   : 0;
    case SpvOpStore:
        return !vkr_access_is_special(source, id) &&
               vkr_pointee_of(source, words[1]) == vkr_type_of(source, words[2]);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        p->pointers[id] = follow_chain(p, id);
        return p->pointers[id].variable ? 3 : 0;
    default:
        return 0;
    }
}

static bool is_worth_promoting(const promoter *p, vkr_id variable)
{
    vkr_id type = vkr_pointee_of(p->source, variable);
    vkr_id initializer = vkr_operand(p->source, variable, 4);
    return p->scalars[type] && (p->scalars[type] == 1 || p->is_wide[type]) &&
           (!initializer || vkr_type_of(p->source, initializer) == type);
}

static void add_cells(promoter *p, vkr_id type)
{
    uint32_t parts = vkr_part_count(p->source, type);
    if (!parts)
        vkr_list_push(p->out->arena, &p->cell_types, type);
    for (uint32_t i = 0; i < parts; i++)
        add_cells(p, vkr_part_type(p->source, type, i));
}

static uint32_t list_predecessors(promoter *p)
{
    const vkr_ir *source = p->source;
    uint32_t branches = 0;
    for (uint32_t block = p->function->first_block; block < p->function->end_block; block++) {
        VKR_EACH_TARGET (at, source, source->blocks[block].terminator) {
            vkr_list *list = &p->predecessors[source->position[at.id]];
            if (!list->count || list->items[list->count - 1] != block)
                vkr_list_push(p->out->arena, list, block);
            branches++;
        }
    }
    return branches;
}

/* Returns whether the function has any. */
static bool choose_variables(promoter *p)
{
    const vkr_ir *source = p->source;
    const vkr_function *function = p->function;
    const vkr_id code = vkr_after_variables(source, function);
    for (vkr_id id = function->entry; id < code; id++)
        if (vkr_op(source, id) == SpvOpVariable && is_worth_promoting(p, id))
            p->pointers[id].variable = p->first_cell[id] = id;
    /* Twice, as a phi may name a pointer that comes after it. */
    for (int pass = 0; pass < 2; pass++) {
        for (vkr_id id = function->entry; id < function->end; id++) {
            uint32_t plain = plain_use(p, id);
            VKR_EACH_ID_OPERAND (at, source, id)
                if (at.index != plain)
                    p->first_cell[p->pointers[at.id].variable] = 0;
        }
    }
    p->cell_types.count = 0;
    vkr_list_push(p->out->arena, &p->cell_types, 0);
    for (vkr_id id = function->entry; id < code; id++) {
        if (p->first_cell[id]) {
            p->first_cell[id] = p->cell_types.count;
            add_cells(p, vkr_pointee_of(source, id));
        }
    }
    return p->cell_types.count > 1;
}

/* The first cell that a pointer leads to, or 0. */
static uint32_t cell_of(const promoter *p, vkr_id id)
{
    uint32_t first = p->first_cell[p->pointers[id].variable];
    return first ? first + p->pointers[id].offset : 0;
}

/* ---- Carrying their values ---- */

static vkr_id *row_of(const promoter *p, uint32_t block)
{
    return p->values + (size_t)(block - p->function->first_block) * p->cell_types.count;
}

/* Returns the cell after the last that it filled. */
static vkr_id *take_apart(promoter *p, vkr_id value, vkr_id type, vkr_id *cells)
{
    uint32_t parts = vkr_part_count(p->source, type);
    if (!parts)
        *cells++ = value;
    for (uint32_t i = 0; i < parts; i++) {
        vkr_id part_type = vkr_part_type(p->source, type, i);
        cells = take_apart(p, VKR_EMIT(p->out, SpvOpCompositeExtract, part_type, value, i),
                           part_type, cells);
    }
    return cells;
}

static vkr_id put_together(promoter *p, vkr_id type, const vkr_id *cells)
{
    uint32_t count = vkr_part_count(p->source, type);
    if (!count)
        return *cells;
    vkr_id *parts = VKR_NEW_RAW(p->out->arena, vkr_id, count);
    for (uint32_t i = 0; i < count; i++) {
        vkr_id part_type = vkr_part_type(p->source, type, i);
        parts[i] = put_together(p, part_type, cells);
        cells += p->scalars[part_type];
    }
    return vkr_construct(p->out, type, parts, count);
}

static void define_phi(promoter *p, vkr_id phi, uint32_t block, uint32_t cell)
{
    p->operands.count = 0;
    VKR_EACH_ID (from, p->predecessors[block]) {
        vkr_list_push(p->out->arena, &p->operands, row_of(p, from)[cell]);
        vkr_list_push(p->out->arena, &p->operands, p->source->blocks[from].label);
    }
    vkr_define(p->out, phi, SpvOpPhi, p->cell_types.items[cell], p->operands.items,
               p->operands.count);
}

/* Sets the cells that the loop stores to 0. */
static void forget_stored(const promoter *p, const vkr_block *header, vkr_id *row)
{
    const vkr_ir *source = p->source;
    for (vkr_id id = header->label; id < source->blocks[header->merge].label; id++) {
        vkr_id target = vkr_op(source, id) == SpvOpStore ? vkr_words(source, id)[1] : 0;
        uint32_t cell = cell_of(p, target);
        if (cell)
            memset(row + cell, 0, p->scalars[vkr_pointee_of(source, target)] * sizeof *row);
    }
}

/* Zero stands for an undefined value: a variable that is read too early then behaves as on most
 * drivers. A block that nothing leads to has only such values. */
static void enter_block(promoter *p, uint32_t block)
{
    const vkr_block *bounds = &p->source->blocks[block];
    const vkr_list from = p->predecessors[block];
    const uint32_t cells = p->cell_types.count;
    vkr_id *row = row_of(p, block);
    if (!from.count || from.items[0] >= block) {
        for (uint32_t cell = 1; cell < cells; cell++)
            row[cell] = vkr_constant(p->out, p->cell_types.items[cell], 0);
    } else {
        memcpy(row, row_of(p, from.items[0]), cells * sizeof *row);
    }
    for (uint32_t i = 1; i < from.count && from.items[i] < block; i++)
        for (uint32_t cell = 1; cell < cells; cell++)
            row[cell] = row[cell] == row_of(p, from.items[i])[cell] ? row[cell] : 0;
    if (bounds->latch)
        forget_stored(p, bounds, row);
    for (uint32_t cell = 1; cell < cells; cell++) {
        if (row[cell])
            continue;
        row[cell] = vkr_reserve(p->out);
        vkr_define(p->out, row[cell], SpvOpPhi, p->cell_types.items[cell], NULL, 0);
        vkr_append(p->out, VKR_BODY, row[cell]);
        const uint32_t phi[] = {row[cell], block, cell};
        for (size_t i = 0; i < VKR_COUNT_OF(phi); i++)
            vkr_list_push(p->out->arena, &p->phis, phi[i]);
    }
}

static void promote_instruction(promoter *p, vkr_id id, vkr_id *row)
{
    const vkr_ir *source = p->source;
    const uint32_t *words = vkr_words(source, id);
    const SpvOp op = vkr_op(source, id);
    if (op == SpvOpStore && cell_of(p, words[1])) {
        take_apart(p, words[2], vkr_type_of(source, words[2]), row + cell_of(p, words[1]));
    } else if (op == SpvOpLoad && cell_of(p, words[3])) {
        /* The load keeps its ID, and so its decorations. */
        vkr_id value = put_together(p, words[1], row + cell_of(p, words[3]));
        vkr_define(p->out, id, SpvOpCopyObject, words[1], VKR_WORDS(value));
        vkr_append(p->out, VKR_BODY, id);
    } else if (!cell_of(p, id)) {
        vkr_append(p->out, VKR_BODY, id);
    }
}

static void promote_block(promoter *p, uint32_t block)
{
    const vkr_ir *source = p->source;
    const vkr_block *bounds = &source->blocks[block];
    const vkr_id code = block == p->function->first_block ? vkr_after_variables(source, p->function)
                                                          : bounds->label + 1;
    vkr_id *row = row_of(p, block);
    vkr_append(p->out, VKR_BODY, bounds->label);
    enter_block(p, block);
    for (vkr_id id = bounds->label + 1; id < code; id++)
        promote_instruction(p, id, row);
    for (vkr_id id = bounds->label + 1; id < code; id++)
        if (vkr_op(source, id) == SpvOpVariable && cell_of(p, id) && vkr_operand(source, id, 4))
            take_apart(p, vkr_words(source, id)[4], vkr_pointee_of(source, id),
                       row + cell_of(p, id));
    for (vkr_id id = code; id <= bounds->terminator; id++)
        promote_instruction(p, id, row);
}

/* Each loop is searched for stores, and each branch carries a row of cells. */
static bool can_afford(promoter *p)
{
    const vkr_ir *source = p->source;
    uint64_t work =
        (list_predecessors(p) + UINT64_C(1) + p->function->label_count) * p->cell_types.count / 2;
    for (uint32_t block = p->function->first_block; block < p->function->end_block; block++) {
        const vkr_block *bounds = &source->blocks[block];
        if (bounds->latch)
            work += (source->blocks[bounds->merge].label - bounds->label) / 16;
    }
    if (work > p->work_left)
        return false;
    p->work_left -= (uint32_t)work;
    return true;
}

static void promote_function(promoter *p)
{
    const vkr_function *function = p->function;
    const uint32_t blocks = function->end_block - function->first_block;
    if (function->is_irregular || blocks != function->label_count || !choose_variables(p) ||
        !can_afford(p)) {
        vkr_append_range(p->out, vkr_start_of(function), function->end + 1);
        return;
    }
    p->values = VKR_NEW_RAW(p->out->arena, vkr_id, (size_t)blocks * p->cell_types.count);
    p->phis.count = 0;
    vkr_append_range(p->out, vkr_start_of(function), function->entry);
    for (uint32_t block = function->first_block; block < function->end_block; block++)
        promote_block(p, block);
    vkr_append(p->out, VKR_BODY, function->end);
    for (uint32_t i = 0; i < p->phis.count; i += 3)
        define_phi(p, p->phis.items[i], p->phis.items[i + 1], p->phis.items[i + 2]);
}

void vkr_promote_locals(const vkr_ir *source, vkr_ir *out, uint32_t wide)
{
    promoter p = {source, out, vkr_count_scalars(source, VKR_SMALL_TYPE_NODES),
                  .work_left = MAX_WORK};
    p.is_wide = vkr_find_wide_globals(source, wide);
    p.pointers = VKR_NEW(out->arena, pointer, source->count);
    p.first_cell = VKR_NEW(out->arena, uint32_t, source->count);
    p.predecessors = VKR_NEW(out->arena, vkr_list, source->block_count);
    for (uint32_t i = 0; i < source->function_count; i++) {
        p.function = &source->functions[i];
        promote_function(&p);
    }
}
