/* The stages of a rewrite, and the public functions that run them. */
#include "lower/lower.h"
#include "module/builder.h"
#include "module/order.h"
#include "output.h"
#include "passes/optimize.h"
#include "stage.h"

static vkr_optimize_options optimize_options(const vkr_rewrite *rewrite)
{
    const vkr_request *request = rewrite->request;
    bool optimizes = !vkr_asks_for(request, VKREFIT_REWRITE_NO_OPTIMIZE);
    return (vkr_optimize_options){
        .entry_point = request->params.entry_point,
        .stages = request->params.stages,
        .specialization = request->params.specialization,
        .lowered = request->unwanted,
        .keep_specs = !optimizes || vkr_asks_for(request, VKREFIT_REWRITE_KEEP_SPECS),
        .fold = optimizes,
        .prune = optimizes || (rewrite->module->ir.features & request->unwanted),
        .strip = vkr_asks_for(request, VKREFIT_REWRITE_STRIP),
        .consumes = rewrite->owns_module,
        .no_new_unrolling = (request->target.weaknesses & VKREFIT_BAD_AT_UNROLLING) != 0,
    };
}

static void optimize(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    vkr_optimize_options options = optimize_options(rewrite);
    if (source) {
        options.specialization = NULL;
        options.keep_specs = options.consumes = true;
    }
    vkr_optimize(rewrite->arena, source ? vkr_analyze(source) : rewrite->module->analysis, &options,
                 out);
}

static void lower(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    const vkrefit_rewrite_params *params = &rewrite->request->params;
    const vkr_lower_options options = {
        .fp64 = rewrite->lowered & VKREFIT_FEATURE_FLOAT64 ? params->fp64 : VKREFIT_FP64_KEEP,
        .int64 = rewrite->lowered & VKREFIT_FEATURE_INT64 ? params->int64 : VKREFIT_INT64_KEEP,
        .target = &rewrite->request->target,
    };
    vkr_clone(rewrite->arena, source, out);
    vkr_lower(source, out, &options);
    vkr_drop_removed(out);
    vkr_sort_globals(out);
    vkr_put_trailers_last(out);
}

/* A lowering cannot take every valid module, and leaves the instruction that it could not take. */
static void clean_up(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    optimize(rewrite, source, out);
    vkr_fault survivor = vkr_find_broken_property(out, VKR_TYPES_ARE_NARROW, rewrite->lowered);
    if (survivor.what)
        vkr_fail_at(out, survivor.at, VKREFIT_ERROR_UNSUPPORTED, "%s", survivor.what);
}

static const vkr_stage specializing = {"specialize", optimize,
                                       .leaves = VKR_WIDE_CONSTANTS_ARE_FROZEN};
static const vkr_stage lowering = {"lower", lower, .assumes = VKR_WIDE_CONSTANTS_ARE_FROZEN};
static const vkr_stage cleaning_up = {"clean-up", clean_up, .leaves = VKR_TYPES_ARE_NARROW};

static void run_stages(vkr_rewrite *rewrite)
{
    const uint32_t declared = rewrite->module->ir.features & rewrite->request->unwanted;
    vkr_run_stage(rewrite, &specializing);
    rewrite->lowered =
        declared ? vkr_features_of_types(&rewrite->ir) & rewrite->request->unwanted : 0;
    if (!rewrite->lowered) {
        if (vkr_asks_for(rewrite->request, VKREFIT_REWRITE_MEASURE))
            rewrite->cost = vkr_report_cost(&rewrite->ir);
        return;
    }
    vkr_run_stage(rewrite, &lowering);
    vkr_run_stage(rewrite, &cleaning_up);
    rewrite->cost = vkr_report_cost(&rewrite->ir);
    vkr_verify_result(rewrite);
}

/* ---- The public functions ---- */

typedef struct job {
    const vkrefit_module *module;
    const void *code; /* where there is no module yet */
    size_t code_size;
    const vkrefit_rewrite_params *given;
    vkr_request request;
    vkrefit_output *output;
} job;

static bool asks_for_no_change(const vkr_request *request)
{
    const vkrefit_rewrite_params *params = &request->params;
    return vkr_asks_for(request, VKREFIT_REWRITE_NO_OPTIMIZE) &&
           !vkr_asks_for(request, VKREFIT_REWRITE_STRIP | VKREFIT_REWRITE_CANONICALIZE) &&
           !params->entry_point && !params->stages &&
           !(params->specialization && params->specialization->entry_count);
}

static vkrefit_output *rewritten(vkr_arena *arena, const job *work, bool is_only_reader)
{
    const vkr_request *request = &work->request;
    const vkr_ir *input = &work->module->ir;
    bool must_lower = (input->features & request->unwanted) != 0;
    if (input->opaque && must_lower)
        vkr_fail(arena, VKREFIT_ERROR_UNSUPPORTED, 0, "cannot lower the module: %s", input->opaque);
    if (input->opaque || (!must_lower && asks_for_no_change(request)))
        return vkr_output_of_input(arena, input);

    bool may_verify = must_lower || vkr_asks_for(request, VKREFIT_REWRITE_VERIFY);
    vkr_rewrite rewrite = {arena, request, work->module,
                           .owns_module = is_only_reader && !may_verify};
    run_stages(&rewrite);

    vkr_numbering numbering = vkr_number(&rewrite.ir);
    if (vkr_asks_for(request, VKREFIT_REWRITE_CANONICALIZE))
        vkr_canonicalize(&rewrite.ir, &numbering);
    vkrefit_output *output = vkr_output_of(&rewrite.ir, &numbering, &rewrite.cost);
    output->emulated = rewrite.lowered;
    output->table_address = rewrite.table_address;
    return output;
}

static void rewrite_module(vkr_arena *arena, void *argument)
{
    job *work = argument;
    if (!work->module)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "the module is NULL");
    vkr_read_request(arena, work->given, &work->request);
    const vkr_arena *source = &work->module->arena;
    vkr_arena_open(arena, work->request.params.allocator, source, source->footprint);
    work->output = rewritten(arena, work, false);
}

static void rewrite_code(vkr_arena *arena, void *argument)
{
    job *work = argument;
    vkr_read_request(arena, work->given, &work->request);
    vkr_arena_open(arena, work->request.params.allocator, NULL, 8 * work->code_size + 8192);
    work->module = vkr_make_module(arena, work->code, work->code_size);
    work->output = rewritten(arena, work, true);
}

static vkrefit_status run(void (*steps)(vkr_arena *, void *), job *work, vkrefit_output **output,
                          vkrefit_error *error)
{
    vkr_arena arena;
    vkrefit_status status = vkr_arena_run(&arena, steps, work, error);
    if (work->output)
        work->output->instructions_in = work->module->ir.parsed_count - 1;
    vkr_arena_release(&arena);
    *output = work->output;
    return status;
}

vkrefit_status vkrefit_module_rewrite(const vkrefit_module *module,
                                      const vkrefit_rewrite_params *params, vkrefit_output **output,
                                      vkrefit_error *error)
{
    return run(rewrite_module, &(job){.module = module, .given = params}, output, error);
}

vkrefit_status vkrefit_code_rewrite(const void *code, size_t code_size,
                                    const vkrefit_rewrite_params *params, vkrefit_output **output,
                                    vkrefit_error *error)
{
    return run(rewrite_code, &(job){.code = code, .code_size = code_size, .given = params}, output,
               error);
}
