#include "cases.h"

#include <math.h>

const precision exact_precision = {"exact", -1023, 1023, 29, 53, true};
const precision fast_precision = {"fast", -74, 124, 24, 44, true};
const precision f32_precision = {"f32", -126, 124, 0, 21, false};

static int between(int low, int high, uint64_t *seed)
{
    return low + (int)((test_random(seed) >> 32) * (uint64_t)(high - low + 1) >> 32);
}

/* Random bits, runs of ones, single bits, and short numbers, whose results are often ties. */
static uint64_t hard_bits(uint64_t *seed)
{
    uint64_t bits = test_random(seed);
    uint64_t choice = test_random(seed);
    uint64_t first = UINT64_MAX >> (choice >> 8 & 63);
    uint64_t second = UINT64_MAX >> (choice >> 16 & 63);
    uint64_t third = UINT64_MAX >> (choice >> 24 & 63);
    uint64_t patterns[] = {
        bits,          bits,         first ^ second, first ^ second ^ third,
        bits & ~first, bits | first, bits & second,  (first + 1) | (second + 1),
    };
    return patterns[choice & 7] ^ (choice >> 32 & 3 ? 0 : UINT64_MAX);
}

static uint64_t hard_integer(uint64_t *seed)
{
    uint64_t choice = test_random(seed);
    uint64_t bits = hard_bits(seed) >> (choice & 1 ? choice >> 8 & 63 : 0);
    return choice & 6 ? bits : -bits;
}

/* Exponent -1023 gives a subnormal. */
static double with_exponent(int exponent, uint64_t *seed)
{
    uint64_t field = (uint64_t)(exponent < -1023 ? 0 : exponent > 1023 ? 2046 : exponent + 1023);
    return double_of(test_random(seed) << 63 | field << 52 | hard_bits(seed) >> 12);
}

/* Anywhere, near 1, or near either end of the range, which may be passed. */
static int hard_exponent(const precision *in, uint64_t *seed)
{
    switch (between(0, 7, seed)) {
    case 0:
        return in->lowest + between(-1, 2, seed);
    case 1:
        return in->lowest + between(-56, 56, seed);
    case 2:
        return in->highest + between(-2, 2, seed);
    case 3:
    case 4:
        return between(-8, 66, seed);
    default:
        return between(in->lowest, in->highest, seed);
    }
}

static double hard_double(const precision *in, uint64_t *seed)
{
    return with_exponent(hard_exponent(in, seed), seed);
}

/* A few of the precision's last places away, or many. */
static double near(double x, const precision *in, uint64_t *seed)
{
    int shift = between(0, 1, seed) ? 29 - in->tail_bits : between(0, 50, seed);
    return double_of(bits_of(x) + ((uint64_t)between(-2, 2, seed) << shift));
}

/* Brings `x` into the precision, or now and then replaces it with a special value. */
static uint64_t finished(double x, const precision *in, uint64_t *seed)
{
    static const uint64_t specials[] = {
        0,
        0,
        0x7ff0000000000000,
        0x7ff0000000000000,
        0x7ff8000000000000,
        0x7ff0000000000001,
        0x3ff0000000000000,
        0x7fffffffffffffff,
    };
    uint64_t choice = test_random(seed);
    if (choice % 16 == 0)
        return specials[choice >> 8 & 7] | (choice >> 16) << 63;
    if (in == &exact_precision || x == 0 || !isfinite(x))
        return bits_of(x);
    if (ilogb(x) < in->lowest || ilogb(x) > in->highest)
        x = with_exponent(ilogb(x) < 0 ? in->lowest : in->highest, seed);
    uint64_t bits = bits_of(x);
    int spare = 64 - __builtin_clzll((bits & 0x1fffffff) | 1) - in->tail_bits;
    return spare > 0 ? bits >> spare << spare : bits;
}

static int exponent_field(double x)
{
    return (int)(bits_of(x) >> 52 & 0x7ff) - 1023;
}

/* Sets operands b and c, and may change a. */
static void relate(unsigned family, double x[3], const precision *in, uint64_t *seed)
{
    int exponent = exponent_field(x[0]);
    int kind = between(0, 3, seed);
    if (family == SUMS || family == SUM_CHAINS) {
        x[2] = hard_double(in, seed);
        x[1] = kind == 0 ? hard_double(in, seed)
               : kind == 1
                   ? near(between(0, 1, seed) ? x[0] : -x[0], in, seed)
                   : with_exponent(exponent + between(-60, 60, seed) / (kind * 20 - 39), seed);
    } else if (family == PRODUCTS || family == PRODUCT_CHAINS) {
        /* Some chains add these constants to a product. */
        static const double cancelled[] = {1, -0.1};
        const int which = between(0, 5, seed);
        double product = which < 2 ? cancelled[which] : hard_double(in, seed);
        x[1] = kind == 0   ? hard_double(in, seed)
               : kind == 1 ? near(product / x[0], in, seed)
                           : with_exponent(hard_exponent(in, seed) - exponent, seed);
        product = x[0] * x[1];
        kind = between(0, 3, seed);
        x[2] = kind == 0   ? hard_double(in, seed)
               : kind == 1 ? near(-product, in, seed)
                           : with_exponent(exponent_field(product) + between(-110, 60, seed), seed);
    } else if (family == QUOTIENTS) {
        x[1] = kind < 2 ? hard_double(in, seed)
                        : with_exponent(exponent - hard_exponent(in, seed), seed);
        if (kind == 0)
            x[0] = near(x[1] * hard_double(in, seed), in, seed);
    } else if (family == SQUARES && kind) {
        double root = with_exponent(exponent / 2, seed);
        x[0] = kind == 1 ? near(root * root, in, seed) : fabs(x[0]);
    } else if ((family == SINGLES || family == MODES) && kind < 2) {
        /* Whole numbers, and the ends of floats and halves. */
        x[0] = with_exponent(kind ? between(-26, 64, seed) : between(-152, 129, seed), seed);
    }
}

static operands integer_case(unsigned family, uint64_t *seed)
{
    uint64_t a = hard_integer(seed);
    uint64_t b = hard_integer(seed);
    uint64_t c = test_random(seed);
    if (c >> 62 == 0)
        a = b * (c >> 61 ? 1 : hard_integer(seed) >> (c >> 8 & 63)) +
            (uint64_t)between(-1, 1, seed);
    if (family == DIVISIONS && (b == 0 || (b == UINT64_MAX && a == UINT64_C(1) << 63)))
        b = 1;
    return (operands){a, b, c};
}

operands hard_case(unsigned family, const precision *in, uint64_t *seed)
{
    if (family == INTEGERS || family == DIVISIONS)
        return integer_case(family, seed);
    double x[3] = {hard_double(in, seed), 0, 0};
    if (family == WORDS)
        return (operands){hard_integer(seed), bits_of(x[0]), 0};

    relate(family, x, in, seed);
    operands result = {finished(x[0], in, seed), 0, 0};
    if (family == SINGLES || family == MODES) {
        /* A power for ldexp, or a rounding mode. */
        int power = hard_exponent(in, seed) - exponent_field(x[0]);
        result.b = between(0, 15, seed) ? (uint32_t)power : (uint32_t)hard_integer(seed);
        result.c = hard_integer(seed);
    } else if (family <= PRODUCT_CHAINS) {
        result.b = finished(x[1], in, seed);
        result.c = finished(x[2], in, seed);
    }
    return result;
}

operands edge_case(unsigned index, uint64_t *seed)
{
    static const uint64_t values[EDGE_VALUES] = {
        0,
        0x8000000000000000,
        0x0000000000000003,
        0x000fffffffffffff,
        0x0010000000000000,
        0x3ff0000000000000,
        0x7fefffffffffffff,
        0x7ff0000000000000,
        0xfff0000000000000,
        0x7ff0000000000001,
        0x7ff8000000000000,
    };
    uint64_t chosen[3];
    for (int i = 0; i < 3; i++, index /= EDGE_VALUES) {
        chosen[i] = values[index % EDGE_VALUES];
        /* Zeros and infinities are listed with both signs. */
        if (chosen[i] << 1 && chosen[i] << 1 != UINT64_C(0x7ff) << 53)
            chosen[i] |= test_random(seed) << 63;
    }
    return (operands){chosen[0], chosen[1], chosen[2]};
}
