/* Makes up from other operations those that a precision has no routine for. */
#include "routines/elementary.h"
#include "routines/state.h"

#define DOUBLE_ONE (UINT64_C(0x3ff) << 52)

vkr_arithmetic *vkr_arithmetic_create(vkr_ir *ir, const vkr_arithmetic_options *options)
{
    vkr_arithmetic *arithmetic = VKR_NEW(ir->arena, vkr_arithmetic, 1);
    vkr_linker_start(&arithmetic->linker, ir, options->target, options->uses_few_kinds);
    arithmetic->uses_few_kinds = options->uses_few_kinds;
    arithmetic->library = options->fp64 == VKREFIT_FP64_FAST  ? VKR_LIBRARY_FAST
                          : options->fp64 == VKREFIT_FP64_F32 ? VKR_LIBRARY_F32
                                                              : VKR_LIBRARY_EXACT;
    return arithmetic;
}

void vkr_arithmetic_set_modes(vkr_arithmetic *arithmetic, vkr_arithmetic_modes modes)
{
    arithmetic->modes = modes;
}

void vkr_arithmetic_link(vkr_arithmetic *arithmetic)
{
    if (vkr_numbers_are_bits(arithmetic) && !arithmetic->uses_few_kinds)
        vkr_keep_unpacked(arithmetic);
    vkr_linker_finish(&arithmetic->linker);
}

static vkr_id compute(vkr_arithmetic *arithmetic, unsigned op, vkr_id a, vkr_id b, vkr_id c)
{
    if (arithmetic->library == VKR_LIBRARY_F32 || !vkr_has_routine(arithmetic, op))
        return VKR_APPLY(arithmetic, op, 0, a, b, c);
    return vkr_numbers_are_bits(arithmetic) ? vkr_compute_exactly(arithmetic, op, a, b, c)
                                            : vkr_compute_in_pairs(arithmetic, op, a, b, c);
}

static vkr_id subtract(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    if (vkr_has_routine(arithmetic, VKR_F64_SUB))
        return compute(arithmetic, VKR_F64_SUB, a, b, 0);
    return compute(arithmetic, VKR_F64_ADD, a, compute(arithmetic, VKR_F64_NEGATE, b, 0, 0), 0);
}

/* Without `b`, the divisor is 1. The difference always cancels, and its sign matters, so pairs
 * combine no step with another. */
static vkr_id remainder_of(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b, vkr_scalar_op rounding)
{
    const vkr_arithmetic_modes modes = arithmetic->modes;
    arithmetic->modes.is_precise |= arithmetic->library == VKR_LIBRARY_FAST;
    vkr_id ratio = b ? compute(arithmetic, VKR_F64_DIV, a, b, 0) : a;
    vkr_id whole = compute(arithmetic, rounding, ratio, 0, 0);
    vkr_id result =
        subtract(arithmetic, a, b ? compute(arithmetic, VKR_F64_MUL, b, whole, 0) : whole);
    arithmetic->modes = modes;
    return result;
}

static vkr_id to_float(vkr_arithmetic *arithmetic, vkr_id x, vkr_id mode)
{
    uint64_t value = 0;
    bool to_nearest = vkr_scalar_bits(arithmetic->linker.ir, mode, &value) &&
                      value == SpvFPRoundingModeRTE &&
                      vkr_has_routine(arithmetic, VKR_F64_TO_NEAREST_F32);
    return compute(arithmetic, to_nearest ? VKR_F64_TO_NEAREST_F32 : VKR_F64_TO_F32, x, mode, 0);
}

vkr_id vkr_compute(vkr_arithmetic *arithmetic, vkr_scalar_op op, vkr_id a, vkr_id b, vkr_id c)
{
    switch (op) {
    case VKR_F64_SUB:
        return subtract(arithmetic, a, b);
    case VKR_F64_REM:
        return remainder_of(arithmetic, a, b, VKR_F64_TRUNC);
    case VKR_F64_MOD:
        return remainder_of(arithmetic, a, b, VKR_F64_FLOOR);
    case VKR_F64_FRACT:
        return remainder_of(arithmetic, a, 0, VKR_F64_FLOOR);
    case VKR_F64_TO_F32:
        return to_float(arithmetic, a, b);
    default:
        break;
    }
    if (vkr_is_elementary(op))
        return vkr_compute_elementary(arithmetic, op, a, b);
    if (op == VKR_F64_FMA && !vkr_has_routine(arithmetic, op))
        return compute(arithmetic, VKR_F64_ADD, compute(arithmetic, VKR_F64_MUL, a, b, 0), c, 0);
    if (op == VKR_F64_INVERSE_SQRT && !vkr_has_routine(arithmetic, op)) {
        vkr_id root = compute(arithmetic, VKR_F64_SQRT, a, 0, 0);
        return compute(arithmetic, VKR_F64_DIV, vkr_number_constant(arithmetic, DOUBLE_ONE), root,
                       0);
    }
    return compute(arithmetic, op, a, b, c);
}
