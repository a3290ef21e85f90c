/* What the caller asked of a rewrite, checked and in one form. */
#ifndef VKR_REQUEST_H
#define VKR_REQUEST_H

#include "base/arena.h"

typedef struct vkr_request {
    vkrefit_rewrite_params params;     /* use the copies below, not the pointers in here */
    vkrefit_target target;             /* with the bits that the flags add */
    vkrefit_observer observer;         /* all zero if there is none */
    vkrefit_table_memory table_memory; /* likewise */
    vkrefit_lock_memory lock_memory;   /* likewise */
    uint32_t unwanted;                 /* the vkrefit_feature bits of the types to lower */
} vkr_request;

/* Allocates nothing, so the arena need not be open. */
void vkr_read_request(vkr_arena *arena, const vkrefit_rewrite_params *given, vkr_request *request);

static inline bool vkr_asks_for(const vkr_request *request, uint32_t any_of_flags)
{
    return (request->params.flags & any_of_flags) != 0;
}

#endif
