/* Reading and writing modules. The path "-" is the standard stream. Failures are reported. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "vkrefit.h"

typedef struct input {
    const char *name; /* for messages */
    size_t size;      /* in bytes */
    uint64_t hash;    /* as shader_hash.h has it */
    vkrefit_module *module;
} input;

bool is_standard_stream(const char *path);
const char *base_name(const char *path);
/* What comes before the last separator, which `path` must have. The caller frees it. */
char *folder_of(const char *path);

/* Whether it is a regular file that starts as SPIR-V does, in either byte order. */
bool is_module_file(const char *path);

/* The caller frees the bytes. NULL sets errno, and is not reported. */
char *read_file(const char *path, size_t *size);

/* The caller destroys the module. */
bool load_module(const char *path, input *loaded);
bool load_module_quietly(const char *path, input *loaded);
void report_library_error(const input *from, const vkrefit_error *error);

/* A file that is there keeps its contents until the new ones are complete. */
bool save_file(const char *path, const void *data, size_t size);
bool make_directories(const char *path);

#endif
