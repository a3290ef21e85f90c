/* The two walks that touch every instruction: one finds the results, one renumbers the operands. */
#include "module/operands.h"
#include "module/parser.h"

static const vkr_id empty_page[VKR_PAGE_SIZE];

static _Noreturn void refuse_length(const vkr_parser *p, const uint32_t *words)
{
    uint32_t offset = (uint32_t)(words - p->words), left = p->ir->input_words - offset;
    uint32_t length = words[0] >> SpvWordCountShift;
    const char *name = vkr_op_name(words[0] & SpvOpCodeMask);
    if (length == 0)
        vkr_fail(p->ir->arena, VKREFIT_ERROR_INVALID_MODULE, offset, "%s has a word count of 0",
                 name);
    vkr_fail(p->ir->arena, VKREFIT_ERROR_INVALID_MODULE, offset,
             "truncated: %s has a word count of %u, but only %u words are left", name, length,
             left);
}

static bool decode(vkr_parser *p, vkr_id id, uint32_t case_words)
{
    vkr_inst *inst = &p->ir->insts[id];
    uint32_t length = vkr_word_count(p->ir, id);
    if (length > 32)
        inst->words = vkr_duplicate(p->ir->arena, inst->words, length,
                                    length + vkr_extra_masks(length), sizeof(uint32_t));
    switch (vkr_decode_operands((uint32_t *)inst->words, case_words, &inst->id_mask)) {
    case VKR_DECODED:
        return true;
    case VKR_TOO_FEW_WORDS:
        VKR_INVALID(p, id, "wrong word count: too few operands");
    case VKR_TOO_MANY_WORDS:
        VKR_INVALID(p, id, "wrong word count: too many operands");
    case VKR_UNTERMINATED_STRING:
        VKR_INVALID(p, id, "a string is not terminated");
    default:
        return vkr_give_up(p, "it has a new kind of operand in opcode", inst->op);
    }
}

VKR_RARE static bool scan_slowly(vkr_parser *p, vkr_id id, const vkr_op_info *info)
{
    vkr_inst *inst = &p->ir->insts[id];
    if (!info->min_words)
        return vkr_give_up(p, "it has an instruction with opcode", inst->words[0] & SpvOpCodeMask);
    if (inst->op != SpvOpSwitch || vkr_word_count(p->ir, id) < info->min_words)
        return decode(p, id, 1);
    /* Only its selector and its default, for now. */
    inst->id_mask = vkr_plain_mask(info, info->min_words);
    return true;
}

VKR_RARE static vkr_id *add_result(vkr_parser *p, vkr_id id, uint32_t result)
{
    if (result == 0 || result >= p->bound)
        VKR_INVALID(p, id, "its result is outside the ID bound %u", p->bound);
    const vkr_id **page = &p->pages[result >> VKR_PAGE_BITS];
    if (*page == empty_page)
        *page = VKR_NEW(p->ir->arena, vkr_id, VKR_PAGE_SIZE);
    vkr_id *entry = (vkr_id *)&(*page)[result % VKR_PAGE_SIZE];
    if (*entry)
        VKR_INVALID(p, id, "duplicate ID: its result is already defined");
    return entry;
}

static void start_scan(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    uint32_t page_count = (p->bound >> VKR_PAGE_BITS) + 1, count = 1;
    p->pages = VKR_NEW_RAW(ir->arena, const vkr_id *, page_count);
    for (uint32_t i = 0; i < page_count; i++)
        p->pages[i] = empty_page;
    const uint32_t *words = p->words + VKR_HEADER_WORDS;
    for (size_t left = ir->input_words - VKR_HEADER_WORDS, length; left; left -= length, count++) {
        length = words[0] >> SpvWordCountShift;
        if (length - 1 >= left)
            refuse_length(p, words);
        words += length;
    }
    ir->count = ir->capacity = ir->parsed_count = count;
    ir->insts = VKR_NEW_RAW(ir->arena, vkr_inst, count);
    ir->insts[0] = vkr_nothing;
    vkr_list_reserve(ir->arena, &p->landmarks, count);
}

static inline void record_result(vkr_parser *p, vkr_id id, uint32_t result)
{
    const vkr_id *page =
        result && result < p->bound ? p->pages[result >> VKR_PAGE_BITS] : empty_page;
    vkr_id *entry = (vkr_id *)&page[result % VKR_PAGE_SIZE];
    if (__builtin_expect(page == empty_page || *entry, 0))
        entry = add_result(p, id, result);
    *entry = id;
}

bool vkr_scan(vkr_parser *p)
{
    start_scan(p);
    const uint32_t *words = p->words + VKR_HEADER_WORDS;
    vkr_inst *inst = p->ir->insts + 1;
    vkr_id *landmark = p->landmarks.items;
    for (vkr_id id = 1, count = p->ir->count; id < count; id++, inst++) {
        uint32_t length = words[0] >> SpvWordCountShift;
        const vkr_op_info *info = vkr_op_lookup(words[0] & SpvOpCodeMask);
        *inst = (vkr_inst){words, 0, info->op, info->flags};
        if (vkr_is_plain(info, words, length))
            inst->id_mask = vkr_plain_mask(info, length);
        else if (!scan_slowly(p, id, info))
            return false;
        *landmark = id;
        landmark += info->is_landmark;
        if (info->flags & VKR_HAS_RESULT)
            record_result(p, id, words[1 + (info->flags & VKR_HAS_TYPE)]);
        words += length;
    }
    p->landmarks.count = (uint32_t)(landmark - p->landmarks.items);
    return true;
}

static vkr_id look_up(const vkr_parser *p, uint32_t number)
{
    return number < p->bound ? p->pages[number >> VKR_PAGE_BITS][number % VKR_PAGE_SIZE] : 0;
}

/* Debug information may describe what comes later, and a type may hold a later address. */
static bool may_refer_forward(const vkr_ir *ir, vkr_id user, uint32_t index, vkr_id operand)
{
    if (vkr_is(ir, user, VKR_TYPE))
        return vkr_is_address_type(ir, operand);
    return vkr_is_extended(vkr_op(ir, user)) && index > 3 &&
           vkr_set_of_import(ir, vkr_words(ir, user)[3]) == VKR_SET_NON_SEMANTIC;
}

/* For an operand that is not plainly in scope. */
VKR_RARE static vkr_id resolve(vkr_parser *p, vkr_id user, uint32_t index, const vkr_scope *scope)
{
    vkr_ir *ir = p->ir;
    uint32_t number = vkr_words(ir, user)[index];
    vkr_id id = look_up(p, number);
    bool is_local = scope->start < scope->end;
    if (!id)
        VKR_INVALID(p, user, "ID %u is undefined (is the module truncated?)", number);
    if (!is_local && vkr_is(ir, user, VKR_LOOKS_AHEAD))
        return id;
    if (vkr_op(ir, id) == SpvOpFunction &&
        !vkr_is(ir, user, VKR_TYPE | VKR_CONSTANT | VKR_SPEC_CONSTANT))
        ir->insts[user].flags |= VKR_NAMES_FUNCTION;
    else if (id >= scope->first_function && (id < scope->start || id >= scope->end) &&
             (is_local || !vkr_is_extended(vkr_op(ir, id))))
        VKR_INVALID(p, user, "an operand belongs to another function");
    else if (id >= user && !vkr_is(ir, user, VKR_LOOKS_AHEAD) &&
             !may_refer_forward(ir, user, index, id))
        VKR_INVALID(p, user, "an operand is cyclic, or used before its definition");
    return id;
}

void vkr_decode_switch(vkr_parser *p, vkr_id id)
{
    vkr_ir *ir = p->ir;
    decode(p, id, vkr_case_words(ir, vkr_words(ir, id)[1]));
    VKR_EACH_TARGET (at, ir, id)
        if (at.index > 2 && !(((uint32_t *)at.words)[at.index] = look_up(p, at.id)))
            VKR_INVALID(p, id, "ID %u is undefined", at.id);
}

VKR_RARE static void renumber_long(vkr_parser *p, vkr_id id, const vkr_scope *scope)
{
    if (vkr_op(p->ir, id) == SpvOpSwitch)
        return;
    VKR_EACH_ID_OPERAND (at, p->ir, id)
        if (at.index >= 32)
            ((uint32_t *)at.words)[at.index] = resolve(p, id, at.index, scope);
}

/* Most operands come earlier, so the range that is ruled out is the functions before this one. */
static inline void renumber(vkr_parser *p, vkr_id first, vkr_id end, const vkr_scope *scope,
                            uint32_t foreign_count)
{
    const vkr_inst *insts = p->ir->insts;
    const vkr_id **pages = p->pages;
    const uint32_t bound = p->bound;
    const vkr_id foreign = scope->first_function,
                 ahead = scope->start < scope->end ? scope->end : p->ir->count;
    for (vkr_id id = first; id < end; id++) {
        const vkr_inst *inst = &insts[id];
        uint32_t *words = (uint32_t *)inst->words;
        vkr_id last = (inst->flags & VKR_LOOKS_AHEAD ? ahead : id) - 1;
        for (uint32_t mask = inst->id_mask; mask; mask &= mask - 1) {
            size_t index = (unsigned)__builtin_ctz(mask);
            uint32_t number = words[index];
            vkr_id operand = __builtin_expect(number < bound, 1)
                                 ? pages[number >> VKR_PAGE_BITS][number % VKR_PAGE_SIZE]
                                 : 0;
            if (__builtin_expect(operand - 1 >= last || operand - foreign < foreign_count, 0))
                operand = resolve(p, id, (uint32_t)index, scope);
            words[index] = operand;
        }
        if (__builtin_expect(words[0] >= 33u << SpvWordCountShift, 0))
            renumber_long(p, id, scope);
        if ((inst->flags & VKR_HAS_TYPE) && !(insts[words[1]].flags & VKR_TYPE))
            VKR_INVALID(p, id, "its result type is not a type");
    }
}

void vkr_renumber(vkr_parser *p, vkr_id first, vkr_id end, vkr_scope scope)
{
    /* The first function and the declarations get a loop with one test less. */
    if (scope.start == scope.first_function)
        renumber(p, first, end, &scope, 0);
    else
        renumber(p, first, end, &scope, scope.start - scope.first_function);
}
