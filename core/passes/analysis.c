#include "passes/analysis.h"

#include "module/builder.h"
#include "module/intern.h"
#include "module/intern_table.h"

enum {
    MANY_GLOBALS = 8192, /* their table no longer stays in the cache */
    LOOK_AHEAD = 12,
};

/* What the globals so far mean for the later ones that refer to them. */
enum {
    IS_AFFECTED = 1,
    HAS_ALIAS = 2,
};

/* Returns which of those `id` is, given what its operands are. */
VKR_OUT_OF_LINE static unsigned settle(vkr_analysis *analysis, vkr_id id, unsigned of_operands)
{
    vkr_ir *ir = &analysis->ir;
    if (vkr_is(ir, id, VKR_SPEC_CONSTANT) || vkr_op(ir, id) == (SpvOp)VKR_OP_TYPE_VECTOR_ID ||
        (vkr_can_intern(ir, id) && (of_operands & IS_AFFECTED))) {
        vkr_list_push(ir->arena, &analysis->affected, id);
        return IS_AFFECTED;
    }
    if (vkr_can_intern(ir, id))
        return vkr_intern(ir, id) == id ? 0 : HAS_ALIAS;
    if (vkr_is(ir, id, VKR_DEBUG_INFO | VKR_NAMES_FUNCTION))
        vkr_list_push(ir->arena, &analysis->debug_globals, id);
    return 0;
}

static inline void read_variable(vkr_analysis *analysis, vkr_id id, vkr_list *own_variables)
{
    const vkr_ir *ir = &analysis->ir;
    const uint32_t storage = vkr_words(ir, id)[3];
    /* Inputs, outputs and resources come first among the storage classes, and are most. */
    if (storage <= SpvStorageClassOutput)
        return;
    analysis->may_poll |= vkr_is_shared_storage(storage);
    analysis->has_ray_data |= vkr_is_ray_storage(storage);
    if ((storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup) &&
        vkr_op(ir, id) == SpvOpVariable)
        vkr_list_push(ir->arena, own_variables, id);
}

/* Interns the unaffected ones, and lists the Private and Workgroup variables. */
static void read_globals(vkr_analysis *analysis, vkr_list *own_variables)
{
    vkr_ir *ir = &analysis->ir;
    const vkr_list globals = ir->sections[VKR_GLOBALS];
    uint8_t *kinds = NULL; /* by ID, once any is not 0 */
    const uint32_t prefetching_end = globals.count > MANY_GLOBALS ? globals.count - LOOK_AHEAD : 0;
    vkr_start_aliases(ir);
    vkr_expect_interned(ir, globals.count);
    VKR_EACH_ID (id, globals) {
        const vkr_inst *inst = &ir->insts[id];
        if (VKR_UNLIKELY(id_at < prefetching_end))
            vkr_prefetch_slot(ir->interned, &ir->insts[globals.items[id_at + LOOK_AHEAD]]);
        if (inst->op == SpvOpVariable || inst->op == VKR_OP_UNTYPED_VARIABLE) {
            read_variable(analysis, id, own_variables);
            if (!(inst->flags & VKR_NAMES_FUNCTION))
                continue;
        }
        unsigned of_operands = 0;
        if (kinds)
            VKR_EACH_ID_OPERAND (at, ir, id)
                of_operands |= kinds[at.id];
        if (!of_operands && (inst->flags & (VKR_TYPE | VKR_CONSTANT)) &&
            inst->op != VKR_OP_TYPE_VECTOR_ID && vkr_intern_if_new(ir->interned, inst, id))
            continue;
        unsigned kind = settle(analysis, id, of_operands);
        if (kind) {
            kinds = kinds ? kinds : VKR_NEW(ir->arena, uint8_t, ir->count);
            kinds[id] = (uint8_t)kind;
        }
    }
}

static bool decorations_may_matter(const vkr_analysis *analysis)
{
    const vkr_ir *ir = &analysis->ir;
    return (ir->decorations.kinds & (1u << SpvDecorationVolatile | 1u << SpvDecorationCoherent)) ||
           (ir->decorations.target_flags & (VKR_CONSTANT | VKR_SPEC_CONSTANT)) ||
           ir->decorations.take_ids || analysis->has_ray_data;
}

static void read_decorations(vkr_analysis *analysis)
{
    const vkr_ir *ir = &analysis->ir;
    VKR_EACH_ID (note, ir->sections[VKR_DECORATIONS]) {
        const vkr_inst *inst = &ir->insts[note];
        uint32_t decoration = inst->words[inst->op == SpvOpMemberDecorate ? 3 : 2];
        analysis->has_volatile |= decoration == SpvDecorationVolatile;
        analysis->has_coherent |= decoration == SpvDecorationCoherent;
        if (inst->id_mask > 2 || vkr_is_used_unnamed(ir, inst->words[1], decoration))
            vkr_list_push(ir->arena, &analysis->needy_notes, note);
    }
}

static bool has_remarks(const vkr_ir *ir)
{
    VKR_EACH_ID (import, ir->sections[VKR_IMPORTS])
        if (ir->position[import] == VKR_SET_NON_SEMANTIC)
            return true;
    return false;
}

/* Remarks, which are non-semantic instructions, may stand between functions. Those go to the end of
 * the module, as functions may be reordered. So a remark in a function cannot use one or name
 * another function, nor one of them use a remark in a function, which may be pruned. Such a remark
 * means nothing, and goes. */
VKR_RARE static void drop_crossing_remarks(vkr_ir *ir)
{
    const vkr_id first = ir->functions[0].id;
    vkr_id *home = VKR_NEW(ir->arena, vkr_id, ir->count), function = 0;
    for (vkr_id id = first; id < ir->parsed_count; id++) {
        function = vkr_op(ir, id) == SpvOpFunction ? id : function;
        home[id] = function;
        function = vkr_op(ir, id) == SpvOpFunctionEnd ? 0 : function;
        if (!vkr_is(ir, id, VKR_DEBUG_INFO))
            continue;
        if (home[id] && vkr_is(ir, id, VKR_NAMES_FUNCTION))
            ir->alias[id] = 0;
        VKR_EACH_ID_OPERAND (at, ir, id)
            if (at.id > first && at.id < id && vkr_is(ir, at.id, VKR_DEBUG_INFO) &&
                (home[at.id] != home[id] || !ir->alias[at.id]))
                ir->alias[id] = 0;
    }
}

const vkr_analysis *vkr_analyze(vkr_ir *ir)
{
    vkr_analysis *analysis = VKR_NEW_RAW(ir->arena, vkr_analysis, 1);
    analysis->ir = *ir;
    analysis->affected = analysis->debug_globals = analysis->needy_notes = (vkr_list){0};
    analysis->has_volatile = analysis->has_coherent = analysis->may_poll = false;
    analysis->has_ray_data = false;
    vkr_list own_variables = {0};
    read_globals(analysis, &own_variables);
    vkr_find_locals(ir, &own_variables, &analysis->locals);
    if (decorations_may_matter(analysis))
        read_decorations(analysis);
    if (has_remarks(ir))
        drop_crossing_remarks(&analysis->ir);
    analysis->may_poll |= analysis->has_volatile || analysis->has_coherent;
    analysis->ir.arena = NULL;
    return analysis;
}
