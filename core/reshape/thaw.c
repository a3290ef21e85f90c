#include "module/code.h"
#include "module/verify.h"
#include "reshape/reshape.h"

typedef struct thawer {
    const vkr_ir *source;
    vkr_ir *out;
    bool *thaws;         /* by ID */
    vkr_list thawing;    /* those that do, in the module's order */
    vkr_id *in_function; /* by ID: the value that stands for it in the current function, or 0 */
} thawer;

static void find_thawing(thawer *t, uint32_t wide)
{
    const vkr_ir *source = t->source;
    const bool *is_wide = vkr_find_wide_globals(source, wide);
    VKR_EACH_ID (id, source->sections[VKR_GLOBALS]) {
        if (!vkr_is(source, id, VKR_SPEC_CONSTANT))
            continue;
        t->thaws[id] = vkr_is_wide_specialization(source, is_wide, id);
        VKR_EACH_ID_OPERAND (at, source, id)
            t->thaws[id] |= t->thaws[at.id];
        if (t->thaws[id])
            vkr_list_push(source->arena, &t->thawing, id);
    }
}

static void want_operands(thawer *t, vkr_id id)
{
    VKR_EACH_ID_OPERAND (at, t->source, id)
        if (t->thaws[at.id] && !t->in_function[at.id])
            t->in_function[at.id] = vkr_reserve(t->out);
}

static void compute(thawer *t, vkr_id constant)
{
    const vkr_ir *source = t->source;
    uint32_t count = vkr_word_count(source, constant), op = vkr_op(source, constant);
    uint32_t *words =
        vkr_duplicate(source->arena, vkr_words(source, constant), count, count, sizeof *words);
    VKR_EACH_ID_OPERAND (at, source, constant)
        words[at.index] = t->thaws[at.id] ? t->in_function[at.id] : at.id;
    uint32_t first = op == SpvOpSpecConstantOp ? 4 : 3;
    if (op == SpvOpSpecConstantOp)
        op = words[3];
    else if (op == SpvOpSpecConstantComposite)
        op = SpvOpCompositeConstruct;
    else if (op == VKR_OP_SPEC_CONSTANT_REPLICATE)
        op = VKR_OP_CONSTRUCT_REPLICATE;
    else
        vkr_fail_at(source, constant, VKREFIT_ERROR_UNSUPPORTED,
                    "cannot emulate a 64-bit value that is not known before specialization");
    vkr_define(t->out, t->in_function[constant], op, words[1], words + first, count - first);
    vkr_append(t->out, VKR_BODY, t->in_function[constant]);
}

/* An initializer must be a constant, so one that thaws becomes a store. */
static void store_initializer(thawer *t, vkr_id variable)
{
    vkr_id initializer = vkr_operand(t->source, variable, 4);
    if (vkr_op(t->source, variable) != SpvOpVariable || !t->thaws[initializer])
        return;
    vkr_define(t->out, variable, SpvOpVariable, vkr_type_of(t->source, variable),
               VKR_WORDS(SpvStorageClassFunction));
    VKR_EMIT(t->out, SpvOpStore, 0, variable, t->in_function[initializer]);
}

static void thaw_in(thawer *t, const vkr_function *function)
{
    const vkr_id code = vkr_after_variables(t->source, function);
    vkr_spend_words(t->out, t->thawing.count);
    for (vkr_id id = function->entry; id < function->end; id++)
        want_operands(t, id);
    for (uint32_t i = t->thawing.count; i-- > 0;)
        if (t->in_function[t->thawing.items[i]])
            want_operands(t, t->thawing.items[i]);

    vkr_append_range(t->out, vkr_start_of(function), code);
    VKR_EACH_ID (constant, t->thawing)
        if (t->in_function[constant])
            compute(t, constant);
    for (vkr_id id = function->entry; id < code; id++)
        store_initializer(t, id);
    for (vkr_id id = code; id <= function->end; id++)
        vkr_append_mapped(t->out, t->source, id, t->in_function);
    VKR_EACH_ID (constant, t->thawing)
        t->in_function[constant] = 0;
}

/* Only debug information may go on naming a constant that has thawed. */
static void refuse_other_uses(const thawer *t)
{
    const vkr_ir *source = t->source;
    for (vkr_id id = 1; id < source->functions[0].id; id++) {
        if (t->thaws[id] || vkr_is(source, id, VKR_DEBUG_INFO))
            continue;
        bool is_about_it =
            vkr_is(source, id, VKR_NOTE) && vkr_word(source, id, 2) != SpvDecorationBuiltIn;
        VKR_EACH_ID_OPERAND (at, source, id)
            if (t->thaws[at.id] && !(is_about_it && at.index == 1))
                vkr_fail_at(
                    source, id, VKREFIT_ERROR_UNSUPPORTED,
                    "cannot emulate a 64-bit value that is not known before specialization");
    }
}

void vkr_thaw_constants(const vkr_ir *source, vkr_ir *out, uint32_t wide)
{
    thawer t = {source, out, .thaws = VKR_NEW(out->arena, bool, source->count)};
    t.in_function = VKR_NEW(out->arena, vkr_id, source->count);
    find_thawing(&t, wide);
    refuse_other_uses(&t);
    for (uint32_t i = 0; i < source->function_count; i++)
        thaw_in(&t, &source->functions[i]);
    VKR_EACH_ID (constant, t.thawing)
        vkr_define(out, constant, SpvOpConstantNull, vkr_type_of(source, constant), NULL, 0);
}
