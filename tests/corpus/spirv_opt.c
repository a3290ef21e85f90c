#include "spirv_opt.h"

/* Each level runs the passes of the levels before it too. */
typedef enum {
    FREEZING,
    SPECIALIZING,
    FORWARDING
} pass_level;

static const struct {
    const char *flag;
    pass_level level;
} passes[] = {
    {"--freeze-spec-const", FREEZING},
    {"--fold-spec-const-op-composite", FREEZING},
    {"--eliminate-local-single-block", FORWARDING},
    {"--eliminate-local-single-store", FORWARDING},
    {"--ccp", SPECIALIZING},
    {"--simplify-instructions", FORWARDING},
    {"--eliminate-dead-branches", SPECIALIZING},
    {"--merge-blocks", SPECIALIZING},
    {"--eliminate-dead-code-aggressive", SPECIALIZING},
    {"--remove-duplicates", SPECIALIZING},
    {"--unify-const", SPECIALIZING},
    {"--compact-ids", SPECIALIZING},
};
enum {
    PASS_COUNT = sizeof passes / sizeof *passes
};

static spv_binary run(pass_level level, const uint32_t *words, size_t size)
{
    const char *flags[PASS_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < PASS_COUNT; i++)
        if (passes[i].level <= level)
            flags[count++] = passes[i].flag;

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
    return run(SPECIALIZING, words, size);
}

spv_binary spirv_opt_forward(const uint32_t *words, size_t size)
{
    return run(FORWARDING, words, size);
}

spv_binary spirv_opt_freeze(const uint32_t *words, size_t size)
{
    return run(FREEZING, words, size);
}
