/* Gives any bytes to the library, and aborts if it breaks its contract. The bytes are a module
 * whose reserved header word chooses the options, so a plain module is a good seed. */
#ifndef EXERCISE_H
#define EXERCISE_H

#include <vkrefit.h>

/* Returns the output, or NULL if the module was refused. */
vkrefit_output *exercise_rewrite(const uint8_t *bytes, size_t size);

/* Returns whether the module was accepted. */
bool exercise_reflect(const uint8_t *bytes, size_t size);

#endif
