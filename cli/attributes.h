/* `rewrite --double-attribute`. */
#ifndef CLI_ATTRIBUTES_H
#define CLI_ATTRIBUTES_H

#include "vkrefit.h"

/* Adds LOCATION:COMPONENTS[:SECOND] to the parameters, or exits. The caller frees their list. */
void add_double_attribute(vkrefit_rewrite_params *params, const char *command, const char *text);

#endif
