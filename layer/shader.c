#include "shader.h"

#include "log.h"

#include <inttypes.h>
#include <string.h>

_Static_assert(sizeof(vkrefit_spec_entry) == sizeof(VkSpecializationMapEntry),
               "the core takes Vulkan's entries as they are");

/* One rewrite, from the miss in the cache on. */
struct job {
    struct device *device;
    const struct shader *shader;
    struct key key;
    vkrefit_allocator allocator;
    vkrefit_specialization specialization;
    vkrefit_rewrite_params params;
    vkrefit_output *output;
    vkrefit_error error;
    uint64_t nanoseconds;
};

static const char *stage_name(VkShaderStageFlagBits stage)
{
    static const char *const names[] = {
        "vertex",      "tess-control", "tess-eval",    "geometry", "fragment",
        "compute",     "task",         "mesh",         "raygen",   "any-hit",
        "closest-hit", "miss",         "intersection", "callable",
    };
    for (uint32_t bit = 0; bit < sizeof names / sizeof *names; bit++)
        if ((uint32_t)stage == 1U << bit)
            return names[bit];
    return "stage";
}

const void *shader_constant(const VkSpecializationInfo *info, const VkSpecializationMapEntry *entry)
{
    if (!info->pData || entry->offset > info->dataSize ||
        entry->size > info->dataSize - entry->offset)
        return NULL;
    return (const char *)info->pData + entry->offset;
}

bool shader_is_barred(const struct device *device, const void *code, size_t size)
{
    return (vkrefit_code_features(code, size) & device->plan.barred) != 0;
}

/* Covers the constants' values, but not their layout or the padding between them. */
static struct key key_of_rewrite(const struct device *device, const struct shader *shader)
{
    const struct key parts[] = {shader->hash, device->plan.salt, {shader->stage, 0}};
    struct key key = key_extend(key_of_bytes(parts, sizeof parts), shader->entry_point,
                                strlen(shader->entry_point));
    const VkSpecializationInfo *info = shader->specialization;
    for (uint32_t i = 0; info && i < info->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &info->pMapEntries[i];
        const void *value = shader_constant(info, entry);
        uint64_t constant[] = {entry->constantID, value ? entry->size : UINT64_MAX, 0};
        if (value && entry->size <= sizeof constant[2])
            memcpy(&constant[2], value, entry->size);
        key = key_extend(key, constant, sizeof constant);
    }
    return key;
}

static void set_params(struct job *job)
{
    static const vkrefit_fp64 precisions[] = {
        [PRECISION_EXACT] = VKREFIT_FP64_EXACT,
        [PRECISION_FAST] = VKREFIT_FP64_FAST,
        [PRECISION_F32] = VKREFIT_FP64_F32,
    };
    const struct settings *settings = &job->device->instance->settings;
    const struct plan *plan = &job->device->plan;
    const VkSpecializationInfo *info = job->shader->specialization;
    if (info)
        job->specialization = (vkrefit_specialization){
            info->mapEntryCount, (const void *)info->pMapEntries, info->dataSize, info->pData};
    job->params = (vkrefit_rewrite_params){
        .struct_size = sizeof job->params,
        .entry_point = job->shader->entry_point,
        .stages = job->shader->stage,
        .flags = (settings->optimize ? 0 : VKREFIT_REWRITE_NO_OPTIMIZE) |
                 (settings->strip ? VKREFIT_REWRITE_STRIP : 0) | job->device->rewrite_flags,
        .specialization = &job->specialization,
        .fp64 = plan->emulated & VKREFIT_FEATURE_FLOAT64 ? precisions[settings->precision]
                                                         : VKREFIT_FP64_KEEP,
        .int64 = plan->emulated & VKREFIT_FEATURE_INT64 ? VKREFIT_INT64_EXACT : VKREFIT_INT64_KEEP,
        .allocator = &job->allocator,
    };
}

/* A module's code is parsed at its first use. Threads that race to it keep the first result. */
static vkrefit_module *parse(struct job *job)
{
    const struct shader *shader = job->shader;
    vkrefit_module *shared = shader->parsed ? atomic_load(shader->parsed) : NULL;
    if (shared)
        return shared;
    vkrefit_allocator lasting = heap_for_core(&job->device->heap);
    vkrefit_parse_params params = {sizeof params, shader->code, shader->size,
                                   shader->parsed ? &lasting : &job->allocator};
    vkrefit_module *own = NULL;
    vkrefit_module_parse(&params, &own, &job->error);
    if (!own || !shader->parsed || atomic_compare_exchange_strong(shader->parsed, &shared, own))
        return own;
    vkrefit_module_destroy(own);
    return shared;
}

static void fail(struct job *job, vkrefit_status status, const char *message)
{
    job->error = (vkrefit_error){.status = status};
    copy_text(job->error.message, sizeof job->error.message, message);
}

/* NULL: job->error says why. */
static struct rewritten *run(struct job *job)
{
    struct device *device = job->device;
    vkrefit_module *module = parse(job);
    if (module)
        vkrefit_module_rewrite(module, &job->params, &job->output, &job->error);
    if (!job->shader->parsed)
        vkrefit_module_destroy(module);

    const vkrefit_output *output = job->output;
    struct rewritten *rewritten = NULL;
    if (!output)
        return NULL;
    if (shader_is_barred(device, output->code, output->code_size))
        fail(job, VKREFIT_ERROR_UNSUPPORTED,
             device->plan.emulated & VKREFIT_FEATURE_FLOAT64 ||
                     !(device->plan.barred & VKREFIT_FEATURE_FLOAT64)
                 ? "its OpCapability for a 64-bit type could not be removed"
                 : "it needs OpCapability Float64, which the device lacks, and fp64 is off");
    else if (output->passed_through)
        fail(job, VKREFIT_OK, output->passed_through);
    else if (!(rewritten = cache_add(&device->cache, job->key, output->code, output->code_size)))
        fail(job, VKREFIT_ERROR_OUT_OF_MEMORY, "out of memory");
    return rewritten;
}

/* ---- Telling what happened ---- */

static void say(const struct job *job, enum log_level level, const char *id, const char *verb,
                const char *detail)
{
    const struct shader *shader = job->shader;
    bool named = shader->name[0];
    VkDebugUtilsObjectNameInfoEXT object = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = VK_OBJECT_TYPE_SHADER_MODULE,
        .objectHandle = HANDLE_BITS(shader->module),
        .pObjectName = named ? shader->name : NULL,
    };
    log_about(job->device->instance, level, shader->module ? &object : NULL,
              "%s %s (%s \"%.200s\"%s%s%s): %s", verb, id, stage_name(shader->stage),
              shader->entry_point, named ? " of \"" : "", shader->name, named ? "\"" : "", detail);
}

static void say_rewritten(const struct job *job, const char *id)
{
    const vkrefit_output *output = job->output;
    bool fp64 = output->emulated & VKREFIT_FEATURE_FLOAT64;
    char detail[160];
    (void)snprintf(detail, sizeof detail,
                   "%" PRIu32 " -> %" PRIu32 " instructions in %.2f ms%s%s%s",
                   output->instructions_in, output->instructions_out,
                   (double)job->nanoseconds / 1e6, fp64 ? ", fp64 " : "",
                   fp64 ? settings_precision_name(job->device->instance->settings.precision) : "",
                   output->emulated & VKREFIT_FEATURE_INT64 ? ", int64 exact" : "");
    say(job, LEVEL_INFO, id, "rewrote", detail);
}

static void say_outcome(const struct job *job, enum outcome outcome, const char *id)
{
    const vkrefit_error *error = &job->error;
    char reason[sizeof error->message + 32];
    if (error->word_offset)
        (void)snprintf(reason, sizeof reason, "word %" PRIu32 ": %s", error->word_offset,
                       error->message);
    else
        copy_text(reason, sizeof reason, error->message);

    if (outcome == OUTCOME_REWRITTEN)
        say_rewritten(job, id);
    else if (outcome == OUTCOME_CACHED)
        say(job, LEVEL_DEBUG, id, "reused", "from the cache");
    else if (outcome == OUTCOME_REFUSED)
        say(job, LEVEL_ERROR, id, "refused", reason);
    else if (!job->params.struct_size)
        say(job, LEVEL_DEBUG, id, "passed on", "the settings ask for no change");
    else
        say(job, error->status == VKREFIT_OK ? LEVEL_INFO : LEVEL_WARN, id, "passed on", reason);
}

static void report(const struct job *job, enum outcome outcome)
{
    struct device *device = job->device;
    platform_acquire(&device->lock);
    device->outcomes[outcome]++;
    device->rewrite_nanoseconds += job->nanoseconds;
    platform_release(&device->lock);

    char id[17];
    (void)snprintf(id, sizeof id, "%016" PRIx64, job->key.low);
    say_outcome(job, outcome, id);
    if (outcome == OUTCOME_CACHED || !device->instance->settings.dump_dir[0])
        return;
    const struct shader *shader = job->shader;
    const vkrefit_rewrite_params *params = job->params.struct_size ? &job->params : NULL;
    if (outcome == OUTCOME_REWRITTEN)
        dump_shader(device->instance, id, shader, params, job->output->code,
                    job->output->code_size);
    else
        dump_shader(device->instance, id, shader, params,
                    outcome == OUTCOME_UNCHANGED ? shader->code : NULL, shader->size);
}

VkResult shader_rewrite(struct device *device, const struct shader *shader, struct heap *heap,
                        struct rewritten **rewritten)
{
    const struct settings *settings = &device->instance->settings;
    struct job job = {device, shader, key_of_rewrite(device, shader),
                      .allocator = heap_for_core(heap)};
    *rewritten = cache_find(&device->cache, job.key);
    if (*rewritten) {
        report(&job, OUTCOME_CACHED);
        return VK_SUCCESS;
    }

    bool barred = shader_is_barred(device, shader->code, shader->size);
    if (barred || settings->optimize || settings->strip) {
        uint64_t start = platform_nanoseconds();
        set_params(&job);
        *rewritten = run(&job);
        job.nanoseconds = platform_nanoseconds() - start;
    }
    report(&job, *rewritten ? OUTCOME_REWRITTEN : barred ? OUTCOME_REFUSED : OUTCOME_UNCHANGED);
    vkrefit_output_destroy(job.output);
    if (*rewritten || !barred)
        return VK_SUCCESS;
    return job.error.status == VKREFIT_ERROR_OUT_OF_MEMORY ? VK_ERROR_OUT_OF_HOST_MEMORY
                                                           : VK_ERROR_UNKNOWN;
}
