#ifndef VKREFIT_LAYER_JOB_H
#define VKREFIT_LAYER_JOB_H

#include "shader.h"

/* One rewrite, from the miss in the cache on. */
struct job {
    struct device *device;
    const struct shader *shader;
    enum precision precision;
    VkDeviceAddress audit_address;
    const char *audit_trouble; /* why it is not audited, if it should be */
    struct key key;
    vkrefit_allocator allocator;
    vkrefit_specialization specialization;
    vkrefit_table_memory table_memory;
    vkrefit_lock_memory lock_memory;
    vkrefit_target target; /* with the device's own atomics */
    vkrefit_rewrite_params params;
    vkrefit_output *output;
    vkrefit_error error;
    uint64_t nanoseconds;
};

/* report.c: counts, logs and dumps it. */
void job_report(const struct job *job, enum outcome outcome);

/* dump.c: saves the shader, what the driver got for it (NULL: nothing), and the command that does
 * the same. */
void dump_shader(const struct job *job, const char *id, const void *sent, size_t sent_size);

#endif
