#define _XOPEN_SOURCE 700

#include "bundled_layer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define FOLDER_SEPARATOR '\\'
#define LIST_SEPARATOR ";"
#define setenv(name, value, overwrite) _putenv_s(name, value)
#else
#include <unistd.h>
#define FOLDER_SEPARATOR '/'
#define LIST_SEPARATOR ":"
#endif

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

enum {
    PATH_SIZE = 4096
};

/* `path` comes in zeroed. */
static bool find_program(char path[PATH_SIZE])
{
#if defined(_WIN32)
    return GetModuleFileNameA(NULL, path, PATH_SIZE - 1) > 0;
#elif defined(__APPLE__)
    return _NSGetExecutablePath(path, &(uint32_t){PATH_SIZE}) == 0;
#else
    return readlink("/proc/self/exe", path, PATH_SIZE - 1) > 0;
#endif
}

bool show_bundled_layer_to_loader(void)
{
    char program[PATH_SIZE] = "", list[4 * PATH_SIZE];
    const char *last = find_program(program) ? strrchr(program, FOLDER_SEPARATOR) : NULL;
    if (!last)
        return false;
    /* The loader ignores VK_ADD_LAYER_PATH while VK_LAYER_PATH is set. */
    const char *variable = getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH";
    const char *others = getenv(variable);
    int length = snprintf(list, sizeof list, "%.*svkrefit%s%s", (int)(last + 1 - program), program,
                          others ? LIST_SEPARATOR : "", others ? others : "");
    return (size_t)length < sizeof list && setenv(variable, list, 1) == 0;
}
