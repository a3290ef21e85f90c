/* What the stages of compaction know of the module that they read. */
#ifndef VKRC_SURVEY_H
#define VKRC_SURVEY_H

#include "compact/cost.h"
#include "module/code.h"

/* Sets of kinds of memory, where no two kinds overlap. */
typedef struct vkrc_effects {
    uint8_t reads, writes;
} vkrc_effects;

typedef struct vkrc_function {
    const vkr_callable *cost;
    const vkr_function *parsed;
    vkrc_effects effects; /* but for those on local variables */
    /* It or a callee does something that depends on which invocations run together, such as a
     * barrier, a derivative or an atomic, or that is not known not to. */
    bool is_convergent;
    bool needs_neighbors; /* the same, but for what only synchronizes through memory */
    bool has_loop;        /* itself or in a callee */
} vkrc_function;

typedef struct vkrc_block {
    uint32_t first_predecessor, last_predecessor; /* 0 if it has none */
    uint32_t loop;                                /* the innermost that it is in or heads, or 0 */
    uint32_t outer_loop;                          /* of a loop header */
    bool is_closed; /* it heads a construct that is left only for its own merge block */
    bool is_hot;    /* see vkrc_mark_hot_code */
} vkrc_block;

/* Debug information is no use of a value. */
typedef struct vkrc_value {
    uint32_t position; /* in `code` */
    uint32_t block;    /* 0 for a global or a parameter */
    uint32_t use_count, first_use, last_use;
} vkrc_value;

/* See words.h. */
typedef struct vkrc_size {
    uint16_t words, cells;
} vkrc_size;

typedef struct vkrc_survey {
    const vkr_ir *source;
    vkr_ir *ir; /* a clone, whose VKR_BODY the stage fills */
    vkr_arena *arena;
    vkr_list code; /* the source's functions, with their blocks in structured order */
    vkr_costs costs;
    vkrc_function *functions; /* as in `costs`: each after its callees */
    vkrc_block *blocks;
    vkrc_value *values;              /* by ID */
    const vkrc_size *sizes;          /* by type */
    bool has_volatile, has_coherent; /* as decorations */
    vkr_id uint_type, bool_type, cell_type;
} vkrc_survey;

vkrc_survey vkrc_begin_stage(const vkr_ir *source, vkr_ir *out);
/* Drops the debug information of values that are gone. */
void vkrc_end_stage(const vkrc_survey *survey);

/* Marks the innermost loops that emulate something, and what they call, the most deeply nested
 * first and for as long as `budget` lasts. With `counts_copies`, each copy of a loop costs. */
void vkrc_mark_hot_code(const vkrc_survey *survey, uint64_t budget, bool counts_copies);

/* ---- Single instructions (behavior.c) ---- */

vkrc_effects vkrc_effects_of(const vkrc_survey *survey, vkr_id id);
bool vkrc_needs_neighbors(const vkrc_survey *survey, vkr_id id);
bool vkrc_is_convergent(const vkrc_survey *survey, vkr_id id);

static inline bool vkrc_conflict(vkrc_effects a, vkrc_effects b)
{
    return (a.writes & (b.reads | b.writes)) || (a.reads & b.writes);
}

static inline void vkrc_add_effects(vkrc_effects *to, vkrc_effects more)
{
    to->reads |= more.reads;
    to->writes |= more.writes;
}

enum {
    VKRC_LOCAL_MEMORY = 1 << 0,
    VKRC_FIRST_ARGUMENT = 4, /* the word of an OpFunctionCall */
};

/* NULL if the instruction is no call. */
static inline vkrc_function *vkrc_callee(const vkrc_survey *survey, vkr_id id)
{
    return vkr_op(survey->source, id) == SpvOpFunctionCall
               ? &survey->functions[survey->costs.index[vkr_words(survey->source, id)[3]]]
               : NULL;
}

static inline uint32_t vkrc_index_of(const vkrc_survey *survey, const vkrc_function *function)
{
    return (uint32_t)(function - survey->functions);
}

static inline bool vkrc_is_remark(const vkr_ir *ir, vkr_id id)
{
    return vkr_is(ir, id, VKR_DEBUG_INFO) || vkr_is_line(ir, id);
}

static inline bool vkrc_is_local_pointer(const vkr_ir *ir, vkr_id value)
{
    vkr_id type = vkr_type_of(ir, value);
    return vkr_op(ir, type) == SpvOpTypePointer && vkr_word(ir, type, 2) == SpvStorageClassFunction;
}

static inline uint32_t vkrc_parameter_count(const vkr_ir *ir, vkr_id function)
{
    uint32_t count = 0;
    while (vkr_op(ir, function + 1 + count) == SpvOpFunctionParameter)
        count++;
    return count;
}

/* Visits the instructions at the positions from `first` up to `end`; `id##_at` is the position. */
#define VKRC_EACH_BETWEEN(id, survey, first, end) \
    for (vkr_id id##_at = (first), id;            \
         id##_at < (end) && ((id) = (survey)->code.items[id##_at], 1); id##_at++)

#define VKRC_EACH_IN(id, survey, function) \
    VKRC_EACH_BETWEEN (id, survey, (function)->cost->first, (function)->cost->end)

#endif
