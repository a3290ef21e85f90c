/* One ray into a scene of one box. */
#ifndef RAY_TRACING_H
#define RAY_TRACING_H

#include "testbed.h"

#define TEST_RAY_TRACING_EXTENSIONS                                                              \
    "VK_KHR_ray_tracing_pipeline VK_KHR_acceleration_structure VK_KHR_deferred_host_operations " \
    "VK_KHR_pipeline_library"

enum {
    TEST_RECORD_SIZE = 96,
};

/* The order of a pipeline's groups. */
enum {
    TEST_GROUP_GENERATION,
    TEST_GROUP_MISS,
    TEST_GROUP_HIT,
    TEST_GROUP_CALLABLE,
    TEST_GROUP_COUNT,
};

/* A create-info and all that it points to. Change any of it, but do not move it. */
typedef struct test_rays {
    VkRayTracingPipelineCreateInfoKHR info;
    VkPipelineShaderStageCreateInfo stages[6];
    VkRayTracingShaderGroupCreateInfoKHR groups[TEST_GROUP_COUNT];
} test_rays;

void test_rays_init(test_rays *rays, VkPipelineLayout layout);

/* Adds a stage to its group. Add them so that no group is skipped; the hit group is procedural. */
VkPipelineShaderStageCreateInfo *test_rays_add(test_rays *rays, VkShaderStageFlagBits stage,
                                               VkShaderModule module);

VkPipeline test_rays_create(test_device *device, const test_rays *rays);

/* Runs one ray generation invocation of a pipeline with the first `group_count` groups.
 * The first push constant is the address of a scene with one box, from -1 to 1 on each axis; a
 * pipeline of one group gets none.
 * `records` is NULL, or holds TEST_RECORD_SIZE bytes of shader record for each group. */
void test_rays_trace(test_device *device, VkPipeline pipeline, uint32_t group_count,
                     const test_descriptors *descriptors, const void *records);

#endif
