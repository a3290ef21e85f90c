/* The parser guesses how many instructions a module has. Here the guess runs out in each section,
 * and at each of the instructions that follow. */
#include "testbed.h"

#include <spirv.h>
#include <string.h>
#include <vkrefit.h>

#define OP(name, words) ((words) << SpvWordCountShift | SpvOp##name)

enum {
    MAIN = 1,
    VOID_TYPE,
    MAIN_TYPE,
    LABEL,
    BOUND,
    HEADER_WORDS = 5,
    MOST_REPEATS = 400,
    MOST_WORDS = 6,
};

static const uint32_t instructions[][MOST_WORDS] = {
    {OP(Capability, 2), SpvCapabilityShader},
    {OP(MemoryModel, 3), SpvAddressingModelLogical, SpvMemoryModelGLSL450},
    {OP(EntryPoint, 4), SpvExecutionModelVertex, MAIN, 'm'},
    {OP(Name, 3), MAIN, 'm'},
    {OP(Decorate, 3), MAIN, SpvDecorationRelaxedPrecision},
    {OP(TypeVoid, 2), VOID_TYPE},
    {OP(NoLine, 1)},
    {OP(TypeFunction, 3), MAIN_TYPE, VOID_TYPE},
    {OP(Function, 5), VOID_TYPE, MAIN, SpvFunctionControlMaskNone, MAIN_TYPE},
    {OP(Label, 2), LABEL},
    {OP(Nop, 1)},
    {OP(Return, 1)},
    {OP(FunctionEnd, 1)},
};
static const size_t instruction_count = sizeof instructions / sizeof *instructions;

static vkrefit_output *rewrite_with_repeats(SpvOp repeated, size_t repeats)
{
    uint32_t words[MOST_WORDS * MOST_REPEATS] = {SpvMagicNumber, 0x10000, 0, BOUND};
    size_t count = HEADER_WORDS;
    for (size_t i = 0; i < instruction_count; i++) {
        const size_t length = instructions[i][0] >> SpvWordCountShift;
        const size_t copies = (instructions[i][0] & SpvOpCodeMask) == repeated ? 1 + repeats : 1;
        for (size_t copy = 0; copy < copies; copy++, count += length)
            memcpy(words + count, instructions[i], length * sizeof *words);
    }
    vkrefit_rewrite_params params = {.struct_size = sizeof params, .flags = VKREFIT_REWRITE_STRIP};
    vkrefit_output *output;
    vkrefit_error error;
    if (vkrefit_code_rewrite(words, count * sizeof *words, &params, &output, &error))
        fail_msg("%zu repeats of opcode %d: %s", repeats, repeated, error.message);
    return output;
}

static void short_instructions_in_any_number_change_nothing(void **state)
{
    (void)state;
    static const SpvOp fillers[] = {SpvOpCapability, SpvOpName, SpvOpDecorate, SpvOpNoLine,
                                    SpvOpNop};
    vkrefit_output *plain = rewrite_with_repeats(SpvOpNop, 0);
    for (size_t i = 0; i < sizeof fillers / sizeof *fillers; i++) {
        for (size_t repeats = 1; repeats < MOST_REPEATS; repeats++) {
            vkrefit_output *dense = rewrite_with_repeats(fillers[i], repeats);
            assert_int_equal(dense->instructions_in, instruction_count + repeats);
            assert_int_equal(dense->code_size, plain->code_size);
            assert_memory_equal(dense->code, plain->code, plain->code_size);
            vkrefit_output_destroy(dense);
        }
    }
    vkrefit_output_destroy(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_instructions_in_any_number_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
