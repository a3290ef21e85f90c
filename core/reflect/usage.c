/* Functions, and which stages use what once the module is specialized and pruned. */
#include "reflect/reflect.h"

typedef struct walk {
    vkr_reflector *r;
    uint32_t *body_start; /* by function: its place in the pruned body */
    vkr_list pending;     /* functions whose stages have grown */
} walk;

static bool holds_doubles(const vkr_reflector *r, vkr_id type)
{
    if (type >= r->ir.count || !vkr_is(&r->ir, type, VKR_TYPE) || !r->described[type])
        return false;
    return ((const vkrefit_type *)r->described[type])->features & VKREFIT_FEATURE_FLOAT64;
}

static bool takes_or_gives_doubles(const vkr_reflector *r, const vkr_ir *ir, vkr_id id)
{
    if (vkr_op(ir, id) == SpvOpFunction || vkr_is(ir, id, VKR_DEBUG_INFO))
        return false;
    bool found = holds_doubles(r, vkr_type_of(ir, id));
    VKR_EACH_ID_OPERAND (at, ir, id)
        found |= holds_doubles(r, vkr_type_of(ir, at.id));
    return found;
}

static void describe_functions(vkr_reflector *r)
{
    const vkr_ir *ir = &r->ir;
    const vkrefit_function **list =
        VKR_NEW_RAW(r->lasting, const vkrefit_function *, ir->function_count);
    r->result->functions = list;
    for (const vkr_function *at = ir->functions; at < ir->functions + ir->function_count; at++) {
        vkrefit_function *function = VKR_NEW(r->lasting, vkrefit_function, 1);
        function->name = vkr_annotation_of(r, at->id).name;
        for (vkr_id id = at->id; id < at->end; id++)
            function->fp64_instructions += takes_or_gives_doubles(r, ir, id);
        list[r->result->function_count++] = r->described[at->id] = function;
    }
}

static void index_pruned_body(walk *w)
{
    const vkr_reflector *r = w->r;
    const vkr_list *body = &r->pruned.sections[VKR_BODY];
    vkrefit_function *function = NULL;
    for (uint32_t at = 0; at < body->count; at++) {
        vkr_id id = body->items[at];
        if (vkr_op(&r->pruned, id) == SpvOpFunction) {
            function = r->described[id];
            w->body_start[r->ir.position[id]] = at;
        } else if (function) {
            function->used_fp64_instructions += takes_or_gives_doubles(r, &r->pruned, id);
        }
    }
}

static void mark_used(walk *w, vkr_id id, uint32_t stages)
{
    const vkr_reflector *r = w->r;
    if (id >= r->ir.count || !r->described[id])
        return;
    if (vkr_is_variable(&r->ir, id))
        ((vkrefit_variable *)r->described[id])->used_stages |= stages;
    vkrefit_function *function = vkr_op(&r->ir, id) == SpvOpFunction ? r->described[id] : NULL;
    if (function && (stages & ~function->used_stages)) {
        function->used_stages |= stages;
        vkr_list_push(r->ir.arena, &w->pending, id);
    }
}

/* Runs at most once for each function and stage. */
static void mark_operands(walk *w, vkr_id function)
{
    const vkr_ir *ir = &w->r->pruned;
    const vkr_list *body = &ir->sections[VKR_BODY];
    uint32_t stages = ((const vkrefit_function *)w->r->described[function])->used_stages;
    for (uint32_t at = w->body_start[w->r->ir.position[function]];
         at < body->count && vkr_op(ir, body->items[at]) != SpvOpFunctionEnd; at++)
        VKR_EACH_ID_OPERAND (operand, ir, body->items[at])
            mark_used(w, ir->alias[operand.id], stages);
}

/* A variable may start out as a pointer to an earlier one. */
static void mark_initializers(walk *w)
{
    const vkr_ir *ir = &w->r->ir;
    for (uint32_t at = ir->sections[VKR_GLOBALS].count; at-- > 0;) {
        vkr_id id = ir->sections[VKR_GLOBALS].items[at];
        if (vkr_is_variable(ir, id))
            VKR_EACH_ID_OPERAND (operand, ir, id)
                mark_used(w, operand.id, ((vkrefit_variable *)w->r->described[id])->used_stages);
    }
}

void vkr_reflect_usage(vkr_reflector *r)
{
    const vkr_ir *pruned = &r->pruned;
    walk w = {.r = r, .body_start = VKR_NEW(r->ir.arena, uint32_t, r->ir.function_count)};
    describe_functions(r);
    index_pruned_body(&w);
    VKR_EACH_ID (entry, pruned->sections[VKR_ENTRY_POINTS])
        mark_used(&w, vkr_operand(pruned, entry, 2),
                  vkr_stage_of_model(vkr_word(pruned, entry, 1)));
    while (w.pending.count)
        mark_operands(&w, w.pending.items[--w.pending.count]);
    mark_initializers(&w);
}
