/* The whole pipeline: optimize; if 64-bit types are left to lower, lower and optimize again; emit.
 * Each stage reads a parsed module, so each checks the one before it. */
#include "lower/lower.h"
#include "module/builder.h"
#include "module/emit.h"
#include "module/module.h"
#include "module/parse.h"
#include "passes/optimize.h"

/* One allocation holds this, the code, and the reason for passing through. */
typedef struct owned_output {
    vkrefit_output output;
    vkrefit_allocator allocator;
    uint32_t code[];
} owned_output;

typedef struct rewrite_job {
    const vkrefit_module *module;
    const void *code; /* where there is no module yet */
    size_t code_size;
    const vkrefit_rewrite_params *given;
    vkrefit_rewrite_params params;
    owned_output *result;
} rewrite_job;

static void read_params(vkr_arena *arena, rewrite_job *job)
{
    const vkrefit_rewrite_params *params = &job->params;
    vkr_read_params(arena, &job->params, sizeof job->params, job->given);
    if (params->flags >= 2 * VKREFIT_REWRITE_WRAP_ARITHMETIC ||
        (unsigned)params->fp64 > VKREFIT_FP64_F32 || (unsigned)params->int64 > VKREFIT_INT64_EXACT)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0,
                 "flags, fp64 or int64 has an unknown value");
}

static owned_output *allocate_output(vkr_arena *arena, rewrite_job *job, uint32_t words,
                                     size_t extra)
{
    size_t size = sizeof(owned_output) + words * sizeof(uint32_t) + extra;
    owned_output *result = job->result = arena->allocator.allocate(arena->allocator.user, size);
    if (!result)
        vkr_fail(arena, VKREFIT_ERROR_OUT_OF_MEMORY, 0, "out of memory");
    result->allocator = arena->allocator;
    result->output = (vkrefit_output){.code = result->code, .code_size = words * sizeof(uint32_t)};
    result->output.instructions_in = result->output.instructions_out =
        job->module->ir.parsed_count - 1;
    return result;
}

static void give_input_back(vkr_arena *arena, rewrite_job *job)
{
    const vkr_ir *ir = &job->module->ir;
    size_t reason_size = ir->opaque ? strlen(ir->opaque) + 1 : 0;
    owned_output *result = allocate_output(arena, job, ir->input_words, reason_size);
    vkr_emit_input(ir, result->code);
    if (ir->opaque)
        result->output.passed_through =
            memcpy(result->code + ir->input_words, ir->opaque, reason_size);
}

static void parse_again(const vkr_ir *ir, vkr_ir *parsed)
{
    vkr_numbering numbering = vkr_number(ir);
    uint32_t *code = VKR_NEW_RAW(ir->arena, uint32_t, numbering.words + VKR_READ_AHEAD);
    vkr_emit(ir, &numbering, code);
    vkr_parse(ir->arena, code, numbering.words * sizeof *code, parsed);
    if (parsed->opaque)
        vkr_fail(ir->arena, VKREFIT_ERROR_UNSUPPORTED, 0, "cannot lower the module: %s",
                 parsed->opaque);
}

static void refuse_survivors(const vkr_ir *ir, uint32_t lowered)
{
    if (!(vkr_features_of_types(ir) & lowered))
        return;
    bool *is_wide = VKR_NEW(ir->arena, bool, ir->count);
    vkr_id culprit = 0;
    for (vkr_section section = VKR_GLOBALS; section <= VKR_BODY; section++) {
        VKR_EACH_ID (id, ir->sections[section]) {
            is_wide[id] = (vkr_feature_of_type(ir, id) & lowered) != 0;
            VKR_EACH_ID_OPERAND (at, ir, id)
                is_wide[id] |= is_wide[ir->alias[at.id]];
            culprit = is_wide[id] ? id : culprit;
            if (is_wide[id] && section == VKR_BODY)
                break;
        }
    }
    vkr_fail_at(ir, culprit, VKREFIT_ERROR_UNSUPPORTED, "its 64-bit type cannot be lowered");
}

static void lower(const vkrefit_rewrite_params *params, uint32_t lowered,
                  vkr_optimize_options options, vkr_ir *ir)
{
    vkr_arena *arena = ir->arena;
    const vkr_lower_options lowering = {
        .fp64 = lowered & VKREFIT_FEATURE_FLOAT64 ? params->fp64 : VKREFIT_FP64_KEEP,
        .int64 = lowered & VKREFIT_FEATURE_INT64 ? params->int64 : VKREFIT_INT64_KEEP,
        .has_khr_addresses = (params->flags & VKREFIT_REWRITE_KHR_ADDRESSES) != 0,
        .avoids_shifts = (params->flags & VKREFIT_REWRITE_AVOID_SHIFTS) != 0,
        .wraps_arithmetic = (params->flags & VKREFIT_REWRITE_WRAP_ARITHMETIC) != 0,
    };
    vkr_ir source, wide;
    arena->hides_offsets = true;
    parse_again(ir, &source);
    vkr_clone(arena, &source, &wide);
    vkr_lower(&source, &wide, &lowering);
    vkr_drop_removed(&wide);
    vkr_sort_globals(&wide);
    vkr_put_trailers_last(&wide);
    parse_again(&wide, &source);

    options.specialization = NULL;
    options.keep_specs = options.consumes = true;
    vkr_optimize(arena, vkr_analyze(&source), &options, ir);
    refuse_survivors(ir, options.lowered);
}

static void emit(vkr_arena *arena, rewrite_job *job, vkr_ir *ir)
{
    vkr_numbering numbering = vkr_number(ir);
    if (job->params.flags & VKREFIT_REWRITE_CANONICALIZE)
        vkr_canonicalize(ir, &numbering);
    owned_output *result =
        allocate_output(arena, job, numbering.words, VKR_READ_AHEAD * sizeof(uint32_t));
    result->output.instructions_out = numbering.instructions;
    vkr_emit(ir, &numbering, result->code);
}

static void rewrite(vkr_arena *arena, rewrite_job *job, bool consumes_module)
{
    const vkrefit_module *module = job->module;
    const vkrefit_rewrite_params *params = &job->params;
    uint32_t unwanted = (params->fp64 != VKREFIT_FP64_KEEP ? VKREFIT_FEATURE_FLOAT64 : 0u) |
                        (params->int64 != VKREFIT_INT64_KEEP ? VKREFIT_FEATURE_INT64 : 0u);
    bool must_lower = (module->ir.features & unwanted) != 0;
    bool optimizes = !(params->flags & VKREFIT_REWRITE_NO_OPTIMIZE);
    bool has_request = params->entry_point || params->stages ||
                       (params->flags & (VKREFIT_REWRITE_STRIP | VKREFIT_REWRITE_CANONICALIZE)) ||
                       (params->specialization && params->specialization->entry_count);
    if (module->ir.opaque && must_lower)
        vkr_fail(arena, VKREFIT_ERROR_UNSUPPORTED, 0, "cannot lower the module: %s",
                 module->ir.opaque);
    if (module->ir.opaque || !(optimizes || must_lower || has_request)) {
        give_input_back(arena, job);
        return;
    }

    const vkr_optimize_options options = {
        .entry_point = params->entry_point,
        .stages = params->stages,
        .specialization = params->specialization,
        .lowered = unwanted,
        .keep_specs = !optimizes || (params->flags & VKREFIT_REWRITE_KEEP_SPECS),
        .fold = optimizes,
        .consumes = consumes_module,
        .prune = optimizes || must_lower,
        .strip = (params->flags & VKREFIT_REWRITE_STRIP) != 0,
        .no_new_unrolling = (params->flags & VKREFIT_REWRITE_NO_NEW_UNROLLING) != 0,
    };
    vkr_ir ir;
    vkr_optimize(arena, module->analysis, &options, &ir);
    uint32_t lowered = must_lower ? vkr_features_of_types(&ir) & unwanted : 0;
    if (lowered)
        lower(params, lowered, options, &ir);
    emit(arena, job, &ir);
    job->result->output.emulated = lowered;
}

static void rewrite_module(vkr_arena *arena, void *argument)
{
    rewrite_job *job = argument;
    if (!job->module)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "the module is NULL");
    read_params(arena, job);
    const vkr_arena *source = &job->module->arena;
    vkr_arena_open(arena, job->params.allocator, source, source->footprint);
    rewrite(arena, job, false);
}

static void rewrite_code(vkr_arena *arena, void *argument)
{
    rewrite_job *job = argument;
    read_params(arena, job);
    vkr_arena_open(arena, job->params.allocator, NULL, 8 * job->code_size + 8192);
    job->module = vkr_make_module(arena, job->code, job->code_size);
    rewrite(arena, job, true);
}

static vkrefit_status run(void (*steps)(vkr_arena *, void *), rewrite_job *job,
                          vkrefit_output **output, vkrefit_error *error)
{
    vkr_arena arena;
    /* The output is allocated last, so no failure leaves one behind. */
    vkrefit_status status = vkr_arena_run(&arena, steps, job, error);
    vkr_arena_release(&arena);
    *output = job->result ? &job->result->output : NULL;
    return status;
}

vkrefit_status vkrefit_module_rewrite(const vkrefit_module *module,
                                      const vkrefit_rewrite_params *params, vkrefit_output **output,
                                      vkrefit_error *error)
{
    return run(rewrite_module, &(rewrite_job){.module = module, .given = params}, output, error);
}

vkrefit_status vkrefit_code_rewrite(const void *code, size_t code_size,
                                    const vkrefit_rewrite_params *params, vkrefit_output **output,
                                    vkrefit_error *error)
{
    rewrite_job job = {.code = code, .code_size = code_size, .given = params};
    return run(rewrite_code, &job, output, error);
}

void vkrefit_output_destroy(vkrefit_output *output)
{
    owned_output *owned = (owned_output *)output;
    if (owned)
        owned->allocator.release(owned->allocator.user, owned);
}
