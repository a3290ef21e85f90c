#include "table.h"

#include "page.h"
#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* A longer cell shifts the rest of its own row only. */
enum {
    MAX_COLUMN_WIDTH = 48,
    GAP = 2
};

table table_start(const char *headings)
{
    table started = {0};
    for (const char *at = headings; at; started.columns++) {
        const char *bar = strchr(at, '|');
        table_add(&started, "%.*s", (int)strcspn(at, "|"), at);
        at = bar ? bar + 1 : NULL;
    }
    return started;
}

void table_add(table *to, const char *format, ...)
{
    if (to->count == to->capacity) {
        to->capacity = 2 * to->capacity + 16;
        to->cells = checked(realloc(to->cells, to->capacity * sizeof *to->cells));
    }
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    to->cells[to->count++] = text_printable(text);
    free(text);
}

/* 0 if it has only its heading. */
static size_t column_width(const table *of, size_t column)
{
    size_t width = 0;
    bool has_content = false;
    for (size_t at = column; at < of->count; at += of->columns) {
        size_t length = text_length(of->cells[at]);
        has_content |= at != column && length;
        width = length > width && length <= MAX_COLUMN_WIDTH ? length : width;
    }
    return has_content ? width : 0;
}

static void print_rows(const table *of)
{
    size_t *widths = checked(calloc(of->columns, sizeof *widths));
    for (size_t column = 0; column < of->columns; column++)
        widths[column] = column_width(of, column);
    for (size_t row = 0; row < of->count; row += of->columns) {
        size_t padding = GAP;
        for (size_t column = 0; column < of->columns && row + column < of->count; column++) {
            size_t length = widths[column] ? text_length(of->cells[row + column]) : 0;
            if (length) {
                page_print("%*s%s", (int)padding, "", of->cells[row + column]);
                padding = 0;
            }
            if (widths[column])
                padding += GAP + (widths[column] > length ? widths[column] - length : 0);
        }
        page_print("\n");
    }
    free(widths);
}

void table_finish(table *done, const char *title)
{
    if (done->count > done->columns) {
        char *printable = text_printable(title);
        page_print("\n%s\n", printable);
        free(printable);
        print_rows(done);
    }
    for (size_t i = 0; i < done->count; i++)
        free(done->cells[i]);
    free(done->cells);
}
