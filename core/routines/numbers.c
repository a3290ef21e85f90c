/* Numbers, their bits, and what can be read from a constant one. */
#include "routines/state.h"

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
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return vkr_number_from_bits(arithmetic,
                                vkr_linker_constant(&arithmetic->linker, VKR_STEP_UVEC2, words));
}

/* No instruction's modes apply, as these conversions are not the shader's. A constant must give a
 * constant, for it may stand outside any function. */
static vkr_id convert(vkr_arithmetic *arithmetic, uint16_t routine, vkr_id value)
{
    if (vkr_numbers_are_bits(arithmetic))
        return value;
    const vkr_use use = {
        .library = (uint16_t)arithmetic->library, .routine = routine, .folding = VKR_FOLD_ALL};
    return vkr_linker_use(&arithmetic->linker, use, (const vkr_id[VKR_MAX_ARGUMENTS]){value});
}

vkr_id vkr_number_from_bits(vkr_arithmetic *arithmetic, vkr_id bits)
{
    return convert(arithmetic, VKR_F64_FROM_BITS, bits);
}

vkr_id vkr_number_to_bits(vkr_arithmetic *arithmetic, vkr_id number)
{
    return convert(arithmetic, VKR_F64_TO_BITS, number);
}

bool vkr_constant_bits(const vkr_ir *ir, vkr_id id, uint64_t *bits)
{
    uint32_t words[VKR_MAX_STEP_WORDS];
    bool is_constant = vkr_constant_words(ir, id, words);
    *bits = (uint64_t)words[1] << 32 | words[0];
    return is_constant;
}

bool vkr_is_factor(const vkr_arithmetic *arithmetic, vkr_id number, vkr_factor *found)
{
    uint64_t bits = 0;
    if (!vkr_constant_bits(arithmetic->linker.ir, number, &bits))
        return false;
    if (arithmetic->library == VKR_LIBRARY_EXACT) {
        *found = (vkr_factor){(int)(bits >> 52 & 0x7ff) - 1023, bits >> 63, bits << 12 == 0};
        return found->power >= -1022 && found->power <= 1022;
    }
    /* A pair's head is its first word. Its excess may be -0. */
    uint64_t fraction_and_excess = bits & UINT64_C(0x7fffffff007fffff);
    *found = (vkr_factor){(int)(bits >> 23 & 0xff) - 127, bits >> 31 & 1, fraction_and_excess == 0};
    return found->power >= -126 && found->power <= 126;
}

vkr_id vkr_exact_reciprocal(vkr_arithmetic *arithmetic, vkr_id number)
{
    /* The highest power of two is the only normal one whose reciprocal is subnormal. */
    const uint64_t sign = UINT64_C(1) << 63, highest = UINT64_C(0x7fe) << 52;
    uint64_t bits = 0;
    if (vkr_numbers_are_bits(arithmetic) &&
        vkr_constant_bits(arithmetic->linker.ir, number, &bits) && (bits & ~sign) == highest)
        return vkr_number_constant(arithmetic, (bits & sign) | UINT64_C(1) << 51);
    vkr_factor by;
    if (!vkr_is_factor(arithmetic, number, &by) || !by.is_power_of_two)
        return 0;
    return vkr_number_constant(arithmetic, (uint64_t)by.negative << 63 | (uint64_t)(1023 - by.power)
                                                                             << 52);
}
