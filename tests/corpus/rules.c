#include "rules.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>

const char *rules_broken(vulkan_rules rules, const uint32_t *words, size_t size)
{
    static char message[400];
    spv_context context = spvContextCreate((spv_target_env)rules.environment);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, rules.scalar_layout);
    spvValidatorOptionsSetFriendlyNames(options, false);
    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t binary = {words, size / 4};
    spv_result_t result = spvValidateWithOptions(context, options, &binary, &diagnostic);
    const char *text = diagnostic ? diagnostic->error : "invalid";
    snprintf(message, sizeof message, "%.*s", (int)strcspn(text, "\n"), text);
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return result == SPV_SUCCESS ? NULL : message;
}

const char *rules_find(const uint32_t *words, size_t size, vulkan_rules *rules)
{
    static const struct {
        uint32_t newest_spirv;
        vulkan_rules rules;
    } by_strictness[] = {
        {0x10000, {SPV_ENV_VULKAN_1_0, false}}, {0x10300, {SPV_ENV_VULKAN_1_1, false}},
        {0x10500, {SPV_ENV_VULKAN_1_2, false}}, {0x10600, {SPV_ENV_VULKAN_1_3, false}},
        {0x10600, {SPV_ENV_VULKAN_1_3, true}},
    };
    const char *broken = "its SPIR-V version is unknown";
    for (size_t i = 0; broken && i < sizeof by_strictness / sizeof *by_strictness; i++) {
        *rules = by_strictness[i].rules;
        if (words[1] <= by_strictness[i].newest_spirv)
            broken = rules_broken(*rules, words, size);
    }
    return broken;
}
