/* The ways in which the test's driver can compute a function. */
#ifndef FUNCTIONS_WAYS_H
#define FUNCTIONS_WAYS_H

#include "arguments.h"

enum {
    GROUP_SIZE = 64 /* as in functions.comp; a count is a multiple of it */
};

typedef struct way {
    const char *name;
    bool is_fast;
    const char *settings; /* for a device */
    const char *target;   /* for the host's model */
    test_device *device;
} way;

way *ways_open(size_t *count);
/* Also checks that the driver got valid modules. */
void ways_close(way *ways, size_t count);

/* `number` is the instruction's. Release the results with free(). */
double *way_compute(const way *w, uint32_t number, const arguments *all, size_t count);
double way_compute_constant(const way *w, uint32_t number, arguments value);

#endif
