#include "arguments.h"

#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846264338327950288L
#define LN_2 0.693147180559945309417232121458176568L

typedef struct source {
    uint64_t seed;
    int lowest, highest; /* exponents */
} source;

static int between(source *s, int least, int most)
{
    return least + (int)(test_random(&s->seed) % (uint64_t)(most - least + 1));
}

static double uniform(source *s)
{
    return (double)(test_random(&s->seed) >> 11) * 0x1p-53;
}

static double either_sign(source *s, double x)
{
    return between(s, 0, 1) ? x : -x;
}

static double scattered(source *s, int lowest, int highest)
{
    double significand = 1 + uniform(s);
    return ldexp(significand, between(s, lowest, highest));
}

/* Off by anything from nothing to a quarter. */
static double near(source *s, long double x)
{
    return (double)(x + x * either_sign(s, scattered(s, -58, -3)));
}

/* Where a routine changes its method, or a result its binade. */
static double landmark(source *s)
{
    static const double marks[] = {1,          1,          1,          0x1p-27,   0.5,
                                   0.70703125, 1.41436464, 0.41421356, 2.4142136, 0.38268343,
                                   0.92387953, 0.35355339, 1.06066017, 0.1715729, 2};
    return marks[between(s, 0, TEST_COUNT(marks) - 1)];
}

static double magnitude(source *s)
{
    switch (between(s, 0, 7)) {
    case 0:
    case 1:
        return scattered(s, s->lowest, s->highest);
    case 2:
        return scattered(s, -32, 32);
    case 3:
        return scattered(s, -4, 3);
    case 4:
        return uniform(s);
    case 5: {
        double mark = near(s, landmark(s));
        return ldexp(mark, between(s, -3, 3));
    }
    default:
        return near(s, landmark(s));
    }
}

/* Its sine or cosine cancels. */
static double angle(source *s)
{
    long double multiple = floor(scattered(s, 0, between(s, 0, 50))) * (PI / 4);
    return between(s, 0, 1) ? (double)multiple : near(s, multiple);
}

/* The logarithm of a result: near the ends of the range, whole, or anywhere. */
static double binary_exponent(source *s)
{
    switch (between(s, 0, 3)) {
    case 0:
        return between(s, 0, 1) ? near(s, s->highest + 1) : near(s, s->lowest + between(s, -1, 53));
    case 1:
        return near(s, between(s, -40, 40) / 2.0L);
    default:
        return s->lowest - 4 + uniform(s) * (s->highest - s->lowest + 8);
    }
}

static arguments power(source *s)
{
    double x = magnitude(s), y = either_sign(s, magnitude(s));
    const int kind = between(s, 0, 7);
    if (kind > 1 && x != 1)
        y = binary_exponent(s) / log2(x);
    if (kind == 2)
        x = between(s, 2, 40);
    return kind == 2 || kind == 3 ? (arguments){either_sign(s, x), round(y)} : (arguments){x, y};
}

static arguments random_arguments(source *s, domain of)
{
    double x = magnitude(s);
    const bool is_special = between(s, 0, 1), is_outside = between(s, 0, 63) == 0;
    if (of == POWERS)
        return power(s);
    if (of == POINTS) {
        double y = either_sign(s, is_special ? x * magnitude(s) : magnitude(s));
        return (arguments){either_sign(s, x), y};
    }
    if (of == ANGLES && is_special)
        x = angle(s);
    if (of == EXPONENTS && is_special) {
        x = binary_exponent(s);
        return (arguments){between(s, 0, 1) ? x : (double)(x * LN_2), 0};
    }
    if (!is_outside && (of == UP_TO_ONE ? x > 1 : of == FROM_ONE && x < 1))
        x = 1 / x;
    return (arguments){!is_outside && (of == POSITIVE || of == FROM_ONE) ? x : either_sign(s, x),
                       0};
}

static double held_by_a_pair(double x)
{
    if (!isfinite(x) || x == 0)
        return x;
    int exponent = 0;
    double significand = trunc(ldexp(frexp(x, &exponent), 48));
    return ldexp(significand, (exponent < -73 ? -73 : exponent > 125 ? 125 : exponent) - 48);
}

/* Even indices are positive. The first FOR_TWO are combined with each other. */
enum {
    FOR_TWO = 30
};

static const double fixed_cases[] = {
    0, INFINITY, NAN, 1, 0.5, 2, 3, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 1 + DBL_EPSILON,
    1 - DBL_EPSILON / 2, 0x1p53 - 1, 0x1p52 - 0.5, 1075,
    /* No double is nearer to a multiple of pi / 2 than the first of these. */
    0x1.6ac5b262ca1ffp+849, 1e300, 1e22, 0x1.6c6cbc45dc8dep+5, (double)PI, (double)(PI / 2),
    0x1.62e42fefa39efp+9, 0x1.62e42fefa39fp+9, 0x1.74910d52d3051p+9, 0x1.74910d52d3052p+9,
    0x1.633ce8fb9f87dp+9, 0x1.633ce8fb9f87ep+9, 1024, 1074, 1022, 180, 0x1p-27, 0x1p-1023};

static double fixed_case(size_t index)
{
    return index % 2 ? -fixed_cases[index / 2] : fixed_cases[index / 2];
}

void fill_arguments(arguments *all, size_t count, domain of, bool for_pairs, uint64_t seed)
{
    source s = {seed, for_pairs ? -74 : -1074, for_pairs ? 124 : 1023};
    for (size_t i = 0; i < count; i++) {
        if (of >= POINTS && i < (size_t)FOR_TWO * FOR_TWO)
            all[i] = (arguments){fixed_case(i / FOR_TWO), fixed_case(i % FOR_TWO)};
        else if (of < POINTS && i < 2 * TEST_COUNT(fixed_cases))
            all[i] = (arguments){fixed_case(i), 0};
        else
            all[i] = random_arguments(&s, of);
        if (for_pairs)
            all[i] = (arguments){held_by_a_pair(all[i].x), held_by_a_pair(all[i].y)};
    }
}
