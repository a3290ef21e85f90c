/* Where something is: within an output value, in memory, or spread over several variables. Going
 * to a part of a place emits nothing; reading or writing it does. */
#ifndef VKRL_PLACE_H
#define VKRL_PLACE_H

#include "lower/value.h"

typedef enum vkrl_home {
    VKRL_IN_VALUE,
    VKRL_IN_MEMORY,
    VKRL_IN_VARIABLES, /* behind a pointer for each scalar, or for each form of each double */
    VKRL_IN_INTERFACE, /* a stage's input or output, split into a variable for each location */
    VKRL_IN_EITHER,    /* in a peeled array, at an index that is not constant */
} vkrl_home;

typedef struct vkrl_index {
    vkr_id id; /* an output ID, or 0 for the literal */
    uint32_t literal;
} vkrl_index;

/* A list that is shared between places, last step first. */
typedef struct vkrl_step {
    const struct vkrl_step *previous;
    vkrl_index index;
    uint32_t count, cell_stride; /* of a choice */
} vkrl_step;

/* The variable that holds one wide scalar or plain part of a split variable. */
typedef struct vkrl_cell {
    vkr_id variable;
    vkr_id number; /* in VKRL_IN_VARIABLES, that of the other form, if it is kept */
    uint8_t word;  /* in an interface, where the scalar starts in its vector */
    uint8_t words; /* the size of that vector */
} vkrl_cell;

/* The memory operands of an access. */
typedef struct vkrl_access {
    uint32_t mask, alignment;
    vkr_id available_scope, visible_scope;
} vkrl_access;

struct vkrl_place {
    vkrl_home home;
    SpvStorageClass storage;
    const vkrl_layout *layout;
    vkr_id base;         /* the output value or pointer */
    vkr_id untyped_base; /* if that is an untyped pointer, the type that it is taken to point to */
    const vkrl_step *path; /* the indices from there, or from the variable of a cell */
    /* What the path leads to. If that is not `layout`, the place is some cells or a column of it.
     */
    const vkrl_layout *held;

    uint32_t cell;            /* the first one, if all choices are 0 */
    const vkrl_step *choices; /* the indices among cells that are not constant */
    const vkrl_cell *cells;
    vkrl_index column;

    const vkrl_place *ways; /* in VKRL_IN_EITHER, the places in memory that it may be */
    uint32_t way_count;
    vkr_id condition; /* of a way: when it is the one */

    vkrl_access access;
    const vkrl_place *loaded_from; /* for a value, where it also is until `epoch` ends */
    uint32_t epoch;
    bool is_bare; /* has the bare types of its layout */
    bool is_non_uniform;
    bool may_alias;
    bool is_per_vertex; /* an array whose index goes to the variable of each cell */
};

vkrl_place vkrl_value_place(const vkrl_layout *layout, vkr_id value);
/* `pointer` is an output ID. */
vkrl_place vkrl_memory_place(vkrl_context *c, const vkrl_layout *layout, vkr_id pointer);
void vkrl_set_place(vkrl_context *c, vkr_id id, const vkrl_place *place);
vkr_id vkrl_index_id(vkrl_context *c, vkrl_index index);

/* Adds an index to the path, and changes nothing else. */
void vkrl_push(vkrl_context *c, vkrl_place *place, vkrl_index index);
/* Goes to a part of a wide composite, or of a plain array or struct. */
void vkrl_enter(vkrl_context *c, vkrl_place *place, vkrl_index index);
/* Says that the indices that were pushed lead to the plain `type`. */
void vkrl_enter_plain(vkrl_context *c, vkrl_place *place, vkr_id type);
/* One of the ways of a place, with its memory operands. */
vkrl_place vkrl_way(const vkrl_place *place, uint32_t index);

/* Whether one output value or pointer can stand for the place. */
static inline bool vkrl_is_whole(const vkrl_place *place)
{
    return place->home <= VKRL_IN_MEMORY && place->held == place->layout;
}

/* The output type of what the path leads to. */
static inline vkr_id vkrl_held_type(const vkrl_place *place)
{
    return place->is_bare ? place->held->bare : place->held->type;
}

/* Defines and appends the output ID `result` as an access chain along the path. */
void vkrl_emit_chain(vkrl_context *c, const vkrl_place *place, vkr_id result, uint32_t op,
                     vkr_id pointer_type);
/* The pointer to a whole place as the given pointer type, which may be that of the source. */
vkr_id vkrl_pointer_as(vkrl_context *c, const vkrl_place *place, vkr_id pointer_type);

/* ---- From operands (pointee.c) ---- */

/* What a source pointer points to. `type` is needed only if the pointer is untyped. */
vkrl_place vkrl_pointee(vkrl_context *c, vkr_id pointer, vkr_id type);
/* The index that a source ID gives. */
vkrl_index vkrl_index_of(vkrl_context *c, vkr_id id);

/* ---- Reading and writing (access.c) ---- */

/* These take places that are plain or whole, and output values of the held type. In
 * VKRL_IN_EITHER that must be no array or struct. */
vkr_id vkrl_read(vkrl_context *c, const vkrl_place *place);
void vkrl_write(vkrl_context *c, const vkrl_place *place, vkr_id value);
/* These take wide scalars, vectors and matrices. */
void vkrl_read_scalars(vkrl_context *c, const vkrl_place *place, vkrl_scalar *scalars);
void vkrl_write_scalars(vkrl_context *c, const vkrl_place *place, const vkrl_scalar *scalars);
/* Runs an instruction, whose operand `pointer_at` is the pointer to a plain place. */
vkr_id vkrl_access_plain(vkrl_context *c, const vkrl_place *place, uint32_t op, vkr_id type,
                         uint32_t *operands, uint32_t count, uint32_t pointer_at);

/* ---- Values of any type (transfer.c) ---- */

/* Copies between places of types that match logically. A destination in VKRL_IN_VALUE, which must
 * have a local layout, is built and returned. */
vkr_id vkrl_transfer(vkrl_context *c, const vkrl_place *from, const vkrl_place *to);
/* The place of a source value. */
vkrl_place vkrl_place_of(vkrl_context *c, vkr_id id);
/* A source value as one output value in its local layout. */
vkr_id vkrl_local(vkrl_context *c, vkr_id id);
/* Lets what is now at `place` be the result of `id`. */
void vkrl_set_from(vkrl_context *c, vkr_id id, const vkrl_place *place);
/* Lets an output value in the local layout be the result of `id`. */
void vkrl_set_local(vkrl_context *c, vkr_id id, vkr_id value);
/* For a result that is a struct of two members. */
void vkrl_set_pair(vkrl_context *c, vkr_id id, const vkrl_numbers *first,
                   const vkrl_numbers *second);

#endif
