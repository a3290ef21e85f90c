#include "passes/optimize.h"

uint32_t *vkr_canonicalize(vkr_ir *ir, uint32_t *bound)
{
    *bound = 1;
    return VKR_NEW(ir->arena, uint32_t, ir->count);
}
