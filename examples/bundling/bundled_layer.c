#define _XOPEN_SOURCE 700

#include "bundled_layer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATH_SIZE = 4096
};

/* On every system, the loader ignores VK_ADD_LAYER_PATH while VK_LAYER_PATH is set. */

#ifdef _WIN32

#include <wchar.h>
#include <windows.h>

/* In wide characters, since the code page may lack those of the path. */
bool show_bundled_layer_to_loader(void)
{
    wchar_t list[4 * PATH_SIZE] = L"";
    wchar_t *last = GetModuleFileNameW(NULL, list, PATH_SIZE) ? wcsrchr(list, L'\\') : NULL;
    const wchar_t *variable = _wgetenv(L"VK_LAYER_PATH") ? L"VK_LAYER_PATH" : L"VK_ADD_LAYER_PATH";
    const wchar_t *others = _wgetenv(variable);
    if (!last || (others && wcslen(others) > 2 * PATH_SIZE))
        return false;
    wcscpy(last + 1, L"vkrefit");
    if (others)
        wcscat(wcscat(list, L";"), others);
    return _wputenv_s(variable, list) == 0;
}

#else

#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

/* `path` comes in zeroed. */
static bool find_program(char path[PATH_SIZE])
{
#ifdef __APPLE__
    return _NSGetExecutablePath(path, &(uint32_t){PATH_SIZE}) == 0;
#else
    return readlink("/proc/self/exe", path, PATH_SIZE - 1) > 0;
#endif
}

bool show_bundled_layer_to_loader(void)
{
    char program[PATH_SIZE] = "", list[4 * PATH_SIZE];
    const char *last = find_program(program) ? strrchr(program, '/') : NULL;
    if (!last)
        return false;
    const char *variable = getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH";
    const char *others = getenv(variable);
    int length = snprintf(list, sizeof list, "%.*svkrefit%s%s", (int)(last + 1 - program), program,
                          others ? ":" : "", others ? others : "");
    return (size_t)length < sizeof list && setenv(variable, list, 1) == 0;
}

#endif
