#ifndef VKR_MODULE_H
#define VKR_MODULE_H

#include "module/ir.h"

typedef struct vkr_analysis vkr_analysis;

/* Shared between threads. To query it, copy `ir` by assignment and give the copy your arena. */
struct vkrefit_module {
    vkr_arena arena;
    vkr_ir ir;
    const vkr_analysis *analysis;
};

/* The caller fills in the module's `arena`, if it is to outlive the job. */
vkrefit_module *vkr_make_module(vkr_arena *arena, const void *code, size_t size);

#endif
