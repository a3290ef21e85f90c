#include "operations.h"

#include <math.h>

static float float_of(uint64_t bits)
{
    return (union {
               uint32_t bits;
               float value;
           }){.bits = (uint32_t)bits}
        .value;
}

static uint64_t float_bits(float value)
{
    return (union {
               float value;
               uint32_t bits;
           }){.value = value}
        .bits;
}

/* fmin may give either zero. */
static double lesser(double a, double b)
{
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}

static int exponent_of(double a)
{
    return isfinite(a) && a != 0 ? ilogb(a) + 1 : 0;
}

static int highest_bit(uint64_t u)
{
    return u ? 63 - __builtin_clzll(u) : -1;
}

static uint64_t reversed(uint64_t u)
{
    uint64_t result = 0;
    for (int bit = 0; bit < 64; bit++)
        result |= (u >> bit & 1) << (63 - bit);
    return result;
}

/* A float's bits. The mode's low two bits are a SpvFPRoundingMode. */
static uint64_t narrowed(long double x, bool to_half, uint64_t mode)
{
    static long double (*const rounders[])(long double) = {rintl, truncl, ceill, floorl};
    if (x == 0 || !isfinite(x))
        return float_bits((float)x);
    int highest = to_half ? 15 : 127;
    int fraction_bits = to_half ? 10 : 23;
    int unit = (ilogbl(x) > 1 - highest ? ilogbl(x) : 1 - highest) - fraction_bits;
    long double rounded = ldexpl(rounders[mode & 3](ldexpl(x, -unit)), unit);
    long double largest = ldexpl(2 - ldexpl(1, -fraction_bits), highest);
    bool rounds_outward = fabsl(rounders[mode & 3](copysignl(0.75L, x))) == 1;
    if (fabsl(rounded) > largest)
        rounded = copysignl(rounds_outward ? INFINITY : largest, x);
    return float_bits((float)rounded);
}

static double noted(expectation *host, double step)
{
    return host->steps[host->step_count++] = step;
}

#define SIZE(x) fabs(x)
#define STEP(x) noted(&result, x)
#define LITERAL(digits) digits
#define D(x) bits_of(x)
#define F(x) float_bits(x)
#define IF(condition, value) ((condition) ? (uint64_t)(value) : 0)

#define OPERATION(name, family, measure, device, host)                           \
    static expectation host_##name(const operands *of)                           \
    {                                                                            \
        __attribute__((unused)) const uint64_t u = of->a, v = of->b, w = of->c;  \
        __attribute__((unused)) const int64_t i = (int64_t)u, j = (int64_t)v;    \
        __attribute__((unused)) const double a = double_of(u), b = double_of(v); \
        __attribute__((unused)) const double c = double_of(w);                   \
        __attribute__((unused)) const float f = float_of(u);                     \
        __attribute__((unused)) double t = 0;                                    \
        expectation result = {0};                                                \
        result.bits = (uint64_t)(host);                                          \
        return result;                                                           \
    }
#include "operations.def"
#undef OPERATION

const operation operations[] = {
#define OPERATION(name, family, measure, device, host) {#name, family, measure, host_##name},
#include "operations.def"
};
const unsigned operation_count = TEST_COUNT(operations);

unsigned operation_named(const char *name)
{
    for (unsigned i = 0; i < operation_count; i++) {
        if (!strcmp(operations[i].name, name))
            return i;
    }
    test_fail("there is no operation %s", name);
}

bool is_same_result(const operation *op, uint64_t got, uint64_t wanted)
{
    if (got == wanted || op->measure == BITS)
        return got == wanted;
    if (op->measure == FLOAT)
        return isnan(float_of(got)) && isnan(float_of(wanted));
    return isnan(double_of(got)) && isnan(double_of(wanted));
}

static bool is_in_range(const precision *in, double x)
{
    return x == 0 || !isfinite(x) || (ilogb(x) >= in->lowest && ilogb(x) <= in->highest);
}

/* What an error is relative to, or NaN if a step on the way leaves the range. */
static double scale_of(const operation *op, const precision *in, const operands *of, double wanted)
{
    double a = double_of(of->a);
    double b = double_of(of->b);
    if (op->measure == FUSED)
        return is_in_range(in, a * b) ? fabs(a * b) + fabs(double_of(of->c)) : NAN;
    if (op->measure == MODULAR)
        return is_in_range(in, a / b) ? fmax(fabs(a), fabs(b)) : NAN;
    return fabs(wanted);
}

double error_of(const operation *op, const precision *in, const operands *of, uint64_t got,
                expectation host)
{
    const uint64_t wanted = host.bits;
    for (unsigned i = 0; i < host.step_count; i++) {
        if (!is_in_range(in, host.steps[i]))
            return -1;
    }
    if (op->measure == EXACT_ONLY)
        return -1;
    if (is_same_result(op, got, wanted))
        return 0;
    if (op->measure == BITS || op->measure == FLOAT)
        return INFINITY;

    double result = double_of(got);
    double expected = double_of(wanted);
    double scale = scale_of(op, in, of, expected);
    if (op->measure != FUSED && fabs(expected) > 0x1p129 && isfinite(expected))
        return result == copysign(INFINITY, expected) ? 0 : INFINITY;
    if (!is_in_range(in, expected) || (isnan(scale) && !isnan(expected)))
        return -1;
    if (result == expected && scale == 0)
        return in->keeps_zero_signs ? INFINITY : 0;
    if (op->measure == SAME || !isfinite(result) || !isfinite(scale))
        return result == expected && !in->keeps_zero_signs ? 0 : INFINITY;

    double error = fabs(result - expected);
    if (op->measure == MODULAR)
        error = fmin(error, fabs(error - fabs(double_of(of->b))));
    return error / scale / (op->measure == TWICE_ROUNDED ? 2 : 1);
}
