#include "module/emit.h"

#include "module/builder.h"
#include "module/parse.h"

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

static void push_operands(sorter *s, vkr_id id)
{
    vkr_ir *ir = s->ir;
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
    /* A workgroup's size must precede the cooperative matrices that span one. */
    VKR_EACH_ID (mode, ir->sections[VKR_EXECUTION_MODES])
        if (vkr_word(ir, mode, 2) == SpvExecutionModeLocalSizeId)
            VKR_EACH_ID_OPERAND (at, ir, mode)
                place(&s, ir->alias[at.id]);
    VKR_EACH_ID (id, *globals) {
        bool must_wait = false;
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

vkr_numbering vkr_number(const vkr_ir *ir)
{
    const vkr_inst *insts = ir->insts;
    uint32_t *numbers = VKR_NEW(ir->arena, uint32_t, ir->count);
    uint32_t bound = 1, words = VKR_HEADER_WORDS, instructions = 0;
    for (const vkr_list *list = ir->sections; list < ir->sections + VKR_SECTION_COUNT; list++) {
        if (!list->count)
            continue;
        bool has_results =
            list != &ir->sections[VKR_NAMES] && list != &ir->sections[VKR_DECORATIONS];
        for (const vkr_id *at = list->items, *end = at + list->count; at < end; at++) {
            const size_t id = *at;
            const vkr_inst *inst = &insts[id];
            if (has_results) {
                numbers[id] = bound;
                bound += (inst->flags & VKR_HAS_RESULT) != 0;
            }
            words += inst->words[0] >> SpvWordCountShift;
        }
        instructions += list->count;
    }
    return (vkr_numbering){numbers, bound, words, instructions};
}

VKR_OUT_OF_LINE static void emit_long(const vkr_ir *ir, const uint32_t *numbers, vkr_id id,
                                      uint32_t *out)
{
    memcpy(out, vkr_words(ir, id), vkr_word_count(ir, id) * sizeof *out);
    VKR_EACH_ID_OPERAND (at, ir, id)
        out[at.index] = numbers[ir->alias[at.id]];
    if (vkr_is(ir, id, VKR_HAS_RESULT))
        out[vkr_first_operand(ir, id) - 1] = numbers[id];
}

static VKR_INLINE void emit_short(const vkr_id *alias, const uint32_t *numbers, vkr_id id,
                                  const vkr_inst *inst, uint32_t *out)
{
    const uint32_t *words = inst->words;
    uint32_t mask = inst->id_mask;
    memcpy(out, words, VKR_READ_AHEAD * sizeof *out);
    if ((inst->flags & VKR_NOTE) && mask == VKR_FIRST_WORD) {
        out[1] = numbers[alias[words[1]]];
        return;
    }
    if (mask) {
        const vkr_first_ids *first = &vkr_first_ids_of[mask];
        const size_t at[] = {first->words[0], first->words[1], first->words[2]};
        const vkr_id ids[] = {words[at[0]], words[at[1]], words[at[2]]};
        mask = first->others;
        for (size_t i = 0; i < VKR_COUNT_OF(ids); i++)
            out[at[i]] = numbers[alias[ids[i]]];
        for (; VKR_UNLIKELY(mask); mask &= mask - 1)
            out[vkr_lowest_bit(mask)] = numbers[alias[words[vkr_lowest_bit(mask)]]];
    }
    /* Without a result, the number lands on the first word, which is then put back. */
    out[((inst->flags & VKR_HAS_TYPE) != 0) + ((inst->flags & VKR_HAS_RESULT) != 0)] = numbers[id];
    out[0] = words[0];
}

VKR_OUT_OF_LINE static uint32_t *emit_section(const vkr_ir *ir, const uint32_t *numbers,
                                              const vkr_list *list, uint32_t *code)
{
    for (const vkr_id *id = list->items, *end = id + list->count; id < end;) {
        /* The inner loop makes no call, so that its state stays in registers. */
        const vkr_inst *insts = ir->insts;
        const vkr_id *alias = ir->alias;
        size_t count;
        while ((count = insts[*id].words[0] >> SpvWordCountShift) <= VKR_READ_AHEAD) {
            emit_short(alias, numbers, *id, &insts[*id], code);
            code += count;
            if (++id == end)
                return code;
        }
        emit_long(ir, numbers, *id++, code);
        code += count;
    }
    return code;
}

void vkr_emit(const vkr_ir *ir, const vkr_numbering *numbering, uint32_t *code)
{
    const uint32_t header[] = {SpvMagicNumber, ir->version, ir->generator, numbering->bound, 0};
    memcpy(code, header, sizeof header);
    code += VKR_HEADER_WORDS;
    for (const vkr_list *list = ir->sections; list < ir->sections + VKR_SECTION_COUNT; list++)
        if (list->count)
            code = emit_section(ir, numbering->numbers, list, code);
}

void vkr_drop_removed(vkr_ir *ir)
{
    for (vkr_list *list = ir->sections; list < ir->sections + VKR_SECTION_COUNT; list++) {
        uint32_t kept = 0;
        VKR_EACH_ID (id, *list)
            if (vkr_op(ir, id) != SpvOpNop)
                list->items[kept++] = id;
        list->count = kept;
    }
}

void vkr_emit_input(const vkr_ir *ir, uint32_t *code)
{
    memcpy(code, ir->input, ir->input_words * sizeof *code);
    code += VKR_HEADER_WORDS;
    for (vkr_id id = 1; !ir->opaque && id < ir->parsed_count; code += vkr_word_count(ir, id++))
        VKR_EACH_ID_OPERAND (at, ir, id)
            code[at.index] = vkr_words(ir, at.id)[vkr_first_operand(ir, at.id) - 1];
}
