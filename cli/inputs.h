/* The modules that arguments stand for: a file, those under a folder, or those that @LIST names. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct input_file {
    char *path;
    size_t name_offset; /* where its name under an output folder starts in `path` */
} input_file;

typedef struct input_list {
    input_file *files;
    size_t count;
    char **lists; /* the paths of those that were read */
    size_t list_count;
    bool is_plain; /* every argument was a file */
} input_list;

/* Folders are searched without `out_dir`, which may be NULL. False after a report; the list must be
 * released either way. */
bool inputs_gather(input_list *list, char *const *arguments, size_t count, const char *out_dir);
void inputs_release(input_list *list);

/* Its path under an output folder. */
const char *inputs_name(const input_file *file);

/* Whether `path` leads to one of the modules or lists. */
bool inputs_include(const input_list *list, const char *path);

/* Ends the program as bad usage unless each input gets a file of its own under `out_dir`. */
void inputs_check_names(const input_list *list, const char *command, const char *out_dir);

/* False after a report if a result would replace any input but its own. `out_dir` must exist. */
bool inputs_are_spared(const input_list *list, const char *out_dir);

/* Where the result for one input goes, with the folders above it made; NULL after a report. The
 * caller frees it. */
char *inputs_prepare_output(const input_file *file, const char *out_dir);

#endif
