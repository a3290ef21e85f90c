#include "platform.h"

#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>

static UINT console_code_page;

static void restore_terminal(void)
{
    fflush(stdout);
    SetConsoleOutputCP(console_code_page);
}

void platform_prepare_terminal(void)
{
    console_code_page = GetConsoleOutputCP();
    if (console_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_terminal);
}

void platform_set_binary(FILE *stream)
{
    _setmode(_fileno(stream), _O_BINARY);
}

FILE *platform_create_file(const char *path)
{
    int file = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return file < 0 ? NULL : _fdopen(file, "wb");
}

bool platform_make_directory(const char *path)
{
    return _mkdir(path) == 0;
}

bool platform_replace_file(const char *from, const char *to)
{
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

int platform_compare_names(const char *a, const char *b)
{
    return _stricmp(a, b);
}

char *platform_real_path(const char *path)
{
    return _fullpath(NULL, path, 0);
}

char *platform_absolute_path(const char *path)
{
    return checked(platform_real_path(path));
}

char *platform_program_path(void)
{
    return platform_real_path(_pgmptr);
}

void platform_set_variable(const char *name, const char *value)
{
    _putenv_s(name, value ? value : "");
}

/* _spawnvp joins arguments with spaces. A backslash is special only on the way to a quote. */
static char *quoted(const char *argument)
{
    char *copy = checked(calloc(strlen(argument) + 2, 2)), *end = copy;
    *end++ = '"';
    for (const char *at = argument; *at; at++) {
        char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes == '"' || !after_backslashes)
            *end++ = '\\';
        *end++ = *at;
    }
    *end = '"';
    return copy;
}

void platform_execute(char **argv)
{
    const char *program = argv[0];
    restore_terminal();
    for (char **argument = argv; *argument; argument++)
        if (!**argument || strpbrk(*argument, " \t\""))
            *argument = quoted(*argument);
    errno = 0;
    intptr_t status = _spawnvp(_P_WAIT, program, (const char *const *)argv);
    if (status != -1 || !errno)
        exit((int)status);
}

platform_function platform_load_vulkan(void)
{
    HMODULE loader = LoadLibraryA("vulkan-1.dll");
    return loader ? (platform_function)GetProcAddress(loader, "vkGetInstanceProcAddr") : NULL;
}

#else

#include <dlfcn.h>
#include <limits.h>
#include <strings.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define VULKAN_LOADER "libvulkan.1.dylib"
#define COMPARE_NAMES strcasecmp
#else
#define VULKAN_LOADER "libvulkan.so.1"
#define COMPARE_NAMES strcmp
#endif

void platform_prepare_terminal(void)
{
}

void platform_set_binary(FILE *stream)
{
    (void)stream;
}

FILE *platform_create_file(const char *path)
{
    return fopen(path, "wbx");
}

bool platform_make_directory(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool platform_replace_file(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

int platform_compare_names(const char *a, const char *b)
{
    return COMPARE_NAMES(a, b);
}

char *platform_real_path(const char *path)
{
    return realpath(path, NULL);
}

char *platform_absolute_path(const char *path)
{
    char *here = *path == '/' ? NULL : platform_real_path(".");
    char *absolute = format_text("%s%s%s", here ? here : "", here ? "/" : "", path);
    free(here);
    return absolute;
}

char *platform_program_path(void)
{
    char path[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(path, &(uint32_t){sizeof path});
#endif
    return platform_real_path(path);
}

void platform_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

void platform_execute(char **argv)
{
    execvp(argv[0], argv);
}

platform_function platform_load_vulkan(void)
{
    void *loader = dlopen(VULKAN_LOADER, RTLD_NOW);
    return loader ? (platform_function)dlsym(loader, "vkGetInstanceProcAddr") : NULL;
}

#endif
