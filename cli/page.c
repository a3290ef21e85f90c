#include "page.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>

static struct {
    char *bytes;
    size_t size, capacity;
} page;

void page_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    size_t length = strlen(text);
    if (page.size + length >= page.capacity) {
        page.capacity = 2 * (page.size + length + 1);
        page.bytes = checked(realloc(page.bytes, page.capacity));
    }
    memcpy(page.bytes + page.size, text, length + 1);
    page.size += length;
    free(text);
}

bool page_save(const char *path)
{
    bool done = save_file(path, page.bytes ? page.bytes : "", page.size);
    page_discard();
    return done;
}

void page_discard(void)
{
    free(page.bytes);
    memset(&page, 0, sizeof page);
}
