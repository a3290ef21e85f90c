/* The operations of operations.def, with the host as their oracle. */
#ifndef ARITHMETIC_OPERATIONS_H
#define ARITHMETIC_OPERATIONS_H

#include "cases.h"

/* How an inexact precision's result is judged. Exact results must always equal the host's. */
typedef enum measure {
    BITS,          /* equal, as an integer */
    FLOAT,         /* equal, as a float */
    SAME,          /* equal, as a double */
    ROUNDED,       /* error relative to the result */
    TWICE_ROUNDED, /* the same, and it may be twice as large */
    FUSED,         /* error relative to |a * b| + |c| */
    MODULAR,       /* error relative to the larger operand, after taking off a whole divisor */
    EXACT_ONLY,    /* not judged */
} measure;

typedef struct expectation {
    uint64_t bits;
    double steps[3]; /* the values on the way */
    unsigned step_count;
} expectation;

typedef struct operation {
    const char *name;
    unsigned family;
    measure measure;
    expectation (*on_host)(const operands *);
} operation;

extern const operation operations[];
extern const unsigned operation_count;

unsigned operation_named(const char *name);

/* Equal, or both NaN. */
bool is_same_result(const operation *op, uint64_t got, uint64_t wanted);

/* INFINITY for a wrong special value, and -1 for a case outside the precision's range. */
double error_of(const operation *op, const precision *in, const operands *of, uint64_t got,
                expectation host);

#endif
