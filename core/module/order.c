#include "module/order.h"

#include "module/builder.h"

enum {
    ELSEWHERE,
    WAITING,
    OPEN,
    PLACED
};

/* Marks a stack entry whose operands have been pushed. */
#define EXPANDED 0x80000000u

typedef struct sorter {
    vkr_ir *ir;
    uint8_t *state;
    bool *is_declared;
    bool notes_take_ids;
    vkr_list sorted, stack;
} sorter;

static bool can_declare_forward(const vkr_ir *ir, vkr_id id)
{
    return vkr_is_address_type(ir, id) &&
           (vkr_op(ir, id) != SpvOpTypePointer ||
            vkr_op(ir, ir->alias[vkr_words(ir, id)[3]]) == SpvOpTypeStruct);
}

static void declare_forward(sorter *s, vkr_id pointer)
{
    if (s->is_declared[pointer])
        return;
    vkr_id forward = vkr_reserve(s->ir);
    vkr_define(s->ir, forward, SpvOpTypeForwardPointer, 0,
               VKR_WORDS(pointer, SpvStorageClassPhysicalStorageBuffer));
    vkr_list_push(s->ir->arena, &s->sorted, forward);
    s->is_declared[pointer] = true;
}

static inline void put(sorter *s, vkr_id id)
{
    /* spirv-val looks through any other pointer for 8- and 16-bit types, and may then refuse it. */
    if (s->ir->has_forward_pointers && vkr_op(s->ir, id) == SpvOpTypePointer &&
        can_declare_forward(s->ir, id))
        declare_forward(s, id);
    s->state[id] = PLACED;
    vkr_list_push(s->ir->arena, &s->sorted, id);
}

/* A constant that a decoration takes, such as an offset, must come before what it decorates. */
static void push_constants_of_notes(sorter *s, vkr_id id)
{
    const vkr_ir *ir = s->ir;
    VKR_EACH_NOTE (note, ir, id) {
        VKR_EACH_ID_OPERAND (at, ir, note) {
            vkr_id operand = ir->alias[at.id];
            if (s->state[operand] == WAITING &&
                vkr_is(ir, operand, VKR_CONSTANT | VKR_SPEC_CONSTANT))
                vkr_list_push(ir->arena, &s->stack, operand);
        }
    }
}

static void push_operands(sorter *s, vkr_id id)
{
    vkr_ir *ir = s->ir;
    if (s->notes_take_ids)
        push_constants_of_notes(s, id);
    bool refers_forward = vkr_op(ir, id) == (SpvOp)VKR_OP_EXT_INST_WITH_FORWARD_REFS;
    VKR_EACH_ID_OPERAND (at, ir, id) {
        vkr_id operand = ir->alias[at.id];
        uint8_t state = s->state[operand];
        if (state == PLACED || state == ELSEWHERE ||
            (refers_forward && vkr_is(ir, operand, VKR_DEBUG_INFO)))
            continue;
        if (vkr_is(ir, id, VKR_TYPE) && can_declare_forward(ir, operand))
            declare_forward(s, operand);
        else
            vkr_list_push(ir->arena, &s->stack, operand);
    }
}

static void place(sorter *s, vkr_id root)
{
    vkr_list *stack = &s->stack;
    vkr_list_push(s->ir->arena, stack, root);
    while (stack->count) {
        vkr_id entry = stack->items[stack->count - 1], id = entry & ~EXPANDED;
        if (!(entry & EXPANDED) && s->state[id] == WAITING) {
            s->state[id] = OPEN;
            stack->items[stack->count - 1] |= EXPANDED;
            push_operands(s, id);
            continue;
        }
        stack->count--;
        if (entry & EXPANDED)
            put(s, id);
    }
}

void vkr_sort_globals(vkr_ir *ir)
{
    vkr_list *globals = &ir->sections[VKR_GLOBALS];
    sorter s = {.ir = ir, .state = VKR_NEW(ir->arena, uint8_t, ir->count)};
    s.is_declared = VKR_NEW(ir->arena, bool, ir->count);
    vkr_list_reserve(ir->arena, &s.sorted, globals->count);
    VKR_EACH_ID (id, *globals)
        s.state[id] = ir->alias[id] == id ? WAITING : PLACED;
    VKR_EACH_ID (note, ir->sections[VKR_DECORATIONS])
        s.notes_take_ids |= ir->insts[note].id_mask > VKR_FIRST_WORD;
    /* A workgroup's size must precede the cooperative matrices that span one. */
    VKR_EACH_ID (mode, ir->sections[VKR_EXECUTION_MODES])
        if (vkr_word(ir, mode, 2) == SpvExecutionModeLocalSizeId)
            VKR_EACH_ID_OPERAND (at, ir, mode)
                place(&s, ir->alias[at.id]);
    VKR_EACH_ID (id, *globals) {
        bool must_wait = s.notes_take_ids;
        VKR_EACH_ID_OPERAND (at, ir, id)
            must_wait |= s.state[ir->alias[at.id]] == WAITING;
        if (must_wait)
            place(&s, id);
        else if (s.state[id] == WAITING)
            put(&s, id);
    }
    *globals = s.sorted;
}

void vkr_put_trailers_last(vkr_ir *ir)
{
    vkr_list *globals = &ir->sections[VKR_GLOBALS];
    uint32_t kept = 0;
    VKR_EACH_ID (id, *globals)
        if (vkr_is_extended(vkr_op(ir, id)) && id > ir->functions[0].id)
            vkr_list_push(ir->arena, &ir->sections[VKR_BODY], id);
        else
            globals->items[kept++] = id;
    globals->count = kept;
}

/* A stage replaces instructions, and merges types, without their names and decorations. */
static void drop_stray_notes(vkr_ir *ir)
{
    bool *is_present = VKR_NEW(ir->arena, bool, ir->count);
    for (int section = 0; section < VKR_SECTION_COUNT; section++)
        VKR_EACH_ID (id, ir->sections[section])
            is_present[id] = ir->alias[id] == id;
    for (vkr_id id = 1; id < ir->count; id++)
        while (!is_present[id] && !vkr_is(ir, id, VKR_NOTE) && ir->notes[id])
            vkr_remove(ir, ir->notes[id]);
}

static void drop_removed(vkr_ir *ir)
{
    for (vkr_list *list = ir->sections; list < ir->sections + VKR_SECTION_COUNT; list++) {
        uint32_t kept = 0;
        VKR_EACH_ID (id, *list)
            if (vkr_op(ir, id) != SpvOpNop)
                list->items[kept++] = id;
        list->count = kept;
    }
}

void vkr_put_in_order(vkr_ir *ir)
{
    drop_stray_notes(ir);
    drop_removed(ir);
    vkr_sort_globals(ir);
    vkr_put_trailers_last(ir);
}
