#include "exercise.h"
#include "mutate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "does not hold: %s\n", #condition), abort()))

enum {
    MOST_ENTRIES = 16,
    FRAGMENT_OR_COMPUTE = 0x30,
};

typedef struct choices {
    uint32_t flags : 4, fp64 : 2, int64 : 1;
    uint32_t by_name : 1, by_stage : 1, specialize : 1, misfit : 4, seed : 16, twice : 2;
} choices;

typedef struct request {
    choices chosen;
    vkrefit_module *module;
    vkrefit_spec_entry entries[MOST_ENTRIES];
    uint64_t values[MOST_ENTRIES];
    vkrefit_specialization specialization;
} request;

static void check_outcome(vkrefit_status status, const void *result, const vkrefit_error *error)
{
    REQUIRE((status == VKREFIT_OK) == (result != NULL));
    if (result)
        return;
    REQUIRE(error->status == status && error->message[0]);
    REQUIRE(memchr(error->message, 0, sizeof error->message));
    for (const char *at = error->message; *at; at++)
        REQUIRE((unsigned char)*at >= ' ');
}

static void choose_values(request *r)
{
    static const uint64_t values[] = {0, 1, 2, 7, 32, 1 << 16, 1u << 31, 1ull << 63, ~0ull};
    vkrefit_reflect_params params = {.struct_size = sizeof params,
                                     .flags = VKREFIT_REFLECT_CONSTANTS_ONLY};
    vkrefit_reflection *found;
    if (!r->chosen.specialize || vkrefit_module_reflect(r->module, &params, &found, NULL))
        return;
    unsigned random = r->chosen.seed;
    uint32_t count = found->constant_count < MOST_ENTRIES ? found->constant_count : MOST_ENTRIES;
    for (uint32_t i = 0; i < count; i++) {
        const vkrefit_constant *constant = found->constants[i];
        r->entries[i] = (vkrefit_spec_entry){constant->constant_id, i * 8, constant->size};
        r->values[i] = values[(size_t)rand_r(&random) % (sizeof values / sizeof *values)];
    }
    if (r->chosen.misfit == 1)
        r->entries[0].offset = (uint32_t)r->values[0];
    if (r->chosen.misfit == 2)
        r->entries[0].size = (size_t)r->values[0];
    r->specialization = (vkrefit_specialization){count, r->entries, count * 8, r->values};
    vkrefit_reflection_destroy(found);
}

static bool prepare(request *r, const uint8_t *bytes, size_t size)
{
    uint8_t *code = malloc(size);
    REQUIRE(code);
    memcpy(code, bytes, size);
    if (size >= HEADER_WORDS * 4) {
        memcpy(&r->chosen, code + OPTIONS_WORD * 4, 4);
        memset(code + OPTIONS_WORD * 4, 0, 4);
    }
    vkrefit_parse_params params = {.struct_size = sizeof params, .code = code, .code_size = size};
    vkrefit_error error;
    vkrefit_status status = vkrefit_module_parse(&params, &r->module, &error);
    free(code);
    check_outcome(status, r->module, &error);
    if (r->module)
        choose_values(r);
    return r->module;
}

static void check_one_call(const uint8_t *bytes, size_t size, const vkrefit_rewrite_params *params,
                           const vkrefit_output *expected)
{
    vkrefit_output *output;
    REQUIRE(vkrefit_code_rewrite(bytes, size, params, &output, NULL) == VKREFIT_OK);
    /* An input that comes back as it was has the options in its header here. */
    size_t header = HEADER_WORDS * 4;
    REQUIRE(output->code_size == expected->code_size &&
            !memcmp(output->code + HEADER_WORDS, expected->code + HEADER_WORDS,
                    output->code_size - header));
    vkrefit_output_destroy(output);
}

vkrefit_output *exercise_rewrite(const uint8_t *bytes, size_t size)
{
    request r = {0};
    if (!prepare(&r, bytes, size))
        return NULL;
    vkrefit_rewrite_params params = {
        .struct_size = sizeof params,
        .entry_point = r.chosen.by_name ? "main" : NULL,
        .stages = r.chosen.by_stage ? FRAGMENT_OR_COMPUTE : 0,
        .flags =
            r.chosen.flags |
            (r.chosen.seed & (VKREFIT_REWRITE_KHR_ADDRESSES | VKREFIT_REWRITE_NO_NEW_UNROLLING |
                              VKREFIT_REWRITE_AVOID_SHIFTS | VKREFIT_REWRITE_WRAP_ARITHMETIC)),
        .specialization = &r.specialization,
        .fp64 = (vkrefit_fp64)(r.chosen.fp64 ^ VKREFIT_FP64_EXACT),
        .int64 = (vkrefit_int64)r.chosen.int64,
        .compact = r.chosen.seed & 1 ? VKREFIT_COMPACT_ALWAYS : VKREFIT_COMPACT_AUTO,
    };
    vkrefit_output *output;
    vkrefit_error error;
    vkrefit_status status = vkrefit_module_rewrite(r.module, &params, &output, &error);
    vkrefit_module_destroy(r.module);
    check_outcome(status, output, &error);
    if (output && r.chosen.twice == 1)
        check_one_call(bytes, size, &params, output);
    if (output) {
        uint32_t left = vkrefit_code_features(output->code, output->code_size);
        REQUIRE(params.fp64 == VKREFIT_FP64_KEEP || !(left & VKREFIT_FEATURE_FLOAT64));
        REQUIRE(params.int64 == VKREFIT_INT64_KEEP || !(left & VKREFIT_FEATURE_INT64));
    }
    return output;
}

static void check_typed(const vkrefit_reflection *in, const char *name, const vkrefit_type *type)
{
    REQUIRE(strlen(name) < UINT32_MAX);
    REQUIRE(type->index < in->type_count && in->types[type->index] == type);
}

static void check_variables(const vkrefit_reflection *in, const vkrefit_variable *const *variables,
                            uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        check_typed(in, variables[i]->name, variables[i]->type);
}

/* Follows every pointer. */
static void check_reflection(const vkrefit_reflection *in)
{
    for (uint32_t i = 0; i < in->type_count; i++) {
        const vkrefit_type *type = in->types[i];
        check_typed(in, type->name, type->element ? type->element : type);
        for (uint32_t m = 0; type->kind == VKREFIT_TYPE_STRUCT && m < type->count; m++)
            check_typed(in, type->members[m]->name, type->members[m]->type);
    }
    for (uint32_t i = 0; i < in->constant_count; i++)
        check_typed(in, in->constants[i]->name, in->constants[i]->type);
    check_variables(in, in->variables, in->variable_count);
    for (uint32_t i = 0; i < in->entry_point_count; i++) {
        const vkrefit_entry_point *entry = in->entry_points[i];
        REQUIRE(strlen(entry->name) < UINT32_MAX);
        check_variables(in, entry->inputs, entry->input_count);
        check_variables(in, entry->outputs, entry->output_count);
    }
    for (uint32_t i = 0; i < in->function_count; i++)
        REQUIRE(strlen(in->functions[i]->name) < UINT32_MAX);
}

bool exercise_reflect(const uint8_t *bytes, size_t size)
{
    request r = {0};
    if (!prepare(&r, bytes, size))
        return false;
    vkrefit_reflect_params params = {
        .struct_size = sizeof params,
        .entry_point = r.chosen.by_name ? "main" : NULL,
        .stages = r.chosen.by_stage ? FRAGMENT_OR_COMPUTE : 0,
        .specialization = &r.specialization,
    };
    vkrefit_reflection *reflection;
    vkrefit_error error;
    vkrefit_status status = vkrefit_module_reflect(r.module, &params, &reflection, &error);
    vkrefit_module_destroy(r.module);
    check_outcome(status, reflection, &error);
    if (reflection)
        check_reflection(reflection);
    vkrefit_reflection_destroy(reflection);
    return status == VKREFIT_OK;
}
