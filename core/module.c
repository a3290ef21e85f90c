/* The public functions that make and free a module. */
#include "module/module.h"

#include "module/double_functions.h"
#include "module/parse.h"
#include "passes/optimize.h"

const char *vkrefit_version(void)
{
    return VKREFIT_VERSION;
}

uint32_t vkrefit_code_features(const void *code, size_t code_size)
{
    size_t count = code ? code_size / sizeof(uint32_t) : 0;
    bool swapped = count && vkr_read_word(code, 0, false) != SpvMagicNumber;
    if (!count || vkr_read_word(code, 0, swapped) != SpvMagicNumber)
        return 0;
    /* Types count too: drivers that have them do not insist on the capability. */
    uint32_t features = 0;
    for (size_t at = VKR_HEADER_WORDS, length; at + 1 < count; at += length) {
        uint32_t first = vkr_read_word(code, at, swapped), op = first & SpvOpCodeMask;
        length = first >> SpvWordCountShift;
        if (!length || op == SpvOpFunction)
            break;
        if (op == SpvOpCapability) {
            features |= vkr_feature_of_capability(vkr_read_word(code, at + 1, swapped));
        } else if ((op == SpvOpTypeFloat || op == SpvOpTypeInt) && at + 2 < count &&
                   vkr_read_word(code, at + 2, swapped) == 64) {
            features |= op == SpvOpTypeFloat ? VKREFIT_FEATURE_FLOAT64 : VKREFIT_FEATURE_INT64;
        }
    }
    if ((features & VKREFIT_FEATURE_FLOAT64) && vkr_code_has_double_functions(code, count))
        features |= VKREFIT_FEATURE_DOUBLE_FUNCTIONS;
    return features;
}

vkrefit_module *vkr_make_module(vkr_arena *arena, const void *code, size_t size)
{
    if (!code && size)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "the code is NULL");
    vkrefit_module *module = VKR_NEW_RAW(arena, vkrefit_module, 1);
    vkr_parse(arena, code, size, &module->ir);
    if (module->ir.opaque)
        module->ir.features = vkrefit_code_features(code, size) & ~VKREFIT_FEATURE_DOUBLE_FUNCTIONS;
    module->analysis = module->ir.opaque ? NULL : vkr_analyze(&module->ir);
    module->ir.arena = NULL;
    return module;
}

typedef struct parse_job {
    const vkrefit_parse_params *given;
    vkrefit_module *module;
} parse_job;

static void parse(vkr_arena *arena, void *argument)
{
    parse_job *job = argument;
    vkrefit_parse_params params;
    vkr_read_params(arena, &params, sizeof params, job->given);
    vkr_arena_open(arena, params.allocator, NULL, 4 * params.code_size + 4096);
    job->module = vkr_make_module(arena, params.code, params.code_size);
}

vkrefit_status vkrefit_module_parse(const vkrefit_parse_params *params, vkrefit_module **module,
                                    vkrefit_error *error)
{
    parse_job job = {.given = params};
    vkr_arena arena;
    vkrefit_status status = vkr_arena_run(&arena, parse, &job, error);
    if (job.module)
        job.module->arena = arena;
    else
        vkr_arena_release(&arena);
    *module = job.module;
    return status;
}

size_t vkrefit_module_footprint(const vkrefit_module *module)
{
    return module->arena.footprint;
}

void vkrefit_module_destroy(vkrefit_module *module)
{
    if (module)
        vkr_arena_release(&module->arena);
}
