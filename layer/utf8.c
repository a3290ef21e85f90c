#include "utf8.h"

#ifdef _WIN32

#include <direct.h>
#include <errno.h>
#include <windows.h>

enum {
    WIDE_PATH_COUNT = 2048,
    /* The longest path that every function takes without a prefix. */
    PLAIN_PATH_LENGTH = MAX_PATH - 13,
};

bool utf8_to_wide(const char *text, wchar_t *wide, size_t count)
{
    bool fits = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, (int)count);
    if (!fits)
        *wide = L'\0';
    return fits;
}

bool utf8_from_wide(const wchar_t *wide, char *text, size_t size)
{
    memset(text, 0, size);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size - 1, NULL, NULL);
    return *text;
}

/* A long path must be absolute, and have the prefix \\?\, or \\?\UNC on a network. */
static bool widen_path(const char *path, wchar_t wide[WIDE_PATH_COUNT])
{
    wchar_t full[WIDE_PATH_COUNT - 8];
    if (!utf8_to_wide(path, wide, WIDE_PATH_COUNT)) {
        errno = EILSEQ;
        return false;
    }
    DWORD length = GetFullPathNameW(wide, ARRAYSIZE(full), full, NULL);
    if (length <= PLAIN_PATH_LENGTH || length >= ARRAYSIZE(full) || !wcsncmp(full, L"\\\\?", 3))
        return true;
    bool is_remote = full[0] == L'\\';
    wcscat(wcscpy(wide, is_remote ? L"\\\\?\\UNC" : L"\\\\?\\"), full + is_remote);
    return true;
}

FILE *utf8_open(const char *path, const char *mode)
{
    wchar_t wide[WIDE_PATH_COUNT], wide_mode[4];
    utf8_to_wide(mode, wide_mode, ARRAYSIZE(wide_mode));
    return widen_path(path, wide) ? _wfopen(wide, wide_mode) : NULL;
}

bool utf8_exists(const char *path)
{
    wchar_t wide[WIDE_PATH_COUNT];
    return widen_path(path, wide) && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
}

void utf8_remove(const char *path)
{
    wchar_t wide[WIDE_PATH_COUNT];
    if (widen_path(path, wide))
        _wremove(wide);
}

void utf8_make_folder(const char *path)
{
    wchar_t wide[WIDE_PATH_COUNT];
    if (widen_path(path, wide))
        _wmkdir(wide);
}

bool utf8_replace(const char *from, const char *to)
{
    wchar_t wide_from[WIDE_PATH_COUNT], wide_to[WIDE_PATH_COUNT];
    errno = EACCES;
    return widen_path(from, wide_from) && widen_path(to, wide_to) &&
           MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING);
}

#else

#include <sys/stat.h>
#include <unistd.h>

FILE *utf8_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool utf8_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void utf8_remove(const char *path)
{
    (void)remove(path);
}

void utf8_make_folder(const char *path)
{
    mkdir(path, 0777);
}

bool utf8_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

#endif
