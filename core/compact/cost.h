/* What a module costs a driver: its instructions once every call is inlined. Sums saturate. */
#ifndef VKR_COST_H
#define VKR_COST_H

#include "module/ir.h"

typedef struct vkr_callable {
    vkr_id id;
    uint32_t first, end; /* in VKR_BODY: its OpFunction, and what follows its OpFunctionEnd */
    uint64_t inlined;    /* one copy, with its callees */
    uint64_t copies;
    bool is_routine; /* it has the shape of an emulated operation: Const, one block, no call */
} vkr_callable;

typedef struct vkr_costs {
    vkr_callable *functions; /* each after its callees, unless `is_recursive` */
    uint32_t count;
    uint32_t *index; /* by ID: an OpFunction's place in `functions` */
    uint64_t total;
    bool is_recursive; /* which no valid shader is */
} vkr_costs;

/* The module must have its VKR_BODY. */
vkr_costs vkr_measure(const vkr_ir *ir);

/* With the whole callee, if it is a call. */
uint64_t vkr_cost_of(const vkr_ir *ir, const vkr_costs *costs, vkr_id instruction);

/* The place in `functions` of what a call calls. */
static inline uint32_t vkr_callee_of(const vkr_ir *ir, const vkr_costs *costs, vkr_id call)
{
    return costs->index[ir->alias[vkr_words(ir, call)[3]]];
}

#define VKR_BOUNDLESS (UINT64_C(1) << 62)

static inline uint64_t vkr_bounded_sum(uint64_t a, uint64_t b)
{
    return a + b < VKR_BOUNDLESS ? a + b : VKR_BOUNDLESS;
}

static inline uint64_t vkr_bounded_product(uint64_t a, uint64_t b)
{
    return !b || a < VKR_BOUNDLESS / b ? a * b : VKR_BOUNDLESS;
}

enum {
    VKR_MOST_COSTLIEST = 5
};

/* As vkrefit_output has it. */
typedef struct vkr_cost_report {
    uint64_t total, uncompacted;
    vkrefit_function_cost costliest[VKR_MOST_COSTLIEST];
    uint32_t count;
} vkr_cost_report;

vkr_cost_report vkr_report_cost(const vkr_ir *ir);

#endif
