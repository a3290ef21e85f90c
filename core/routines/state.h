/* What the files that choose routines share. */
#ifndef VKR_ROUTINES_STATE_H
#define VKR_ROUTINES_STATE_H

#include "routines/arithmetic.h"
#include "routines/linker.h"

/* What is known of a value from how it was made. All zero is nothing. */
typedef struct vkr_facts {
    /* `exact` */
    vkr_use use; /* if `is_call` */
    bool is_call;
    bool has_no_sign;
    vkr_id negation_of;

    /* `fast` */
    bool is_rounded;   /* a result of arithmetic that may be combined with what follows */
    bool is_float;     /* its excess is zero */
    uint8_t looseness; /* how many products have passed since the pair was tight */
    vkr_id loose;      /* the same value before it was tightened, or 0 */
} vkr_facts;

struct vkr_arithmetic {
    vkr_linker linker;
    vkr_library library; /* for doubles */
    vkr_arithmetic_modes modes;
    bool uses_few_kinds;
    vkr_facts *facts; /* by ID */
    uint32_t fact_count;
};

/* ---- state.c ---- */

vkr_facts vkr_facts_of(const vkr_arithmetic *arithmetic, vkr_id id);
/* Returns the ID that has the facts: a copy, if `id` is a constant, which others may share. */
vkr_id vkr_with_facts(vkr_arithmetic *arithmetic, vkr_id id, vkr_facts facts);

bool vkr_has_routine(const vkr_arithmetic *arithmetic, unsigned routine);
/* Computes with one routine of the precision, or of the integers. */
vkr_id vkr_apply(vkr_arithmetic *arithmetic, unsigned routine, uint32_t traits,
                 const vkr_id arguments[VKR_MAX_ARGUMENTS]);
#define VKR_APPLY(arithmetic, routine, traits, ...) \
    vkr_apply(arithmetic, routine, traits, (const vkr_id[VKR_MAX_ARGUMENTS]){__VA_ARGS__})

/* ---- numbers.c ---- */

/* A constant number of `exact` or `fast` that is normal, as is its reciprocal. */
typedef struct vkr_factor {
    int power; /* the exponent of its leading bit */
    bool negative, is_power_of_two;
} vkr_factor;

bool vkr_is_factor(const vkr_arithmetic *arithmetic, vkr_id number, vkr_factor *found);
/* The reciprocal of a constant power of two, or 0 for any other number. */
vkr_id vkr_exact_reciprocal(vkr_arithmetic *arithmetic, vkr_id number);

/* ---- exact.c and pairs.c: an operation for which the precision has a routine ---- */

vkr_id vkr_compute_exactly(vkr_arithmetic *arithmetic, unsigned op, vkr_id a, vkr_id b, vkr_id c);
vkr_id vkr_compute_in_pairs(vkr_arithmetic *arithmetic, unsigned op, vkr_id a, vkr_id b, vkr_id c);

/* ---- unpack.c ---- */

/* Chooses again the routines that `exact` has called, now that the uses of each result are known.
 */
void vkr_keep_unpacked(vkr_arithmetic *arithmetic);

#endif
