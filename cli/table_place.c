#include "table_place.h"

#include "cli.h"
#include "files.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

uint64_t parse_address(const char *command, const char *option, const char *text)
{
    char *end = NULL;
    errno = 0;
    uint64_t address =
        strtoull(text, &end, text[0] && tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || !address || address % 4)
        fail_usage(command, "%s takes a multiple of 4 such as 0x1000, not '%s'", option, text);
    return address;
}

static uint64_t save_table(void *user, const void *table, size_t size)
{
    table_place *place = user;
    place->has_failed = place->path && !save_file(place->path, table, size);
    return place->address;
}

vkrefit_table_memory table_memory_at(table_place *place)
{
    return (vkrefit_table_memory){sizeof(vkrefit_table_memory), place, save_table};
}
