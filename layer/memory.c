#include "memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

union scratch_block {
    union scratch_block *next;
    max_align_t alignment;
};

struct heap heap_select(const VkAllocationCallbacks *callbacks, const struct heap *parent,
                        VkSystemAllocationScope scope)
{
    struct heap heap = {.scope = scope};
    if (callbacks)
        heap.callbacks = *callbacks;
    else if (parent)
        heap.callbacks = parent->callbacks;
    return heap;
}

void *heap_allocate(const struct heap *heap, size_t size)
{
    const VkAllocationCallbacks *callbacks = &heap->callbacks;
    if (!callbacks->pfnAllocation)
        return malloc(size);
    return callbacks->pfnAllocation(callbacks->pUserData, size, alignof(max_align_t), heap->scope);
}

void heap_release(const struct heap *heap, void *memory)
{
    if (!heap->callbacks.pfnFree)
        free(memory);
    else if (memory)
        heap->callbacks.pfnFree(heap->callbacks.pUserData, memory);
}

static void *allocate_for_core(void *heap, size_t size)
{
    return heap_allocate(heap, size);
}

static void release_for_core(void *heap, void *memory)
{
    heap_release(heap, memory);
}

vkrefit_allocator heap_for_core(struct heap *heap)
{
    return (vkrefit_allocator){heap, allocate_for_core, release_for_core};
}

void *scratch_allocate(struct scratch *scratch, size_t count, size_t size)
{
    if (size && count > (SIZE_MAX - sizeof(union scratch_block)) / size)
        return NULL;
    union scratch_block *block = heap_allocate(&scratch->heap, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->next = scratch->blocks;
    scratch->blocks = block;
    return block + 1;
}

void *scratch_copy(struct scratch *scratch, const void *items, size_t count, size_t size)
{
    void *copy = scratch_allocate(scratch, count, size);
    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

void scratch_release(struct scratch *scratch)
{
    while (scratch->blocks) {
        union scratch_block *block = scratch->blocks;
        scratch->blocks = block->next;
        heap_release(&scratch->heap, block);
    }
}
