/* spirv-opt in process. Its C interface is newer than Debian 12: see HAVE_SPIRV_OPT. */
#ifndef SPIRV_OPT_H
#define SPIRV_OPT_H

#if HAVE_SPIRV_OPT
#include <spirv-tools/libspirv.h>

/* Runs the passes that do vkrefit's job, with the interface preserved and the validator off.
 * Returns NULL if they fail. Free the result with spvBinaryDestroy. */
spv_binary spirv_opt_specialize(const uint32_t *words, size_t size);

/* The same, and as vkrefit does, it also forwards stores to loads and simplifies composites. */
spv_binary spirv_opt_forward(const uint32_t *words, size_t size);

/* Only freezes constants and folds their expressions, as a validation layer does. */
spv_binary spirv_opt_freeze(const uint32_t *words, size_t size);
#endif

#endif
