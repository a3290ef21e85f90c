/* What is left of a routine once its traits, and any constant arguments, have decided what they
 * can. Folding runs the very steps that a device would, so it gives the same bits. */
#ifndef VKR_RESIDUE_H
#define VKR_RESIDUE_H

#include "routines/library.h"

/* What has become of one step. */
typedef struct vkr_outcome {
    uint32_t words[VKR_MAX_STEP_WORDS]; /* if it is known */
    uint16_t source;                    /* the step that gives its value: often itself */
    bool is_known;
    bool is_needed; /* it has to be computed */
} vkr_outcome;

/* Which results of float steps may be taken as known. */
typedef enum vkr_folding {
    VKR_FOLD_UNROUNDED, /* those that no float mode changes */
    VKR_FOLD_ROUNDED,   /* also those rounded to nearest */
    VKR_FOLD_ALL,       /* any that a device may give, as the routine is right with each */
} vkr_folding;

typedef struct vkr_residue {
    const vkr_step *steps;
    vkr_outcome *outcomes;
    uint32_t count, parameter_count;
    uint32_t result; /* a step */
    uint32_t cost;   /* the needed steps that compute something */
} vkr_residue;

/* Starts `residue` with nothing known. `outcomes` has room for each step. */
vkr_residue vkr_begin_residue(const vkr_routine *routine, vkr_outcome *outcomes);

/* Works out all outcomes from those of the parameters. */
void vkr_reduce(vkr_residue *residue, uint32_t traits, vkr_folding folding);

#endif
