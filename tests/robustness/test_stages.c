/* The stage wrapper notices each kind of mistake, here made on purpose by a stage of the test's. */
#include "testbed.h"

#include "module/code.h"
#include "passes/optimize.h"
#include "stage.h"

#include <stdlib.h>

static const char shader[] =
    "OpCapability Shader  OpCapability Float64  OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %main \"main\"  OpExecutionMode %main LocalSize 1 1 1\n"
    "%void = OpTypeVoid  %action = OpTypeFunction %void  %bool = OpTypeBool\n"
    "%uint = OpTypeInt 32 0  %double = OpTypeFloat 64  %pointer = OpTypePointer Private %uint\n"
    "%flag = OpSpecConstantTrue %bool  %wide = OpSpecConstant %double 1\n"
    "%v = OpVariable %pointer Private\n"
    "%main = OpFunction %void None %action  %entry = OpLabel  %x = OpLoad %uint %v\n"
    "OpSelectionMerge %join None  OpBranchConditional %flag %then %join\n"
    "%then = OpLabel  %y = OpIAdd %uint %x %x  OpBranch %join\n"
    "%join = OpLabel  %z = OpPhi %uint %x %entry %y %then  OpStore %v %z  OpReturn OpFunctionEnd";

typedef struct mistake {
    SpvOp in;      /* the instruction to change, or OpNop */
    uint32_t word; /* that is to refer to... */
    SpvOp to;      /* ...the last instruction of this kind */
    unsigned leaves;
    const char *message;
} mistake;

static const mistake *current;
static test_code code;

static vkr_id last_of(const vkr_ir *ir, SpvOp op)
{
    vkr_id id = ir->parsed_count - 1;
    while (id && vkr_op(ir, id) != op)
        id--;
    return id;
}

static void keep_everything(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    (void)source;
    const vkr_optimize_options options = {.keep_specs = true};
    vkr_optimize(rewrite->arena, rewrite->module->analysis, &options, out);
}

static void make_mistake(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    (void)rewrite;
    vkr_append_range(out, source->functions[0].id, source->functions[0].end + 1);
    const vkr_id id = last_of(source, current->in);
    if (!id)
        return;
    uint32_t words[VKR_READ_AHEAD];
    memcpy(words, vkr_words(source, id), sizeof words);
    words[current->word] =
        current->to == SpvOpNop ? vkr_reserve(out) : last_of(source, current->to);
    const uint32_t first = vkr_first_operand(source, id);
    vkr_define(out, id, current->in, words[1], words + first, vkr_word_count(source, id) - first);
}

static void run_stages(vkr_arena *arena, void *argument)
{
    (void)argument;
    const vkrefit_rewrite_params params = {
        .struct_size = sizeof params, .flags = VKREFIT_REWRITE_VERIFY, .fp64 = VKREFIT_FP64_EXACT};
    vkr_request request;
    vkr_read_request(arena, &params, &request);
    vkr_arena_open(arena, NULL, NULL, 0);
    vkr_rewrite rewrite = {.arena = arena, .request = &request};
    rewrite.module = vkr_make_module(arena, code.words, code.size);
    const vkr_stage first = {.name = "first", .run = keep_everything};
    const vkr_stage second = {"second", make_mistake, .edits_clone = true,
                              .leaves = current->leaves};
    vkr_run_stage(&rewrite, &first);
    vkr_run_stage(&rewrite, &second);
}

static void test_each_mistake_is_named(void **state)
{
    (void)state;
    static const mistake mistakes[] = {
        {SpvOpNop, 0, SpvOpNop, 0, ""},
        {SpvOpStore, 2, SpvOpNop, 0, "OpStore: an operand would be undefined"},
        {SpvOpStore, 2, SpvOpIAdd, 0, "stage 'second', an operand is not defined on every path"},
        {SpvOpStore, 2, SpvOpSpecConstantTrue, 0, "OpStore: after the stage 'second', the types"},
        {SpvOpIAdd, 3, SpvOpSpecConstant, 0, "OpIAdd: after the stage 'second', the types"},
        {SpvOpPhi, 3, SpvOpIAdd, 0, "OpPhi: after the stage 'second', an operand is not defined"},
        {SpvOpPhi, 4, SpvOpLabel, 0, "OpPhi: after the stage 'second', it does not match"},
        {SpvOpNop, 0, SpvOpNop, VKR_WIDE_CONSTANTS_ARE_FROZEN, "it is specializable"},
        {SpvOpNop, 0, SpvOpNop, VKR_TYPES_ARE_NARROW, "its 64-bit type"},
    };
    code = test_assemble(shader, "vulkan1.1");
    for (current = mistakes; current < mistakes + VKR_COUNT_OF(mistakes); current++) {
        vkr_arena arena;
        vkrefit_error error;
        vkr_arena_run(&arena, run_stages, NULL, &error);
        vkr_arena_release(&arena);
        if (!strstr(error.message, current->message))
            fail_msg("'%s' lacks '%s'", error.message, current->message);
        assert_int_equal(error.status, *current->message ? VKREFIT_ERROR_INTERNAL : VKREFIT_OK);
    }
    free(code.words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_mistake_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
