#include "compact/survey.h"

#include "compact/words.h"

static void list_code(vkrc_survey *s)
{
    const vkr_ir *source = s->source;
    for (const vkr_function *each = source->functions;
         each < source->functions + source->function_count; each++) {
        vkr_append_range(s->ir, vkr_start_of(each), each->entry);
        for (uint32_t block = each->first_block; block < each->end_block; block++) {
            const vkr_block *ends = &source->blocks[block];
            vkr_append_range(s->ir, ends->label, ends->terminator + 1);
            for (vkr_id id = ends->label; id <= ends->terminator; id++)
                s->values[id].block = block;
        }
        vkr_append(s->ir, VKR_BODY, each->end);
    }
    s->costs = vkr_measure(s->ir);
    s->code = s->ir->sections[VKR_BODY];
    s->ir->sections[VKR_BODY] = (vkr_list){0};
}

static void find_uses(const vkrc_survey *s)
{
    const vkr_ir *source = s->source;
    VKR_EACH_ID (id, s->code) {
        s->values[id].position = id_at;
        if (vkrc_is_remark(source, id))
            continue;
        VKR_EACH_ID_OPERAND (at, source, id) {
            vkrc_value *used = &s->values[at.id];
            used->first_use = used->use_count++ ? used->first_use : id_at;
            used->last_use = id_at;
        }
    }
}

static void find_predecessors(const vkrc_survey *s)
{
    const vkr_ir *source = s->source;
    for (uint32_t block = 1; block < source->block_count; block++) {
        VKR_EACH_TARGET (at, source, source->blocks[block].terminator) {
            vkrc_block *target = &s->blocks[source->position[at.id]];
            target->first_predecessor =
                target->first_predecessor ? target->first_predecessor : block;
            target->last_predecessor = block;
        }
    }
}

/* The lowest and the highest block that the blocks of a construct branch to. */
typedef struct reach {
    uint32_t header, lowest, highest;
} reach;

static void extend(reach *range, uint32_t lowest, uint32_t highest)
{
    range->lowest = lowest < range->lowest ? lowest : range->lowest;
    range->highest = highest > range->highest ? highest : range->highest;
}

static bool is_closed(const vkrc_survey *s, reach range)
{
    const vkr_block *header = &s->source->blocks[range.header];
    const vkrc_block *merge = &s->blocks[header->merge];
    return range.lowest >= range.header && range.highest <= header->merge &&
           (!merge->first_predecessor || merge->first_predecessor >= range.header) &&
           merge->last_predecessor < header->merge;
}

static void find_constructs(const vkrc_survey *s, const vkr_function *function, reach *open)
{
    const vkr_ir *source = s->source;
    uint32_t depth = 0, loop = 0;
    for (uint32_t index = function->first_block; index < function->end_block; index++) {
        const vkr_block *block = &source->blocks[index];
        for (; depth && source->blocks[open[depth].header].merge <= index; depth--) {
            s->blocks[open[depth].header].is_closed = is_closed(s, open[depth]);
            extend(&open[depth - 1], open[depth].lowest, open[depth].highest);
            loop = loop == open[depth].header ? s->blocks[loop].outer_loop : loop;
        }
        if (block->merge)
            open[++depth] = (reach){index, UINT32_MAX, 0};
        if (block->continue_target) {
            s->blocks[index].outer_loop = loop;
            loop = index;
        }
        s->blocks[index].loop = loop;
        VKR_EACH_TARGET (at, source, block->terminator)
            extend(&open[depth], source->position[at.id], source->position[at.id]);
        SpvOp end = vkr_op(source, block->terminator);
        if (end == SpvOpReturn || end == SpvOpReturnValue)
            extend(&open[depth], 0, 0);
    }
}

static bool fits_its_type(const vkr_ir *source, vkr_id function)
{
    const vkr_id signature = vkr_operand(source, function, 4);
    const uint32_t count = vkrc_parameter_count(source, function);
    for (uint32_t i = 0; i <= count; i++)
        if (vkr_type_of(source, function + i) != vkr_operand(source, signature, 2 + i))
            return false;
    return vkr_word_count(source, signature) == 3 + count;
}

static void describe_function(const vkrc_survey *s, vkrc_function *function)
{
    function->is_convergent =
        function->parsed->is_irregular || !fits_its_type(s->source, function->cost->id);
    VKRC_EACH_IN (id, s, function) {
        const vkrc_function *callee = vkrc_callee(s, id);
        vkrc_add_effects(&function->effects, vkrc_effects_of(s, id));
        function->needs_neighbors |= vkrc_needs_neighbors(s, id);
        function->is_convergent |= vkrc_is_convergent(s, id);
        function->has_loop |=
            vkr_op(s->source, id) == SpvOpLoopMerge || (callee && callee->has_loop);
    }
    function->effects.reads &= (uint8_t)~VKRC_LOCAL_MEMORY;
    function->effects.writes &= (uint8_t)~VKRC_LOCAL_MEMORY;
}

vkrc_survey vkrc_begin_stage(const vkr_ir *source, vkr_ir *out)
{
    vkr_arena *arena = source->arena;
    vkrc_survey s = {.source = source, .ir = out, .arena = arena};
    s.uint_type = vkr_type_int(out, 32, false);
    s.bool_type = vkr_type_bool(out);
    s.cell_type = vkr_type_vector(out, s.uint_type, 2);
    s.values = VKR_NEW(arena, vkrc_value, source->count);
    s.blocks = VKR_NEW(arena, vkrc_block, source->block_count);
    s.sizes = vkrc_find_sizes(source);
    VKR_EACH_ID (note, source->sections[VKR_DECORATIONS]) {
        uint32_t what = vkr_word(source, note, vkr_op(source, note) == SpvOpMemberDecorate ? 3 : 2);
        s.has_volatile |= what == SpvDecorationVolatile;
        s.has_coherent |= what == SpvDecorationCoherent;
    }
    list_code(&s);
    find_uses(&s);
    find_predecessors(&s);

    reach *open = VKR_NEW(arena, reach, source->block_count + 1);
    s.functions = VKR_NEW(arena, vkrc_function, s.costs.count);
    for (uint32_t i = 0; i < s.costs.count; i++) {
        vkrc_function *function = &s.functions[i];
        function->cost = &s.costs.functions[i];
        function->parsed = &source->functions[source->position[function->cost->id]];
        if (!function->parsed->is_irregular)
            find_constructs(&s, function->parsed, open);
        describe_function(&s, function);
    }
    return s;
}

void vkrc_end_stage(const vkrc_survey *survey)
{
    vkr_ir *ir = survey->ir;
    bool *is_gone = VKR_NEW(survey->arena, bool, ir->count);
    VKR_EACH_ID (id, survey->code)
        is_gone[id] = true;
    VKR_EACH_ID (id, ir->sections[VKR_BODY])
        is_gone[id] = false;
    VKR_EACH_ID (id, ir->sections[VKR_BODY]) {
        if (!vkr_is(ir, id, VKR_DEBUG_INFO))
            continue;
        VKR_EACH_ID_OPERAND (at, ir, id)
            is_gone[id] |= is_gone[at.id];
        if (is_gone[id])
            vkr_remove(ir, id);
    }
}
