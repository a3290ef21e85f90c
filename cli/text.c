#include "text.h"

#include "cli.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The bytes of the well-formed UTF-8 character at `text`, or 0. */
static size_t decode(const char *text, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)text[0];
    *character = lead;
    if (lead < 0x80)
        return 1;
    if (lead < 0xC0 || lead >= 0xF8)
        return 0;
    size_t size = 2u + (lead >= 0xE0) + (lead >= 0xF0);
    *character &= 0x7Fu >> size;
    for (size_t i = 1; i < size; i++) {
        if (!is_continuation(text[i]))
            return 0;
        *character = *character << 6 | (text[i] & 0x3Fu);
    }
    bool is_surrogate = *character >= 0xD800 && *character <= 0xDFFF;
    return *character < smallest[size] || *character > 0x10FFFF || is_surrogate ? 0 : size;
}

/* Line separators and the marks that reorder text count too. */
static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

static char *clean(const char *text, bool for_terminal)
{
    enum {
        ESCAPE_SIZE = sizeof "\\xNN"
    };
    char *copy = checked(calloc(strlen(text) + 1, ESCAPE_SIZE)), *end = copy;
    while (*text) {
        uint32_t character;
        size_t size = decode(text, &character);
        if (size && !(for_terminal && is_control(character))) {
            while (size--)
                *end++ = *text++;
        } else if (for_terminal) {
            end += snprintf(end, ESCAPE_SIZE, "\\x%02x", (unsigned char)*text++);
        } else {
            end += snprintf(end, ESCAPE_SIZE, "\xEF\xBF\xBD");
            text++;
        }
    }
    return copy;
}

char *text_printable(const char *text)
{
    return clean(text, true);
}

char *text_utf8(const char *text)
{
    return clean(text, false);
}

char *text_trimmed(const char *text, size_t length)
{
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    return format_text("%.*s", (int)length, text);
}

size_t text_length(const char *text)
{
    size_t length = 0;
    for (; *text; text++)
        length += !is_continuation(*text);
    return length;
}
