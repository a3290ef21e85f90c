/* Files by their UTF-8 names on every system. The layer cannot choose its host's code page on
 * Windows, so it goes through UTF-16 there. Failures set errno. */
#ifndef VKREFIT_LAYER_UTF8_H
#define VKREFIT_LAYER_UTF8_H

#include <stdbool.h>
#include <stdio.h>

FILE *utf8_open(const char *path, const char *mode);
bool utf8_exists(const char *path);
void utf8_remove(const char *path);
void utf8_make_folder(const char *path);

/* Renames in one step, over a file that is there. */
bool utf8_replace(const char *from, const char *to);

#ifdef _WIN32
/* False, with an empty result, if it does not fit or is not UTF-8. */
bool utf8_to_wide(const char *text, wchar_t *wide, size_t count);

/* Cuts the text to fit, and returns whether there is any. */
bool utf8_from_wide(const wchar_t *wide, char *text, size_t size);
#endif

#endif
