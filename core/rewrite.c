/* The stages of a rewrite, and the public functions that run them. */
#include "atomics/atomics.h"
#include "audit/audit.h"
#include "compaction.h"
#include "lower/lower.h"
#include "lower/native.h"
#include "module/double_functions.h"
#include "output.h"
#include "passes/optimize.h"
#include "reshape/reshape.h"
#include "stage.h"

/* ---- The stages ---- */

static void optimize(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    const vkr_request *request = rewrite->request;
    const bool optimizes = !vkr_asks_for(request, VKREFIT_REWRITE_NO_OPTIMIZE);
    const vkr_optimize_options options = {
        .entry_point = request->params.entry_point,
        .stages = request->params.stages,
        .specialization = source ? NULL : request->params.specialization,
        .lowered = request->unwanted,
        .rounds_doubles = request->params.fp64 > VKREFIT_FP64_EXACT,
        .keep_specs = source || !optimizes || vkr_asks_for(request, VKREFIT_REWRITE_KEEP_SPECS),
        .is_last_specialization = vkr_asks_for(request, VKREFIT_REWRITE_LAST_SPECIALIZATION),
        .fold = optimizes,
        .prune = optimizes || source || (rewrite->features & request->unwanted),
        .strip = vkr_asks_for(request, VKREFIT_REWRITE_STRIP),
        .consumes = source || rewrite->code,
        .weaknesses = request->target.weaknesses,
    };
    const vkr_analysis *analysis = source ? vkr_analyze(source) : rewrite->module->analysis;
    rewrite->has_more_to_fold = vkr_optimize(rewrite->arena, analysis, &options, out);
}

static void convert_attributes(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    const vkrefit_rewrite_params *params = &rewrite->request->params;
    if (vkr_convert_attributes(source, out, params->double_attributes,
                               params->double_attribute_count))
        rewrite->features |= VKREFIT_FEATURE_FLOAT64;
}

static void specialize_calls(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    enum {
        FREE_GROWTH = 2000
    };
    const uint32_t given = rewrite->module->ir.parsed_count;
    rewrite->has_more_to_fold = vkr_specialize_calls(source, out, given + given / 2 + FREE_GROWTH);
}

static void promote(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    vkr_promote_locals(source, out, rewrite->request->unwanted | VKREFIT_FEATURE_FLOAT64);
}

static vkr_atomics_options atomics_options(const vkr_request *request)
{
    return (vkr_atomics_options){request->params.atomics64, request->unwanted,
                                 vkr_asks_for(request, VKREFIT_REWRITE_FLOAT_ATOMIC_ADD),
                                 &request->target, &request->lock_memory};
}

static void emulate_atomics(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    const vkr_atomics_options options = atomics_options(rewrite->request);
    rewrite->lock_address = vkr_emulate_atomics(source, out, &options);
}

static void link_functions(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    vkr_link_native_functions(source, out, &rewrite->request->target);
}

static void thaw(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    vkr_thaw_constants(source, out, rewrite->lowered);
}

static void audit(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    const vkrefit_rewrite_params *params = &rewrite->request->params;
    vkr_add_audit(source, out, params->fp64, params->audit_address);
}

static bool limits_range(const vkr_rewrite *rewrite)
{
    return (rewrite->lowered & VKREFIT_FEATURE_FLOAT64) &&
           rewrite->request->params.fp64 != VKREFIT_FP64_EXACT;
}

static void lower(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    const vkrefit_rewrite_params *params = &rewrite->request->params;
    const vkr_lower_options options = {
        .fp64 = rewrite->lowered & VKREFIT_FEATURE_FLOAT64 ? params->fp64 : VKREFIT_FP64_KEEP,
        .int64 = rewrite->lowered & VKREFIT_FEATURE_INT64 ? params->int64 : VKREFIT_INT64_KEEP,
        .target = &rewrite->request->target,
        .uses_few_kinds = rewrite->uses_few_kinds,
    };
    if (limits_range(rewrite))
        vkr_warn_of_constants(source, params->fp64);
    vkr_lower(source, out, &options);
}

/* A lowering cannot take every valid module, and leaves the instruction that it could not take. */
static void clean_up(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    optimize(rewrite, source, out);
    vkr_fault survivor = vkr_find_broken_property(out, VKR_TYPES_ARE_NARROW, rewrite->lowered);
    if (survivor.what)
        vkr_fail_at(out, survivor.at, VKREFIT_ERROR_UNSUPPORTED, "%s", survivor.what);
}

/* Folding would undo some of what compaction does, such as its use of variables. */
static void sweep(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    const vkr_optimize_options options = {
        .lowered = rewrite->request->unwanted, .keep_specs = true, .prune = true, .consumes = true};
    vkr_optimize(rewrite->arena, vkr_analyze(source), &options, out);
}

static void latch(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    (void)rewrite;
    vkr_latch_loop_inputs(source, out);
}

static const vkr_stage specializing = {"specialize", optimize, .edits_clone = false};
static const vkr_stage converting_attributes = {"attributes", convert_attributes,
                                                .edits_clone = true};
static const vkr_stage specializing_calls = {"calls", specialize_calls, .edits_clone = true};
static const vkr_stage promoting = {"promote", promote, .edits_clone = true};
static const vkr_stage folding = {"fold", optimize, .edits_clone = false};
static const vkr_stage emulating_atomics = {"atomics", emulate_atomics, .edits_clone = true};
static const vkr_stage linking_functions = {"functions", link_functions, .edits_clone = true};
static const vkr_stage thawing = {"thaw", thaw, .edits_clone = true,
                                  .leaves = VKR_WIDE_CONSTANTS_ARE_FROZEN};
static const vkr_stage auditing = {"audit", audit, .edits_clone = true};
static const vkr_stage lowering = {"lower", lower, .edits_clone = true,
                                   .assumes = VKR_WIDE_CONSTANTS_ARE_FROZEN};
static const vkr_stage cleaning_up = {"clean-up", clean_up, .leaves = VKR_TYPES_ARE_NARROW};
static const vkr_stage sweeping = {"sweep", sweep, .leaves = VKR_TYPES_ARE_NARROW};
static const vkr_stage latching = {"latch", latch, .edits_clone = true};

/* ---- Their order ---- */

/* Those of `wanted` that the module still has. */
static uint32_t remaining_features(const vkr_rewrite *rewrite, uint32_t wanted)
{
    return rewrite->features & wanted ? vkr_features_of_types(&rewrite->ir) & wanted : 0;
}

/* A driver does this itself, but only after we have emulated what it would have dropped. So it is
 * done for modules with doubles or lowered types, and for a flag that may prune a callee. Each
 * round carries constants one call deeper, and holds memory until the rewrite ends. */
static void carry_constants(vkr_rewrite *rewrite)
{
    enum {
        MAX_ROUNDS = 6,
        MAX_INSTRUCTIONS_IN_ALL = 1 << 19,
    };
    const bool has_wide =
        remaining_features(rewrite, rewrite->request->unwanted | VKREFIT_FEATURE_FLOAT64) != 0;
    if (!(has_wide || rewrite->has_more_to_fold) ||
        vkr_asks_for(rewrite->request, VKREFIT_REWRITE_NO_OPTIMIZE))
        return;
    const uint32_t affordable = MAX_INSTRUCTIONS_IN_ALL / rewrite->module->ir.parsed_count;
    for (uint32_t round = 0; round < MAX_ROUNDS && round < affordable; round++) {
        vkr_run_stage(rewrite, &specializing_calls);
        if (round > 0 && !rewrite->has_more_to_fold)
            return;
        if (has_wide)
            vkr_run_stage(rewrite, &promoting);
        vkr_run_stage(rewrite, &folding);
        if (rewrite->ir.function_count == 1 || !(has_wide || rewrite->has_more_to_fold))
            return;
    }
}

typedef struct lowerings {
    vkr_rewrite *inlined, plain;
} lowerings;

/* Compaction wants another lowering than inlining does, and only the first tells if it is needed.
 */
static void compact(void *argument)
{
    lowerings *both = argument;
    const uint32_t warning_count = both->plain.arena->warning_count;
    both->plain.uses_few_kinds = true;
    vkr_run_stage(&both->plain, &lowering);
    vkr_run_stage(&both->plain, &cleaning_up);
    both->plain.arena->warning_count = warning_count;
    vkr_compact(both->inlined, &both->plain, &sweeping);
}

static void emulate(vkr_rewrite *rewrite)
{
    lowerings both = {rewrite, *rewrite};
    vkr_run_stage(rewrite, &lowering);
    vkr_run_stage(rewrite, &cleaning_up);
    rewrite->cost = vkr_report_cost(&rewrite->ir);
    if (vkr_should_compact(rewrite) && !vkr_arena_try(rewrite->arena, compact, &both))
        vkr_warn(rewrite->arena, "the shader is too large to compact");
    vkr_judge_cost(rewrite);
}

static bool has_loops(const vkr_ir *ir)
{
    VKR_EACH_ID (id, ir->sections[VKR_BODY])
        if (vkr_op(ir, id) == SpvOpLoopMerge)
            return true;
    return false;
}

static void run_stages(vkr_rewrite *rewrite)
{
    const vkr_request *request = rewrite->request;
    rewrite->features = rewrite->module->ir.features;
    vkr_run_stage(rewrite, &specializing);
    if (request->params.double_attribute_count) {
        vkr_run_stage(rewrite, &converting_attributes);
        vkr_run_stage(rewrite, &folding);
    }
    carry_constants(rewrite);
    const vkr_atomics_options atomics = atomics_options(request);
    if (vkr_needs_atomics_stage(&rewrite->ir, rewrite->features, &atomics)) {
        vkr_run_stage(rewrite, &emulating_atomics);
        vkr_run_stage(rewrite, &folding);
    }
    if (rewrite->needs_native_functions)
        vkr_run_stage(rewrite, &linking_functions);
    rewrite->lowered = remaining_features(rewrite, request->unwanted);
    if (rewrite->lowered) {
        if (vkr_find_broken_property(&rewrite->ir, thawing.leaves, rewrite->lowered).what)
            vkr_run_stage(rewrite, &thawing);
        if (request->params.audit_address && limits_range(rewrite))
            vkr_run_stage(rewrite, &auditing);
        emulate(rewrite);
    } else if (vkr_asks_for(request, VKREFIT_REWRITE_MEASURE)) {
        rewrite->cost = vkr_report_cost(&rewrite->ir);
    }
    if ((request->target.weaknesses & VKREFIT_BAD_AT_DIVERGENT_EXITS) && has_loops(&rewrite->ir))
        vkr_run_stage(rewrite, &latching);
}

static vkrefit_output *checked_output(vkr_rewrite *rewrite)
{
    const bool canonicalizes = vkr_asks_for(rewrite->request, VKREFIT_REWRITE_CANONICALIZE);
    /* The optimizer alone has the check that emitting makes, as its speed matters most. */
    if (rewrite->last_stage != &specializing) {
        const vkr_emitted verified = vkr_verify_result(rewrite);
        if (!canonicalizes)
            return vkr_output_of_emitted(rewrite->arena, verified, &rewrite->cost);
    }
    vkr_numbering numbering = vkr_number(&rewrite->ir);
    if (canonicalizes)
        vkr_canonicalize(&rewrite->ir, &numbering);
    return vkr_output_of(&rewrite->ir, &numbering, &rewrite->cost);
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
           !vkr_asks_for(request, VKREFIT_REWRITE_STRIP | VKREFIT_REWRITE_CANONICALIZE |
                                      VKREFIT_REWRITE_FLOAT_ATOMIC_ADD) &&
           !params->entry_point && !params->stages && params->atomics64 != VKREFIT_ATOMICS64_ON &&
           !(params->specialization && params->specialization->entry_count);
}

static vkrefit_output *rewritten(vkr_arena *arena, const job *work)
{
    const vkr_request *request = &work->request;
    const vkr_ir *input = &work->module->ir;
    const bool needs_native_functions =
        request->params.fp64 == VKREFIT_FP64_KEEP && vkr_has_double_functions(input);
    bool must_lower = (input->features & request->unwanted) || needs_native_functions ||
                      request->params.double_attribute_count;
    if (input->opaque && must_lower)
        vkr_fail(arena, VKREFIT_ERROR_UNSUPPORTED, 0, "cannot lower the module: %s", input->opaque);
    if (input->opaque || (!must_lower && asks_for_no_change(request)))
        return vkr_output_of_input(arena, input);

    vkr_rewrite rewrite = {arena, request, work->module, work->code, .code_size = work->code_size};
    rewrite.needs_native_functions = needs_native_functions;
    run_stages(&rewrite);
    vkrefit_output *output = checked_output(&rewrite);
    output->emulated = rewrite.lowered;
    output->table_address = rewrite.table_address;
    output->lock_address = rewrite.lock_address;
    return output;
}

/* Enough for most rewrites. With so few sizes, malloc tends to give back the block of the last
 * call, which is still in the cache. */
static size_t chunk_size_for(size_t code_size)
{
    size_t size = 60 << 10;
    while (size / 16 < code_size && size < 1 << 20)
        size *= 2;
    return size;
}

static void rewrite_module(vkr_arena *arena, void *argument)
{
    job *work = argument;
    if (!work->module)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "the module is NULL");
    vkr_read_request(arena, work->given, &work->request);
    const vkr_arena *source = &work->module->arena;
    vkr_arena_prefetch(source);
    vkr_arena_open(arena, work->request.params.allocator, source,
                   chunk_size_for(work->module->ir.input_words * sizeof(uint32_t)));
    work->output = rewritten(arena, work);
}

static void rewrite_code(vkr_arena *arena, void *argument)
{
    job *work = argument;
    vkr_read_request(arena, work->given, &work->request);
    vkr_arena_open(arena, work->request.params.allocator, NULL, chunk_size_for(work->code_size));
    work->module = vkr_make_module(arena, work->code, work->code_size);
    work->output = rewritten(arena, work);
}

static vkrefit_status run_once(void (*steps)(vkr_arena *, void *), job *work,
                               vkrefit_output **output, vkrefit_error *error)
{
    vkr_arena arena;
    vkrefit_status status = vkr_arena_run(&arena, steps, work, error);
    if (work->output)
        work->output->instructions_in = work->module->ir.parsed_count - 1;
    vkr_arena_release(&arena);
    *output = work->output;
    return status;
}

/* A refusal should say where, which stripping has made impossible by then. */
static void explain_without_stripping(void (*steps)(vkr_arena *, void *), job work,
                                      vkrefit_error *error)
{
    vkrefit_rewrite_params params = work.request.params;
    params.struct_size = sizeof params;
    params.flags &= ~(uint32_t)VKREFIT_REWRITE_STRIP;
    params.observer = NULL;
    params.table_memory = NULL;
    work.given = &params;
    vkrefit_output *unwanted = NULL;
    vkrefit_error again;
    if (run_once(steps, &work, &unwanted, &again) == VKREFIT_ERROR_UNSUPPORTED)
        *error = again;
    vkrefit_output_destroy(unwanted);
}

static vkrefit_status run(void (*steps)(vkr_arena *, void *), job *work, vkrefit_output **output,
                          vkrefit_error *error)
{
    vkrefit_status status = run_once(steps, work, output, error);
    if (status == VKREFIT_ERROR_UNSUPPORTED && error && work->request.unwanted &&
        vkr_asks_for(&work->request, VKREFIT_REWRITE_STRIP))
        explain_without_stripping(steps, *work, error);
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
    vkr_prefetch(code, code ? code_size : 0);
    return run(rewrite_code, &(job){.code = code, .code_size = code_size, .given = params}, output,
               error);
}
