/* Copies routines into a module: short ones in place, the others once each, as functions. */
#ifndef VKR_LINKER_H
#define VKR_LINKER_H

#include "routines/residue.h"

/* A routine, and what is known where it is used. */
typedef struct vkr_use {
    uint16_t library, routine;
    uint16_t traits;    /* the linker adds the target's */
    uint8_t folding;    /* vkr_folding */
    bool is_relaxed;    /* the driver may combine even its precise steps with the code around it */
    uint32_t fast_math; /* the flags that it then has, in place of the default for floats */
} vkr_use;

typedef struct vkr_linker {
    vkr_ir *ir;
    vkr_variant variant;
    uint32_t target_traits;
    bool always_calls, avoids_precise_sums, has_float_controls_2;
    vkr_id types[VKR_STEP_TYPE_COUNT];
    vkr_id glsl;
    struct vkr_form *forms[VKR_LIBRARY_COUNT][VKR_ROUTINE_COUNT];
    /* By step of the routine that is being copied. */
    vkr_outcome *outcomes;
    vkr_id *values;
    uint32_t capacity;
} vkr_linker;

/* With `always_calls`, even a short routine is a function. */
void vkr_linker_start(vkr_linker *linker, vkr_ir *ir, const vkrefit_target *target,
                      bool always_calls);

vkr_id vkr_linker_type(vkr_linker *linker, vkr_step_type type);
vkr_id vkr_linker_constant(vkr_linker *linker, vkr_step_type type, const uint32_t *words);
/* Whether `id` is a constant scalar or vector, or a copy of one. Further words are zero. */
bool vkr_constant_words(const vkr_ir *ir, vkr_id id, uint32_t words[VKR_MAX_STEP_WORDS]);

/* The steps that compute something, if no argument is constant. */
uint32_t vkr_linker_cost(vkr_linker *linker, vkr_use use);

/* Appends a use of the routine to VKR_BODY, unless the result is a constant or an argument. */
vkr_id vkr_linker_use(vkr_linker *linker, vkr_use use, const vkr_id arguments[VKR_MAX_ARGUMENTS]);
/* Defines `id` as a call of the routine, or replaces its instruction with one. */
void vkr_linker_call(vkr_linker *linker, vkr_id id, vkr_use use,
                     const vkr_id arguments[VKR_MAX_ARGUMENTS]);

/* Appends the functions that were called. */
void vkr_linker_finish(vkr_linker *linker);

#endif
