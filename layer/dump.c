/* dump_dir: ID.in.spv, ID.out.spv, and ID.sh, which makes ID.again.spv as the layer made the out.
 */
#include "job.h"
#include "log.h"
#include "utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    PATH_SIZE = SETTINGS_PATH_SIZE + 64
};

/* Written under a name of its own and then renamed, as other threads and processes may be dumping
 * the same shader. */
struct dump_file {
    struct instance *instance;
    FILE *stream;
    char path[PATH_SIZE], temporary[PATH_SIZE];
};

static void make_folders(const char *folder)
{
    char path[SETTINGS_PATH_SIZE];
    copy_text(path, sizeof path, folder);
    for (char *c = path + 1; *c; c++) {
        char separator = *c;
        if (separator == '/' || separator == '\\') {
            *c = '\0';
            utf8_make_folder(path);
            *c = separator;
        }
    }
    utf8_make_folder(path);
}

static void complain(const struct dump_file *file)
{
    log_line(file->instance, LEVEL_WARN, "cannot write %s: %s", file->path, strerror(errno));
}

static bool begin_file(struct dump_file *file, const char *id, const char *suffix)
{
    static atomic_uint serial;
    const char *folder = file->instance->settings.dump_dir;
    (void)snprintf(file->path, sizeof file->path, "%s/%s%s", folder, id, suffix);
    (void)snprintf(file->temporary, sizeof file->temporary, "%s/.%" PRIu32 "-%u.part", folder,
                   platform_process_id(), serial++);
    file->stream = utf8_open(file->temporary, "wb");
    if (!file->stream)
        complain(file);
    return file->stream != NULL;
}

static bool end_file(struct dump_file *file)
{
    bool written = !ferror(file->stream);
    if (!fclose(file->stream) && written && utf8_replace(file->temporary, file->path))
        return true;
    complain(file);
    utf8_remove(file->temporary);
    return false;
}

static bool save(struct dump_file *file, const char *id, const char *suffix, const void *bytes,
                 size_t size)
{
    if (!begin_file(file, id, suffix))
        return false;
    (void)fwrite(bytes, 1, size, file->stream);
    return end_file(file);
}

static void write_constants(FILE *stream, const struct shader *shader)
{
    const VkSpecializationInfo *info = shader->specialization;
    for (uint32_t i = 0; info && i < info->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &info->pMapEntries[i];
        const void *value = shader_constant(info, entry);
        uint64_t bits = 0;
        if (!value || entry->size > sizeof bits)
            continue;
        memcpy(&bits, value, entry->size);
        (void)fprintf(stream, " --spec %" PRIu32 "=bits:0x%" PRIx64, entry->constantID, bits);
    }
}

static void write_quoted(FILE *stream, const char *text)
{
    (void)fputc('\'', stream);
    for (const char *c = text; *c; c++)
        (void)(*c == '\'' ? fputs("'\\''", stream) : fputc(*c, stream));
    (void)fputc('\'', stream);
}

static void write_options(FILE *stream, const struct job *job)
{
    static const char *const compactions[] = {"auto", "always", "never"};
    const vkrefit_rewrite_params *params = &job->params;
    (void)fputs(" --entry ", stream);
    write_quoted(stream, params->entry_point);
    (void)fprintf(stream, " --stage 0x%" PRIx32 " --ignore-unknown-specs", params->stages);
    write_constants(stream, job->shader);
    (void)fprintf(
        stream, " --fp64 %s --int64 %s --target %s --compact %s%s%s%s",
        params->fp64 ? settings_precision_name(params->fp64 - VKREFIT_FP64_EXACT) : "keep",
        params->int64 ? "exact" : "keep", params->target->name, compactions[params->compact],
        params->flags & VKREFIT_REWRITE_KHR_ADDRESSES ? " --khr-addresses" : "",
        params->flags & VKREFIT_REWRITE_NO_OPTIMIZE ? " --no-optimize" : "",
        params->flags & VKREFIT_REWRITE_STRIP ? " --strip" : "");
    for (uint32_t i = 0; i < params->double_attribute_count; i++) {
        const vkrefit_double_attribute *each = &params->double_attributes[i];
        (void)fprintf(stream, " --double-attribute %" PRIu32 ":%" PRIu32 ":%" PRIu32,
                      each->location, each->components, each->second_location);
    }
    if (params->audit_address)
        (void)fprintf(stream, " --audit-address 0x%" PRIx64, params->audit_address);
    if (params->flags & VKREFIT_REWRITE_FLOAT_ATOMIC_ADD)
        (void)fputs(" --float-atomic-add", stream);
    if (params->atomics64)
        (void)fprintf(stream, " --atomics64 %s",
                      params->atomics64 == VKREFIT_ATOMICS64_ON ? "on" : "off");
    if ((params->fp64 || params->atomics64 == VKREFIT_ATOMICS64_ON) &&
        params->target->atomics != job->device->plan.target->atomics)
        (void)fprintf(stream, " --device-atomics 0x%" PRIx32, params->target->atomics);
    if (job->output && job->output->lock_address)
        (void)fprintf(stream, " --lock-address 0x%" PRIx64, job->output->lock_address);
    if (job->output && job->output->table_address)
        (void)fprintf(stream, " --table-address 0x%" PRIx64, job->output->table_address);
}

void dump_shader(const struct job *job, const char *id, const void *sent, size_t sent_size)
{
    struct instance *instance = job->device->instance;
    const struct shader *shader = job->shader;
    bool rewrites = job->params.struct_size != 0;
    struct dump_file file = {.instance = instance};
    make_folders(instance->settings.dump_dir);
    if (!save(&file, id, ".in.spv", shader->code, shader->size) ||
        (sent && !save(&file, id, ".out.spv", sent, sent_size)) || !begin_file(&file, id, ".sh"))
        return;
    (void)fprintf(file.stream, "#!/bin/sh\n# shader %s\ncd -- \"$(dirname -- \"$0\")\" || exit\n",
                  hash_text(shader->hash.low).digits);
    (void)fputs(rewrites ? "vkrefit rewrite" : "cp", file.stream);
    if (rewrites)
        write_options(file.stream, job);
    (void)fprintf(file.stream, " %s.in.spv %s%s.again.spv\n", id, rewrites ? "-o " : "", id);
    end_file(&file);
}
