/* `rewrite --table-address` and `--table`: where a compacted module's table goes. */
#ifndef CLI_TABLE_PLACE_H
#define CLI_TABLE_PLACE_H

#include "vkrefit.h"

typedef struct table_place {
    uint64_t address; /* 0: in the module */
    const char *path; /* may be NULL */
    bool has_failed;  /* to save the file, which has been reported */
} table_place;

/* Exits if the text is no address. */
uint64_t parse_address(const char *command, const char *option, const char *text);

/* The result points to `place`. */
vkrefit_table_memory table_memory_at(table_place *place);

#endif
