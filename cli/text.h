/* Names come from shaders and file systems, and may hold any bytes. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stddef.h>

/* The caller frees the copies that these three return. */

/* For a terminal: control characters and bytes that are not UTF-8 become \xNN. */
char *text_printable(const char *text);
/* For JSON: bytes that are not UTF-8 become U+FFFD. */
char *text_utf8(const char *text);
/* The first `length` bytes, without the white space around them. */
char *text_trimmed(const char *text, size_t length);

/* The characters in a UTF-8 string. */
size_t text_length(const char *text);

#endif
