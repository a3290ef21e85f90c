#include "ray_tracing.h"

#include <string.h>

enum {
    HANDLE_SIZE = 32,
    TABLE_STRIDE = HANDLE_SIZE + TEST_RECORD_SIZE,
    ALIGNMENT = 256, /* the most that scratch memory or a table may need */
};

typedef struct structure {
    VkAccelerationStructureKHR handle;
    VkDeviceAddress address;
    test_buffer storage;
} structure;

void test_rays_init(test_rays *rays, VkPipelineLayout layout)
{
    *rays = (test_rays){.info = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                 .pStages = rays->stages,
                                 .pGroups = rays->groups,
                                 .maxPipelineRayRecursionDepth = 1,
                                 .layout = layout}};
    for (int i = 0; i < TEST_GROUP_COUNT; i++) {
        rays->groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
            .generalShader = VK_SHADER_UNUSED_KHR,
            .closestHitShader = VK_SHADER_UNUSED_KHR,
            .anyHitShader = VK_SHADER_UNUSED_KHR,
            .intersectionShader = VK_SHADER_UNUSED_KHR,
        };
    }
    rays->groups[TEST_GROUP_HIT].type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
}

VkPipelineShaderStageCreateInfo *test_rays_add(test_rays *rays, VkShaderStageFlagBits stage,
                                               VkShaderModule module)
{
    uint32_t index = rays->info.stageCount++, group = TEST_GROUP_HIT;
    assert_true(index < TEST_COUNT(rays->stages));
    if (stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR) {
        rays->groups[group].closestHitShader = index;
    } else if (stage == VK_SHADER_STAGE_ANY_HIT_BIT_KHR) {
        rays->groups[group].anyHitShader = index;
    } else if (stage == VK_SHADER_STAGE_INTERSECTION_BIT_KHR) {
        rays->groups[group].intersectionShader = index;
    } else {
        group = stage == VK_SHADER_STAGE_RAYGEN_BIT_KHR ? TEST_GROUP_GENERATION
                : stage == VK_SHADER_STAGE_MISS_BIT_KHR ? TEST_GROUP_MISS
                                                        : TEST_GROUP_CALLABLE;
        rays->groups[group].generalShader = index;
    }
    if (rays->info.groupCount <= group)
        rays->info.groupCount = group + 1;
    rays->stages[index] = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = module,
        .pName = "main",
    };
    return &rays->stages[index];
}

VkPipeline test_rays_create(test_device *device, const test_rays *rays)
{
    VkPipeline pipeline;
    TEST_VK(TEST_DEVICE_CALL(device, vkCreateRayTracingPipelinesKHR)(
        device->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &rays->info, NULL, &pipeline));
    device->made_pipeline = true;
    return pipeline;
}

static VkDeviceSize padding(const test_buffer *buffer)
{
    return -buffer->address % ALIGNMENT;
}

static structure create_structure(test_device *device, VkAccelerationStructureTypeKHR type,
                                  VkDeviceSize size)
{
    structure made = {
        .storage = test_buffer_create(device, NULL, size,
                                      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)};
    const VkAccelerationStructureCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = made.storage.buffer,
        .size = size,
        .type = type,
    };
    TEST_VK(TEST_DEVICE_CALL(device, vkCreateAccelerationStructureKHR)(device->device, &info, NULL,
                                                                       &made.handle));
    const VkAccelerationStructureDeviceAddressInfoKHR address = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = made.handle,
    };
    made.address = TEST_DEVICE_CALL(device, vkGetAccelerationStructureDeviceAddressKHR)(
        device->device, &address);
    return made;
}

static structure build(test_device *device, VkAccelerationStructureTypeKHR type,
                       const VkAccelerationStructureGeometryKHR *geometry)
{
    VkAccelerationStructureBuildGeometryInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type,
        .geometryCount = 1,
        .pGeometries = geometry,
    };
    const VkAccelerationStructureBuildRangeInfoKHR range = {.primitiveCount = 1}, *ranges = &range;
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    PFN_vkGetAccelerationStructureBuildSizesKHR get_sizes =
        TEST_DEVICE_CALL(device, vkGetAccelerationStructureBuildSizesKHR);
    get_sizes(device->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info,
              &range.primitiveCount, &sizes);

    structure built = create_structure(device, type, sizes.accelerationStructureSize);
    test_buffer scratch = test_buffer_create(device, NULL, sizes.buildScratchSize + ALIGNMENT, 0);
    info.dstAccelerationStructure = built.handle;
    info.scratchData.deviceAddress = scratch.address + padding(&scratch);
    VkCommandBuffer commands = test_commands_begin(device);
    TEST_DEVICE_CALL(device, vkCmdBuildAccelerationStructuresKHR)(commands, 1, &info, &ranges);
    test_commands_submit(device, commands);
    test_buffer_destroy(device, &scratch);
    return built;
}

/* Gives the box, and the scene that holds it. */
static void build_scene(test_device *device, structure levels[2])
{
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    const VkAabbPositionsKHR box = {-1, -1, -1, 1, 1, 1};
    test_buffer input = test_buffer_create(device, &box, sizeof box, usage);
    VkAccelerationStructureGeometryKHR geometry = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
        .geometry.aabbs = {.sType =
                               VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                           .data.deviceAddress = input.address,
                           .stride = sizeof box},
    };
    levels[0] = build(device, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, &geometry);
    test_buffer_destroy(device, &input);

    const VkAccelerationStructureInstanceKHR instance = {
        .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        .mask = 0xFF,
        .accelerationStructureReference = levels[0].address,
    };
    input = test_buffer_create(device, &instance, sizeof instance, usage);
    geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
    geometry.geometry.instances = (VkAccelerationStructureGeometryInstancesDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data.deviceAddress = input.address,
    };
    levels[1] = build(device, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, &geometry);
    test_buffer_destroy(device, &input);
}

static test_buffer create_table(test_device *device, VkPipeline pipeline, uint32_t group_count,
                                const uint8_t *records, VkStridedDeviceAddressRegionKHR *regions)
{
    test_buffer table = test_buffer_create(device, NULL, (size_t)(group_count + 1) * ALIGNMENT,
                                           VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    for (size_t group = 0; group < group_count; group++) {
        VkDeviceSize offset = padding(&table) + group * ALIGNMENT;
        uint8_t *entry = (uint8_t *)table.data + offset;
        TEST_VK(TEST_DEVICE_CALL(device, vkGetRayTracingShaderGroupHandlesKHR)(
            device->device, pipeline, (uint32_t)group, 1, HANDLE_SIZE, entry));
        if (records)
            memcpy(entry + HANDLE_SIZE, records + group * TEST_RECORD_SIZE, TEST_RECORD_SIZE);
        regions[group] =
            (VkStridedDeviceAddressRegionKHR){table.address + offset, TABLE_STRIDE, TABLE_STRIDE};
    }
    return table;
}

void test_rays_trace(test_device *device, VkPipeline pipeline, uint32_t group_count,
                     const test_descriptors *descriptors, const void *records)
{
    /* Building a scene costs lavapipe seconds. */
    bool has_scene = group_count > TEST_GROUP_MISS;
    structure levels[2] = {0};
    if (has_scene)
        build_scene(device, levels);
    VkStridedDeviceAddressRegionKHR regions[TEST_GROUP_COUNT] = {0};
    test_buffer table = create_table(device, pipeline, group_count, records, regions);

    VkCommandBuffer commands = test_commands_begin(device);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, descriptors->layout,
                            0, 1, &descriptors->set, 0, NULL);
    vkCmdPushConstants(commands, descriptors->layout, VK_SHADER_STAGE_ALL, 0,
                       sizeof levels[1].address, &levels[1].address);
    PFN_vkCmdTraceRaysKHR trace = TEST_DEVICE_CALL(device, vkCmdTraceRaysKHR);
    trace(commands, &regions[TEST_GROUP_GENERATION], &regions[TEST_GROUP_MISS],
          &regions[TEST_GROUP_HIT], &regions[TEST_GROUP_CALLABLE], 1, 1, 1);
    test_commands_submit(device, commands);

    test_buffer_destroy(device, &table);
    PFN_vkDestroyAccelerationStructureKHR destroy =
        TEST_DEVICE_CALL(device, vkDestroyAccelerationStructureKHR);
    for (size_t i = TEST_COUNT(levels); has_scene && i--;) {
        destroy(device->device, levels[i].handle, NULL);
        test_buffer_destroy(device, &levels[i].storage);
    }
}
