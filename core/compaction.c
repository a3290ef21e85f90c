#include "compaction.h"

#include "compact/compact.h"

#include <inttypes.h>

enum {
    /* For a target that does not say. These suit the Adreno's compiler, the slowest of a GPU. */
    DEFAULT_BUDGET = 25000,
    DEFAULT_SLOW_COST = 70000,
    /* A few tenths of a second of compiling, for up to twice the speed of a regular tape. */
    PHRASE_BUDGET = 3300,
    /* See VKREFIT_BAD_AT_LONG_LOOPS. */
    MOST_LOOP_ROUNDS = 65000,
};

/* The stages below get this as their vkr_rewrite. */
typedef struct attempt {
    vkr_rewrite rewrite;
    vkrc_tape_options options;
    vkrc_tape_result tapes;
} attempt;

static void make_tapes(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    attempt *work = (attempt *)rewrite;
    work->tapes = vkr_make_tapes(source, out, &work->options);
}

static void outline(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    vkr_outline_stretches(source, out, ((const attempt *)rewrite)->options.budget);
}

static void make_machines(vkr_rewrite *rewrite, vkr_ir *source, vkr_ir *out)
{
    vkr_make_machines(source, out, ((const attempt *)rewrite)->options.budget);
}

static const vkr_stage taping = {"tapes", make_tapes, .edits_clone = true};
static const vkr_stage outlining = {"outline", outline, .edits_clone = true};
static const vkr_stage sharing = {"machines", make_machines, .edits_clone = true};

static attempt run(const vkr_rewrite *plain, vkrc_tape_options options, const vkr_stage *sweeping)
{
    attempt work = {*plain, .options = options};
    vkr_run_stage(&work.rewrite, &taping);
    if (options.shares_interpreter) {
        vkr_run_stage(&work.rewrite, &outlining);
        vkr_run_stage(&work.rewrite, &sharing);
    }
    vkr_run_stage(&work.rewrite, sweeping);
    work.rewrite.cost.total = vkr_measure(&work.rewrite.ir).total;
    work.rewrite.table_address = work.tapes.table_address;
    return work;
}

/* Keeps only the figures. */
static attempt try_out(const vkr_rewrite *plain, vkrc_tape_options options,
                       const vkr_stage *sweeping)
{
    const vkr_arena earlier = *plain->arena;
    attempt work = run(plain, options, sweeping);
    vkr_arena_rewind(plain->arena, &earlier);
    work.rewrite.ir = (vkr_ir){0};
    return work;
}

static uint64_t budget_of(const vkr_request *request)
{
    if (request->params.compact == VKREFIT_COMPACT_ALWAYS)
        return 0;
    return request->target.inline_budget ? request->target.inline_budget : DEFAULT_BUDGET;
}

static uint64_t slow_cost_of(const vkrefit_target *target)
{
    return target->slow_cost ? target->slow_cost : DEFAULT_SLOW_COST;
}

bool vkr_should_compact(const vkr_rewrite *lowered)
{
    return lowered->request->params.compact != VKREFIT_COMPACT_NEVER &&
           lowered->cost.total > budget_of(lowered->request);
}

static bool caps_loops(const vkr_request *request)
{
    return (request->target.weaknesses & VKREFIT_BAD_AT_LONG_LOOPS) != 0;
}

static uint64_t pretend_to_place(void *user, const void *table, size_t size)
{
    (void)user, (void)table;
    return size;
}

/* A driver may run all of a machine in each of its rounds, so machines are for what tapes alone
 * leave slow to compile. The trials are not reported, and place no table. */
static attempt best_trial(const vkr_rewrite *plain, const vkr_stage *sweeping)
{
    vkr_request quiet = *plain->request;
    quiet.observer = (vkrefit_observer){0};
    vkr_rewrite start = *plain;
    start.request = &quiet;

    const uint64_t budget = budget_of(&quiet);
    const vkrefit_table_memory nowhere = {.place = pretend_to_place};
    const vkrc_tape_options own = {budget, .memory = &nowhere, .only_routines = caps_loops(&quiet)};
    const attempt tapes = try_out(&start, own, sweeping);
    if (tapes.rewrite.cost.total <= (budget ? slow_cost_of(&quiet.target) : 0) ||
        caps_loops(&quiet))
        return tapes;
    const vkrc_tape_options shared = {budget, .shares_interpreter = true, .memory = &nowhere,
                                      .only_routines = true};
    const attempt machines = try_out(&start, shared, sweeping);
    return machines.rewrite.cost.total / 2 < tapes.rewrite.cost.total / 3 ? machines : tapes;
}

/* Why the target would not run the loops that compaction adds to their end, or NULL. */
static const char *objection_to(const attempt *work, const vkr_request *request)
{
    if (caps_loops(request) && work->tapes.loop_rounds > MOST_LOOP_ROUNDS)
        return "it allows an invocation only 65,535 loop rounds, unlike lavapipe 26.2";
    if ((request->target.weaknesses & VKREFIT_BAD_AT_HELPER_LOOPS) && work->tapes.needs_helpers)
        return "its loops do not wait for the helper invocations that derivatives need";
    return NULL;
}

void vkr_compact(vkr_rewrite *lowered, const vkr_rewrite *plain, const vkr_stage *sweeping)
{
    const vkr_request *request = lowered->request;
    if (!vkr_result_seems_valid(plain) || vkr_measure(&plain->ir).is_recursive)
        return;
    attempt best = best_trial(plain, sweeping);
    if (!best.tapes.has_tapes && !best.options.shares_interpreter)
        return;
    if (budget_of(request) && best.rewrite.cost.total / 3 > lowered->cost.total / 4)
        return;
    const char *objection = objection_to(&best, request);
    if (objection) {
        vkr_warn(lowered->arena,
                 "the shader is not compacted, as this driver would get it wrong: %s", objection);
        return;
    }
    best.options.memory = &request->table_memory;
    if (best.rewrite.cost.total + PHRASE_BUDGET <= slow_cost_of(&request->target))
        best.options.phrase_budget = PHRASE_BUDGET;
    best = run(plain, best.options, sweeping);

    vkr_cost_report cost = lowered->cost;
    cost.total = best.rewrite.cost.total;
    *lowered = best.rewrite;
    lowered->cost = cost;
}

static const char *remedy(const vkr_rewrite *rewrite)
{
    const vkrefit_rewrite_params *params = &rewrite->request->params;
    if (params->compact == VKREFIT_COMPACT_NEVER)
        return "compact=auto";
    if ((rewrite->lowered & VKREFIT_FEATURE_FLOAT64) && params->fp64 == VKREFIT_FP64_EXACT)
        return "precision=fast, or splitting the shader,";
    return "splitting the shader";
}

void vkr_judge_cost(const vkr_rewrite *rewrite)
{
    const vkrefit_target *target = &rewrite->request->target;
    const uint64_t cost = rewrite->cost.total;
    if (target->fatal_cost && cost > target->fatal_cost)
        vkr_fail(rewrite->arena, VKREFIT_ERROR_LIMIT, 0,
                 "the shader has %" PRIu64
                 " instructions after inlining, which is over the limit of %" PRIu64
                 " that this driver is known to survive; %s would make them fewer",
                 cost, target->fatal_cost, remedy(rewrite));
    if (cost > slow_cost_of(target))
        vkr_warn(rewrite->arena,
                 "the driver may take a long time to compile %" PRIu64
                 " instructions after inlining; %s would shorten that",
                 cost, remedy(rewrite));
}
