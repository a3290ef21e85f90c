/* Chooses the routine for an operation, or makes it up from others where the library has none. */
#include "routines/arithmetic.h"

#include "module/builder.h"
#include "routines/constants.h"
#include "routines/linker.h"

#define DOUBLE_ONE (UINT64_C(0x3ff) << 52)

struct vkr_arithmetic {
    vkr_linker linker;
    vkr_library library; /* for doubles */
    bool precise;
};

/* A constant number that is normal. */
typedef struct factor {
    int power; /* the exponent of its leading bit */
    bool negative, is_power_of_two;
} factor;

vkr_arithmetic *vkr_arithmetic_create(vkr_ir *ir, const vkr_lower_options *options)
{
    vkr_arithmetic *arithmetic = VKR_NEW(ir->arena, vkr_arithmetic, 1);
    arithmetic->linker.ir = ir;
    arithmetic->linker.variant =
        options->target->weaknesses & VKREFIT_BAD_AT_SHIFTS ? VKR_SHIFTLESS : VKR_PLAIN;
    arithmetic->linker.uses_few_kinds = options->uses_few_kinds;
    arithmetic->library = options->fp64 == VKREFIT_FP64_FAST  ? VKR_LIBRARY_FAST
                          : options->fp64 == VKREFIT_FP64_F32 ? VKR_LIBRARY_F32
                                                              : VKR_LIBRARY_EXACT;
    return arithmetic;
}

void vkr_arithmetic_set_precise(vkr_arithmetic *arithmetic, bool precise)
{
    arithmetic->precise = precise;
}

void vkr_arithmetic_link(vkr_arithmetic *arithmetic)
{
    vkr_linker_finish(&arithmetic->linker);
}

static bool has(const vkr_arithmetic *arithmetic, unsigned routine)
{
    return vkr_routines[VKR_PLAIN][arithmetic->library][routine].step_count != 0;
}

static vkr_id use(vkr_arithmetic *arithmetic, unsigned routine, vkr_id a, vkr_id b, vkr_id c)
{
    bool on_integers = routine >= VKR_I64_ADD && routine < VKR_SCALAR_OP_COUNT;
    bool relaxed = arithmetic->library == VKR_LIBRARY_F32 && !arithmetic->precise;
    return vkr_linker_use(&arithmetic->linker,
                          on_integers ? VKR_LIBRARY_INT64 : arithmetic->library, routine,
                          (const vkr_id[]){a, b, c}, relaxed);
}

/* ---- Numbers ---- */

bool vkr_numbers_are_bits(const vkr_arithmetic *arithmetic)
{
    return arithmetic->library == VKR_LIBRARY_EXACT;
}

vkr_id vkr_number_type(vkr_arithmetic *arithmetic)
{
    static const vkr_step_type types[] = {
        [VKR_LIBRARY_EXACT] = VKR_STEP_UVEC2,
        [VKR_LIBRARY_FAST] = VKR_STEP_VEC2,
        [VKR_LIBRARY_F32] = VKR_STEP_FLOAT,
    };
    return vkr_linker_type(&arithmetic->linker, types[arithmetic->library]);
}

vkr_id vkr_number_constant(vkr_arithmetic *arithmetic, uint64_t bits)
{
    vkr_ir *ir = arithmetic->linker.ir;
    vkr_id type = vkr_number_type(arithmetic);
    if (arithmetic->library == VKR_LIBRARY_F32)
        return vkr_constant(ir, type, vkr_double_to_float(bits));
    if (arithmetic->library == VKR_LIBRARY_FAST)
        bits = vkr_double_to_pair(bits);
    vkr_id low = vkr_constant(ir, vkr_part_type(ir, type, 0), (uint32_t)bits);
    vkr_id high = vkr_constant(ir, vkr_part_type(ir, type, 0), bits >> 32);
    return vkr_global(ir, SpvOpConstantComposite, type, VKR_WORDS(low, high));
}

/* The two words of a constant vector. */
static bool constant_words(const vkr_ir *ir, vkr_id id, uint64_t *bits)
{
    uint64_t low = 0;
    uint64_t high = 0;
    if (vkr_op(ir, id) != SpvOpConstantComposite ||
        !vkr_scalar_bits(ir, vkr_operand(ir, id, 3), &low) ||
        !vkr_scalar_bits(ir, vkr_operand(ir, id, 4), &high))
        return false;
    *bits = high << 32 | low;
    return true;
}

vkr_id vkr_number_from_bits(vkr_arithmetic *arithmetic, vkr_id bits)
{
    uint64_t value = 0;
    if (vkr_numbers_are_bits(arithmetic))
        return bits;
    if (constant_words(arithmetic->linker.ir, bits, &value))
        return vkr_number_constant(arithmetic, value);
    return use(arithmetic, VKR_F64_FROM_BITS, bits, 0, 0);
}

vkr_id vkr_number_to_bits(vkr_arithmetic *arithmetic, vkr_id number)
{
    return vkr_numbers_are_bits(arithmetic) ? number
                                            : use(arithmetic, VKR_F64_TO_BITS, number, 0, 0);
}

/* ---- Cheaper forms for constant operands ---- */

static bool is_factor(const vkr_arithmetic *arithmetic, vkr_id number, factor *found)
{
    uint64_t bits = 0;
    if (!constant_words(arithmetic->linker.ir, number, &bits))
        return false;
    if (vkr_numbers_are_bits(arithmetic)) {
        *found = (factor){(int)(bits >> 52 & 0x7ff) - 1023, bits >> 63, bits << 12 == 0};
        return found->power >= -1022 && found->power <= 1023;
    }
    /* A pair's head is its first word. Its excess may be -0. */
    uint64_t fraction_and_excess = bits & UINT64_C(0x7fffffff007fffff);
    *found = (factor){(int)(bits >> 23 & 0xff) - 127, bits >> 31 & 1, fraction_and_excess == 0};
    return found->power >= -126 && found->power <= 126;
}

/* The power is from -1023 to 1023; in a pair, from -126 to 126. */
static vkr_id scale(vkr_arithmetic *arithmetic, vkr_id x, int power, bool negative)
{
    if (negative)
        x = use(arithmetic, VKR_F64_NEGATE, x, 0, 0);
    if (power == 0)
        return x;
    if (has(arithmetic, VKR_F64_MUL_POWER_OF_TWO)) {
        vkr_id constant = vkr_number_constant(arithmetic, (uint64_t)(1023 + power) << 52);
        return use(arithmetic, VKR_F64_MUL_POWER_OF_TWO, x, constant, 0);
    }
    if (power == 1)
        return use(arithmetic, VKR_F64_TWICE, x, 0, 0);
    vkr_id type = vkr_linker_type(&arithmetic->linker, VKR_STEP_INT);
    return use(arithmetic, power < 0 ? VKR_F64_SCALE_DOWN : VKR_F64_LDEXP, x,
               vkr_constant(arithmetic->linker.ir, type, (uint32_t)power), 0);
}

/* In `exact`, a cheaper form gives the same bits as the general one. */
static bool prefers_general_forms(const vkr_arithmetic *arithmetic)
{
    return arithmetic->linker.uses_few_kinds && vkr_numbers_are_bits(arithmetic);
}

static vkr_id multiply(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    if (prefers_general_forms(arithmetic))
        return use(arithmetic, VKR_F64_MUL, a, b, 0);
    if (a == b && has(arithmetic, VKR_F64_SQUARE))
        return use(arithmetic, VKR_F64_SQUARE, a, 0, 0);
    for (int side = 0; side < 2; side++) {
        vkr_id x = side ? b : a;
        vkr_id other = side ? a : b;
        uint64_t bits = 0;
        if (has(arithmetic, VKR_F64_MUL_ZERO) &&
            constant_words(arithmetic->linker.ir, other, &bits) && bits << 1 == 0)
            return use(arithmetic, VKR_F64_MUL_ZERO, x, other, 0);
        factor by;
        if (!is_factor(arithmetic, other, &by))
            continue;
        if (by.is_power_of_two)
            return scale(arithmetic, x, by.power, by.negative);
        if (by.power < 0 && has(arithmetic, VKR_F64_MUL_FRACTION))
            return use(arithmetic, VKR_F64_MUL_FRACTION, x, other, 0);
    }
    return use(arithmetic, VKR_F64_MUL, a, b, 0);
}

static vkr_id divide(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    factor by;
    if (is_factor(arithmetic, b, &by) && by.is_power_of_two)
        return scale(arithmetic, a, -by.power, by.negative);
    return use(arithmetic, VKR_F64_DIV, a, b, 0);
}

static vkr_id add(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    if (a == b && arithmetic->library != VKR_LIBRARY_F32 && !prefers_general_forms(arithmetic))
        return scale(arithmetic, a, 1, false);
    return use(arithmetic, VKR_F64_ADD, a, b, 0);
}

/* ---- Operations ---- */

static vkr_id subtract(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b)
{
    if (has(arithmetic, VKR_F64_SUB))
        return use(arithmetic, VKR_F64_SUB, a, b, 0);
    return add(arithmetic, a, use(arithmetic, VKR_F64_NEGATE, b, 0, 0));
}

static vkr_id remainder_of(vkr_arithmetic *arithmetic, vkr_id a, vkr_id b, vkr_scalar_op rounding)
{
    vkr_id whole = use(arithmetic, rounding, divide(arithmetic, a, b), 0, 0);
    return subtract(arithmetic, a, multiply(arithmetic, b, whole));
}

static vkr_id to_float(vkr_arithmetic *arithmetic, vkr_id x, vkr_id mode)
{
    uint64_t value = 0;
    bool to_nearest = vkr_scalar_bits(arithmetic->linker.ir, mode, &value) &&
                      value == SpvFPRoundingModeRTE && has(arithmetic, VKR_F64_TO_NEAREST_F32);
    return use(arithmetic, to_nearest ? VKR_F64_TO_NEAREST_F32 : VKR_F64_TO_F32, x, mode, 0);
}

vkr_id vkr_compute(vkr_arithmetic *arithmetic, vkr_scalar_op op, vkr_id a, vkr_id b, vkr_id c)
{
    switch (op) {
    case VKR_F64_ADD:
        return add(arithmetic, a, b);
    case VKR_F64_SUB:
        return subtract(arithmetic, a, b);
    case VKR_F64_MUL:
        return multiply(arithmetic, a, b);
    case VKR_F64_DIV:
        return divide(arithmetic, a, b);
    case VKR_F64_REM:
        return remainder_of(arithmetic, a, b, VKR_F64_TRUNC);
    case VKR_F64_MOD:
        return remainder_of(arithmetic, a, b, VKR_F64_FLOOR);
    case VKR_F64_FRACT:
        return subtract(arithmetic, a, use(arithmetic, VKR_F64_FLOOR, a, 0, 0));
    case VKR_F64_TO_F32:
        return to_float(arithmetic, a, b);
    default:
        break;
    }
    if (op == VKR_F64_FMA && !has(arithmetic, op))
        return add(arithmetic, multiply(arithmetic, a, b), c);
    if (op == VKR_F64_INVERSE_SQRT && !has(arithmetic, op)) {
        vkr_id root = use(arithmetic, VKR_F64_SQRT, a, 0, 0);
        return divide(arithmetic, vkr_number_constant(arithmetic, DOUBLE_ONE), root);
    }
    return use(arithmetic, op, a, b, c);
}
