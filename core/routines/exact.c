/* Chooses the routine of `exact` by what is known of the operands. Every choice gives the same
 * bits, those of a NaN too, so compaction may ask for the general routines alone. */
#include "routines/state.h"

enum {
    MODERATE_POWER = 900 /* of VKR_TRAIT_MODERATE_TERM */
};

static bool has_no_sign(const vkr_arithmetic *arithmetic, vkr_id number)
{
    uint64_t bits = 0;
    if (vkr_constant_bits(arithmetic->linker.ir, number, &bits))
        return bits >> 63 == 0;
    return vkr_facts_of(arithmetic, number).has_no_sign;
}

/* Only for routines that pass their operands on as they are: modf's, say, adds a negative one. */
static uint32_t sign_trait(const vkr_arithmetic *arithmetic, unsigned op, vkr_id a, vkr_id b)
{
    const bool asks =
        op == VKR_F64_ADD || op == VKR_F64_LESS || op == VKR_F64_LESS_EQUAL || op == VKR_F64_SQRT;
    const bool holds = asks && has_no_sign(arithmetic, a) && (!b || has_no_sign(arithmetic, b));
    return holds && !arithmetic->uses_few_kinds ? VKR_TRAIT_NO_SIGNS : 0;
}

static vkr_id negate(vkr_arithmetic *arithmetic, vkr_id x)
{
    vkr_id result = VKR_APPLY(arithmetic, VKR_F64_NEGATE, 0, x);
    if (vkr_is(arithmetic->linker.ir, result, VKR_CONSTANT))
        return result;
    return vkr_with_facts(arithmetic, result, (vkr_facts){.negation_of = x});
}

static bool is_moderate(const vkr_arithmetic *arithmetic, vkr_id number)
{
    vkr_factor term;
    return vkr_is_factor(arithmetic, number, &term) && term.power >= -MODERATE_POWER &&
           term.power < MODERATE_POWER;
}

static vkr_id add(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    if (arithmetic->uses_few_kinds)
        return VKR_APPLY(arithmetic, VKR_F64_ADD, 0, a, b);
    if (a == b)
        return VKR_APPLY(arithmetic, VKR_F64_TWICE, 0, a);
    uint32_t traits = sign_trait(arithmetic, VKR_F64_ADD, a, b);
    if (is_moderate(arithmetic, a))
        return VKR_APPLY(arithmetic, VKR_F64_ADD, traits | VKR_TRAIT_MODERATE_TERM, b, a);
    if (is_moderate(arithmetic, b))
        traits |= VKR_TRAIT_MODERATE_TERM;
    return VKR_APPLY(arithmetic, VKR_F64_ADD, traits, a, b);
}

/* 0 if the general routine is the best. */
static vkr_id multiply_by_constant(vkr_arithmetic *arithmetic, vkr_id x, vkr_id constant)
{
    uint64_t bits = 0;
    vkr_factor by = {0};
    bool is_factor = vkr_is_factor(arithmetic, constant, &by);
    if (is_factor && by.is_power_of_two && (by.power == 0 || by.power == 1)) {
        if (by.negative)
            x = negate(arithmetic, x);
        return by.power ? add(arithmetic, x, x) : x;
    }
    if (arithmetic->uses_few_kinds)
        return 0;
    if (is_factor) {
        const unsigned below_one =
            by.is_power_of_two ? VKR_F64_MUL_POWER_OF_TWO : VKR_F64_MUL_FRACTION;
        return VKR_APPLY(arithmetic, by.power < 0 ? below_one : VKR_F64_MUL,
                         VKR_TRAIT_ORDINARY_FACTOR, x, constant);
    }
    if (vkr_constant_bits(arithmetic->linker.ir, constant, &bits) && bits << 1 == 0)
        return VKR_APPLY(arithmetic, VKR_F64_MUL_ZERO, 0, x, constant);
    return 0;
}

static vkr_id multiply(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    vkr_id product = multiply_by_constant(arithmetic, a, b);
    if (!product)
        product = multiply_by_constant(arithmetic, b, a);
    if (product)
        return product;
    bool is_square = a == b && !arithmetic->uses_few_kinds;
    return VKR_APPLY(arithmetic, is_square ? VKR_F64_SQUARE : VKR_F64_MUL, 0, a, b);
}

static bool gives_no_sign(const vkr_arithmetic *arithmetic, unsigned op, vkr_id a, vkr_id b)
{
    switch (op) {
    case VKR_F64_ABS:
    case VKR_F64_FROM_U32:
    case VKR_F64_FROM_U64:
        return true;
    case VKR_F64_SQRT:
        return has_no_sign(arithmetic, a);
    case VKR_F64_MUL:
    case VKR_F64_DIV:
    case VKR_F64_ADD:
        return (a == b && op != VKR_F64_ADD) ||
               (has_no_sign(arithmetic, a) && has_no_sign(arithmetic, b));
    default:
        return false;
    }
}

vkr_id vkr_compute_exactly(vkr_arithmetic *arithmetic, unsigned op, vkr_id a, vkr_id b, vkr_id c)
{
    if (op == VKR_F64_NEGATE)
        return negate(arithmetic, a);
    vkr_id reciprocal = op == VKR_F64_DIV ? vkr_exact_reciprocal(arithmetic, b) : 0;
    if (reciprocal) {
        op = VKR_F64_MUL;
        b = reciprocal;
    }
    vkr_id result = op == VKR_F64_ADD ? add(arithmetic, a, b)
                    : op == VKR_F64_MUL
                        ? multiply(arithmetic, a, b)
                        : VKR_APPLY(arithmetic, op, sign_trait(arithmetic, op, a, b), a, b, c);
    if (!gives_no_sign(arithmetic, op, a, b) || vkr_is(arithmetic->linker.ir, result, VKR_CONSTANT))
        return result;
    vkr_facts facts = vkr_facts_of(arithmetic, result);
    facts.has_no_sign = true;
    return vkr_with_facts(arithmetic, result, facts);
}
