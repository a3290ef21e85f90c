#include "reflect/reflect.h"

#include "module/module.h"
#include "passes/optimize.h"

/* It lives in its own arena. */
typedef struct owned_reflection {
    vkrefit_reflection reflection;
    vkr_arena arena;
} owned_reflection;

typedef struct reflect_job {
    const vkrefit_module *module;
    const vkrefit_reflect_params *given;
    vkr_arena scratch;
    vkr_reflector reflector;
} reflect_job;

uint64_t vkr_specialized_bits(const vkr_reflector *r, vkr_id constant)
{
    const vkr_ir *ir = r->pruned.insts ? &r->pruned : &r->ir;
    uint64_t bits;
    return vkr_scalar_bits(ir, ir->alias ? ir->alias[constant] : constant, &bits) ? bits : 0;
}

static void read_params(vkr_arena *arena, reflect_job *job)
{
    vkrefit_reflect_params *params = &job->reflector.params;
    if (!job->module)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "the module is NULL");
    vkr_read_params(arena, params, sizeof *params, job->given);
    if (params->flags & ~(uint32_t)VKREFIT_REFLECT_CONSTANTS_ONLY)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "flags has an unknown value");
    if (job->module->ir.opaque)
        vkr_fail(arena, VKREFIT_ERROR_UNSUPPORTED, 0, "cannot look into the module: %s",
                 job->module->ir.opaque);
}

static void describe_module(vkr_arena *scratch, reflect_job *job)
{
    vkr_reflector *r = &job->reflector;
    bool constants_only = r->params.flags & VKREFIT_REFLECT_CONSTANTS_ONLY;
    r->ir = job->module->ir;
    r->ir.arena = scratch;
    r->described = VKR_NEW(scratch, void *, r->ir.count);
    r->result->spirv_version = r->ir.version;
    r->result->features = r->result->used_features = job->module->ir.features;
    if (!constants_only) {
        const vkr_optimize_options options = {
            .entry_point = r->params.entry_point,
            .stages = r->params.stages,
            .specialization = r->params.specialization,
            .fold = true,
            .prune = true,
            .strip = true,
        };
        vkr_optimize(scratch, job->module->analysis, &options, &r->pruned);
        r->result->used_features = vkr_features_of_types(&r->pruned);
    }
    vkr_reflect_types(r);
    vkr_reflect_constants(r);
    if (constants_only)
        return;
    vkr_reflect_variables(r);
    vkr_reflect_entry_points(r);
    vkr_reflect_usage(r);
}

static void reflect(vkr_arena *lasting, void *argument)
{
    reflect_job *job = argument;
    read_params(lasting, job);
    const vkr_arena *source = &job->module->arena;
    vkr_arena_open(lasting, job->reflector.params.allocator, source, source->footprint / 4);
    vkr_arena_fork(lasting, &job->scratch, source->footprint);
    vkrefit_reflection *result = &VKR_NEW(lasting, owned_reflection, 1)->reflection;
    result->entry_points = VKR_NEW(lasting, const vkrefit_entry_point *, 0);
    result->variables = VKR_NEW(lasting, const vkrefit_variable *, 0);
    result->functions = VKR_NEW(lasting, const vkrefit_function *, 0);
    job->reflector.result = result;
    job->reflector.lasting = lasting;
    describe_module(&job->scratch, job);
}

vkrefit_status vkrefit_module_reflect(const vkrefit_module *module,
                                      const vkrefit_reflect_params *params,
                                      vkrefit_reflection **reflection, vkrefit_error *error)
{
    reflect_job job = {.module = module, .given = params};
    vkr_arena lasting;
    *reflection = NULL;
    vkrefit_status status = vkr_arena_run(&lasting, reflect, &job, error);
    vkr_arena_release(&job.scratch);
    if (status != VKREFIT_OK) {
        vkr_arena_release(&lasting);
        return status;
    }
    *reflection = job.reflector.result;
    ((owned_reflection *)*reflection)->arena = lasting;
    return VKREFIT_OK;
}

void vkrefit_reflection_destroy(vkrefit_reflection *reflection)
{
    if (reflection)
        vkr_arena_release(&((owned_reflection *)reflection)->arena);
}
