/* The stages that rebuild functions without changing what they compute.
 *
 * Each reads a `source` that has been through the optimizer: its blocks stand in structured order,
 * and each is reached or named by a header. `out` is a clone of it with interned globals, and the
 * stage fills its VKR_BODY. What a stage leaves unused is for the optimizer to drop.
 *
 * `wide` has the vkrefit_feature bits of the 64-bit types that matter. */
#ifndef VKR_RESHAPE_H
#define VKR_RESHAPE_H

#include "module/ir.h"

/* Gives callees their arguments as values, and makes a version of a callee for the constants that
 * it gets. Copies are made only while the code stays within `most_instructions`. Returns whether
 * anything changed: then folding the result may bring further constants to further calls. */
bool vkr_specialize_calls(const vkr_ir *source, vkr_ir *out, uint32_t most_instructions);

/* Replaces local variables with values and phis: the scalars, and the small composites that hold a
 * wide type, unless something indexes them at run time or takes their address. */
void vkr_promote_locals(const vkr_ir *source, vkr_ir *out, uint32_t wide);

/* Computes in each function the specialization constants that are wide or follow from a wide one.
 * The constants that they are made from stay specializable. */
void vkr_thaw_constants(const vkr_ir *source, vkr_ir *out, uint32_t wide);

/* Has a vertex shader convert the attributes of doubles that it reads as floats. Returns whether it
 * reads any: then the module has doubles. */
bool vkr_convert_attributes(const vkr_ir *source, vkr_ir *out,
                            const vkrefit_double_attribute *attributes, uint32_t count);

/* For a target with VKREFIT_BAD_AT_DIVERGENT_EXITS. It must be the last stage. */
void vkr_latch_loop_inputs(const vkr_ir *source, vkr_ir *out);

#endif
