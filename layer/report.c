/* Tells what became of a shader stage. */
#include "job.h"
#include "log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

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
              "%s %s (%s \"%.200s\"%s%s%s): %s [shader %s]", verb, id, stage_name(shader->stage),
              shader->entry_point, named ? " of \"" : "", shader->name, named ? "\"" : "", detail,
              hash_text(shader->hash.low).digits);
}

/* Text that is cut where it no longer fits. */
struct detail {
    char text[1024];
};

__attribute__((format(printf, 2, 3))) static void append(struct detail *detail, const char *format,
                                                         ...)
{
    size_t used = strlen(detail->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail->text + used, sizeof detail->text - used, format, arguments);
    va_end(arguments);
}

static void append_cost(struct detail *detail, const vkrefit_output *output)
{
    append(detail, "; %" PRIu64 " after inlining", output->cost);
    if (output->cost != output->uncompacted_cost)
        append(detail, ", compacted from %" PRIu64, output->uncompacted_cost);
    for (uint32_t i = 0; i < output->costliest_count; i++) {
        const vkrefit_function_cost *function = output->costliest[i];
        char name[80];
        copy_text(name, sizeof name, function->name ? function->name : "a function without a name");
        append(detail, "%s %" PRIu64 " in ", i ? "," : ":", function->cost);
        if (function->copies > 1)
            append(detail, "%" PRIu64 " copies of ", function->copies);
        append(detail, "%s", name);
    }
}

static void say_rewritten(const struct job *job, const char *id)
{
    const vkrefit_output *output = job->output;
    struct detail detail = {""};
    append(&detail, "%" PRIu32 " -> %" PRIu32 " instructions in %.2f ms", output->instructions_in,
           output->instructions_out, (double)job->nanoseconds / 1e6);
    if (output->emulated & VKREFIT_FEATURE_FLOAT64)
        append(&detail, ", fp64 %s", settings_precision_name(job->precision));
    if (output->emulated & VKREFIT_FEATURE_INT64)
        append(&detail, ", int64 exact");
    append_cost(&detail, output);
    say(job, LEVEL_INFO, id, "rewrote", detail.text);
    for (uint32_t i = 0; i < output->warning_count; i++)
        say(job, LEVEL_WARN, id, "rewrote", output->warnings[i]);
    if (job->audit_trouble && (output->emulated & VKREFIT_FEATURE_FLOAT64))
        say(job, LEVEL_WARN, id, "cannot audit", job->audit_trouble);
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

void job_report(const struct job *job, enum outcome outcome)
{
    struct device *device = job->device;
    platform_acquire(&device->lock);
    device->outcomes[outcome]++;
    device->rewrite_nanoseconds += job->nanoseconds;
    platform_release(&device->lock);

    const struct hash_text text = hash_text(job->key.low);
    const char *id = text.digits;
    say_outcome(job, outcome, id);
    if (outcome != OUTCOME_CACHED && settings_find_shader(&device->instance->settings, id))
        say(job, LEVEL_WARN, id, "shader_precision has no effect on",
            "it takes the shader's hash, not this ID of one rewrite");
    if (outcome == OUTCOME_CACHED || !device->instance->settings.dump_dir[0])
        return;
    const struct shader *shader = job->shader;
    if (outcome == OUTCOME_REWRITTEN)
        dump_shader(job, id, job->output->code, job->output->code_size);
    else
        dump_shader(job, id, outcome == OUTCOME_UNCHANGED ? shader->code : NULL, shader->size);
}
