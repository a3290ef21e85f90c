#include "passes/locals.h"

typedef struct finder {
    vkr_ir *ir;
    uint32_t *index;
    vkr_local *variables;
    vkr_write *writes;
    uint32_t count, capacity, write_count, write_capacity;
    uint32_t count_before_function;
    uint32_t end_of_loops; /* the last merge block of the loops so far */
} finder;

static bool holds_plain_data(const vkr_ir *ir, vkr_id variable)
{
    SpvOp op = vkr_op(ir, vkr_operand(ir, vkr_type_of(ir, variable), 3));
    return (op >= SpvOpTypeBool && op <= SpvOpTypeMatrix) || op == SpvOpTypeArray ||
           op == SpvOpTypeStruct;
}

static void add_variable(finder *f, vkr_id variable, bool is_tracked)
{
    if (f->count == f->capacity) {
        f->capacity *= 2;
        f->variables =
            vkr_duplicate(f->ir->arena, f->variables, f->count, f->capacity, sizeof *f->variables);
    }
    f->index[variable] = f->count;
    f->variables[f->count++] = (vkr_local){.variable = variable, .is_tracked = is_tracked};
}

static void add_write(finder *f, vkr_id pointer, uint32_t block)
{
    vkr_local *local = &f->variables[f->index[pointer]];
    if (block >= f->end_of_loops || !local->is_tracked ||
        f->writes[local->last_write].block == block)
        return;
    if (f->write_count == f->write_capacity) {
        f->write_capacity *= 2;
        f->writes = vkr_duplicate(f->ir->arena, f->writes, f->write_count, f->write_capacity,
                                  sizeof *f->writes);
    }
    *(local->last_write ? &f->writes[local->last_write].next : &local->first_write) =
        f->write_count;
    local->last_write = f->write_count;
    f->writes[f->write_count++] = (vkr_write){block, 0};
}

static void stop_tracking(finder *f, vkr_id pointer)
{
    f->variables[f->index[pointer]].is_tracked = false;
}

/* A callee, say, uses a pointer only while it runs. Only a result can carry one further. */
static void check_other_use(finder *f, vkr_id id, uint32_t block)
{
    vkr_ir *ir = f->ir;
    VKR_EACH_ID_OPERAND (at, ir, id) {
        if (!f->index[at.id])
            continue;
        ir->insts[id].flags |= VKR_LENDS_LOCAL;
        add_write(f, at.id, block);
        SpvOp result = vkr_op(ir, vkr_type_of(ir, id));
        if (vkr_is(ir, id, VKR_PURE) || result == SpvOpTypePointer ||
            result == (SpvOp)VKR_OP_TYPE_UNTYPED_POINTER)
            stop_tracking(f, at.id);
    }
}

VKR_OUT_OF_LINE static void visit(finder *f, vkr_id id, uint32_t block)
{
    const uint32_t *words = vkr_words(f->ir, id);
    SpvOp op = vkr_op(f->ir, id);
    if (op == SpvOpStore) {
        add_write(f, words[1], block);
        stop_tracking(f, words[2]);
        if (vkr_access_is_special(f->ir, id))
            stop_tracking(f, words[1]);
    } else if (op == SpvOpVariable) {
        add_variable(f, id, holds_plain_data(f->ir, id));
    } else if (op == SpvOpLoad) {
        if (vkr_access_is_special(f->ir, id))
            stop_tracking(f, words[3]);
    } else if (f->count > f->count_before_function) {
        check_other_use(f, id, block);
    }
}

/* The kinds of instruction come in no order, so this has one branch for all that can be skipped. */
static void visit_block(finder *f, uint32_t block)
{
    const uint32_t plain_load = 4u << SpvWordCountShift | SpvOpLoad;
    const uint32_t plain_store = 3u << SpvWordCountShift | SpvOpStore;
    const vkr_block *bounds = &f->ir->blocks[block];
    const vkr_inst *insts = f->ir->insts;
    uint32_t *index = f->index;
    if (bounds->continue_target && bounds->merge > f->end_of_loops)
        f->end_of_loops = bounds->merge;
    const unsigned is_outside_loops = block >= f->end_of_loops;
    for (size_t id = bounds->label + 1, end = bounds->terminator - (bounds->merge != 0); id < end;
         id++) {
        const uint32_t *words = insts[id].words;
        const unsigned flags = insts[id].flags;
        const uint32_t first_word = words[0], stores = first_word == plain_store;
        index[id] = index[words[3] & (0u - ((flags & VKR_DERIVES_POINTER) != 0))];
        stop_tracking(f, words[2] & (0u - stores));
        if (!((flags & (VKR_DERIVES_POINTER | VKR_IGNORES_POINTERS)) | (first_word == plain_load) |
              (stores & is_outside_loops)))
            visit(f, (vkr_id)id, block);
    }
}

static bool has_workgroup_blocks(const vkr_ir *ir)
{
    /* The other two imply the first. */
    return vkr_has_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR) ||
           vkr_has_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR) ||
           vkr_has_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
}

/* Adds those that are seen only by name. Workgroup blocks all share the same memory. */
static void add_globals(finder *f, const vkr_list *globals)
{
    const bool has_blocks = globals->count && has_workgroup_blocks(f->ir);
    VKR_EACH_ID (id, *globals)
        if (!has_blocks || vkr_words(f->ir, id)[3] == SpvStorageClassPrivate)
            add_variable(f, id, false);
}

static bool has_variables(const vkr_ir *ir, const vkr_function *function)
{
    vkr_id id = function->entry + 1;
    while (vkr_is_line(ir, id) || vkr_is(ir, id, VKR_DEBUG_INFO))
        id++;
    return vkr_op(ir, id) == SpvOpVariable;
}

void vkr_find_locals(vkr_ir *ir, const vkr_list *globals, vkr_locals *found)
{
    finder f = {.ir = ir, .count = 1, .capacity = 16, .write_count = 1, .write_capacity = 16};
    f.index = VKR_NEW(ir->arena, uint32_t, ir->count);
    f.variables = VKR_NEW_RAW(ir->arena, vkr_local, f.capacity);
    f.variables[0] = (vkr_local){0};
    f.writes = VKR_NEW_RAW(ir->arena, vkr_write, f.write_capacity);
    f.writes[0] = (vkr_write){0};
    add_globals(&f, globals);
    bool has_globals = f.count > 1;
    for (uint32_t i = 0; i < ir->function_count; i++) {
        if (!has_globals && !has_variables(ir, &ir->functions[i]))
            continue;
        f.count_before_function = f.count;
        for (uint32_t block = ir->functions[i].first_block; block < ir->functions[i].end_block;
             block++)
            visit_block(&f, block);
    }
    *found = (vkr_locals){f.index, f.variables, f.writes, f.count};
}
