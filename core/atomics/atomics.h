/* The stage that replaces 64-bit atomics with what the device has. It runs before the types are
 * lowered and leaves them as they are, so it also serves a device that has the types. */
#ifndef VKR_ATOMICS_H
#define VKR_ATOMICS_H

#include "module/ir.h"

typedef struct vkr_atomics_options {
    vkrefit_atomics64 mode;
    uint32_t lowered; /* the vkrefit_feature bits of the types that the device must not get */
    bool adds_floats; /* VKREFIT_REWRITE_FLOAT_ATOMIC_ADD */
    const vkrefit_target *target;
    const vkrefit_lock_memory *lock_memory;
} vkr_atomics_options;

/* Whether the stage has work in a module that is ready to emit. `features` are those that it
 * declares. */
bool vkr_needs_atomics_stage(const vkr_ir *ir, uint32_t features,
                             const vkr_atomics_options *options);

/* Makes `out`, a clone of `source` with interned globals, into a module that calls a function for
 * each atomic that is emulated. Returns the address of the lock that it uses, or 0. */
uint64_t vkr_emulate_atomics(const vkr_ir *source, vkr_ir *out, const vkr_atomics_options *options);

#endif
