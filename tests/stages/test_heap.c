/* Blocks that a shader reaches through a descriptor heap, without any variable for them. */
#include <string.h>

#include "link.h"

#ifdef VK_EXT_descriptor_heap
enum {
    BLOCK_WORDS = 16,
    LAST_COLUMN = 12,
    AFTER_VECTOR = 6, /* two words that are not copied */
};

static VkPipeline create_pipeline(link_bed *bed)
{
    const VkPipelineCreateFlags2CreateInfo flags = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT,
    };
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .pNext = &flags,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = link_module(bed, "heap.comp"),
                  .pName = "main"},
    };
    VkPipeline pipeline;
    TEST_VK(
        vkCreateComputePipelines(bed->device->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* Binds a heap of a uniform buffer, a storage buffer and a copy of the last column, and returns its
 * memory. */
static test_buffer bind_heap(test_device *device, VkCommandBuffer commands,
                             const test_buffer *blocks)
{
    VkPhysicalDeviceDescriptorHeapPropertiesEXT limits = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits};
    vkGetPhysicalDeviceProperties2(device->physical, &properties);
    const VkDeviceSize reserved_offset = 4096,
                       size = reserved_offset + limits.minResourceHeapReservedRange;
    test_buffer heap =
        test_buffer_create(device, NULL, size, VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT);
    for (size_t i = 0; i < 2; i++) {
        const VkResourceDescriptorInfoEXT resource = {
            .sType = VK_STRUCTURE_TYPE_RESOURCE_DESCRIPTOR_INFO_EXT,
            .type = i ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
            .data.pAddressRange = &(VkDeviceAddressRangeEXT){blocks[i].address, blocks[i].size},
        };
        const VkHostAddressRangeEXT slot = {(char *)heap.data + i * limits.bufferDescriptorSize,
                                            limits.bufferDescriptorSize};
        TEST_VK(TEST_DEVICE_CALL(device, vkWriteResourceDescriptorsEXT)(device->device, 1,
                                                                        &resource, &slot));
    }
    memcpy((char *)heap.data + 2 * limits.bufferDescriptorSize,
           (uint32_t *)blocks[0].data + LAST_COLUMN, 2 * sizeof(double));
    const VkBindHeapInfoEXT binding = {
        .sType = VK_STRUCTURE_TYPE_BIND_HEAP_INFO_EXT,
        .heapRange = {heap.address, size},
        .reservedRangeOffset = reserved_offset,
        .reservedRangeSize = limits.minResourceHeapReservedRange,
    };
    TEST_DEVICE_CALL(device, vkCmdBindResourceHeapEXT)(commands, &binding);
    return heap;
}
#endif

void test_descriptor_heap(void **state)
{
    link_bed *bed = *state;
    link_require(bed, "VK_EXT_descriptor_heap");
#ifdef VK_EXT_descriptor_heap
    uint32_t words[BLOCK_WORDS], copied[BLOCK_WORDS];
    link_words(bed, 0, 0, BLOCK_WORDS, words);
    words[AFTER_VECTOR] = words[AFTER_VECTOR + 1] = 0;
    test_buffer blocks[] = {test_buffer_create(bed->device, words, sizeof words, 0),
                            test_buffer_create(bed->device, NULL, sizeof words, 0)};
    VkPipeline pipeline = create_pipeline(bed);
    VkCommandBuffer commands = test_commands_begin(bed->device);
    test_buffer heap = bind_heap(bed->device, commands, blocks);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, 1, 1, 1);
    test_commands_submit(bed->device, commands);

    memcpy(copied, blocks[1].data, sizeof copied);
    test_buffer_destroy(bed->device, &heap);
    test_buffer_destroy(bed->device, &blocks[0]);
    test_buffer_destroy(bed->device, &blocks[1]);
    link_finish(bed, pipeline);
    link_expect_bytes(bed, copied, words, sizeof words);
#else
    skip();
#endif
}
