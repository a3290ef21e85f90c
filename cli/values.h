/* The values of specialization constants, as text and as bits. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "names.h"

/* Returns NULL, or what a value of this constant has to be. */
const char *parse_value(const vkrefit_constant *constant, const char *text, uint64_t *bits);
/* A decimal or hexadecimal number without a sign. */
bool parse_unsigned(const char *text, uint64_t *value);

/* Text that parse_value reads back to the same bits. */
label value_label(const vkrefit_type *type, uint64_t bits);

#endif
