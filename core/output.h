/* Makes the vkrefit_output of a rewrite, with the arena's warnings. It is not in the arena. */
#ifndef VKR_OUTPUT_H
#define VKR_OUTPUT_H

#include "compact/cost.h"
#include "module/emit.h"

/* Fails, and leaves nothing behind, if the module refers to something that it does not define. */
vkrefit_output *vkr_output_of(const vkr_ir *ir, const vkr_numbering *numbering,
                              const vkr_cost_report *cost);

vkrefit_output *vkr_output_of_emitted(vkr_arena *arena, vkr_emitted module,
                                      const vkr_cost_report *cost);

/* Gives back the words that a module was parsed from. */
vkrefit_output *vkr_output_of_input(vkr_arena *arena, const vkr_ir *parsed);

#endif
