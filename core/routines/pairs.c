/* Chooses the routine of `fast` by what is known of the operands.
 *
 * A number is a tight pair. A product is made loose and then tightened, and what can work with the
 * loose pair takes that; the optimizer drops the tightening if nothing needs it. This combines
 * operations as a driver does when it fuses them, so a precise instruction takes no part in it.
 * A choice that changes bits never depends on whether an operand is constant. */
#include "routines/state.h"

#define DOUBLE_TWO (UINT64_C(1) << 62)

enum {
    MAX_FACTOR_LOOSENESS = 1 /* a looser factor would cost a product too many bits */
};

static vkr_facts facts_of(const vkr_arithmetic *arithmetic, vkr_id number)
{
    vkr_facts facts = vkr_facts_of(arithmetic, number);
    if (arithmetic->modes.is_precise)
        facts = (vkr_facts){.is_float = facts.is_float};
    uint64_t bits = 0;
    if (!facts.loose && vkr_constant_bits(arithmetic->linker.ir, number, &bits))
        facts.is_float = (bits >> 32 & INT32_MAX) == 0;
    return facts;
}

static vkr_id rounded(vkr_arithmetic *arithmetic, vkr_id number, vkr_id loose, uint8_t looseness)
{
    if (arithmetic->modes.is_precise)
        return number;
    return vkr_with_facts(arithmetic, number,
                          (vkr_facts){.is_rounded = true, .loose = loose, .looseness = looseness});
}

static vkr_id negate(vkr_arithmetic *arithmetic, vkr_id x)
{
    vkr_facts facts = facts_of(arithmetic, x);
    if (facts.loose)
        facts.loose = VKR_APPLY(arithmetic, VKR_F64_NEGATE, 0, facts.loose);
    return vkr_with_facts(arithmetic, VKR_APPLY(arithmetic, VKR_F64_NEGATE, 0, x), facts);
}

static vkr_id scale(vkr_arithmetic *arithmetic, vkr_id x, vkr_id power_of_two)
{
    return VKR_APPLY(arithmetic, VKR_F64_MUL_POWER_OF_TWO, 0, x, power_of_two);
}

static uint32_t float_trait(const vkr_arithmetic *arithmetic, vkr_facts second)
{
    return second.is_float && !arithmetic->uses_few_kinds ? VKR_TRAIT_FLOAT_OPERAND : 0;
}

/* The short sum's error is relative to its operands, not to its result. Under cancellation that is
 * no more than the error that a rounded operand has brought; with a float, there is none. */
static vkr_id add(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    if (facts_of(arithmetic, a).is_float) {
        vkr_id first = a;
        a = b;
        b = first;
    }
    vkr_facts x = facts_of(arithmetic, a), y = facts_of(arithmetic, b);
    vkr_id sum = 0;
    if (a == b)
        sum = scale(arithmetic, a, vkr_number_constant(arithmetic, DOUBLE_TWO));
    else if (x.is_rounded || y.is_rounded || y.is_float)
        sum = VKR_APPLY(arithmetic, VKR_F64_SHORT_ADD, float_trait(arithmetic, y),
                        x.loose ? x.loose : a, y.loose ? y.loose : b);
    else
        sum = VKR_APPLY(arithmetic, VKR_F64_ADD, 0, a, b);
    return rounded(arithmetic, sum, 0, 0);
}

static bool is_loose_factor(vkr_facts facts)
{
    return facts.loose && facts.looseness <= MAX_FACTOR_LOOSENESS;
}

static vkr_id multiply(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    vkr_facts x = facts_of(arithmetic, a), y = facts_of(arithmetic, b);
    if (!is_loose_factor(x) && (is_loose_factor(y) || x.is_float)) {
        vkr_id first = a;
        a = b;
        b = first;
    }
    x = facts_of(arithmetic, a);
    y = facts_of(arithmetic, b);
    vkr_id factor = is_loose_factor(x) ? x.loose : a;
    uint8_t looseness = is_loose_factor(x) ? x.looseness + 1 : 1;

    vkr_factor by;
    if (vkr_is_factor(arithmetic, b, &by) && by.is_power_of_two) {
        vkr_id loose = scale(arithmetic, factor, b);
        return rounded(arithmetic, scale(arithmetic, a, b), loose, looseness);
    }
    vkr_id loose = VKR_APPLY(arithmetic, factor == b ? VKR_F64_SQUARE : VKR_F64_MUL,
                             float_trait(arithmetic, y), factor, b);
    return rounded(arithmetic, VKR_APPLY(arithmetic, VKR_F64_TIGHTEN, 0, loose), loose, looseness);
}

static vkr_id divide(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    vkr_id reciprocal = vkr_exact_reciprocal(arithmetic, b);
    return reciprocal ? scale(arithmetic, a, reciprocal)
                      : VKR_APPLY(arithmetic, VKR_F64_DIV, 0, a, b);
}

vkr_id vkr_compute_in_pairs(vkr_arithmetic *arithmetic, unsigned op, vkr_id a, vkr_id b, vkr_id c)
{
    switch (op) {
    case VKR_F64_ADD:
        return add(arithmetic, a, b);
    case VKR_F64_MUL:
        return multiply(arithmetic, a, b);
    case VKR_F64_NEGATE:
        return negate(arithmetic, a);
    case VKR_F64_DIV:
        return rounded(arithmetic, divide(arithmetic, a, b), 0, 0);
    case VKR_F64_SQRT:
        return rounded(arithmetic, VKR_APPLY(arithmetic, op, 0, a), 0, 0);
    case VKR_F64_FROM_F32:
        return vkr_with_facts(arithmetic, VKR_APPLY(arithmetic, op, 0, a),
                              (vkr_facts){.is_float = true});
    default:
        return VKR_APPLY(arithmetic, op, 0, a, b, c);
    }
}
