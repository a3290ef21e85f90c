/* Seeded arguments that lean toward where an elementary function is hard. */
#ifndef FUNCTIONS_ARGUMENTS_H
#define FUNCTIONS_ARGUMENTS_H

#include "testbed.h"

typedef enum domain {
    ALL,
    POSITIVE,
    UP_TO_ONE,
    FROM_ONE,
    ANGLES,
    EXPONENTS,
    POINTS, /* these two have two arguments */
    POWERS,
} domain;

typedef struct arguments {
    double x, y;
} arguments;

/* Zeros, infinities, NaN and other fixed cases come first, in all combinations. With `for_pairs`,
 * each number is one that precision=fast holds exactly. */
void fill_arguments(arguments *all, size_t count, domain of, bool for_pairs, uint64_t seed);

#endif
