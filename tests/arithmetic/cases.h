/* Seeded operands that lean toward the cases that arithmetic gets wrong. */
#ifndef ARITHMETIC_CASES_H
#define ARITHMETIC_CASES_H

#include "shared.h"
#include "testbed.h"

#include <string.h>

typedef struct operands {
    uint64_t a, b, c;
} operands;

typedef struct precision {
    const char *name;
    int lowest, highest;   /* the exponents of its documented range */
    int tail_bits;         /* how many significant bits it holds of the 29 that a float lacks */
    double promised_bits;  /* of a rounded result */
    bool keeps_zero_signs; /* else that is up to the device */
} precision;

extern const precision exact_precision, fast_precision, f32_precision;

static inline double double_of(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t bits_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Doubles are ones that the precision holds exactly, but for `b` in WORDS. */
operands hard_case(unsigned family, const precision *in, uint64_t *seed);

/* Each combination of a few values at the edges of the classes of doubles. */
enum {
    EDGE_VALUES = 11,
    EDGE_CASES = EDGE_VALUES * EDGE_VALUES * EDGE_VALUES
};
operands edge_case(unsigned index, uint64_t *seed);

#endif
