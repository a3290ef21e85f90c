/* Changes to a module that mostly leave it well formed, so that they reach the passes. */
#ifndef MUTATE_H
#define MUTATE_H

#include <stddef.h>
#include <stdint.h>

enum {
    /* The header word that SPIR-V reserves. Here it chooses the options; see exercise.h. */
    OPTIONS_WORD = 4,
    HEADER_WORDS = 5,
};

/* Makes a few changes and returns the new word count. Accepts any words. */
size_t mutate_module(uint32_t *words, size_t count, size_t capacity, unsigned seed);

#endif
