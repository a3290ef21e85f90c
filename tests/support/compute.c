/* Commands, buffers, descriptors and compute pipelines. */
#include "testbed.h"

#include <string.h>

static uint32_t at_least_one(uint32_t count)
{
    return count ? count : 1;
}

VkCommandBuffer test_commands_begin(test_device *device)
{
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = device->pool,
        .commandBufferCount = 1,
    };
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    TEST_VK(vkAllocateCommandBuffers(device->device, &info, &commands));
    TEST_VK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

double test_commands_submit(test_device *device, VkCommandBuffer commands)
{
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    TEST_VK(vkEndCommandBuffer(commands));
    test_check_messages(device);

    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    double start = test_seconds();
    TEST_VK(vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE));
    TEST_VK(vkQueueWaitIdle(device->queue));
    double seconds = test_seconds() - start;
    vkFreeCommandBuffers(device->device, device->pool, 1, &commands);
    test_check_messages(device);
    return seconds;
}

VkDeviceMemory test_memory(test_device *device, VkMemoryRequirements needs,
                           VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(device->physical, &properties);
    for (uint32_t type = 0; type < properties.memoryTypeCount; type++) {
        if (!(needs.memoryTypeBits >> type & 1) ||
            (properties.memoryTypes[type].propertyFlags & flags) != flags)
            continue;
        const VkMemoryAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .pNext =
                &(VkMemoryAllocateFlagsInfo){.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT},
            .allocationSize = needs.size,
            .memoryTypeIndex = type,
        };
        VkDeviceMemory memory;
        TEST_VK(vkAllocateMemory(device->device, &info, NULL, &memory));
        return memory;
    }
    test_fail("no memory type has the flags %#x", flags);
}

test_buffer test_buffer_create(test_device *device, const void *data, size_t size,
                               VkBufferUsageFlags usage)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    };
    test_buffer buffer = {.size = size};
    TEST_VK(vkCreateBuffer(device->device, &info, NULL, &buffer.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->device, buffer.buffer, &needs);
    buffer.memory = test_memory(
        device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    TEST_VK(vkBindBufferMemory(device->device, buffer.buffer, buffer.memory, 0));
    TEST_VK(vkMapMemory(device->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.data));
    if (data)
        memcpy(buffer.data, data, size);
    else
        memset(buffer.data, 0, size);

    const VkBufferDeviceAddressInfo address = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.buffer};
    buffer.address = vkGetBufferDeviceAddress(device->device, &address);
    return buffer;
}

void test_buffer_destroy(test_device *device, test_buffer *buffer)
{
    vkDestroyBuffer(device->device, buffer->buffer, NULL);
    vkFreeMemory(device->device, buffer->memory, NULL);
    *buffer = (test_buffer){0};
}

static void write_binding(test_device *device, VkDescriptorSet set,
                          const VkDescriptorSetLayoutBinding *slot, const test_buffer *buffers)
{
    for (uint32_t element = 0; element < slot->descriptorCount; element++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = slot->binding,
            .dstArrayElement = element,
            .descriptorCount = 1,
            .descriptorType = slot->descriptorType,
            .pBufferInfo = &(VkDescriptorBufferInfo){buffers[element].buffer, 0, VK_WHOLE_SIZE},
        };
        vkUpdateDescriptorSets(device->device, 1, &write, 0, NULL);
    }
}

static void create_layouts(test_device *device, const VkDescriptorSetLayoutBinding *slots,
                           uint32_t count, test_descriptors *made)
{
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = slots,
    };
    TEST_VK(vkCreateDescriptorSetLayout(device->device, &set, NULL, &made->set_layout));
    const VkPipelineLayoutCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &made->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, TEST_PUSH_SIZE},
    };
    TEST_VK(vkCreatePipelineLayout(device->device, &pipeline, NULL, &made->layout));
}

test_descriptors test_descriptors_create(test_device *device,
                                         const test_binding bindings[TEST_MAX_BINDINGS])
{
    VkDescriptorSetLayoutBinding slots[TEST_MAX_BINDINGS];
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    uint32_t count = 0;
    for (uint32_t i = 0; i < TEST_MAX_BINDINGS; i++) {
        if (!bindings[i].buffers)
            continue;
        VkDescriptorPoolSize *size = &sizes[bindings[i].uniform];
        size->descriptorCount += at_least_one(bindings[i].count);
        slots[count++] = (VkDescriptorSetLayoutBinding){
            i, size->type, at_least_one(bindings[i].count), VK_SHADER_STAGE_ALL, NULL};
    }

    test_descriptors made;
    create_layouts(device, slots, count, &made);
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = TEST_COUNT(sizes),
                                             .pPoolSizes = sizes};
    TEST_VK(vkCreateDescriptorPool(device->device, &pool, NULL, &made.pool));
    const VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = made.pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &made.set_layout,
    };
    TEST_VK(vkAllocateDescriptorSets(device->device, &set, &made.set));
    for (uint32_t i = 0; i < count; i++)
        write_binding(device, made.set, &slots[i], bindings[slots[i].binding].buffers);
    return made;
}

void test_descriptors_destroy(test_device *device, test_descriptors *descriptors)
{
    vkDestroyDescriptorPool(device->device, descriptors->pool, NULL);
    vkDestroyPipelineLayout(device->device, descriptors->layout, NULL);
    vkDestroyDescriptorSetLayout(device->device, descriptors->set_layout, NULL);
}

VkShaderModule test_module_create(test_device *device, test_code code)
{
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = code.size,
                                           .pCode = code.words};
    VkShaderModule module;
    TEST_VK(vkCreateShaderModule(device->device, &info, NULL, &module));
    return module;
}

test_compute test_compute_create(test_device *device, const test_compute_params *params)
{
    test_compute compute = {.device = device,
                            .params = *params,
                            .descriptors = test_descriptors_create(device, params->bindings)};
    double start = test_seconds();
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = params->flags,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = test_module_create(device, params->code),
                  .pName = params->entry ? params->entry : "main",
                  .pSpecializationInfo = params->specialization},
        .layout = compute.descriptors.layout,
    };
    TEST_VK(vkCreateComputePipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL,
                                     &compute.pipeline));
    vkDestroyShaderModule(device->device, info.stage.module, NULL);
    compute.creation_seconds = test_seconds() - start;
    device->made_pipeline = true;
    return compute;
}

double test_compute_dispatch(const test_compute *compute)
{
    const test_compute_params *params = &compute->params;
    VkPipelineLayout layout = compute->descriptors.layout;
    uint8_t push[TEST_PUSH_SIZE] = {0};
    assert_true(params->push_size <= sizeof push);
    if (params->push_size)
        memcpy(push, params->push, params->push_size);

    VkCommandBuffer commands = test_commands_begin(compute->device);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compute->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                            &compute->descriptors.set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof push, push);
    vkCmdDispatch(commands, at_least_one(params->groups[0]), at_least_one(params->groups[1]),
                  at_least_one(params->groups[2]));
    return test_commands_submit(compute->device, commands);
}

void test_compute_destroy(test_compute *compute)
{
    vkDestroyPipeline(compute->device->device, compute->pipeline, NULL);
    test_descriptors_destroy(compute->device, &compute->descriptors);
}

void test_compute_run(test_device *device, const test_compute_params *params)
{
    test_compute compute = test_compute_create(device, params);
    test_compute_dispatch(&compute);
    test_compute_destroy(&compute);
}
