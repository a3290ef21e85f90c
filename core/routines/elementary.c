#include "routines/elementary.h"

#include "module/double_functions.h"
#include "routines/state.h"

_Static_assert(VKR_F64_LOG2 - VKR_F64_RADIANS == GLSLstd450Log2 - GLSLstd450Radians,
               "the operations are in the order of the instructions");

vkr_elementary vkr_elementary_of(uint32_t instruction)
{
    if (!vkr_is_only_for_floats(instruction))
        return (vkr_elementary){0};
    vkr_scalar_op op = (vkr_scalar_op)(VKR_F64_RADIANS + instruction - GLSLstd450Radians);
    return (vkr_elementary){op, op == VKR_F64_ATAN2 || op == VKR_F64_POW ? 2 : 1};
}

vkr_id vkr_compute_elementary(vkr_arithmetic *arithmetic, vkr_scalar_op op, vkr_id a, vkr_id b)
{
    if (vkr_has_routine(arithmetic, op))
        return VKR_APPLY(arithmetic, op, 0, a, b);
    /* All of `exact`, and pow of `fast`, whose logarithm needs more bits than a pair has. */
    const vkr_use use = {.library = VKR_LIBRARY_FIXED, .routine = op, .folding = VKR_FOLD_ALL};
    vkr_id bits[VKR_MAX_ARGUMENTS] = {vkr_number_to_bits(arithmetic, a)};
    if (b)
        bits[1] = vkr_number_to_bits(arithmetic, b);
    return vkr_number_from_bits(arithmetic, vkr_linker_use(&arithmetic->linker, use, bits));
}
