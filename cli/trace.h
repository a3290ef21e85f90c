/* `rewrite --trace`: saves and times each stage of one input's rewrite. */
#ifndef CLI_TRACE_H
#define CLI_TRACE_H

#include "vkrefit.h"

typedef struct trace {
    const char *folder, *input_name;
    const char *file_name; /* how each stage's path under `folder` starts */
    unsigned stage_count;
    bool has_failed; /* to save a file, which has been reported */
} trace;

/* The result points to `stages`. */
vkrefit_observer trace_observer(trace *stages);

#endif
