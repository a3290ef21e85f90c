/* The hash that names a shader to users, in the layer and in the tool. It is of the code alone, and
 * users keep it in their settings, so it must never change: the low half of the 128-bit XXH3. */
#ifndef VKREFIT_LAYER_SHADER_HASH_H
#define VKREFIT_LAYER_SHADER_HASH_H

#include "settings.h"

#include <inttypes.h>
#include <stdio.h>

struct hash_text {
    char digits[SHADER_HASH_DIGITS + 1];
};

static inline struct hash_text hash_text(uint64_t hash)
{
    struct hash_text text;
    (void)snprintf(text.digits, sizeof text.digits, "%016" PRIx64, hash);
    return text;
}

#endif
