/* The features and properties that read false while a type is emulated. */
#ifndef VKREFIT_LAYER_WITHHELD_H
#define VKREFIT_LAYER_WITHHELD_H

#include "layer.h"

/* Clears them in the answer to a query. */
void withheld_clear(const struct plan *plan, void *chain);

/* The name of one that the chain asks for, or NULL. */
const char *withheld_request(const struct plan *plan, const void *chain);

#endif
