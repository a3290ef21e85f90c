#include "layer.h"

#include <string.h>

enum {
    FIRST_BLOCK_SIZE = 1 << 20,
    ALIGNMENT = 256,
};

struct constant {
    struct table_node node; /* keyed on the bytes */
    VkDeviceAddress address;
};

/* ---- Blocks ---- */

static size_t block_size(size_t index)
{
    return (size_t)FIRST_BLOCK_SIZE << index;
}

/* The first that fits, or UINT32_MAX. Vulkan lists the plainer types first. */
static uint32_t find_type(const VkPhysicalDeviceMemoryProperties *offered, uint32_t allowed,
                          VkMemoryPropertyFlags flags)
{
    for (uint32_t i = 0; i < offered->memoryTypeCount; i++)
        if ((allowed >> i & 1) && !(flags & ~offered->memoryTypes[i].propertyFlags))
            return i;
    return UINT32_MAX;
}

static bool allocate_for(const struct device *device, struct device_block *block,
                         VkMemoryPropertyFlags flags)
{
    VkMemoryRequirements needs;
    device->next.GetBufferMemoryRequirements(device->handle, block->buffer, &needs);
    const VkMemoryAllocateFlagsInfo addressed = {.sType =
                                                     VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                 .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed, needs.size,
        find_type(&device->memory.properties, needs.memoryTypeBits, flags)};
    VkDeviceMemory memory;
    if (info.memoryTypeIndex == UINT32_MAX ||
        device->next.AllocateMemory(device->handle, &info, NULL, &memory) != VK_SUCCESS)
        return false;
    block->memory = memory;
    return true;
}

static bool create_buffer(const struct device *device, struct device_block *block, size_t size)
{
    const struct device_memory *memory = &device->memory;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        .sharingMode =
            memory->family_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = memory->family_count,
        .pQueueFamilyIndices = memory->families,
    };
    VkBuffer buffer;
    if (device->next.CreateBuffer(device->handle, &info, NULL, &buffer) != VK_SUCCESS)
        return false;
    block->buffer = buffer;
    return true;
}

static void close_block(const struct device *device, struct device_block *block)
{
    if (block->buffer)
        device->next.DestroyBuffer(device->handle, block->buffer, NULL);
    if (block->memory)
        device->next.FreeMemory(device->handle, block->memory, NULL);
    *block = (struct device_block){0};
}

static bool open_block(const struct device *device, struct device_block *block, size_t size)
{
    const VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkDevice handle = device->handle;
    if (!create_buffer(device, block, size) ||
        !(allocate_for(device, block, mapped | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) ||
          allocate_for(device, block, mapped)) ||
        device->next.BindBufferMemory(handle, block->buffer, block->memory, 0) != VK_SUCCESS ||
        device->next.MapMemory(handle, block->memory, 0, size, 0, &block->start.host) !=
            VK_SUCCESS) {
        close_block(device, block);
        return false;
    }
    const VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                            block->buffer};
    block->start.address = device->memory.by_extension
                               ? device->next.GetBufferDeviceAddressKHR(handle, &info)
                               : device->next.GetBufferDeviceAddress(handle, &info);
    block->used = (size_t)(-block->start.address % ALIGNMENT);
    return true;
}

/* With the lock held. */
static struct device_span take(struct device *device, size_t size)
{
    for (size_t i = 0; device->memory.is_enabled && i < DEVICE_MEMORY_BLOCKS; i++) {
        struct device_block *block = &device->memory.blocks[i];
        /* The margin is for aligning both ends. */
        if (size > block_size(i) || block->used + size + 2 * (size_t)ALIGNMENT > block_size(i))
            continue;
        if (!block->buffer && !open_block(device, block, block_size(i)))
            break;
        struct device_span span = {(char *)block->start.host + block->used,
                                   block->start.address + block->used};
        block->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        return span;
    }
    return (struct device_span){0};
}

/* ---- What lies in them ---- */

struct device_span device_memory_allocate(struct device *device, size_t size)
{
    platform_acquire(&device->memory.lock);
    struct device_span span = take(device, size);
    platform_release(&device->memory.lock);
    if (span.host)
        memset(span.host, 0, size);
    return span;
}

static struct constant *add_constant(struct device *device, struct key key, const void *bytes,
                                     size_t size)
{
    struct constant *constant = heap_allocate(&device->heap, sizeof *constant);
    struct device_span span = constant ? take(device, size) : (struct device_span){0};
    if (!span.host) {
        heap_release(&device->heap, constant);
        return NULL;
    }
    memcpy(span.host, bytes, size);
    *constant = (struct constant){.node.key = key, .address = span.address};
    table_insert(&device->memory.constants, &constant->node, &device->heap);
    return constant;
}

VkDeviceAddress device_memory_share(struct device *device, const void *bytes, size_t size)
{
    struct key key = key_of_bytes(bytes, size);
    platform_acquire(&device->memory.lock);
    const struct constant *constant = table_find(&device->memory.constants, key);
    if (!constant)
        constant = add_constant(device, key, bytes, size);
    platform_release(&device->memory.lock);
    return constant ? constant->address : 0;
}

void device_memory_release(struct device *device)
{
    for (size_t i = 0; i < DEVICE_MEMORY_BLOCKS; i++)
        close_block(device, &device->memory.blocks[i]);
    for (struct table_node *node = table_drain(&device->memory.constants, &device->heap), *next;
         node; node = next) {
        next = node->next;
        heap_release(&device->heap, node);
    }
}
