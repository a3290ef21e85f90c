/* What the library refuses. docs/limits.md lists these for users. */
#ifndef VKR_LIMITS_H
#define VKR_LIMITS_H

enum {
    VKR_MAX_MODULE_BYTES = 64 << 20,
    VKR_MAX_ID_BOUND = 1 << 24,
    VKR_MAX_TYPE_NESTING = 1024,
    VKR_MAX_CONTROL_NESTING = 1 << 16,
    /* A pass may add this many words, and so many more for each word that it was given. */
    VKR_GROWTH_ALLOWANCE_WORDS = 4 << 20,
    VKR_GROWTH_FACTOR = 16,
    /* For a module and one call on it together. */
    VKR_MAX_ARENA_BYTES = 640 << 20,
};

#endif
