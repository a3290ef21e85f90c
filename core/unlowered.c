#include "lower/lower.h"

__attribute__((weak)) void vkr_lower(const vkr_ir *source, vkr_ir *out,
                                     const vkr_lower_options *options)
{
    (void)source;
    (void)options;
    vkr_fail(out->arena, VKREFIT_ERROR_UNSUPPORTED, 0, "this build cannot lower 64-bit types");
}
