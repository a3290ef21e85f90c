#ifndef VKREFIT_LAYER_JOB_H
#define VKREFIT_LAYER_JOB_H

#include "shader.h"

/* One rewrite, from the miss in the cache on. */
struct job {
    struct device *device;
    const struct shader *shader;
    enum precision precision;
    struct key key;
    vkrefit_allocator allocator;
    vkrefit_specialization specialization;
    vkrefit_rewrite_params params;
    vkrefit_output *output;
    vkrefit_error error;
    uint64_t nanoseconds;
};

/* report.c: counts, logs and dumps it. */
void job_report(const struct job *job, enum outcome outcome);

#endif
