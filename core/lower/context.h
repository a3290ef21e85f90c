/* The state of one lowering, and its plainest steps.
 *
 * "Wide" means lowered: a 64-bit scalar type that is being emulated, or a composite that holds one.
 * A pointer is never wide. IDs of the source and of the output look alike; `id` is a source
 * instruction unless a comment says otherwise.
 *
 * The output must not depend on the order in which a compiler evaluates arguments, so no call has
 * two arguments that add instructions or constants. */
#ifndef VKRL_CONTEXT_H
#define VKRL_CONTEXT_H

#include "lower/lower.h"
#include "module/code.h"
#include "module/float_modes.h"
#include "routines/arithmetic.h"

typedef struct vkrl_layout vkrl_layout;
typedef struct vkrl_place vkrl_place;
typedef struct vkrl_scalar vkrl_scalar;
typedef struct vkrl_instance vkrl_instance;

/* What a source ID has become. */
typedef struct vkrl_entry {
    const vkrl_layout *const *layouts; /* of a type: one for each vkrl_form */
    const vkrl_scalar *scalars;        /* of a wide scalar, vector or matrix */
    const vkrl_place *place;           /* a wide array or struct, or what a pointer points to */
    vkrl_instance *instances;          /* of a function */
    vkr_id output;                     /* its ID in the output */
    bool feeds_phi;
    bool needs_address; /* a variable that is not only loaded and stored at constant indices */
} vkrl_entry;

typedef struct vkrl_context {
    const vkr_ir *source;
    vkr_ir *out;
    vkr_arena *arena;
    const vkr_lower_options *options;
    vkr_arithmetic *arithmetic;
    vkrl_entry *entries;
    vkr_id at; /* the instruction being lowered, for messages */
    bool has_explicit_workgroup_layout, allows_pointer_bitcasts;
    bool chains_escape;        /* see strides.h */
    uint32_t fast_math;        /* the flags of an instruction on doubles that has none */
    uint64_t arithmetic_cost;  /* of the code so far, in additions */
    struct vkrl_frame *frames; /* the stack of vkrl_transfer */

    vkr_id bool_type, uint_type, int_type, float_type, bits_type;
    vkr_id zero, one, zero_bits;

    /* The function being lowered, and the last one that waits its turn. */
    vkrl_instance *instance, *last_instance;
    vkr_float_modes modes; /* of its entry point */
    vkr_list temporaries;
    vkr_id label;      /* of the output block */
    vkr_id loop_merge; /* the source block's OpLoopMerge, until it has been emitted */
    uint32_t epoch;    /* changes wherever memory may */
} vkrl_context;

#define VKRL_EMIT(c, op, type, ...) vkr_add((c)->out, VKR_BODY, op, type, VKR_WORDS(__VA_ARGS__))

_Noreturn void vkrl_invalid(const vkrl_context *c, const char *why);
_Noreturn void vkrl_unsupported(const vkrl_context *c, const char *why);

/* The ID operand at `word`, which must be one. */
vkr_id vkrl_operand(const vkrl_context *c, vkr_id id, uint32_t word);
/* Whether `id` is an extended instruction of the set with that name. */
bool vkrl_is_from_set(const vkrl_context *c, vkr_id id, const char *name);
/* Allows bitcasts between pointers and bits, or answers that the device may lack them. */
bool vkrl_try_pointer_bitcasts(vkrl_context *c);
/* Fails if it may. */
void vkrl_allow_pointer_bitcasts(vkrl_context *c);

/* ---- Names and decorations (notes.c) ---- */

/* Counts a search of the notes of `id` as work, so that no module can ask for endless ones. */
void vkrl_spend_on_notes(const vkrl_context *c, vkr_id id);
bool vkrl_is_decorated(const vkrl_context *c, vkr_id id, SpvDecoration decoration);
/* Gives an output ID, or its member, a name or decoration like the source's `note`. */
void vkrl_copy_note(vkrl_context *c, vkr_id note, vkr_id target, uint32_t member);
/* What a note says: its member or VKR_NO_MEMBER, its decoration or VKRL_NAME, and a parameter. */
typedef struct vkrl_note {
    uint32_t member, decoration, value;
} vkrl_note;
#define VKRL_NAME UINT32_MAX
vkrl_note vkrl_read_note(const vkrl_context *c, vkr_id note);

/* ---- These take and give output IDs (words.c) ---- */

vkr_id vkrl_u32(vkrl_context *c, uint32_t value);
vkr_id vkrl_bits_constant(vkrl_context *c, uint64_t value);
/* A vector type, or `component` itself if `count` is 1. */
vkr_id vkrl_vector_type(vkrl_context *c, vkr_id component, uint32_t count);
vkr_id vkrl_pair(vkrl_context *c, vkr_id low, vkr_id high);
/* Word 0 or 1 of bits. */
vkr_id vkrl_word(vkrl_context *c, vkr_id bits, uint32_t index);
/* Whether an integer of any width equals `value`. */
vkr_id vkrl_equals(vkrl_context *c, vkr_id integer, uint32_t value);
vkr_id vkrl_same_bits(vkrl_context *c, vkr_id a, vkr_id b);
/* A new variable of the function. */
vkr_id vkrl_temporary(vkrl_context *c, vkr_id type);

/* ---- Control flow within one source block (flow.c) ---- */

typedef struct vkrl_loop {
    vkr_id index; /* a uint that counts from 0 */
    vkr_id count, next, header, continue_target, merge;
} vkrl_loop;

void vkrl_begin_block(vkrl_context *c, vkr_id label);
/* The body runs `count` times, and at least once. */
vkrl_loop vkrl_begin_loop(vkrl_context *c, vkr_id count);
void vkrl_end_loop(vkrl_context *c, const vkrl_loop *loop);
/* A condition of 0 always holds, and emits nothing. Returns what vkrl_end_if takes. */
vkr_id vkrl_begin_if(vkrl_context *c, vkr_id condition);
void vkrl_end_if(vkrl_context *c, vkr_id merge);

#endif
