#include "routines/linker.h"

#include "module/builder.h"

enum {
    /* Up to this cost a copy is about as short as a call, and its constant operands can fold. */
    MAX_INLINE_COST = 6,
    CAPABILITY_FLOAT_CONTROLS_2 = 6029,
};

static vkr_id make_type(vkr_ir *ir, vkr_step_type type)
{
    switch (type) {
    case VKR_STEP_BOOL:
        return vkr_type_bool(ir);
    case VKR_STEP_FLOAT:
        return vkr_type_float(ir, 32);
    case VKR_STEP_VEC2:
        return vkr_type_vector(ir, vkr_type_float(ir, 32), 2);
    case VKR_STEP_UVEC2:
        return vkr_type_vector(ir, vkr_type_int(ir, 32, false), 2);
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

static uint32_t parameter_count(const vkr_routine *routine)
{
    const vkr_step *steps = &vkr_steps[routine->first_step];
    uint32_t count = 0;
    while (count < routine->step_count && steps[count].op == SpvOpFunctionParameter)
        count++;
    return count;
}

static vkr_id result_type(vkr_linker *linker, const vkr_routine *routine)
{
    return vkr_linker_type(linker, vkr_steps[routine->first_step + routine->step_count - 1].type);
}

static bool can_contract(const vkr_step *step)
{
    return step->op == SpvOpFAdd || step->op == SpvOpFSub || step->op == SpvOpFMul ||
           step->op == SpvOpFDiv ||
           (step->op == SpvOpExtInst && step->operand_count == 3 && step->type == VKR_STEP_FLOAT);
}

static void forbid_contraction(vkr_ir *ir, vkr_id id)
{
    /* NoContraction is not valid beside a default fast-math mode. */
    if (vkr_has_capability(ir, (SpvCapability)CAPABILITY_FLOAT_CONTROLS_2))
        vkr_decorate(ir, id, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationFPFastMathMode, 0));
    else
        vkr_decorate(ir, id, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationNoContraction));
}

static vkr_id copy_step(vkr_linker *linker, const vkr_step *step, bool relaxed)
{
    vkr_ir *ir = linker->ir;
    vkr_id type = vkr_linker_type(linker, step->type);
    if (step->op == SpvOpConstant)
        return vkr_constant(ir, type, step->literal);

    uint32_t words[VKR_MAX_OPERANDS + 2];
    uint32_t count = 0;
    if (step->op == SpvOpExtInst) {
        if (!linker->glsl)
            linker->glsl = vkr_import_glsl(ir);
        words[count++] = linker->glsl;
        words[count++] = step->literal;
    }
    for (uint32_t i = 0; i < step->operand_count; i++)
        words[count++] = linker->values.items[step->operands[i]];
    if (step->op == SpvOpCompositeExtract)
        words[count++] = step->literal;

    vkr_id id = vkr_add(ir, VKR_BODY, step->op, type, words, count);
    if (!relaxed && can_contract(step))
        forbid_contraction(ir, id);
    return id;
}

static vkr_id copy_body(vkr_linker *linker, const vkr_routine *routine, const vkr_id *arguments,
                        bool relaxed)
{
    uint32_t parameters = parameter_count(routine);
    vkr_id result = arguments[0];
    linker->values.count = 0;
    for (uint32_t i = 0; i < routine->step_count; i++) {
        if (i >= parameters)
            result = copy_step(linker, &vkr_steps[routine->first_step + i], relaxed);
        vkr_list_push(linker->ir->arena, &linker->values, i < parameters ? arguments[i] : result);
    }
    return result;
}

/* SPIR-V lets most instructions take an integer of either signedness; a call does not. */
static vkr_id match_signedness(vkr_linker *linker, vkr_id value, vkr_step_type wanted)
{
    vkr_ir *ir = linker->ir;
    vkr_id type = vkr_type_of(ir, value);
    if (vkr_op(ir, type) != SpvOpTypeInt ||
        (vkr_word(ir, type, 3) != 0) == (wanted == VKR_STEP_INT))
        return value;
    return vkr_add(ir, VKR_BODY, SpvOpBitcast, vkr_linker_type(linker, wanted), VKR_WORDS(value));
}

vkr_id vkr_linker_use(vkr_linker *linker, vkr_library library, unsigned routine,
                      const vkr_id arguments[VKR_MAX_OPERANDS], bool relaxed)
{
    const vkr_routine *used = &vkr_routines[linker->variant][library][routine];
    uint32_t count = parameter_count(used);
    vkr_id call[1 + VKR_MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < count && i < VKR_MAX_OPERANDS; i++) {
        if (!arguments[i])
            vkr_fail(linker->ir->arena, VKREFIT_ERROR_INVALID_MODULE, 0,
                     "an instruction on 64-bit values lacks an operand");
        call[1 + i] = match_signedness(linker, arguments[i], vkr_steps[used->first_step + i].type);
    }
    bool is_kind = linker->uses_few_kinds && used->cost && !relaxed &&
                   !vkr_is(linker->ir, call[1], VKR_CONSTANT);
    if (used->cost <= MAX_INLINE_COST && !is_kind)
        return copy_body(linker, used, &call[1], relaxed);

    vkr_id *function = &linker->functions[library][routine];
    if (!*function)
        *function = vkr_reserve(linker->ir);
    call[0] = *function;
    return vkr_add(linker->ir, VKR_BODY, SpvOpFunctionCall, result_type(linker, used), call,
                   1 + count);
}

static void append_function(vkr_linker *linker, const vkr_routine *routine, vkr_id function)
{
    vkr_ir *ir = linker->ir;
    uint32_t count = parameter_count(routine);
    vkr_id signature[1 + VKR_MAX_OPERANDS] = {result_type(linker, routine)};
    for (uint32_t i = 0; i < count; i++)
        signature[1 + i] = vkr_linker_type(linker, vkr_steps[routine->first_step + i].type);
    vkr_id type = vkr_global(ir, SpvOpTypeFunction, 0, signature, 1 + count);
    vkr_define(ir, function, SpvOpFunction, signature[0],
               VKR_WORDS(SpvFunctionControlConstMask, type));
    vkr_append(ir, VKR_BODY, function);

    vkr_id parameters[VKR_MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = vkr_add(ir, VKR_BODY, SpvOpFunctionParameter, signature[1 + i], NULL, 0);
    vkr_add(ir, VKR_BODY, SpvOpLabel, 0, NULL, 0);
    vkr_id result = copy_body(linker, routine, parameters, false);
    vkr_add(ir, VKR_BODY, SpvOpReturnValue, 0, VKR_WORDS(result));
    vkr_add(ir, VKR_BODY, SpvOpFunctionEnd, 0, NULL, 0);
}

void vkr_linker_finish(vkr_linker *linker)
{
    for (unsigned library = 0; library < VKR_LIBRARY_COUNT; library++) {
        for (unsigned routine = 0; routine < VKR_ROUTINE_COUNT; routine++) {
            vkr_id function = linker->functions[library][routine];
            if (function)
                append_function(linker, &vkr_routines[linker->variant][library][routine], function);
        }
    }
}
