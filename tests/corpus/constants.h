/* A valid module's specialization constants, found without the library under test. */
#ifndef CONSTANTS_H
#define CONSTANTS_H

#include <vkrefit.h>

enum {
    MOST_CONSTANTS = 64
};

/* Walks the instructions of a module whose word counts are sound. */
#define EACH_INSTRUCTION(at, words, size) \
    for (const uint32_t *(at) = (words) + 5; (at) < (words) + (size) / 4; (at) += *(at) >> 16)

typedef struct spec_constant {
    uint32_t id;       /* SpecId */
    uint32_t position; /* of its instruction, in words */
    uint32_t type_op;  /* OpTypeBool, OpTypeInt or OpTypeFloat */
    uint32_t size;     /* in bytes, as Vulkan passes it */
    bool is_signed;
    uint64_t initially; /* the default's bits */
} spec_constant;

typedef struct spec_constants {
    spec_constant items[MOST_CONSTANTS];
    uint32_t count;
    uint64_t values[MOST_CONSTANTS];
    vkrefit_spec_entry given[MOST_CONSTANTS];
    uint32_t given_count;
} spec_constants;

/* Finds the first MOST_CONSTANTS. None is given a value yet. */
void constants_find(spec_constants *constants, const uint32_t *words, size_t size);

/* Gives a value to the constants with this SpecId. Returns false if there is none. */
bool constants_give(spec_constants *constants, uint32_t id, uint64_t bits);

/* Gives seeded values, small and mostly powers of two, to most constants. */
void constants_vary(spec_constants *constants, uint32_t seed);

/* Points into `constants`. */
vkrefit_specialization constants_specialization(const spec_constants *constants);

/* Makes the given values the defaults of `words`, a copy of the module. */
void constants_patch(const spec_constants *constants, uint32_t *words);

#endif
