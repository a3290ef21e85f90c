#include "passes/analysis.h"

#include "module/builder.h"
#include "module/intern.h"

static void intern_unaffected(vkr_analysis *analysis)
{
    vkr_ir *ir = &analysis->ir;
    bool *is_affected = NULL;
    vkr_start_aliases(ir);
    vkr_expect_interned(ir, ir->sections[VKR_GLOBALS].count);
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        bool affected = vkr_is(ir, id, VKR_SPEC_CONSTANT);
        if (!affected && !vkr_can_intern(ir, id)) {
            if (vkr_is(ir, id, VKR_DEBUG_INFO | VKR_NAMES_FUNCTION))
                vkr_list_push(ir->arena, &analysis->debug_globals, id);
            continue;
        }
        if (is_affected)
            VKR_EACH_ID_OPERAND (at, ir, id)
                affected |= is_affected[at.id];
        if (!affected) {
            vkr_intern(ir, id);
            continue;
        }
        is_affected = is_affected ? is_affected : VKR_NEW(ir->arena, bool, ir->count);
        is_affected[id] = true;
        vkr_list_push(ir->arena, &analysis->affected, id);
    }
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

const vkr_analysis *vkr_analyze(vkr_ir *ir)
{
    vkr_analysis *analysis = VKR_NEW_RAW(ir->arena, vkr_analysis, 1);
    vkr_locals locals = vkr_find_locals(ir);
    *analysis = (vkr_analysis){.locals = locals, .ir = *ir};
    intern_unaffected(analysis);
    read_decorations(analysis);
    analysis->ir.arena = NULL;
    return analysis;
}
