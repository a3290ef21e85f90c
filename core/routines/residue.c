#include "routines/residue.h"

#include "passes/scalars.h"
#include "routines/floats.h"

#include <GLSL.std.450.h>

vkr_residue vkr_begin_residue(const vkr_routine *routine, vkr_outcome *outcomes)
{
    vkr_residue residue = {.steps = &vkr_steps[routine->first_step],
                           .outcomes = outcomes,
                           .count = routine->step_count};
    for (uint16_t i = 0; i < residue.count && residue.steps[i].op == SpvOpFunctionParameter; i++)
        outcomes[residue.parameter_count++] = (vkr_outcome){.source = i};
    return residue;
}

/* These only name or regroup values; a driver emits nothing for them. */
static bool is_free(const vkr_step *step)
{
    return step->op == SpvOpFunctionParameter || step->op == SpvOpBitcast ||
           step->op == SpvOpCompositeExtract || step->op == SpvOpCompositeConstruct;
}

static bool evaluate_floats(uint32_t op, const uint32_t *operands, uint32_t traits,
                            vkr_folding folding, uint32_t *word)
{
    vkr_float_result result = vkr_evaluate_float32(op, operands, traits & VKR_TRAIT_FUSED);
    *word = result.bits;
    return folding == VKR_FOLD_ALL ||
           (!result.is_uncertain && (folding == VKR_FOLD_ROUNDED || !result.is_rounded));
}

static bool evaluate_integers(uint32_t op, const uint32_t *operands, bool gives_bool,
                              uint32_t *word)
{
    const vkr_lane lane = {.op = op,
                           .result_width = gives_bool ? 1 : 32,
                           .operand_width = 32,
                           .operands = {operands[0], operands[1], operands[2], operands[3]}};
    uint64_t result = 0;
    vkr_certainty certainty = vkr_evaluate_integer(&lane, &result);
    *word = (uint32_t)(result & vkr_low_mask(lane.result_width));
    return certainty == VKR_THE_ONLY_RESULT;
}

/* All the step's operands are known. */
static bool evaluate(const vkr_residue *residue, const vkr_step *step, uint32_t traits,
                     vkr_folding folding, uint32_t *words)
{
    uint32_t operands[VKR_MAX_STEP_OPERANDS] = {0};
    for (uint32_t i = 0; i < step->operand_count; i++)
        operands[i] = residue->outcomes[step->operands[i]].words[0];
    uint64_t a = operands[0], b = operands[1];
    uint64_t both = 0;
    switch (step->op) {
    case SpvOpConstant:
        both = step->literal;
        break;
    case SpvOpSpecConstantFalse:
        both = (traits & step->literal) != 0;
        break;
    case SpvOpBitcast:
    case SpvOpCompositeConstruct:
        memcpy(words, operands, sizeof operands);
        return true;
    case SpvOpCompositeExtract:
        both = residue->outcomes[step->operands[0]].words[step->literal];
        break;
    case SpvOpIAddCarry:
        both = a + b;
        break;
    case SpvOpISubBorrow:
        both = (a - b) & vkr_low_mask(33);
        break;
    case SpvOpUMulExtended:
        both = a * b;
        break;
    default: {
        uint32_t op = step->op == SpvOpExtInst ? VKR_GLSL + step->literal : step->op;
        /* A constant double is packed words. Arithmetic on native ones is left to the driver. */
        if (step->type == VKR_STEP_DOUBLE ||
            residue->steps[step->operands[0]].type == VKR_STEP_DOUBLE) {
            memcpy(words, residue->outcomes[step->operands[0]].words, sizeof operands);
            return op == VKR_GLSL + GLSLstd450PackDouble2x32 ||
                   op == VKR_GLSL + GLSLstd450UnpackDouble2x32;
        }
        if (step->type == VKR_STEP_FLOAT ||
            residue->steps[step->operands[0]].type == VKR_STEP_FLOAT)
            return evaluate_floats(op, operands, traits, folding, words);
        return evaluate_integers(op, operands, step->type == VKR_STEP_BOOL, words);
    }
    }
    words[0] = (uint32_t)both;
    words[1] = (uint32_t)(both >> 32);
    return true;
}

/* The operand that is the result whatever the others are, or -1. */
static int deciding_operand(const vkr_residue *residue, const vkr_step *step)
{
    const vkr_outcome *first = &residue->outcomes[step->operands[0]];
    const vkr_outcome *second = &residue->outcomes[step->operands[1]];
    if (step->op == SpvOpSelect) {
        if (first->is_known)
            return first->words[0] ? 1 : 2;
        return second->source == residue->outcomes[step->operands[2]].source ? 1 : -1;
    }
    if (step->operand_count != 2 || first->is_known == second->is_known)
        return -1;
    int known = second->is_known;
    uint32_t word = (known ? second : first)->words[0];
    switch (step->op) {
    case SpvOpLogicalAnd:
        return word ? !known : known;
    case SpvOpLogicalOr:
        return word ? known : !known;
    case SpvOpBitwiseAnd:
        return word == 0 ? known : word == UINT32_MAX ? !known : -1;
    case SpvOpIMul:
        return word == 0 ? known : word == 1 ? !known : -1;
    case SpvOpIAdd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
        return word == 0 ? !known : -1;
    case SpvOpISub:
        return word == 0 && known ? 0 : -1;
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return word == 0 ? 0 : -1;
    default:
        return -1;
    }
}

static void find_needed(vkr_residue *residue)
{
    vkr_outcome *outcomes = residue->outcomes;
    uint32_t last = residue->count > residue->parameter_count ? residue->count - 1 : 0;
    residue->result = outcomes[last].source;
    outcomes[residue->result].is_needed = !outcomes[last].is_known;
    for (uint32_t i = residue->result + 1; i-- > 0;) {
        const vkr_step *step = &residue->steps[i];
        if (!outcomes[i].is_needed)
            continue;
        residue->cost += !is_free(step);
        for (uint32_t k = 0; k < step->operand_count; k++) {
            vkr_outcome *operand = &outcomes[outcomes[step->operands[k]].source];
            operand->is_needed = !operand->is_known;
        }
    }
}

void vkr_reduce(vkr_residue *residue, uint32_t traits, vkr_folding folding)
{
    for (uint32_t i = residue->parameter_count; i < residue->count; i++) {
        const vkr_step *step = &residue->steps[i];
        vkr_outcome *outcome = &residue->outcomes[i];
        int deciding = deciding_operand(residue, step);
        if (deciding >= 0) {
            *outcome = residue->outcomes[step->operands[deciding]];
            continue;
        }
        *outcome = (vkr_outcome){.source = (uint16_t)i, .is_known = true};
        for (uint32_t k = 0; k < step->operand_count; k++)
            outcome->is_known &= residue->outcomes[step->operands[k]].is_known;
        outcome->is_known =
            outcome->is_known && evaluate(residue, step, traits, folding, outcome->words);
    }
    find_needed(residue);
}
