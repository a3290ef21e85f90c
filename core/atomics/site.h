/* What the files of the atomics stage share. docs/atomics.md explains the forms. */
#ifndef VKRA_SITE_H
#define VKRA_SITE_H

#include "atomics/atomics.h"
#include "module/globals.h"

typedef enum vkra_form {
    VKRA_SWAP,       /* the device's 64-bit integer atomics */
    VKRA_SWAP_WORD,  /* its 32-bit ones, for the addition of a float */
    VKRA_CARRY,      /* an addition to each word */
    VKRA_LOCK,       /* 32-bit atomics on the words, under a lock */
    VKRA_LOCK_PLAIN, /* a load and a store under a lock, in shared memory that has no view */
} vkra_form;

/* A pointer, as what it is derived from. IDs are the source's. */
typedef struct vkra_path {
    vkr_id root;     /* a variable or a device address; 0 if neither can be found */
    vkr_list chains; /* the access chains that lead to the root, the last first */
    SpvStorageClass storage;
    bool is_non_uniform;
} vkra_path;

/* Where a value is, in IDs of the output. A view shows memory as one array of uints or of 64-bit
 * integers, and then the last index counts those. */
typedef struct vkra_location {
    vkr_id base; /* a variable, or an address as a uvec2 */
    vkr_list indices;
    vkr_id cell_type; /* what they lead to */
    SpvStorageClass storage;
    bool is_non_uniform;
} vkra_location;

/* One atomic that is emulated. */
typedef struct vkra_site {
    vkr_id id, type;
    SpvOp op;
    vkr_id scope, value, comparator; /* the last two may be 0 */
    uint32_t semantics;
    vkra_path path;
    bool is_in_fragment_stage;
    vkra_form form;
    vkra_location location;
    vkr_id function; /* that takes its place */
} vkra_site;

/* By ID of a variable. */
typedef struct vkra_variable {
    vkr_id word_view, integer_view; /* shared memory has one at most */
    bool is_tangled;                /* shared memory with a use that cannot go through a view */
    bool is_observed;               /* shared memory with an atomic other than an unused addition */
} vkra_variable;

typedef struct vkra_context {
    const vkr_ir *source;
    vkr_ir *out;
    const vkr_atomics_options *options;
    vkra_variable *variables;
    uint32_t kinds; /* of the atomics that are emulated */
    vkr_id at;      /* the instruction in hand, for messages */
    vkr_id bool_type, uint_type, bits_type;

    bool has_asked_for_lock;
    uint64_t lock_address;
    vkr_addressed_words device_lock;
    vkr_id shared_lock;     /* 0 if shared memory takes the device's lock too */
    vkr_id helper_built_in; /* 0 if OpIsHelperInvocationEXT is to be used */
} vkra_context;

static inline _Noreturn void vkra_refuse(const vkra_context *c, const char *why)
{
    vkr_fail_at(c->source, c->at, VKREFIT_ERROR_UNSUPPORTED, "cannot emulate an atomic %s", why);
}

static inline bool vkra_is_addition(SpvOp op)
{
    return op >= SpvOpAtomicIIncrement && op <= SpvOpAtomicISub;
}

static inline bool vkra_is_shared(const vkra_site *site)
{
    return site->path.storage == SpvStorageClassWorkgroup;
}

static inline bool vkra_is_locked(const vkra_site *site)
{
    return site->form >= VKRA_LOCK;
}

/* ---- atomic_views.c ---- */

vkra_path vkra_trace(const vkra_context *c, vkr_id pointer);
/* Whether a shared variable's type is one that a view can stand for. */
bool vkra_can_view_shared(const vkra_context *c, vkr_id variable);
/* Declares the view that a form needs, once for each variable. A buffer's view is a second variable
 * of the same binding. That of shared memory replaces the variable. */
void vkra_declare_view(vkra_context *c, const vkra_path *path, vkra_form form);
/* Emits what computes the indices. Without a view, they are the path's own. */
vkra_location vkra_locate(vkra_context *c, const vkra_path *path, vkra_form form);
/* Emits the pointer to the cell, or with a `word` of 1 to the one after it. */
vkr_id vkra_pointer(vkra_context *c, const vkra_location *location, uint32_t word);
/* Appends a load or store of a shared variable that has a view. */
void vkra_access_view(vkra_context *c, vkr_id id, const vkra_path *path);

/* ---- atomic_locks.c ---- */

/* Whether there is a lock in device memory. The first call asks the caller for it. */
bool vkra_find_device_lock(vkra_context *c);
/* Declares the lock for a workgroup's memory, if there is room for one. */
void vkra_declare_shared_lock(vkra_context *c);
/* Appends what the entry point of a workgroup must do first. */
void vkra_open_shared_lock(vkra_context *c);
void vkra_declare_helper_test(vkra_context *c);
/* Emits the test of whether this is a helper invocation, whose atomics have no effect. */
vkr_id vkra_is_helper(vkra_context *c);
bool vkra_has_workgroups(const vkr_ir *ir, vkr_id entry_point);
bool vkra_has_vulkan_model(const vkra_context *c);

/* ---- atomic_forms.c ---- */

/* Appends the call that takes the site's place, and later the function that it calls. */
void vkra_append_call(vkra_context *c, vkra_site *site);
void vkra_append_function(vkra_context *c, const vkra_site *site);

#endif
