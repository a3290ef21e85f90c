/* The true values of the elementary functions, from MPFR, and how far a result is from them. */
#ifndef FUNCTIONS_ORACLE_H
#define FUNCTIONS_ORACLE_H

#include "arguments.h"

typedef struct function {
    uint32_t number;
    const char *name;
    domain domain;
    double bound; /* in ULP */
} function;

enum {
    FUNCTION_COUNT = 20
};

extern const function functions[FUNCTION_COUNT];

/* (head + tail) * 2^exponent, to 63 bits. A zero, an infinity or NaN is the head alone. */
typedef struct truth {
    double head, tail;
    int exponent;
} truth;

truth truth_of(const function *f, arguments of);

/* These two are infinite if a zero, an infinity or NaN is due and is not what came. */
double error_in_last_places(double got, truth wanted);
/* The same as a fraction of the truth. Below the range of `fast`, it is one of the range's end. */
double error_of_a_pair(double got, truth wanted);

#endif
