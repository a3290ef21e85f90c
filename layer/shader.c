#include "shader.h"

#include "atomics.h"
#include "audit.h"
#include "float_controls.h"
#include "job.h"
#include "log.h"

#include <string.h>

_Static_assert(sizeof(vkrefit_spec_entry) == sizeof(VkSpecializationMapEntry),
               "the core takes Vulkan's entries as they are");

const void *shader_constant(const VkSpecializationInfo *info, const VkSpecializationMapEntry *entry)
{
    if (!info->pData || entry->offset > info->dataSize ||
        entry->size > info->dataSize - entry->offset)
        return NULL;
    return (const char *)info->pData + entry->offset;
}

static bool declares_barred(const struct device *device, const void *code, size_t size)
{
    return (vkrefit_code_features(code, size) & device->plan.barred) ||
           float_controls_declared(device->plan.barred_modes, code, size);
}

bool shader_is_barred(const struct device *device, const void *code, size_t size)
{
    return declares_barred(device, code, size) || atomics_are_barred(&device->plan, code, size);
}

static enum precision precision_of(const struct device *device, const struct shader *shader)
{
    const struct settings *settings = &device->instance->settings;
    if (!(device->plan.emulated & VKREFIT_FEATURE_FLOAT64))
        return PRECISION_EXACT;
    const struct shader_precision *own =
        settings_find_shader(settings, hash_text(shader->hash.low).digits);
    return own ? own->precision : settings->precision;
}

/* An address in a saved binary would lead nowhere in the next run. */
static bool may_hold_addresses(const struct job *job)
{
    return job->device->memory.is_enabled && !job->shader->may_be_saved;
}

static uint64_t place_table(void *device, const void *table, size_t size)
{
    return device_memory_share(device, table, size);
}

static uint64_t find_lock(void *user)
{
    const struct job *job = user;
    return atomics_lock(job->device, job->shader->may_be_saved);
}

/* Covers the constants' values, but not their layout or the padding between them. */
static struct key key_of_rewrite(const struct job *job)
{
    const struct device *device = job->device;
    const struct shader *shader = job->shader;
    const struct key parts[] = {shader->hash,
                                device->plan.common_salt,
                                {shader->stage, device->rewrite_flags},
                                {job->precision, may_hold_addresses(job)},
                                {job->audit_address, 0}};
    struct key key = key_extend(key_of_bytes(parts, sizeof parts), shader->entry_point,
                                strlen(shader->entry_point));
    if (shader->converted)
        key = key_extend(key, shader->converted, sizeof *shader->converted);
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

static vkrefit_specialization specialization_of(const struct shader *shader)
{
    const VkSpecializationInfo *info = shader->specialization;
    if (!info)
        return (vkrefit_specialization){0};
    return (vkrefit_specialization){info->mapEntryCount, (const void *)info->pMapEntries,
                                    info->dataSize, info->pData};
}

static void set_params(struct job *job)
{
    static const vkrefit_fp64 precisions[] = {
        [PRECISION_EXACT] = VKREFIT_FP64_EXACT,
        [PRECISION_FAST] = VKREFIT_FP64_FAST,
        [PRECISION_F32] = VKREFIT_FP64_F32,
    };
    static const vkrefit_compact compactions[] = {
        [COMPACT_AUTO] = VKREFIT_COMPACT_AUTO,
        [COMPACT_ALWAYS] = VKREFIT_COMPACT_ALWAYS,
        [COMPACT_NEVER] = VKREFIT_COMPACT_NEVER,
    };
    static const vkrefit_atomics64 atomics[] = {
        [ATOMICS_AUTO] = VKREFIT_ATOMICS64_AUTO,
        [ATOMICS_ON] = VKREFIT_ATOMICS64_ON,
        [ATOMICS_OFF] = VKREFIT_ATOMICS64_OFF,
    };
    const struct settings *settings = &job->device->instance->settings;
    const struct plan *plan = &job->device->plan;
    const struct double_attributes *converted = job->shader->converted;
    job->specialization = specialization_of(job->shader);
    job->table_memory = (vkrefit_table_memory){sizeof job->table_memory, job->device, place_table};
    job->lock_memory = (vkrefit_lock_memory){sizeof job->lock_memory, job, find_lock};
    job->target = *plan->target;
    job->target.atomics = plan->native_atomics;
    job->params = (vkrefit_rewrite_params){
        .struct_size = sizeof job->params,
        .entry_point = job->shader->entry_point,
        .stages = job->shader->stage,
        .flags = VKREFIT_REWRITE_LAST_SPECIALIZATION |
                 (plan->adds_floats ? VKREFIT_REWRITE_FLOAT_ATOMIC_ADD : 0) |
                 (settings->optimize ? 0 : VKREFIT_REWRITE_NO_OPTIMIZE) |
                 (settings->strip ? VKREFIT_REWRITE_STRIP : 0) |
                 (settings->dump_dir[0] ? VKREFIT_REWRITE_VERIFY : 0) |
                 (settings->log >= LEVEL_INFO ? VKREFIT_REWRITE_MEASURE : 0) |
                 job->device->rewrite_flags,
        .specialization = &job->specialization,
        .fp64 = plan->emulated & VKREFIT_FEATURE_FLOAT64 ? precisions[job->precision]
                                                         : VKREFIT_FP64_KEEP,
        .int64 = plan->emulated & VKREFIT_FEATURE_INT64 ? VKREFIT_INT64_EXACT : VKREFIT_INT64_KEEP,
        .allocator = &job->allocator,
        .target = &job->target,
        .atomics64 = atomics[settings->atomics64],
        .lock_memory = &job->lock_memory,
        .compact = compactions[settings->compact],
        .table_memory = may_hold_addresses(job) ? &job->table_memory : NULL,
        .double_attributes = converted ? converted->items : NULL,
        .double_attribute_count = converted ? converted->count : 0,
        .audit_address = job->audit_address,
    };
}

/* A module's code is parsed at its first use. Threads that race to it keep the first result. */
static vkrefit_module *parse(struct job *job)
{
    const struct shader *shader = job->shader;
    vkrefit_module *shared = atomic_load(shader->parsed);
    if (shared)
        return shared;
    vkrefit_allocator lasting = heap_for_core(&job->device->heap);
    vkrefit_parse_params params = {sizeof params, shader->code, shader->size, &lasting};
    vkrefit_module *own = NULL;
    vkrefit_module_parse(&params, &own, &job->error);
    if (!own || atomic_compare_exchange_strong(shader->parsed, &shared, own))
        return own;
    vkrefit_module_destroy(own);
    return shared;
}

vkrefit_status shader_reflect(struct device *device, const struct shader *shader, struct heap *heap,
                              vkrefit_reflection **reflection)
{
    *reflection = NULL;
    _Atomic(vkrefit_module *) own = NULL; /* for code that has nowhere to share it */
    struct shader parsable = *shader;
    parsable.parsed = shader->parsed ? shader->parsed : &own;
    struct job job = {device, &parsable, .allocator = heap_for_core(heap),
                      .specialization = specialization_of(shader)};
    const vkrefit_reflect_params params = {sizeof params, shader->entry_point, shader->stage,
                                           .specialization = &job.specialization,
                                           .allocator = &job.allocator};
    const vkrefit_module *module = parse(&job);
    vkrefit_status status =
        module ? vkrefit_module_reflect(module, &params, reflection, NULL) : job.error.status;
    vkrefit_module_destroy(own);
    return status;
}

static void fail(struct job *job, vkrefit_status status, const char *message)
{
    job->error = (vkrefit_error){.status = status};
    copy_text(job->error.message, sizeof job->error.message, message);
}

static struct rewritten *remember(const struct job *job)
{
    struct cache *cache = &job->device->cache;
    size_t size = job->output->code_size;
    struct rewritten *rewritten = cache_allocate(cache, job->key, sizeof *rewritten + size);
    if (!rewritten)
        return NULL;
    rewritten->hash = key_of_bytes(job->output->code, size);
    rewritten->size = size;
    memcpy(rewritten->code, job->output->code, size);
    return cache_add(cache, &rewritten->entry);
}

/* NULL: job->error says why. */
static struct rewritten *run(struct job *job)
{
    struct device *device = job->device;
    const struct shader *shader = job->shader;
    const vkrefit_module *module = shader->parsed ? parse(job) : NULL;
    if (module)
        vkrefit_module_rewrite(module, &job->params, &job->output, &job->error);
    else if (!shader->parsed)
        vkrefit_code_rewrite(shader->code, shader->size, &job->params, &job->output, &job->error);

    const vkrefit_output *output = job->output;
    struct rewritten *rewritten = NULL;
    if (!output)
        return NULL;
    if (declares_barred(device, output->code, output->code_size))
        fail(job, VKREFIT_ERROR_UNSUPPORTED,
             device->plan.emulated & VKREFIT_FEATURE_FLOAT64 ||
                     !(device->plan.barred & VKREFIT_FEATURE_FLOAT64)
                 ? "its OpCapability for a 64-bit type could not be removed"
                 : "it needs OpCapability Float64, which the device lacks, and fp64 is off");
    else if (output->passed_through)
        fail(job, VKREFIT_OK, output->passed_through);
    else if (!(rewritten = remember(job)))
        fail(job, VKREFIT_ERROR_OUT_OF_MEMORY, "out of memory");
    return rewritten;
}

VkResult shader_rewrite(struct device *device, const struct shader *shader, struct heap *heap,
                        struct rewritten **rewritten)
{
    const struct settings *settings = &device->instance->settings;
    struct job job = {device, shader, precision_of(device, shader),
                      .allocator = heap_for_core(heap)};
    job.audit_address = audit_address(device, shader, job.precision, &job.audit_trouble);
    job.key = key_of_rewrite(&job);
    *rewritten = cache_find(&device->cache, job.key);
    if (*rewritten) {
        job_report(&job, OUTCOME_CACHED);
        return VK_SUCCESS;
    }

    bool barred = shader->converted || shader_is_barred(device, shader->code, shader->size);
    if (barred || settings->optimize || settings->strip) {
        uint64_t start = platform_nanoseconds();
        set_params(&job);
        *rewritten = run(&job);
        job.nanoseconds = platform_nanoseconds() - start;
    }
    job_report(&job, *rewritten ? OUTCOME_REWRITTEN : barred ? OUTCOME_REFUSED : OUTCOME_UNCHANGED);
    vkrefit_output_destroy(job.output);
    if (*rewritten || !barred)
        return VK_SUCCESS;
    return job.error.status == VKREFIT_ERROR_OUT_OF_MEMORY ? VK_ERROR_OUT_OF_HOST_MEMORY
                                                           : VK_ERROR_UNKNOWN;
}
