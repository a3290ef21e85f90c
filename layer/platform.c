#include "platform.h"

#include "utf8.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <wchar.h>
#include <windows.h>
#else
#include <time.h>
#include <unistd.h>
#endif
#ifdef __linux__
#include <sys/syscall.h>
#endif
#ifdef __ANDROID__
#include <android/log.h>
#include <sys/system_properties.h>
#endif

static bool give(const char *found, char *value, size_t size)
{
    return snprintf(value, size, "%s", found ? found : "") > 0;
}

#ifdef _WIN32

enum {
    WIDE_TEXT_COUNT = 8192
};

void platform_acquire(platform_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void platform_release(platform_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

/* Not getenv, which misses what the application has set through another C runtime. */
bool platform_variable(const char *name, char *value, size_t size)
{
    wchar_t wide_name[128], found[WIDE_TEXT_COUNT] = L"";
    utf8_to_wide(name, wide_name, ARRAYSIZE(wide_name));
    /* One that does not fit is too long for any setting, and must not pass for absent. */
    if (GetEnvironmentVariableW(wide_name, found, ARRAYSIZE(found)) >= ARRAYSIZE(found))
        wmemset(found, L'?', ARRAYSIZE(found) - 1);
    return utf8_from_wide(found, value, size);
}

bool platform_executable(char *path, size_t size)
{
    wchar_t found[WIDE_TEXT_COUNT] = L"";
    GetModuleFileNameW(NULL, found, ARRAYSIZE(found) - 1);
    const wchar_t *name = wcsrchr(found, L'\\');
    return utf8_from_wide(name ? name : found, path, size);
}

/* The key's values are named after files, and hold 0 while in use. */
static bool registered_settings_file(HKEY root, char *path, size_t size)
{
    HKEY key;
    if (RegOpenKeyExW(root, L"Software\\Khronos\\Vulkan\\Settings", 0, KEY_READ, &key))
        return false;
    wchar_t name[WIDE_TEXT_COUNT];
    bool found = false;
    for (DWORD i = 0; !found; i++) {
        DWORD length = ARRAYSIZE(name), type, unused, bytes = sizeof unused;
        LSTATUS status = RegEnumValueW(key, i, name, &length, NULL, &type, (BYTE *)&unused, &bytes);
        if (status && status != ERROR_MORE_DATA)
            break;
        found = !status && type == REG_DWORD && !unused &&
                GetFileAttributesW(name) != INVALID_FILE_ATTRIBUTES;
    }
    RegCloseKey(key);
    return found && utf8_from_wide(name, path, size);
}

bool platform_user_settings_file(char *path, size_t size)
{
    return registered_settings_file(HKEY_LOCAL_MACHINE, path, size) ||
           registered_settings_file(HKEY_CURRENT_USER, path, size);
}

bool platform_is_privileged(void)
{
    return false;
}

uint64_t platform_nanoseconds(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)((double)count.QuadPart * 1e9 / (double)frequency.QuadPart);
}

uint32_t platform_process_id(void)
{
    return GetCurrentProcessId();
}

static bool copy_within_page(void *to, const void *from, size_t size)
{
    return ReadProcessMemory(GetCurrentProcess(), from, to, size, NULL);
}

#else

void platform_acquire(platform_lock *lock)
{
    pthread_mutex_lock(lock);
}

void platform_release(platform_lock *lock)
{
    pthread_mutex_unlock(lock);
}

bool platform_variable(const char *name, char *value, size_t size)
{
    return give(getenv(name), value, size);
}

bool platform_executable(char *path, size_t size)
{
#ifdef __APPLE__
    return give(getprogname(), path, size);
#else
    ssize_t length = readlink("/proc/self/exe", path, size - 1);
    path[length > 0 ? length : 0] = '\0';
    return length > 0;
#endif
}

bool platform_user_settings_file(char *path, size_t size)
{
#ifdef __ANDROID__
    return give("/data/local/debug/vulkan/vk_layer_settings.txt", path, size);
#else
    const char *data = getenv("XDG_DATA_HOME");
    bool has_data = data && *data;
    const char *root = has_data ? data : getenv("HOME");
    return root && snprintf(path, size, "%s%s/vulkan/settings.d/vk_layer_settings.txt", root,
                            has_data ? "" : "/.local/share") > 0;
#endif
}

bool platform_is_privileged(void)
{
    return getuid() != geteuid() || getgid() != getegid();
}

uint64_t platform_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint32_t platform_process_id(void)
{
    return (uint32_t)getpid();
}

/* The kernel answers an unreadable address with an error, where memcpy would fault. */
static bool copy_within_page(void *to, const void *from, size_t size)
{
    int ends[2];
    if (pipe(ends))
        return false;
#ifdef __linux__
    long written = syscall(SYS_write, ends[1], from, size); /* sanitizers watch write() */
#else
    long written = write(ends[1], from, size);
#endif
    bool copied = written == (long)size && read(ends[0], to, size) == (ssize_t)size;
    close(ends[0]);
    close(ends[1]);
    return copied;
}

#endif

bool platform_property(const char *name, char *value, size_t size)
{
#ifdef __ANDROID__
    char found[PROP_VALUE_MAX];
    return give(__system_property_get(name, found) > 0 ? found : NULL, value, size);
#else
    (void)name;
    return give(NULL, value, size);
#endif
}

void platform_print(const char *line)
{
#if defined(__ANDROID__)
    __android_log_write(ANDROID_LOG_INFO, "vkrefit", line);
#elif defined(_WIN32)
    wchar_t wide[WIDE_TEXT_COUNT];
    MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, ARRAYSIZE(wide));
    OutputDebugStringW(wide);
    /* A console would take the bytes for its own code page. */
    if (WriteConsoleW(GetStdHandle(STD_ERROR_HANDLE), wide, (DWORD)wcslen(wide), &(DWORD){0}, NULL))
        return;
#endif
    (void)fputs(line, stderr);
}

size_t platform_copy_readable(void *to, const void *from, size_t size)
{
    enum {
        SMALLEST_PAGE = 4096
    };
    size_t first = SMALLEST_PAGE - (uintptr_t)from % SMALLEST_PAGE;
    if (first >= size)
        return copy_within_page(to, from, size) ? size : 0;
    if (!copy_within_page(to, from, first))
        return 0;
    bool whole = copy_within_page((char *)to + first, (const char *)from + first, size - first);
    return whole ? size : first;
}
