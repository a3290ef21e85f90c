#ifndef ARITHMETIC_JUDGE_H
#define ARITHMETIC_JUDGE_H

#include "machine.h"

/* Compares hard cases and known pitfalls with the host, prints the worst errors, and destroys the
 * machine. Gives the number of operations that failed. */
unsigned check_family(machine *m, unsigned family, const precision *in, unsigned long cases);

#endif
