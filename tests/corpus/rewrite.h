#ifndef REWRITE_H
#define REWRITE_H

#include <vkrefit.h>

/* Parses and rewrites. Fills in `struct_size`. Returns NULL on failure. */
static inline vkrefit_output *rewrite_once(const void *code, size_t size,
                                           vkrefit_rewrite_params params, vkrefit_error *error)
{
    vkrefit_parse_params parse = {sizeof parse, code, size, params.allocator};
    vkrefit_module *module;
    vkrefit_output *output = NULL;
    params.struct_size = sizeof params;
    if (vkrefit_module_parse(&parse, &module, error) == VKREFIT_OK)
        vkrefit_module_rewrite(module, &params, &output, error);
    vkrefit_module_destroy(module);
    return output;
}

#endif
