#include "request.h"

/* Each is the highest bit of its enumeration. */
enum {
    LAST_FLAG = VKREFIT_REWRITE_FLOAT_ATOMIC_ADD,
    LAST_WEAKNESS = VKREFIT_BAD_AT_LATENCY,
};

static void read_target(vkr_arena *arena, vkr_request *request)
{
    static const struct {
        uint32_t flag, ability, weakness;
    } additions[] = {
        {VKREFIT_REWRITE_KHR_ADDRESSES, VKREFIT_HAS_KHR_ADDRESSES, 0},
        {VKREFIT_REWRITE_NO_NEW_UNROLLING, 0, VKREFIT_BAD_AT_UNROLLING},
        {VKREFIT_REWRITE_AVOID_SHIFTS, 0, VKREFIT_BAD_AT_SHIFTS},
        {VKREFIT_REWRITE_WRAP_ARITHMETIC, 0, VKREFIT_BAD_AT_BARRIERS},
    };
    vkrefit_target *target = &request->target;
    *target = (vkrefit_target){.struct_size = sizeof *target};
    if (request->params.target)
        vkr_read_params(arena, target, sizeof *target, request->params.target);
    /* An unknown ability can go unused, but an unknown weakness might give a wrong result. */
    if (target->weaknesses >= 2 * LAST_WEAKNESS)
        vkr_fail(arena, VKREFIT_ERROR_UNSUPPORTED, 0,
                 "the target has a weakness that is newer than this library");
    for (size_t i = 0; i < VKR_COUNT_OF(additions); i++) {
        if (vkr_asks_for(request, additions[i].flag)) {
            target->abilities |= additions[i].ability;
            target->weaknesses |= additions[i].weakness;
        }
    }
}

static void check_attributes(vkr_arena *arena, const vkrefit_rewrite_params *params)
{
    for (uint32_t i = 0; i < params->double_attribute_count; i++)
        if (params->fp64 == VKREFIT_FP64_KEEP || !params->double_attributes ||
            params->double_attributes[i].components - 1 > 3)
            vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0,
                     "an attribute of doubles needs 1 to 4 components, and fp64 to be emulated");
}

void vkr_read_request(vkr_arena *arena, const vkrefit_rewrite_params *given, vkr_request *request)
{
    const vkrefit_rewrite_params *params = &request->params;
    vkr_read_params(arena, &request->params, sizeof request->params, given);
    if (params->flags >= 2 * LAST_FLAG || (unsigned)params->fp64 > VKREFIT_FP64_F32 ||
        (unsigned)params->int64 > VKREFIT_INT64_EXACT ||
        (unsigned)params->compact > VKREFIT_COMPACT_NEVER ||
        (unsigned)params->atomics64 > VKREFIT_ATOMICS64_OFF)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0,
                 "flags, fp64, int64, compact or atomics64 has an unknown value");
    check_attributes(arena, params);
    if (params->audit_address % sizeof(uint32_t))
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "audit_address is no multiple of 4");
    read_target(arena, request);
    request->observer = (vkrefit_observer){0};
    if (params->observer)
        vkr_read_params(arena, &request->observer, sizeof request->observer, params->observer);
    request->table_memory = (vkrefit_table_memory){0};
    if (params->table_memory)
        vkr_read_params(arena, &request->table_memory, sizeof request->table_memory,
                        params->table_memory);
    request->lock_memory = (vkrefit_lock_memory){0};
    if (params->lock_memory)
        vkr_read_params(arena, &request->lock_memory, sizeof request->lock_memory,
                        params->lock_memory);
    request->unwanted = (params->fp64 != VKREFIT_FP64_KEEP ? VKREFIT_FEATURE_FLOAT64 : 0u) |
                        (params->int64 != VKREFIT_INT64_KEEP ? VKREFIT_FEATURE_INT64 : 0u);
}
