#ifndef REWRITE_H
#define REWRITE_H

#include <vkrefit.h>

/* Parses and rewrites. Fills in `struct_size`. Returns NULL on failure. */
static inline vkrefit_output *rewrite_once(const void *code, size_t size,
                                           vkrefit_rewrite_params params, vkrefit_error *error)
{
    vkrefit_output *output;
    params.struct_size = sizeof params;
    vkrefit_code_rewrite(code, size, &params, &output, error);
    return output;
}

#endif
