/* A convergent function cannot become a machine, but the stretches between its convergent
 * instructions can. Each becomes a function, which all invocations that enter leave together. A
 * stretch begins and ends in the middle of a block, and holds only whole, closed constructs. */
#include "compact/compact.h"
#include "compact/control.h"
#include "compact/machine.h"
#include "compact/words.h"

enum {
    MOST_PARAMETERS = 255, /* SPIR-V's limit */
    MOST_RESULTS = 1024,
};

typedef struct stretch {
    struct stretch *next;
    uint32_t first, end; /* positions */
    vkr_id function;
    vkr_list inputs; /* the parameters, and what is remade from them, operands first */
    vkr_list outputs;
    vkr_list signature;
} stretch;

typedef struct outliner {
    const vkrc_survey *survey;
    const vkr_ir *source;
    vkr_ir *ir;
    const bool *is_portable;
    uint32_t *convergent_before;         /* by position */
    bool *is_merge, *is_continue_target; /* by block */
    const stretch **input_of;            /* by ID: the last that it was an input of */
    bool *is_needed_later;               /* by ID: after its stretch */
    vkr_id *map;
    stretch *stretches;
} outliner;

/* ---- What goes in and out ---- */

static bool is_within(const outliner *o, const stretch *range, vkr_id id)
{
    const vkrc_value *value = &o->survey->values[id];
    return value->block && value->position >= range->first && value->position < range->end;
}

/* As a parameter it would have to say whether they may alias, which only a pointer can. */
static bool is_array_of_addresses(const vkr_ir *ir, vkr_id type)
{
    vkr_id element = type;
    while (vkr_op(ir, element) == SpvOpTypeArray)
        element = vkr_part_type(ir, element, 0);
    return element != type && vkr_is_address_type(ir, element);
}

static bool add_input(outliner *o, stretch *range, vkr_id id)
{
    const vkr_ir *source = o->source;
    bool is_local = (o->survey->values[id].block && vkr_is(source, id, VKR_HAS_TYPE)) ||
                    vkr_op(source, id) == SpvOpFunctionParameter;
    if (!is_local || is_within(o, range, id) || o->input_of[id] == range)
        return true;
    if (!o->is_portable[id] || is_array_of_addresses(source, vkr_type_of(source, id)))
        return false;
    o->input_of[id] = range;
    if (vkrc_can_remake(o->survey, id)) {
        VKR_EACH_ID_OPERAND (at, source, id)
            if (!add_input(o, range, at.id))
                return false;
    } else {
        vkr_list_push(o->ir->arena, &range->signature, vkr_type_of(source, id));
    }
    vkr_list_push(o->ir->arena, &range->inputs, id);
    return true;
}

static bool find_inputs(outliner *o, stretch *range)
{
    vkr_list_push(o->ir->arena, &range->signature, 0);
    VKRC_EACH_BETWEEN (id, o->survey, range->first, range->end)
        if (!vkrc_is_remark(o->source, id))
            VKR_EACH_ID_OPERAND (at, o->source, id)
                if (!add_input(o, range, at.id))
                    return false;
    return range->signature.count <= 1 + MOST_PARAMETERS;
}

/* What can be remade is no output: it stays in the caller too, and needs its operands there. */
static bool find_outputs(outliner *o, stretch *range)
{
    for (uint32_t position = range->end; position-- > range->first;) {
        const vkr_id id = o->survey->code.items[position];
        const vkrc_value *value = &o->survey->values[id];
        o->is_needed_later[id] |=
            vkr_is(o->source, id, VKR_HAS_TYPE) && value->use_count &&
            (value->first_use < range->first || value->last_use >= range->end);
        if (!o->is_needed_later[id])
            continue;
        if (!o->is_portable[id])
            return false;
        if (vkrc_can_remake(o->survey, id))
            VKR_EACH_ID_OPERAND (at, o->source, id)
                o->is_needed_later[at.id] |= is_within(o, range, at.id);
        else
            vkr_list_push(o->ir->arena, &range->outputs, id);
    }
    return range->outputs.count <= MOST_RESULTS;
}

/* ---- Writing ---- */

static vkr_id result_type(const outliner *o, const stretch *range)
{
    vkr_list types = {0};
    VKR_EACH_ID (id, range->outputs)
        vkr_list_push(o->ir->arena, &types, vkr_type_of(o->source, id));
    return vkr_global(o->ir, types.count ? SpvOpTypeStruct : SpvOpTypeVoid, 0, types.items,
                      types.count);
}

static vkr_id label_at(const outliner *o, uint32_t position)
{
    return o->source->blocks[o->survey->values[o->survey->code.items[position]].block].label;
}

static void write_call(outliner *o, stretch *range)
{
    vkr_ir *ir = o->ir;
    vkr_list operands = {0};
    range->signature.items[0] = result_type(o, range);
    vkr_list_push(ir->arena, &operands, range->function = vkr_reserve(ir));
    VKR_EACH_ID (id, range->inputs)
        if (!vkrc_can_remake(o->survey, id))
            vkr_list_push(ir->arena, &operands, id);
    vkr_id results = vkr_add(ir, VKR_BODY, SpvOpFunctionCall, range->signature.items[0],
                             operands.items, operands.count);
    VKR_EACH_ID (id, range->outputs) {
        /* Its decorations are about the instruction that made it, but for this one. */
        bool is_non_uniform = vkr_find_decoration(ir, id, VKR_NO_MEMBER, SpvDecorationNonUniform);
        while (ir->notes[id])
            vkr_remove(ir, ir->notes[id]);
        if (is_non_uniform)
            vkr_decorate(ir, id, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationNonUniform));
        vkr_define(ir, id, SpvOpCompositeExtract, vkr_type_of(o->source, id),
                   VKR_WORDS(results, id_at));
        vkr_append(ir, VKR_BODY, id);
    }
    VKRC_EACH_BETWEEN (id, o->survey, range->first, range->end)
        if (o->is_needed_later[id] && vkrc_can_remake(o->survey, id))
            vkr_append(ir, VKR_BODY, id);
    ir->alias[label_at(o, range->end)] = ir->alias[label_at(o, range->first)];
}

/* A parameter that is an address, or that points to addresses, must say whether they may alias. */
static void allow_aliasing(vkr_ir *ir, vkr_id parameter)
{
    vkr_id type = vkr_type_of(ir, parameter);
    const bool is_indirect = vkr_op(ir, type) == SpvOpTypePointer && !vkr_is_address_type(ir, type);
    type = is_indirect ? vkr_word(ir, type, 3) : type;
    while (vkr_op(ir, type) == SpvOpTypeArray)
        type = vkr_part_type(ir, type, 0);
    if (vkr_is_address_type(ir, type))
        vkr_decorate(ir, parameter, VKR_NO_MEMBER,
                     VKR_WORDS(is_indirect ? SpvDecorationAliasedPointer : SpvDecorationAliased));
}

static void write_function(outliner *o, stretch *range)
{
    vkr_ir *ir = o->ir;
    const vkr_list *body = &ir->sections[VKR_BODY];
    vkr_id parameter =
        vkrc_begin_function(ir, range->function, range->signature.items, range->signature.count);
    o->map[label_at(o, range->first)] = body->items[body->count - 1];
    VKR_EACH_ID (id, range->inputs) {
        o->map[id] = vkrc_can_remake(o->survey, id) ? vkr_reserve(ir) : parameter++;
        if (vkrc_can_remake(o->survey, id))
            vkr_append_mapped(ir, o->source, id, o->map);
        else
            allow_aliasing(ir, o->map[id]);
    }
    VKRC_EACH_BETWEEN (id, o->survey, range->first, range->end)
        o->map[id] = vkr_reserve(ir);
    VKRC_EACH_BETWEEN (id, o->survey, range->first, range->end)
        if (!vkrc_is_remark(o->source, id))
            vkr_append_mapped(ir, o->source, id, o->map);
    VKR_EACH_ID (id, range->outputs)
        range->outputs.items[id_at] = o->map[id];
    vkrc_end_function(ir, range->outputs.count
                              ? vkr_construct(ir, range->signature.items[0], range->outputs.items,
                                              range->outputs.count)
                              : 0);
}

/* ---- Finding stretches ---- */

static bool can_hold(const outliner *o, uint32_t header)
{
    const vkrc_survey *s = o->survey;
    const vkr_block *block = &o->source->blocks[header];
    const vkr_id first = block->continue_target ? block->label : block->terminator;
    return s->blocks[header].is_closed && !o->is_continue_target[block->merge] &&
           o->convergent_before[s->values[first].position] ==
               o->convergent_before[s->values[o->source->blocks[block->merge].label].position];
}

/* The block in which a stretch can go on after `index`, or 0. */
static uint32_t block_after(const outliner *o, uint32_t index)
{
    const vkr_block *block = &o->source->blocks[index];
    const uint32_t next = index + 1;
    if (block->merge)
        return can_hold(o, index) ? block->merge : 0;
    if (vkr_op(o->source, block->terminator) != SpvOpBranch ||
        o->source->position[vkr_words(o->source, block->terminator)[1]] != next ||
        o->survey->blocks[next].first_predecessor != index || o->is_merge[next])
        return 0;
    if (o->source->blocks[next].continue_target)
        return can_hold(o, next) && !o->is_continue_target[next] ? o->source->blocks[next].merge
                                                                 : 0;
    return o->is_continue_target[next] ? 0 : next;
}

/* Where the longest stretch from `position` ends. */
static uint32_t end_of_stretch(const outliner *o, uint32_t position)
{
    const vkrc_survey *s = o->survey;
    for (uint32_t index = s->values[s->code.items[position]].block; index;) {
        const vkr_block *block = &o->source->blocks[index];
        const uint32_t end = s->values[block->terminator].position - (block->merge != 0);
        for (; position < end; position++)
            if (vkrc_is_convergent(s, s->code.items[position]))
                return position;
        if ((index = block_after(o, index)))
            position = s->values[o->source->blocks[index].label].position;
    }
    return position;
}

static bool outline(outliner *o, uint32_t first, uint32_t end)
{
    uint32_t calls = 0;
    VKRC_EACH_BETWEEN (id, o->survey, first, end)
        calls += vkrc_is_worth_sharing(o->survey, id);
    if (calls < 2)
        return false;
    stretch *range = VKR_NEW(o->ir->arena, stretch, 1);
    *range = (stretch){o->stretches, first, .end = end};
    if (!find_inputs(o, range) || !find_outputs(o, range))
        return false;
    write_call(o, range);
    o->stretches = range;
    return true;
}

static void rewrite_function(outliner *o, const vkrc_function *function)
{
    const vkrc_survey *s = o->survey;
    uint32_t kept_until = s->values[vkr_after_variables(o->source, function->parsed)].position;
    for (uint32_t position = function->cost->first; position < function->cost->end;) {
        const vkr_id id = s->code.items[position];
        const uint32_t block = s->values[id].block;
        const SpvOp op = vkr_op(o->source, id);
        if (position >= kept_until && block && !o->source->blocks[block].continue_target &&
            op != SpvOpLabel && op != SpvOpPhi && !vkrc_is_remark(o->source, id)) {
            kept_until = end_of_stretch(o, position);
            if (outline(o, position, kept_until)) {
                position = kept_until;
                continue;
            }
        }
        vkr_append(o->ir, VKR_BODY, id);
        position++;
    }
}

void vkr_outline_stretches(const vkr_ir *source, vkr_ir *out, uint64_t budget)
{
    const vkrc_survey survey = vkrc_begin_stage(source, out);
    vkr_arena *arena = survey.arena;
    vkrc_mark_hot_code(&survey, budget / 2, false);
    outliner o = {&survey, source, out, .is_portable = vkrc_find_portable(&survey)};
    o.input_of = VKR_NEW(arena, const stretch *, source->count);
    o.is_needed_later = VKR_NEW(arena, bool, source->count);
    o.map = VKR_NEW(arena, vkr_id, source->count);
    o.convergent_before = VKR_NEW(arena, uint32_t, survey.code.count + 1);
    VKR_EACH_ID (id, survey.code)
        o.convergent_before[id_at + 1] =
            o.convergent_before[id_at] + vkrc_is_convergent(&survey, id);
    o.is_merge = VKR_NEW(arena, bool, source->block_count);
    o.is_continue_target = VKR_NEW(arena, bool, source->block_count);
    for (const vkr_block *block = source->blocks; block < source->blocks + source->block_count;
         block++)
        o.is_merge[block->merge] = o.is_continue_target[block->continue_target] = true;

    for (const vkrc_function *each = survey.functions; each < survey.functions + survey.costs.count;
         each++) {
        if (each->is_convergent && !each->parsed->is_irregular)
            rewrite_function(&o, each);
        else
            VKRC_EACH_IN (id, &survey, each)
                vkr_append(out, VKR_BODY, id);
    }
    for (stretch *each = o.stretches; each; each = each->next)
        write_function(&o, each);
    vkrc_end_stage(&survey);
}
