/* `rewrite --atomics64`, `--device-atomics` and `--lock-address`. */
#ifndef CLI_ATOMIC_OPTIONS_H
#define CLI_ATOMIC_OPTIONS_H

#include "vkrefit.h"

typedef struct atomic_options {
    bool has_kinds;
    uint32_t kinds; /* vkrefit_atomic_kind bits, in place of the target's */
    uint64_t lock_address;
    vkrefit_target target;
    vkrefit_lock_memory lock_memory;
} atomic_options;

/* These two exit if the text is none of what the option takes. */
vkrefit_atomics64 parse_atomics64(const char *command, const char *text);
void add_device_atomic(atomic_options *options, const char *command, const char *text);

/* Call it once `params` has its target. It then points to `options`. */
void apply_atomic_options(atomic_options *options, vkrefit_rewrite_params *params);

#endif
