/* Reading pNext chains, and changing them without writing to the application's memory. */
#ifndef VKREFIT_LAYER_CHAIN_H
#define VKREFIT_LAYER_CHAIN_H

#include "memory.h"

/* The first structure of that type from `chain` on, or NULL. Writable only if the chain is. */
void *chain_find(const void *chain, VkStructureType type);

/* The loader's structure of that type that leads to the next layer, or NULL. */
void *chain_find_link(const void *chain, VkStructureType type);

/* Makes the structure of that type writable, by copying it and those before it; the rest of the
 * chain is shared. It must be in the chain. NULL: out of memory, and *chain is as it was. */
void *chain_edit(struct scratch *scratch, const void **chain, VkStructureType type);

/* The same, but a structure that is not there is added, all zero. */
void *chain_edit_or_add(struct scratch *scratch, const void **chain, VkStructureType type);

/* Takes the structure of that type out, if it is there, by copying those before it. */
bool chain_remove(struct scratch *scratch, const void **chain, VkStructureType type);

#endif
