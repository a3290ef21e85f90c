#include "passes/locals.h"

typedef struct finder {
    vkr_ir *ir;
    uint32_t *index;
    vkr_local *variables;
    vkr_write *writes;
    uint32_t count, capacity, write_count, write_capacity;
    uint32_t count_before_function;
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
    if (!local->is_tracked || f->writes[local->last_write].block == block)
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

static inline void visit(finder *f, vkr_id id, uint32_t block, const vkr_inst *inst)
{
    const uint32_t *words = inst->words;
    uint32_t op = inst->op;
    if (op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpCopyObject) {
        f->index[id] = f->index[words[3]];
    } else if (op == SpvOpLoad) {
        if (vkr_access_is_special(f->ir, id))
            stop_tracking(f, words[3]);
    } else if ((inst->flags & (VKR_FOLDABLE | VKR_DEBUG_INFO)) && op != SpvOpSelect &&
               op != SpvOpBitcast) {
        return; /* these write through no pointer and give none */
    } else if (op == SpvOpStore) {
        add_write(f, words[1], block);
        stop_tracking(f, words[2]);
        if (vkr_access_is_special(f->ir, id))
            stop_tracking(f, words[1]);
    } else if (op == SpvOpVariable) {
        add_variable(f, id, holds_plain_data(f->ir, id));
    } else if (f->count > f->count_before_function) {
        check_other_use(f, id, block);
    }
}

static bool is_only_seen_by_name(const vkr_ir *ir, vkr_id variable, bool has_workgroup_blocks)
{
    uint32_t storage = vkr_words(ir, variable)[3];
    /* Workgroup blocks, unlike other workgroup variables, all share the same memory. */
    return storage == SpvStorageClassPrivate ||
           (storage == SpvStorageClassWorkgroup && !has_workgroup_blocks);
}

static bool has_variables(const vkr_ir *ir, const vkr_function *function)
{
    vkr_id id = function->entry + 1;
    while (vkr_is_line(ir, id) || vkr_is(ir, id, VKR_DEBUG_INFO))
        id++;
    return vkr_op(ir, id) == SpvOpVariable;
}

vkr_locals vkr_find_locals(vkr_ir *ir)
{
    finder f = {.ir = ir, .count = 1, .capacity = 16, .write_count = 1, .write_capacity = 16};
    f.index = VKR_NEW(ir->arena, uint32_t, ir->count);
    f.variables = VKR_NEW(ir->arena, vkr_local, f.capacity);
    f.writes = VKR_NEW(ir->arena, vkr_write, f.write_capacity);
    /* The other two imply the first. */
    bool has_blocks =
        vkr_has_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR) ||
        vkr_has_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR) ||
        vkr_has_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        if (vkr_op(ir, id) == SpvOpVariable && is_only_seen_by_name(ir, id, has_blocks))
            add_variable(&f, id, false);
    bool has_globals = f.count > 1;
    for (uint32_t i = 0; i < ir->function_count; i++) {
        if (!has_globals && !has_variables(ir, &ir->functions[i]))
            continue;
        f.count_before_function = f.count;
        for (uint32_t block = ir->functions[i].first_block; block < ir->functions[i].end_block;
             block++) {
            const vkr_block *bounds = &ir->blocks[block];
            const vkr_inst *insts = ir->insts;
            for (vkr_id id = bounds->label + 1, end = bounds->terminator - (bounds->merge != 0);
                 id < end; id++)
                visit(&f, id, block, &insts[id]);
        }
    }
    return (vkr_locals){f.index, f.variables, f.writes, f.count};
}
