#include "files.h"

#include "cli.h"
#include "platform.h"

#include <errno.h>
#include <inttypes.h>
#include <spirv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* Well past what the library takes, so that only an endless stream meets it. */
enum {
    MAX_INPUT_BYTES = 128 << 20
};

bool is_standard_stream(const char *path)
{
    return !strcmp(path, "-");
}

const char *base_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, PATH_SEPARATORS));)
        path = separator + 1;
    return path;
}

char *folder_of(const char *path)
{
    return format_text("%.*s", (int)(base_name(path) - path - 1), path);
}

bool is_module_file(const char *path)
{
    struct stat found; /* a pipe or a terminal would wait to be read */
    FILE *file = !stat(path, &found) && S_ISREG(found.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    uint32_t word;
    bool has_word = fread(&word, sizeof word, 1, file) == 1;
    fclose(file);
    return has_word && (word == SpvMagicNumber || __builtin_bswap32(word) == SpvMagicNumber);
}

/* NULL with errno on failure. */
static char *read_stream(FILE *stream, size_t *size)
{
    char *data = NULL;
    int cause = EFBIG;
    for (size_t capacity = 1 << 16; capacity <= MAX_INPUT_BYTES; capacity *= 2) {
        data = checked(realloc(data, capacity));
        *size += fread(data + *size, 1, capacity - *size, stream);
        if (ferror(stream)) {
            cause = errno;
            break;
        }
        if (*size < capacity)
            return data;
    }
    free(data);
    errno = cause;
    return NULL;
}

char *read_file(const char *path, size_t *size)
{
    *size = 0;
    platform_set_binary(stdin);
    FILE *file = is_standard_stream(path) ? stdin : fopen(path, "rb");
    char *data = file ? read_stream(file, size) : NULL;
    int cause = errno;
    if (file && file != stdin)
        fclose(file);
    errno = cause;
    return data;
}

static void read_and_parse(const char *path, input *loaded, vkrefit_error *error)
{
    *loaded = (input){.name = is_standard_stream(path) ? "standard input" : path};
    char *code = read_file(path, &loaded->size);
    loaded->hash = code ? XXH3_128bits(code, loaded->size).low64 : 0;
    vkrefit_parse_params params = {
        .struct_size = sizeof params, .code = code, .code_size = loaded->size};
    if (code)
        vkrefit_module_parse(&params, &loaded->module, error);
    else
        snprintf(error->message, sizeof error->message, "%s",
                 errno == EFBIG ? "far over the limit on module size" : strerror(errno));
    free(code);
}

void report_library_error(const input *from, const vkrefit_error *error)
{
    if (error->word_offset)
        report("%s: word %" PRIu32 ": %s", from->name, error->word_offset, error->message);
    else
        report("%s: %s", from->name, error->message);
}

bool load_module_quietly(const char *path, input *loaded)
{
    read_and_parse(path, loaded, &(vkrefit_error){0});
    return loaded->module != NULL;
}

bool load_module(const char *path, input *loaded)
{
    vkrefit_error error = {0};
    read_and_parse(path, loaded, &error);
    if (!loaded->module)
        report_library_error(loaded, &error);
    return loaded->module != NULL;
}

static bool write_and_close(FILE *file, const void *data, size_t size)
{
    if (!file)
        return false;
    bool written = fwrite(data, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

/* `old` describes the file at `path`, or is NULL. */
static bool write_then_rename(const char *path, const struct stat *old, const void *data,
                              size_t size)
{
    char *temporary =
        format_text("%.*s.vkrefit-%ld.tmp", (int)(base_name(path) - path), path, (long)getpid());
    FILE *file = platform_create_file(temporary);
    if (file && old)
        chmod(temporary, old->st_mode & 0777);
    bool created = file != NULL;
    bool done = write_and_close(file, data, size) && platform_replace_file(temporary, path);
    int cause = errno;
    if (created && !done)
        remove(temporary);
    free(temporary);
    errno = cause;
    return done;
}

static bool write_file(const char *path, const void *data, size_t size)
{
    if (is_standard_stream(path)) {
        platform_set_binary(stdout);
        return fwrite(data, 1, size, stdout) == size && fflush(stdout) == 0;
    }
    struct stat old;
    if (stat(path, &old))
        return write_then_rename(path, NULL, data, size);
    /* A device or a pipe must stay one, and a link must keep pointing where it does. */
    if (!S_ISREG(old.st_mode))
        return write_and_close(fopen(path, "wb"), data, size);
    char *target = platform_real_path(path);
    bool done = target && write_then_rename(target, &old, data, size);
    free(target);
    return done;
}

bool save_file(const char *path, const void *data, size_t size)
{
    if (write_file(path, data, size))
        return true;
    report("cannot write %s: %s", is_standard_stream(path) ? "to standard output" : path,
           strerror(errno));
    return false;
}

bool make_directories(const char *path)
{
    for (const char *end = path; (end = strpbrk(end, PATH_SEPARATORS)); end++) {
        char *parent = format_text("%.*s", (int)(end - path), path);
        platform_make_directory(parent); /* if this matters, the last one fails too */
        free(parent);
    }
    struct stat found;
    if (platform_make_directory(path) ||
        (errno == EEXIST && !stat(path, &found) && S_ISDIR(found.st_mode)))
        return true;
    report("cannot create the folder %s: %s", path, strerror(errno));
    return false;
}
