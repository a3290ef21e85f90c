/* Decides which constants must be frozen for lowering, although the caller keeps the others.
 *
 * A 64-bit constant cannot stay: its eight bytes would have to specialize two constants. One that
 * is computed from 32-bit constants can, because thaw.c moves the computation into the functions.
 * That fails only where SPIR-V insists on a constant, as for the length of an array. */
#include "passes/state.h"

typedef struct facts {
    bool is_wide : 1;    /* it is, holds or points to a lowered type */
    bool varies : 1;     /* with a constant that could stay specializable */
    bool must_thaw : 1;  /* it varies by way of a wide value */
    bool is_located : 1; /* it is part of an input or output that is wide */
} facts;

static bool is_scalar_constant(const vkr_ir *ir, vkr_id id)
{
    return vkr_op(ir, id) >= SpvOpSpecConstantTrue && vkr_op(ir, id) <= SpvOpSpecConstant;
}

static bool points_to_stage_interface(const vkr_ir *ir, vkr_id id)
{
    uint32_t storage = vkr_word(ir, id, 2);
    return vkr_op(ir, id) == SpvOpTypePointer &&
           (storage == SpvStorageClassInput || storage == SpvStorageClassOutput);
}

/* Returns whether anything must thaw. */
static bool find_facts(const vkr_optimizer *opt, const bool *is_given, facts *of)
{
    const vkr_ir *ir = &opt->ir;
    bool any = false;
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        facts *own = &of[id];
        own->is_wide = (vkr_feature_of_type(ir, id) & opt->options.lowered) != 0;
        VKR_EACH_ID_OPERAND (at, ir, id) {
            own->is_wide |= of[at.id].is_wide && vkr_is(ir, at.id, VKR_TYPE);
            if (vkr_is(ir, id, VKR_SPEC_CONSTANT)) {
                own->varies |= of[at.id].varies;
                own->must_thaw |= of[at.id].must_thaw;
            }
        }
        own->varies |= is_scalar_constant(ir, id) && !own->is_wide && !is_given[id];
        own->must_thaw |= own->varies && own->is_wide;
        any |= own->must_thaw;
    }
    return any;
}

static bool takes_any_value(const vkr_ir *ir, vkr_id id)
{
    switch (vkr_op(ir, id)) {
    case SpvOpStore:
    case SpvOpPhi:
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpExtInst:
    case SpvOpName:
        return true;
    case SpvOpVariable:
        return vkr_words(ir, id)[3] == SpvStorageClassFunction;
    default:
        return vkr_is(ir, id, VKR_FOLDABLE | VKR_SPEC_CONSTANT | VKR_DEBUG_INFO) ||
               (vkr_op(ir, id) >= SpvOpAtomicStore && vkr_op(ir, id) <= SpvOpAtomicXor);
    }
}

static bool holds_floats(const vkr_ir *ir, vkr_id value)
{
    vkr_id type = vkr_type_of(ir, value);
    return vkr_op(ir, vkr_op(ir, type) == SpvOpTypeVector ? vkr_words(ir, type)[2] : type) ==
           SpvOpTypeFloat;
}

static void freeze_what_cannot_thaw(const vkr_ir *ir, const facts *of, bool *must_freeze)
{
    for (vkr_id id = 1; id < ir->parsed_count; id++) {
        if (takes_any_value(ir, id))
            continue;
        bool is_harmless_note =
            vkr_op(ir, id) == SpvOpDecorate && vkr_words(ir, id)[2] != SpvDecorationBuiltIn;
        VKR_EACH_ID_OPERAND (at, ir, id) {
            /* What an instruction wants constant, such as a scope or an offset, is a plain integer.
             */
            bool is_data =
                id > ir->functions[0].id && (of[at.id].is_wide || holds_floats(ir, at.id));
            must_freeze[at.id] |= of[at.id].must_thaw && !is_harmless_note && !is_data;
        }
    }
}

const bool *vkr_find_what_must_freeze(const vkr_optimizer *opt, const bool *is_given)
{
    const vkr_ir *ir = &opt->ir;
    const vkr_list *globals = &ir->sections[VKR_GLOBALS];
    facts *of = VKR_NEW(ir->arena, facts, ir->count);
    bool *must_freeze = VKR_NEW(ir->arena, bool, ir->count);
    if (find_facts(opt, is_given, of))
        freeze_what_cannot_thaw(ir, of, must_freeze);
    /* Lowering needs the length of a wide array. In a wide input or output it needs all lengths, as
     * it gives each part a location. */
    for (uint32_t i = globals->count; i-- > 0;) {
        vkr_id id = globals->items[i];
        bool is_type = vkr_is(ir, id, VKR_TYPE);
        must_freeze[id] |= (of[id].is_wide && is_scalar_constant(ir, id)) ||
                           (is_type && (of[id].is_wide || of[id].is_located));
        if (!must_freeze[id])
            continue;
        VKR_EACH_ID_OPERAND (at, ir, id) {
            of[at.id].is_located |= of[id].is_located || points_to_stage_interface(ir, id);
            must_freeze[at.id] |= vkr_is(ir, at.id, VKR_SPEC_CONSTANT);
        }
    }
    return must_freeze;
}

void vkr_warn_of_freezing(const vkr_optimizer *opt, vkr_id constant)
{
    const vkr_ir *ir = &opt->ir;
    vkr_id note = vkr_find_decoration(ir, constant, VKR_NO_MEMBER, SpvDecorationSpecId);
    if (!note || opt->options.is_last_specialization)
        return;
    const char *name = vkr_name_of(ir, constant);
    vkr_warn(ir->arena, "specialization constant %u%s%.200s%s is frozen at its default, because %s",
             vkr_word(ir, note, 3), *name ? " (" : "", name, *name ? ")" : "",
             vkr_feature_of_type(ir, vkr_type_of(ir, constant)) & opt->options.lowered
                 ? "its 64-bit type is emulated"
                 : "emulation needs its value for a length, an initializer or the like");
}
