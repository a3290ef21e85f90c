#include "routines/linker.h"

#include "module/builder.h"

#include <GLSL.std.450.h>

enum {
    /* Up to this cost a copy is about as short as a call. */
    MAX_INLINE_COST = 6,
    CAPABILITY_FLOAT_CONTROLS_2 = 6029,
    FLOAT_ONE = 0x3f800000,
    FLOAT_TINY = 0x0d800000, /* 2^-100 */
};

/* A routine with one choice of its traits. */
typedef struct vkr_form {
    struct vkr_form *next;
    uint32_t traits, cost;
    vkr_id function; /* 0 until it is called */
} vkr_form;

void vkr_linker_start(vkr_linker *linker, vkr_ir *ir, const vkrefit_target *target,
                      bool always_calls)
{
    uint32_t has = target->abilities, bad_at = target->weaknesses;
    *linker = (vkr_linker){
        .ir = ir,
        .variant = bad_at & VKREFIT_BAD_AT_SHIFTS ? VKR_SHIFTLESS : VKR_PLAIN,
        .target_traits = (has & VKREFIT_HAS_FUSED_FMA ? VKR_TRAIT_FUSED : 0) |
                         (has & VKREFIT_HAS_QUICK_WIDE_PRODUCTS ? VKR_TRAIT_WIDE_PRODUCTS : 0) |
                         (bad_at & VKREFIT_BAD_AT_WIDE_ARITHMETIC ? VKR_TRAIT_NARROW_WORDS : 0) |
                         (bad_at & VKREFIT_BAD_AT_CONVERSIONS ? VKR_TRAIT_SLOW_CONVERSIONS : 0) |
                         (bad_at & VKREFIT_BAD_AT_LATENCY ? VKR_TRAIT_SHORT_CHAINS : 0),
        .always_calls = always_calls,
        .avoids_precise_sums = (bad_at & VKREFIT_BAD_AT_NO_CONTRACTION) != 0,
        .has_float_controls_2 = vkr_has_capability(ir, (SpvCapability)CAPABILITY_FLOAT_CONTROLS_2),
    };
}

/* ---- Types and constants ---- */

static vkr_id make_type(vkr_ir *ir, vkr_step_type type)
{
    switch (type) {
    case VKR_STEP_BOOL:
        return vkr_type_bool(ir);
    case VKR_STEP_FLOAT:
        return vkr_type_float(ir, 32);
    case VKR_STEP_DOUBLE:
        return vkr_type_float(ir, 64);
    case VKR_STEP_VEC2:
        return vkr_type_vector(ir, vkr_type_float(ir, 32), 2);
    case VKR_STEP_UVEC2:
    case VKR_STEP_UVEC4:
        return vkr_type_vector(ir, vkr_type_int(ir, 32, false), type == VKR_STEP_UVEC2 ? 2 : 4);
    case VKR_STEP_UINT_PAIR: {
        vkr_id word = vkr_type_int(ir, 32, false);
        return vkr_global(ir, SpvOpTypeStruct, 0, VKR_WORDS(word, word));
    }
    default:
        return vkr_type_int(ir, 32, type == VKR_STEP_INT);
    }
}

vkr_id vkr_linker_type(vkr_linker *linker, vkr_step_type type)
{
    if (!linker->types[type])
        linker->types[type] = make_type(linker->ir, type);
    return linker->types[type];
}

vkr_id vkr_linker_constant(vkr_linker *linker, vkr_step_type type, const uint32_t *words)
{
    vkr_ir *ir = linker->ir;
    vkr_id type_id = vkr_linker_type(linker, type);
    uint32_t count = vkr_part_count(ir, type_id);
    if (!count)
        return vkr_constant(
            ir, type_id, type == VKR_STEP_DOUBLE ? (uint64_t)words[1] << 32 | words[0] : words[0]);
    vkr_id parts[VKR_MAX_STEP_WORDS];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = vkr_constant(ir, vkr_part_type(ir, type_id, i), words[i]);
    return vkr_global(ir, SpvOpConstantComposite, type_id, parts, count);
}

bool vkr_constant_words(const vkr_ir *ir, vkr_id id, uint32_t words[VKR_MAX_STEP_WORDS])
{
    if (vkr_op(ir, id) == SpvOpCopyObject)
        id = vkr_operand(ir, id, 3);
    bool is_vector = vkr_op(ir, id) == SpvOpConstantComposite;
    uint32_t count = is_vector ? vkr_word_count(ir, id) - 3 : 1;
    memset(words, 0, VKR_MAX_STEP_WORDS * sizeof *words);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        if (i == VKR_MAX_STEP_WORDS ||
            !vkr_scalar_bits(ir, is_vector ? vkr_operand(ir, id, 3 + i) : id, &bits))
            return false;
        words[i] = (uint32_t)bits;
    }
    return true;
}

/* ---- Copying steps ---- */

static bool computes_with_floats(const vkr_step *step)
{
    if (step->type == VKR_STEP_FLOAT)
        return step->op == SpvOpExtInst || (step->op >= SpvOpFNegate && step->op <= SpvOpFDiv);
    return step->op == SpvOpIsNan || step->op == SpvOpIsInf ||
           (step->op >= SpvOpFOrdEqual && step->op <= SpvOpFUnordGreaterThanEqual);
}

/* A default fast-math mode is the shader's word about its floats, not about what were doubles. So
 * beside one, every step on floats has flags of its own; NoContraction is not valid there. */
static void restrict_step(vkr_linker *linker, vkr_id id, const vkr_step *step, vkr_use use)
{
    if (linker->has_float_controls_2 && computes_with_floats(step))
        vkr_decorate(linker->ir, id, VKR_NO_MEMBER,
                     VKR_WORDS(SpvDecorationFPFastMathMode, use.is_relaxed ? use.fast_math : 0));
    else if (step->is_precise && !use.is_relaxed)
        vkr_decorate(linker->ir, id, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationNoContraction));
}

static vkr_id add_step(vkr_linker *linker, const vkr_step *step, vkr_use use,
                       const vkr_id *operands)
{
    uint32_t words[VKR_MAX_STEP_OPERANDS + 2];
    uint32_t count = 0;
    if (step->op == SpvOpExtInst) {
        if (!linker->glsl)
            linker->glsl = vkr_import_glsl(linker->ir);
        words[count++] = linker->glsl;
        words[count++] = step->literal;
    }
    for (uint32_t i = 0; i < step->operand_count; i++)
        words[count++] = operands[i];
    if (step->op == SpvOpCompositeExtract)
        words[count++] = step->literal;
    vkr_id type = vkr_linker_type(linker, step->type);
    vkr_id id = vkr_add(linker->ir, VKR_BODY, step->op, type, words, count);
    restrict_step(linker, id, step, use);
    return id;
}

static bool is_precise_sum(const vkr_step *step)
{
    return step->is_precise && (step->op == SpvOpFAdd || step->op == SpvOpFSub);
}

/* Where a precise sum is slow, a + b becomes Fma(b, 1, a), which no compiler reorders as long as it
 * cannot tell that the factor is 1. So `one` is the single precise sum of the routine. */
static vkr_id add_sum_as_fma(vkr_linker *linker, const vkr_step *sum, vkr_use use,
                             const vkr_id *operands, vkr_id *one)
{
    vkr_step step = {.op = SpvOpFAdd, .type = VKR_STEP_FLOAT, .operand_count = 2, .is_precise = 1};
    vkr_id type = vkr_linker_type(linker, VKR_STEP_FLOAT);
    if (!*one) {
        vkr_id terms[2];
        terms[0] = vkr_constant(linker->ir, type, FLOAT_ONE);
        terms[1] = vkr_constant(linker->ir, type, FLOAT_TINY);
        *one = add_step(linker, &step, use, terms);
    }
    vkr_id term = operands[1];
    const vkr_step negation = {.op = SpvOpFNegate, .type = VKR_STEP_FLOAT, .operand_count = 1};
    if (sum->op == SpvOpFSub)
        term = add_step(linker, &negation, use, &term);
    step.op = SpvOpExtInst;
    step.literal = GLSLstd450Fma;
    step.operand_count = 3;
    return add_step(linker, &step, use, (const vkr_id[]){term, *one, operands[0]});
}

static vkr_id value_of(vkr_linker *linker, const vkr_residue *residue, uint32_t step)
{
    const vkr_outcome *outcome = &residue->outcomes[step];
    if (outcome->is_known)
        return vkr_linker_constant(linker, residue->steps[step].type, outcome->words);
    return linker->values[outcome->source];
}

static vkr_id copy_body(vkr_linker *linker, const vkr_residue *residue, vkr_use use,
                        const vkr_id *arguments)
{
    /* The floats of `f32` are the shader's own, and cost what they would in its twin. */
    bool uses_fma = linker->avoids_precise_sums && use.library != VKR_LIBRARY_F32;
    vkr_id one = 0;
    memcpy(linker->values, arguments, residue->parameter_count * sizeof *arguments);
    for (uint32_t i = residue->parameter_count; i < residue->count; i++) {
        if (!residue->outcomes[i].is_needed)
            continue;
        vkr_step step = residue->steps[i];
        vkr_id operands[VKR_MAX_STEP_OPERANDS] = {0};
        for (uint32_t k = 0; k < step.operand_count; k++)
            operands[k] = value_of(linker, residue, step.operands[k]);
        /* Without a sum beside it, a product has nothing to be fused with. */
        if (uses_fma && step.op == SpvOpFMul)
            step.is_precise = false;
        linker->values[i] = uses_fma && is_precise_sum(&step)
                                ? add_sum_as_fma(linker, &step, use, operands, &one)
                                : add_step(linker, &step, use, operands);
    }
    return value_of(linker, residue, residue->result);
}

/* ---- Uses ---- */

static const vkr_routine *routine_of(const vkr_linker *linker, vkr_use use)
{
    return &vkr_routines[linker->variant][use.library][use.routine];
}

/* The residue lasts until the next one is begun. */
static vkr_residue begin(vkr_linker *linker, vkr_use use)
{
    const vkr_routine *routine = routine_of(linker, use);
    if (routine->step_count > linker->capacity) {
        linker->capacity = 2 * routine->step_count;
        linker->outcomes = VKR_NEW(linker->ir->arena, vkr_outcome, linker->capacity);
        linker->values = VKR_NEW(linker->ir->arena, vkr_id, linker->capacity);
    }
    return vkr_begin_residue(routine, linker->outcomes);
}

/* For any arguments and any float modes. */
static vkr_residue general_residue(vkr_linker *linker, vkr_use use)
{
    vkr_residue residue = begin(linker, use);
    vkr_reduce(&residue, use.traits | linker->target_traits, VKR_FOLD_UNROUNDED);
    return residue;
}

static vkr_form *form_of(vkr_linker *linker, vkr_use use)
{
    uint32_t traits = use.traits & routine_of(linker, use)->traits;
    vkr_form **at = &linker->forms[use.library][use.routine];
    while (*at && (*at)->traits != traits)
        at = &(*at)->next;
    if (!*at) {
        *at = VKR_NEW(linker->ir->arena, vkr_form, 1);
        **at = (vkr_form){.traits = traits, .cost = general_residue(linker, use).cost};
    }
    return *at;
}

uint32_t vkr_linker_cost(vkr_linker *linker, vkr_use use)
{
    return form_of(linker, use)->cost;
}

static vkr_id result_type(vkr_linker *linker, const vkr_residue *residue)
{
    return vkr_linker_type(linker, residue->steps[residue->count - 1].type);
}

/* SPIR-V lets most instructions take an integer of either signedness; a call does not. */
static vkr_id match_signedness(vkr_linker *linker, vkr_id value, vkr_step_type wanted)
{
    vkr_ir *ir = linker->ir;
    vkr_id type = vkr_type_of(ir, value);
    if (vkr_op(ir, type) != SpvOpTypeInt ||
        (vkr_word(ir, type, 3) != 0) == (wanted == VKR_STEP_INT))
        return value;
    uint32_t words[VKR_MAX_STEP_WORDS];
    if (vkr_constant_words(ir, value, words))
        return vkr_linker_constant(linker, wanted, words);
    return vkr_add(ir, VKR_BODY, SpvOpBitcast, vkr_linker_type(linker, wanted), VKR_WORDS(value));
}

void vkr_linker_call(vkr_linker *linker, vkr_id id, vkr_use use,
                     const vkr_id arguments[VKR_MAX_ARGUMENTS])
{
    vkr_form *form = form_of(linker, use);
    if (!form->function)
        form->function = vkr_reserve(linker->ir);
    vkr_residue residue = begin(linker, use);
    const vkr_id operands[] = {form->function, arguments[0], arguments[1], arguments[2]};
    vkr_define(linker->ir, id, SpvOpFunctionCall, result_type(linker, &residue), operands,
               1 + residue.parameter_count);
}

vkr_id vkr_linker_use(vkr_linker *linker, vkr_use use, const vkr_id arguments[VKR_MAX_ARGUMENTS])
{
    vkr_ir *ir = linker->ir;
    uint32_t cost = vkr_linker_cost(linker, use);
    vkr_residue residue = begin(linker, use);
    vkr_id matched[VKR_MAX_ARGUMENTS] = {0};
    bool has_constant = false;
    for (uint32_t i = 0; i < residue.parameter_count && i < VKR_MAX_ARGUMENTS; i++) {
        if (!arguments[i])
            vkr_fail(ir->arena, VKREFIT_ERROR_INVALID_MODULE, 0,
                     "an instruction on 64-bit values lacks an operand");
        matched[i] = match_signedness(linker, arguments[i], residue.steps[i].type);
        residue.outcomes[i].is_known =
            vkr_constant_words(ir, matched[i], residue.outcomes[i].words);
        has_constant |= residue.outcomes[i].is_known;
    }
    uint32_t limit = linker->always_calls && !use.is_relaxed ? 0 : MAX_INLINE_COST;
    if (has_constant || cost <= limit) {
        vkr_reduce(&residue, use.traits | linker->target_traits, use.folding);
        if (residue.cost <= limit)
            return copy_body(linker, &residue, use, matched);
    }
    vkr_id call = vkr_reserve(ir);
    vkr_linker_call(linker, call, use, matched);
    vkr_append(ir, VKR_BODY, call);
    return call;
}

static void append_function(vkr_linker *linker, vkr_use use, vkr_id function)
{
    vkr_ir *ir = linker->ir;
    vkr_residue residue = general_residue(linker, use);
    uint32_t count = residue.parameter_count;
    vkr_id signature[1 + VKR_MAX_ARGUMENTS] = {result_type(linker, &residue)};
    for (uint32_t i = 0; i < count; i++)
        signature[1 + i] = vkr_linker_type(linker, residue.steps[i].type);
    vkr_id type = vkr_global(ir, SpvOpTypeFunction, 0, signature, 1 + count);
    vkr_define(ir, function, SpvOpFunction, signature[0],
               VKR_WORDS(SpvFunctionControlConstMask, type));
    vkr_append(ir, VKR_BODY, function);

    vkr_id parameters[VKR_MAX_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = vkr_add(ir, VKR_BODY, SpvOpFunctionParameter, signature[1 + i], NULL, 0);
    vkr_add(ir, VKR_BODY, SpvOpLabel, 0, NULL, 0);
    vkr_id result = copy_body(linker, &residue, use, parameters);
    vkr_add(ir, VKR_BODY, SpvOpReturnValue, 0, VKR_WORDS(result));
    vkr_add(ir, VKR_BODY, SpvOpFunctionEnd, 0, NULL, 0);
}

void vkr_linker_finish(vkr_linker *linker)
{
    for (unsigned library = 0; library < VKR_LIBRARY_COUNT; library++)
        for (unsigned routine = 0; routine < VKR_ROUTINE_COUNT; routine++)
            for (const vkr_form *form = linker->forms[library][routine]; form; form = form->next)
                if (form->function)
                    append_function(linker,
                                    (vkr_use){.library = (uint16_t)library,
                                              .routine = (uint16_t)routine,
                                              .traits = (uint16_t)form->traits},
                                    form->function);
}
