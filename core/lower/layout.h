/* How each source type is represented, in each kind of memory. */
#ifndef VKRL_LAYOUT_H
#define VKRL_LAYOUT_H

#include "lower/context.h"

enum {
    VKRL_MAX_COMPONENTS = 4,
    VKRL_MAX_SCALARS = VKRL_MAX_COMPONENTS * VKRL_MAX_COMPONENTS,
    VKRL_SCALAR_BYTES = 8,
};

/* A wide scalar is its bits, a uvec2, and vectors and matrices are arrays, except as noted. */
typedef enum vkrl_form {
    /* Values, and the memory of one invocation. A double that is computed in another form than its
     * bits is a struct of both. */
    VKRL_LOCAL,
    /* Shared memory whose layout is the driver's choice. */
    VKRL_SHARED,
    /* Buffers: the source's offsets and strides. A row-major matrix is an array of rows. */
    VKRL_STORAGE,
    /* Uniform blocks, whose arrays cannot be packed, and push constants, whose arrays take only
     * uniform indices. A vector or matrix is a run of members of the struct around it, or of a
     * struct of its own. */
    VKRL_FLAT,
    VKRL_FORM_COUNT
} vkrl_form;

typedef enum vkrl_kind {
    VKRL_PLAIN, /* not wide: the type stays */
    VKRL_SCALAR,
    VKRL_VECTOR,
    VKRL_MATRIX,
    VKRL_ARRAY,
    VKRL_STRUCT,
} vkrl_kind;

typedef struct vkrl_member {
    const vkrl_layout *layout;
    uint32_t index; /* in the output type */
    uint32_t offset;
    uint32_t first_cell;
} vkrl_member;

struct vkrl_layout {
    vkrl_kind kind;
    vkrl_form form;
    vkr_id source, type;
    /* A type that OpCopyLogical turns `type` into and that a function's variable may have. */
    vkr_id bare;
    uint32_t count;       /* of parts; 0 for a runtime array */
    uint32_t cells;       /* wide scalars and plain parts in all; stops at VKRL_MANY_CELLS */
    uint32_t cell_stride; /* from one element's cells to the next one's */
    uint32_t stride;      /* the same in bytes, or 0 */
    bool is_dual;         /* its scalars are doubles that have two forms */
    bool is_transposed;   /* is or holds a row-major matrix, or is a column of one */
    bool has_wrappers;    /* each element, column or row is in a struct: see strides.h */
    uint32_t leaves;      /* as `cells`, but a plain array counts as its elements */
    uint64_t span;        /* its bytes, with all of each stride, but without a plain last part */
    const vkrl_layout *element;
    const vkrl_layout *last; /* the last element of a peeled array */
    const vkrl_member *members;
};

#define VKRL_MANY_CELLS (1u << 30)

/* Lays out all types, and makes each pointer type point to the form of its storage class.
 * It is in types.c. */
void vkrl_lower_types(vkrl_context *c);

const vkrl_layout *vkrl_layout_of(const vkrl_context *c, vkr_id type, vkrl_form form);
vkrl_form vkrl_form_of_storage(const vkrl_context *c, SpvStorageClass storage);
/* Takes any ID. */
bool vkrl_is_wide(const vkrl_context *c, vkr_id type);
/* Whether `id` is a value of a wide type. */
bool vkrl_has_wide_type(const vkrl_context *c, vkr_id id);
bool vkrl_points_to_wide(const vkrl_context *c, vkr_id type);
/* The scalar type of a scalar, vector or matrix type. */
vkr_id vkrl_scalar_type(const vkrl_context *c, vkr_id type);
/* What is left of a type without its array dimensions. */
vkr_id vkrl_innermost_type(const vkrl_context *c, vkr_id type);

/* These set the types of a layout whose parts are known. `length` is 0 for a runtime array. */
void vkrl_make_array(vkrl_context *c, vkrl_layout *layout, const vkrl_layout *element,
                     vkr_id length);
void vkrl_make_struct(vkrl_context *c, vkrl_layout *layout);
void vkrl_make_flat(vkrl_context *c, vkrl_layout *layout);
/* The number of members that a member becomes. */
uint32_t vkrl_member_width(const vkrl_layout *member);
/* A new struct of one or two members, the first at offset 0. */
vkr_id vkrl_struct_at(vkrl_context *c, const vkr_id *types, uint32_t count, uint32_t last_offset);
vkr_id vkrl_bare_plain_type(vkrl_context *c, vkr_id type);
/* The type of a pointer to `pointee` that is otherwise like the source's `pointer_type`. */
vkr_id vkrl_pointer_type(vkrl_context *c, vkr_id pointer_type, const vkrl_layout *pointee);
/* The bare type of the output struct `type`, from those of its members. */
vkr_id vkrl_bare_struct(vkrl_context *c, vkr_id type, const vkr_id *members, uint32_t count);

static inline bool vkrl_is_array(SpvOp op)
{
    return op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray;
}

static inline bool vkrl_is_explicit(vkrl_form form)
{
    return form == VKRL_STORAGE || form == VKRL_FLAT;
}

static inline bool vkrl_is_numeric(const vkrl_layout *layout)
{
    return layout->kind >= VKRL_SCALAR && layout->kind <= VKRL_MATRIX;
}

static inline bool vkrl_same_layout(const vkrl_layout *a, const vkrl_layout *b)
{
    return a->source == b->source && a->type == b->type && a->is_transposed == b->is_transposed;
}

#endif
