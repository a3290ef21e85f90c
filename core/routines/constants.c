#include "routines/constants.h"

#include <stdbool.h>

#define DOUBLE_SIGN (UINT64_C(1) << 63)
#define DOUBLE_INFINITE (UINT64_C(0x7ff) << 52)
#define REBIAS ((uint64_t)(1023 - 127) << 52)
#define FLOAT_SIGN UINT32_C(0x80000000)

enum {
    FLOAT_INFINITE = 0x7f800000,
    FLOAT_NAN = 0x7fc00000,
    FLOAT_UNIT = 0x00800000,
    EXTRA_BITS = 29, /* that a double's fraction has over a float's */
};

/* The nearest multiple of 2^bits, ties to even. */
static uint64_t round_off(uint64_t value, int bits)
{
    if (bits <= 0)
        return value;
    uint64_t below_half = (UINT64_C(1) << (bits - 1)) - 1;
    return (value + below_half + (value >> bits & 1)) >> bits << bits;
}

static int top_bit(uint32_t word)
{
    return 31 - __builtin_clz(word | 1);
}

uint32_t vkr_double_to_float(uint64_t bits)
{
    uint32_t sign = (uint32_t)(bits >> 32) & FLOAT_SIGN;
    uint64_t size = bits & ~DOUBLE_SIGN;
    if (size > DOUBLE_INFINITE)
        return sign | FLOAT_NAN;
    if (size < REBIAS + (UINT64_C(1) << 52))
        return sign;
    uint64_t narrow = round_off(size - REBIAS, EXTRA_BITS) >> EXTRA_BITS;
    return sign | (uint32_t)(narrow < FLOAT_INFINITE ? narrow : FLOAT_INFINITE);
}

uint64_t vkr_double_to_pair(uint64_t bits)
{
    uint32_t plain = vkr_double_to_float(bits);
    if ((plain & ~FLOAT_SIGN) < FLOAT_UNIT || (plain & ~FLOAT_SIGN) >= FLOAT_INFINITE)
        return plain;

    uint32_t tail = (uint32_t)bits & ((UINT32_C(1) << EXTRA_BITS) - 1);
    uint64_t value = bits - tail + round_off(tail, top_bit(tail) - 23);
    uint64_t head = round_off(value, EXTRA_BITS);
    bool rounded_up = head > value;
    uint32_t excess = (uint32_t)(rounded_up ? head - value : value - head);

    int top = top_bit(excess);
    int field = (int)(((bits & ~DOUBLE_SIGN) - REBIAS) >> 52) - 52 + top;
    uint32_t low = 0;
    if (excess && field > 0) {
        uint32_t fraction = excess << (31 - top) >> 8 & (FLOAT_UNIT - 1);
        low = ((rounded_up ? plain : ~plain) & FLOAT_SIGN) | (uint32_t)field << 23 | fraction;
    }
    return (uint64_t)low << 32 | vkr_double_to_float(head);
}
