/* What differs between operating systems. Failures set errno; the caller frees strings. */
#ifndef CLI_PLATFORM_H
#define CLI_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

#ifdef _WIN32
#define PATH_SEPARATORS "/\\"
#define PATH_LIST_SEPARATOR ";"
#define PLATFORM_HAS_XDG_FOLDERS false
#else
#define PATH_SEPARATORS "/"
#define PATH_LIST_SEPARATOR ":"
#define PLATFORM_HAS_XDG_FOLDERS true
#endif

/* Has the terminal take UTF-8 until the program ends. */
void platform_prepare_terminal(void);
void platform_set_binary(FILE *stream);
/* Opens a new file for writing; NULL if the name is taken. */
FILE *platform_create_file(const char *path);
bool platform_make_directory(const char *path);
/* Renames in one step, over a file that is there. */
bool platform_replace_file(const char *from, const char *to);
/* Orders file names; 0 if the system's usual file system takes them for the same. */
int platform_compare_names(const char *a, const char *b);
/* The absolute path with links resolved, or NULL. */
char *platform_real_path(const char *path);
/* The same file from any working folder. It need not exist. */
char *platform_absolute_path(const char *path);
/* The real path of the running program, or NULL. */
char *platform_program_path(void);

/* NULL removes the variable. */
void platform_set_variable(const char *name, const char *value);
/* Hands over to a program, searched on PATH. Returns only if that could not be started. */
void platform_execute(char **argv);

typedef void (*platform_function)(void);
/* vkGetInstanceProcAddr of the system's Vulkan loader, or NULL. */
platform_function platform_load_vulkan(void);

#endif
