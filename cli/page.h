/* What a command prints. It is gathered, so that a file gets all of it or keeps what it had. */
#ifndef CLI_PAGE_H
#define CLI_PAGE_H

#include "cli.h"

void page_print(const char *format, ...) PRINTF_LIKE(1);

/* Writes what has been gathered as save_file does, and starts afresh. */
bool page_save(const char *path);
void page_discard(void);

#endif
