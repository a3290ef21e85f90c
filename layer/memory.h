/* Host memory, through the application's allocation callbacks. */
#ifndef VKREFIT_LAYER_MEMORY_H
#define VKREFIT_LAYER_MEMORY_H

#include "vulkan_api.h"

#include <vkrefit.h>

struct heap {
    VkAllocationCallbacks callbacks; /* all null: malloc and free */
    VkSystemAllocationScope scope;
};

/* Uses `callbacks` if there are any, else those of `parent`, which may be NULL too. */
struct heap heap_select(const VkAllocationCallbacks *callbacks, const struct heap *parent,
                        VkSystemAllocationScope scope);
void *heap_allocate(const struct heap *heap, size_t size);
void heap_release(const struct heap *heap, void *memory);

/* The heap as the core takes it. It must outlive all that the core makes from it. */
vkrefit_allocator heap_for_core(struct heap *heap);

/* Allocations that are released together. */
struct scratch {
    struct heap heap;
    union scratch_block *blocks;
};

void *scratch_allocate(struct scratch *scratch, size_t count, size_t size);
void *scratch_copy(struct scratch *scratch, const void *items, size_t count, size_t size);
void scratch_release(struct scratch *scratch);

#endif
