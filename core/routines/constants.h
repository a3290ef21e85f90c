/* Narrows constants as the FROM_BITS routines narrow values, so that the two compare equal. It is
 * all integer arithmetic: the host's rounding mode is the application's to set. */
#ifndef VKR_CONSTANTS_H
#define VKR_CONSTANTS_H

#include <stdint.h>

uint32_t vkr_double_to_float(uint64_t bits);
/* The head's bits in the low word, and the excess's in the high one. */
uint64_t vkr_double_to_pair(uint64_t bits);

#endif
