#include "span.h"

#include <string.h>

struct span span_of(const char *string)
{
    return (struct span){string ? string : "", string ? strlen(string) : 0};
}

/* Not tolower, which follows the host's locale. */
static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool span_equals(struct span a, struct span b)
{
    for (size_t i = 0; a.size == b.size && i < a.size; i++)
        if (lower(a.start[i]) != lower(b.start[i]))
            return false;
    return a.size == b.size;
}

bool span_drop_prefix(struct span *text, const char *string)
{
    struct span prefix = span_of(string);
    if (text->size < prefix.size || !span_equals((struct span){text->start, prefix.size}, prefix))
        return false;
    *text = (struct span){text->start + prefix.size, text->size - prefix.size};
    return true;
}

bool span_drop_suffix(struct span *text, const char *string)
{
    struct span suffix = span_of(string);
    if (text->size < suffix.size ||
        !span_equals((struct span){text->start + text->size - suffix.size, suffix.size}, suffix))
        return false;
    text->size -= suffix.size;
    return true;
}

struct span span_trim(struct span text)
{
    /* The last two are the no-break space and the byte order mark. */
    static const char *const blanks[] = {" ", "\t", "\r", "\n", "\xc2\xa0", "\xef\xbb\xbf"};
    for (size_t before = 0; before != text.size;) {
        before = text.size;
        for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++) {
            span_drop_prefix(&text, blanks[i]);
            span_drop_suffix(&text, blanks[i]);
        }
    }
    return text;
}

struct span span_unquote(struct span text)
{
    text = span_trim(text);
    if (text.size >= 2 && (*text.start == '"' || *text.start == '\'') &&
        text.start[text.size - 1] == *text.start)
        return (struct span){text.start + 1, text.size - 2};
    return text;
}

struct span span_take_until(struct span *rest, const char *stops)
{
    struct span taken = {rest->start, 0};
    while (taken.size < rest->size && !strchr(stops, rest->start[taken.size]))
        taken.size++;
    *rest = (struct span){rest->start + taken.size, rest->size - taken.size};
    return taken;
}

struct span span_take_line(struct span *rest)
{
    struct span line = span_take_until(rest, "\r\n");
    span_drop_prefix(rest, "\r");
    span_drop_prefix(rest, "\n");
    return line;
}
