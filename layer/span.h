/* Pieces of text as people type it. Letter case never matters to them. */
#ifndef VKREFIT_LAYER_SPAN_H
#define VKREFIT_LAYER_SPAN_H

#include <stdbool.h>
#include <stddef.h>

struct span {
    const char *start;
    size_t size;
};

/* Takes NULL as empty. */
struct span span_of(const char *string);
bool span_equals(struct span a, struct span b);

/* These two say whether it was there. */
bool span_drop_prefix(struct span *text, const char *string);
bool span_drop_suffix(struct span *text, const char *string);

/* Without the blanks and byte order marks around it; and then without a pair of quotes. */
struct span span_trim(struct span text);
struct span span_unquote(struct span text);

/* Takes from `rest` all that comes before the first of `stops`. */
struct span span_take_until(struct span *rest, const char *stops);

/* Takes one line, with its end of whichever kind. Returns it without that. */
struct span span_take_line(struct span *rest);

#endif
