/* Renumbers and checks the operands that the scan left pending, now that all results are known. */
#include "module/parser.h"

/* Debug information may describe what comes later, and a type may hold a later address. */
static bool may_refer_forward(const vkr_ir *ir, vkr_id user, uint32_t index, vkr_id operand)
{
    if (vkr_is(ir, user, VKR_TYPE))
        return vkr_is_address_type(ir, operand);
    return vkr_is_extended(vkr_op(ir, user)) && index > 3 &&
           vkr_set_of_import(ir, vkr_words(ir, user)[3]) == VKR_SET_NON_SEMANTIC;
}

VKR_RARE static _Noreturn void refuse_undefined(const vkr_parser *p, vkr_id user, uint32_t number)
{
    VKR_INVALID(p, user, "ID %u is undefined (is the module truncated?)", number);
}

static inline vkr_id look_up(const vkr_parser *p, vkr_id user, uint32_t number)
{
    vkr_id id = vkr_id_of_number(&p->map, number);
    if (!id)
        refuse_undefined(p, user, number);
    return id;
}

static void check_operand(vkr_parser *p, vkr_id user, uint32_t index, vkr_id id, vkr_scope scope)
{
    vkr_ir *ir = p->ir;
    bool is_local = scope.start < scope.end, is_own = id >= scope.start && id < scope.end;
    if (id < user && (is_own || id < p->first_function))
        return;
    if ((is_own || !is_local) && vkr_is(ir, user, VKR_LOOKS_AHEAD))
        return;
    if (vkr_op(ir, id) == SpvOpFunction &&
        !vkr_is(ir, user, VKR_TYPE | VKR_CONSTANT | VKR_SPEC_CONSTANT))
        ir->insts[user].flags |= VKR_NAMES_FUNCTION;
    else if (id < user && vkr_is(ir, id, VKR_DEBUG_INFO) && may_refer_forward(ir, user, index, id))
        return; /* the analysis leaves out a remark that uses one from elsewhere */
    else if (id >= p->first_function && !is_own && (is_local || !vkr_is_extended(vkr_op(ir, id))))
        VKR_INVALID(p, user, "an operand belongs to another function");
    else if (id >= user && !may_refer_forward(ir, user, index, id))
        VKR_INVALID(p, user, "an operand is cyclic, or used before its definition");
}

static inline void renumber(vkr_parser *p, vkr_id user, uint32_t index, vkr_scope scope)
{
    uint32_t *word = (uint32_t *)&vkr_words(p->ir, user)[index];
    *word = look_up(p, user, *word);
    /* An earlier global is always in scope. */
    if (*word >= user || *word >= p->first_function)
        check_operand(p, user, index, *word, scope);
}

VKR_OUT_OF_LINE static void renumber_long(vkr_parser *p, vkr_id id, vkr_scope scope)
{
    VKR_EACH_ID_OPERAND (at, p->ir, id)
        if (at.index >= 32)
            renumber(p, id, at.index, scope);
}

VKR_OUT_OF_LINE static void renumber_with_checks(vkr_parser *p, vkr_id id, uint32_t mask,
                                                 vkr_scope scope)
{
    const vkr_ir *ir = p->ir;
    for (; mask; mask &= mask - 1)
        renumber(p, id, (uint32_t)vkr_lowest_bit(mask), scope);
    if (vkr_word_count(ir, id) > 32 && vkr_op(ir, id) != SpvOpSwitch)
        renumber_long(p, id, scope);
    if (vkr_is(ir, id, VKR_HAS_TYPE) && !vkr_is(ir, vkr_words(ir, id)[1], VKR_TYPE))
        VKR_INVALID(p, id, "its result type is not a type");
}

void vkr_renumber_pending(vkr_parser *p, vkr_id id, vkr_scope scope)
{
    const vkr_inst *inst = &p->ir->insts[id];
    uint32_t *words = (uint32_t *)inst->words, mask = p->position[id];
    p->position[id] = 0;
    /* Most are branches and entry points, whose operands may be anywhere in the scope. */
    if ((inst->flags & (VKR_LOOKS_AHEAD | VKR_HAS_TYPE)) == VKR_LOOKS_AHEAD &&
        words[0] >> SpvWordCountShift <= 32) {
        vkr_scope allowed = scope.end ? scope : (vkr_scope){1, p->ir->count};
        for (; mask; mask &= mask - 1) {
            vkr_id operand = vkr_id_of_number(&p->map, words[vkr_lowest_bit(mask)]);
            if (operand - allowed.start >= allowed.end - allowed.start)
                break;
            words[vkr_lowest_bit(mask)] = operand;
        }
        if (!mask)
            return;
    }
    renumber_with_checks(p, id, mask, scope);
}

void vkr_renumber_cases(vkr_parser *p, vkr_id id)
{
    vkr_ir *ir = p->ir;
    vkr_decode(p, id, vkr_case_words(ir, vkr_words(ir, id)[1]));
    VKR_EACH_TARGET (at, ir, id)
        if (at.index > 2)
            ((uint32_t *)at.words)[at.index] = look_up(p, id, at.id);
}
