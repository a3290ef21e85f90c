/* The parts of vkrefit_module_reflect. None of them recurses or trusts the module's types. */
#ifndef VKR_REFLECT_H
#define VKR_REFLECT_H

#include "module/ir.h"

/* What is inside any arrays around a type. Many variables may share one, so it is kept. */
typedef struct vkr_content {
    const vkrefit_type *type;
    uint32_t count;
    uint32_t shared_qualifiers; /* of all members */
    bool is_buffer_block;
} vkr_content;

typedef struct vkr_reflector {
    vkrefit_reflection *result;
    vkr_arena *lasting; /* the result's memory; `ir.arena` is scratch */
    vkrefit_reflect_params params;
    vkr_ir ir;        /* as parsed */
    vkr_ir pruned;    /* the same IDs, specialized and swept; empty with CONSTANTS_ONLY */
    void **described; /* by ID: its vkrefit_type, constant, variable or function */
    const vkrefit_type **types;
    vkr_content *contents; /* by a type's index */
} vkr_reflector;

/* What the names and decorations of one ID or member say. Numbers may be VKREFIT_ABSENT. */
typedef struct vkr_annotation {
    const char *name; /* in the result's memory */
    uint32_t offset, matrix_stride, array_stride;
    uint32_t location, component, built_in, set, binding, constant_id;
    uint32_t qualifiers;
    bool is_buffer_block;
} vkr_annotation;

vkr_annotation vkr_annotation_of(const vkr_reflector *r, vkr_id id);
const vkr_annotation *vkr_member_annotations(const vkr_reflector *r, vkr_id type, uint32_t count);
const char *vkr_keep_string(const vkr_reflector *r, vkr_id id, uint32_t index);

/* The specialized value of a scalar constant; 0 if it has none. */
uint64_t vkr_specialized_bits(const vkr_reflector *r, vkr_id constant);

bool vkr_is_variable(const vkr_ir *ir, vkr_id id);

/* In this order. */
void vkr_reflect_types(vkr_reflector *r);
void vkr_reflect_constants(vkr_reflector *r);
void vkr_reflect_variables(vkr_reflector *r);
void vkr_reflect_entry_points(vkr_reflector *r);
void vkr_reflect_usage(vkr_reflector *r);

/* Never NULL: what is not a type of data gets VKREFIT_TYPE_OTHER. */
const vkrefit_type *vkr_described_type(vkr_reflector *r, vkr_id id);

#endif
