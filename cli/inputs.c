#include "inputs.h"

#include "cli.h"
#include "files.h"
#include "platform.h"
#include "span.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Takes the path over. */
static void add_file(input_list *list, char *path, size_t name_offset)
{
    /* The room doubles whenever the count reaches a power of two. */
    if (!(list->count & (list->count - 1)))
        list->files = checked(realloc(list->files, (2 * list->count + 1) * sizeof *list->files));
    list->files[list->count].path = path;
    list->files[list->count++].name_offset = name_offset;
}

/* Not by stat, which on Windows fails for a folder's path that ends with a separator. */
static bool is_folder(const char *path)
{
    DIR *entries = opendir(path);
    if (entries)
        return closedir(entries) == 0;
    struct stat found; /* of one that may not be read */
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

static bool exists(const char *path)
{
    return is_folder(path) || access(path, F_OK) == 0;
}

const char *inputs_name(const input_file *file)
{
    return file->path + file->name_offset;
}

static int compare_names(const void *a, const void *b)
{
    return platform_compare_names(inputs_name(a), inputs_name(b));
}

/* ---- Folders ---- */

/* The same order on every system. */
static int compare_bytes(const void *a, const void *b)
{
    return strcmp(inputs_name(a), inputs_name(b));
}

/* The real paths that a search does not enter: those that it is in, to which a link may lead back,
 * and the output folder, whose files are the results of an earlier run. */
typedef struct barred {
    const char *path; /* may be NULL */
    const struct barred *next;
} barred;

static bool is_barred(const barred *folders, const char *path)
{
    for (; folders; folders = folders->next)
        if (folders->path && !platform_compare_names(folders->path, path))
            return true;
    return false;
}

static bool is_module_name(const char *name)
{
    struct span text = span_of(name);
    return span_drop_suffix(&text, ".spv");
}

/* `folder` ends with a separator. Hidden files are left out, such as the ._NAME.spv of macOS. */
static bool search(input_list *list, const char *folder, size_t name_offset, const barred *outer)
{
    DIR *entries = opendir(folder);
    if (!entries) {
        report("cannot read the folder %s: %s", folder, strerror(errno));
        return false;
    }
    char *real = platform_real_path(folder);
    const barred inner = {real, outer};
    bool done = true;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (*entry->d_name == '.')
            continue;
        char *path = format_text("%s%s/", folder, entry->d_name);
        char *bare = format_text("%s%s", folder, entry->d_name);
        char *target = is_folder(bare) ? platform_real_path(path) : NULL;
        if (target && !is_barred(&inner, target))
            done &= search(list, path, name_offset, &inner);
        if (!target && is_module_name(bare))
            add_file(list, bare, name_offset);
        else
            free(bare);
        free(target);
        free(path);
    }
    free(real);
    closedir(entries);
    return done;
}

static bool add_folder(input_list *list, const char *path, const char *out_dir)
{
    char *folder = format_text("%s%s", path, *base_name(path) ? "/" : "");
    char *out_folder = out_dir ? format_text("%s/", out_dir) : NULL;
    char *results = out_folder ? platform_real_path(out_folder) : NULL;
    size_t first = list->count;
    bool done = search(list, folder, strlen(folder), &(barred){results, NULL});
    if (list->count > first)
        qsort(list->files + first, list->count - first, sizeof *list->files, compare_bytes);
    else if (done)
        report("the folder %s has no .spv file", path);
    free(results);
    free(out_folder);
    free(folder);
    return done && list->count > first;
}

static bool add_path(input_list *list, const char *path, const char *out_dir)
{
    if (is_standard_stream(path) || !is_folder(path)) {
        add_file(list, format_text("%s", path), (size_t)(base_name(path) - path));
        return true;
    }
    list->is_plain = false;
    return add_folder(list, path, out_dir);
}

/* ---- Lists ---- */

static bool add_line(input_list *list, struct span line, const char *out_dir, const char *origin)
{
    line = span_trim(line);
    if (!line.size || *line.start == '#')
        return true;
    line = span_unquote(line);
    char *path = format_text("%.*s", (int)line.size, line.start);
    bool found = exists(path);
    if (!found)
        report("%s: %s: %s (a list has one path a line, from the working folder)", origin, path,
               strerror(errno));
    bool done = found && add_path(list, path, out_dir);
    free(path);
    return done;
}

static bool add_lines(input_list *list, struct span rest, const char *out_dir, const char *name)
{
    if (memchr(rest.start, '\0', rest.size)) {
        report("the list %s is UTF-16 or binary; save it as UTF-8", name);
        return false;
    }
    size_t first = list->count;
    bool done = true;
    for (unsigned number = 1; rest.size; number++) {
        char *origin = format_text("%s:%u", name, number);
        done &= add_line(list, span_take_line(&rest), out_dir, origin);
        free(origin);
    }
    if (done && list->count == first)
        report("the list %s names no file", name);
    return done && list->count > first;
}

static bool add_list(input_list *list, const char *path, const char *out_dir)
{
    size_t size;
    char *text = read_file(path, &size);
    if (!text)
        report("cannot read the list %s: %s", path, strerror(errno));
    bool done = text && add_lines(list, (struct span){text, size}, out_dir, path);
    free(text);
    list->is_plain = false;
    list->lists[list->list_count++] = format_text("%s", path);
    return done;
}

/* ---- All together ---- */

bool inputs_gather(input_list *list, char *const *arguments, size_t count, const char *out_dir)
{
    *list = (input_list){.lists = (char **)checked(calloc(count + 1, sizeof *list->lists)),
                         .is_plain = true};
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        /* A module's own name may start with the sign. */
        bool is_list = *arguments[i] == '@' && !exists(arguments[i]);
        done &= is_list ? add_list(list, arguments[i] + 1, out_dir)
                        : add_path(list, arguments[i], out_dir);
    }
    return done;
}

void inputs_release(input_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->files[i].path);
    free(list->files);
    for (size_t i = 0; i < list->list_count; i++)
        free(list->lists[i]);
    free((void *)list->lists);
}

void inputs_check_names(const input_list *list, const char *command, const char *out_dir)
{
    for (size_t i = 0; i < list->count; i++)
        if (is_standard_stream(list->files[i].path))
            fail_usage(command, "standard input has no name for --out-dir: use -o");

    size_t size = list->count * sizeof *list->files;
    input_file *sorted = memcpy(checked(malloc(size + 1)), list->files, size);
    qsort(sorted, list->count, sizeof *sorted, compare_names);
    input_file first = {0}, second = {0};
    for (size_t i = 1; !first.path && i < list->count; i++) {
        if (*inputs_name(&sorted[i]) && !compare_names(&sorted[i - 1], &sorted[i])) {
            first = sorted[i - 1];
            second = sorted[i];
        }
    }
    free(sorted);
    if (first.path)
        fail_usage(command, "%s and %s would both be written to %s/%s", first.path, second.path,
                   out_dir, inputs_name(&second));
}

/* ---- Outputs ---- */

/* A module or a list that is a file. */
typedef struct source {
    char *real_path;
    const char *path;
} source;

static int compare_sources(const void *a, const void *b)
{
    return platform_compare_names(((const source *)a)->real_path, ((const source *)b)->real_path);
}

typedef struct source_list {
    source *items; /* in the order of their real paths */
    size_t count;
} source_list;

static source_list find_sources(const input_list *list)
{
    size_t total = list->count + list->list_count;
    source_list found = {checked(calloc(total + 1, sizeof *found.items)), 0};
    for (size_t i = 0; i < total; i++) {
        const char *path = i < list->count ? list->files[i].path : list->lists[i - list->count];
        char *real_path = is_standard_stream(path) ? NULL : platform_real_path(path);
        if (real_path)
            found.items[found.count++] = (source){real_path, path};
    }
    qsort(found.items, found.count, sizeof *found.items, compare_sources);
    return found;
}

static void release_sources(source_list *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->items[i].real_path);
    free(sources->items);
}

/* The path of a source that `output` leads to, other than the very string `own`; or NULL. */
static const char *source_at(const source_list *sources, const char *output, const char *own)
{
    const source key = {.real_path = platform_real_path(output)};
    const source *found =
        key.real_path ? bsearch(&key, sources->items, sources->count, sizeof key, compare_sources)
                      : NULL;
    free(key.real_path);
    if (!found || found->path != own)
        return found ? found->path : NULL;
    /* Links can make one file two inputs, and the second would be read as the first's result. */
    if (found > sources->items && !compare_sources(found - 1, found))
        return found[-1].path;
    bool is_last = found + 1 == sources->items + sources->count;
    return !is_last && !compare_sources(found, found + 1) ? found[1].path : NULL;
}

bool inputs_include(const input_list *list, const char *path)
{
    source_list sources = find_sources(list);
    bool is_input = source_at(&sources, path, NULL) != NULL;
    release_sources(&sources);
    return is_input;
}

static char *output_path(const input_file *file, const char *out_dir)
{
    return format_text("%s/%s", out_dir, inputs_name(file));
}

bool inputs_are_spared(const input_list *list, const char *out_dir)
{
    source_list sources = find_sources(list);
    const char *lost = NULL;
    for (size_t i = 0; !lost && i < list->count; i++) {
        char *output = output_path(&list->files[i], out_dir);
        lost = source_at(&sources, output, list->files[i].path);
        if (lost)
            report("the result of %s, %s, would overwrite the input %s: choose another --out-dir",
                   list->files[i].path, output, lost);
        free(output);
    }
    release_sources(&sources);
    return !lost;
}

char *inputs_prepare_output(const input_file *file, const char *out_dir)
{
    char *path = output_path(file, out_dir);
    char *folder = folder_of(path);
    bool is_ready = inputs_name(file) == base_name(file->path) || make_directories(folder);
    free(folder);
    if (is_ready)
        return path;
    free(path);
    return NULL;
}
