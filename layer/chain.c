#include "chain.h"

#include "platform.h"
#include "registry.h"

#include <string.h>

/* Several times the largest structure that extends a create-info. */
enum {
    UNKNOWN_STRUCTURE_SIZE = 2048
};

void *chain_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *node = chain;
    while (node && node->sType != type)
        node = node->pNext;
    return (void *)node;
}

void *chain_find_link(const void *chain, VkStructureType type)
{
    /* That for an instance starts alike. */
    VkLayerDeviceCreateInfo *link = chain_find(chain, type);
    while (link && link->function != VK_LAYER_LINK_INFO)
        link = chain_find(link->pNext, type);
    return link;
}

static VkBaseInStructure *copy_node(struct scratch *scratch, const VkBaseInStructure *node)
{
    size_t size = node->sType == VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO
                      ? sizeof(VkLayerDeviceCreateInfo)
                      : registry_structure_size(node->sType);
    if (size)
        return scratch_copy(scratch, node, 1, size);

    /* A structure newer than our headers can be neither dropped nor relinked in place. Whatever its
     * size, all of it is readable, so a generous copy of what is readable holds it. */
    void *copy = scratch_allocate(scratch, 1, UNKNOWN_STRUCTURE_SIZE);
    if (!copy || platform_copy_readable(copy, node, UNKNOWN_STRUCTURE_SIZE) < sizeof *node)
        return NULL;
    return copy;
}

void *chain_edit(struct scratch *scratch, const void **chain, VkStructureType type)
{
    VkBaseInStructure head = {.pNext = *chain};
    VkBaseInStructure *last = &head;
    do {
        VkBaseInStructure *copy = copy_node(scratch, last->pNext);
        if (!copy)
            return NULL;
        last->pNext = copy;
        last = copy;
    } while (last->sType != type);
    *chain = head.pNext;
    return last;
}

void *chain_edit_or_add(struct scratch *scratch, const void **chain, VkStructureType type)
{
    if (chain_find(*chain, type))
        return chain_edit(scratch, chain, type);
    const size_t size = registry_structure_size(type);
    VkBaseInStructure *added = scratch_allocate(scratch, 1, size);
    if (!added)
        return NULL;
    memset(added, 0, size);
    *added = (VkBaseInStructure){type, *chain};
    *chain = added;
    return added;
}

bool chain_remove(struct scratch *scratch, const void **chain, VkStructureType type)
{
    if (!chain_find(*chain, type))
        return true;
    const VkBaseInStructure *removed = chain_edit(scratch, chain, type);
    if (!removed)
        return false;
    VkBaseInStructure head = {.pNext = *chain};
    VkBaseInStructure *before = &head;
    while (before->pNext != removed)
        before = (VkBaseInStructure *)before->pNext;
    before->pNext = removed->pNext;
    *chain = head.pNext;
    return true;
}
