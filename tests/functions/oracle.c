#include "oracle.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum {
    PRECISION = 63, /* MPFR is quickest below a whole word */
    FAR_OUTSIDE = 1200,
};

const function functions[FUNCTION_COUNT] = {
#define FUNCTION(number, name, call, oracle, domain, bound) {number, #name, domain, bound},
#include "functions.def"
#undef FUNCTION
};

static int oracle_radians(mpfr_t result, const mpfr_t x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(factor, 128);
    mpfr_const_pi(factor, rounding);
    mpfr_div_ui(factor, factor, 180, rounding);
    return mpfr_mul(result, x, factor, rounding);
}

static int oracle_degrees(mpfr_t result, const mpfr_t x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(factor, 128);
    mpfr_const_pi(factor, rounding);
    mpfr_ui_div(factor, 180, factor, rounding);
    return mpfr_mul(result, x, factor, rounding);
}

typedef int unary(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static const struct {
    unary *of_one;
    binary *of_two;
} oracles[FUNCTION_COUNT] = {
#define FUNCTION(number, name, call, oracle, domain, bound) \
    {_Generic(oracle, unary *                               \
              : (oracle), default                           \
              : NULL),                                      \
     _Generic(oracle, binary *                              \
              : (oracle), default                           \
              : NULL)},
#include "functions.def"
};

truth truth_of(const function *f, arguments of)
{
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    MPFR_DECL_INIT(result, PRECISION);
    mpfr_set_d(x, of.x, MPFR_RNDN);
    mpfr_set_d(y, of.y, MPFR_RNDN);
    if (oracles[f - functions].of_one)
        oracles[f - functions].of_one(result, x, MPFR_RNDN);
    else
        oracles[f - functions].of_two(result, x, y, MPFR_RNDN);
    if (!mpfr_regular_p(result) || labs(mpfr_get_exp(result)) > FAR_OUTSIDE)
        return (truth){.head = mpfr_get_d(result, MPFR_RNDN)};
    truth value = {.exponent = (int)mpfr_get_exp(result)};
    mpfr_set_exp(result, 0);
    value.head = mpfr_get_d(result, MPFR_RNDN);
    mpfr_sub_d(result, result, value.head, MPFR_RNDN);
    value.tail = mpfr_get_d(result, MPFR_RNDN);
    return value;
}

/* In units of 2^`unit`. An infinity stands for any number from 2^`limit` on. */
static double error_of(double got, truth wanted, int unit, int limit)
{
    if (isnan(got) || isnan(wanted.head))
        return isnan(got) && isnan(wanted.head) ? 0 : INFINITY;
    if (!signbit(got) != !signbit(wanted.head))
        return INFINITY;
    if (wanted.head == 0 || isinf(wanted.head))
        return got == wanted.head ? 0 : INFINITY;
    if (wanted.exponent > limit && isinf(got))
        return 0;
    double scaled = isinf(got) ? ldexp(copysign(1, got), limit - wanted.exponent)
                               : ldexp(got, -wanted.exponent);
    return ldexp(fabs(scaled - wanted.head - wanted.tail), wanted.exponent - unit);
}

double error_in_last_places(double got, truth wanted)
{
    return error_of(got, wanted, wanted.exponent < -1021 ? -1074 : wanted.exponent - 53, 1024);
}

double error_of_a_pair(double got, truth wanted)
{
    /* Only an infinity is promised up there, and a float's bits on the way. */
    if (wanted.exponent > 125)
        return error_of(got, wanted, wanted.exponent, 128) < 0x1p-23 ? 0 : INFINITY;
    if (wanted.exponent < -73)
        return error_of(got, wanted, -74, 128);
    double error = error_of(got, wanted, wanted.exponent, 128);
    return isnormal(wanted.head) ? error / fabs(wanted.head) : error;
}
