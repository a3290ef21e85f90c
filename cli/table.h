/* Text in aligned columns, for the page. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli.h"

typedef struct table {
    char **cells;
    size_t columns, count, capacity;
} table;

/* `headings` are separated by bars. */
table table_start(const char *headings);
/* Cells fill the rows from left to right, and are made printable. */
void table_add(table *to, const char *format, ...) PRINTF_LIKE(2);
/* Prints an empty line, the title and the columns that have content, unless there are no rows.
 * Releases the table. */
void table_finish(table *done, const char *title);

#endif
