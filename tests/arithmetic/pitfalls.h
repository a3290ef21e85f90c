#ifndef ARITHMETIC_PITFALLS_H
#define ARITHMETIC_PITFALLS_H

#include "machine.h"

/* Runs the cases of `family` that other emulations have got wrong, and gives how many fail. */
unsigned check_pitfalls(machine *m, unsigned family, const precision *in);

#endif
