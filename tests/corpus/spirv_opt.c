#include "spirv_opt.h"

static const char *passes[] = {
    "--freeze-spec-const",
    "--fold-spec-const-op-composite",
    "--ccp",
    "--eliminate-dead-branches",
    "--merge-blocks",
    "--eliminate-dead-code-aggressive",
    "--remove-duplicates",
    "--unify-const",
    "--compact-ids",
};

static const char *forwarding_passes[] = {
    "--freeze-spec-const",
    "--fold-spec-const-op-composite",
    "--eliminate-local-single-block",
    "--eliminate-local-single-store",
    "--ccp",
    "--simplify-instructions",
    "--eliminate-dead-branches",
    "--merge-blocks",
    "--eliminate-dead-code-aggressive",
    "--remove-duplicates",
    "--unify-const",
    "--compact-ids",
};

static spv_binary run(const char **flags, size_t count, const uint32_t *words, size_t size)
{
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_3);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetRunValidator(options, false);
    spv_binary output = NULL;
    if (!spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(optimizer, flags, count) ||
        spvOptimizerRun(optimizer, words, size / 4, &output, options) != SPV_SUCCESS)
        output = NULL;
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return output;
}

spv_binary spirv_opt_specialize(const uint32_t *words, size_t size)
{
    return run(passes, sizeof passes / sizeof *passes, words, size);
}

spv_binary spirv_opt_forward(const uint32_t *words, size_t size)
{
    return run(forwarding_passes, sizeof forwarding_passes / sizeof *forwarding_passes, words,
               size);
}

spv_binary spirv_opt_freeze(const uint32_t *words, size_t size)
{
    return run(passes, 2, words, size);
}
