/* Payloads, callable data, hit attributes and shader records that hold 64-bit values. */
#include "link.h"
#include "ray_tracing.h"

enum {
    RECORD = 8, /* the last link in shaders/rays.glsl */
    RECORD_WORDS = TEST_RECORD_SIZE / 4,
};

void test_ray_tracing(void **state)
{
    static const struct {
        VkShaderStageFlagBits stage;
        const char *name;
    } shaders[] = {
        {VK_SHADER_STAGE_RAYGEN_BIT_KHR, "rays.rgen"},
        {VK_SHADER_STAGE_MISS_BIT_KHR, "rays.rmiss"},
        {VK_SHADER_STAGE_INTERSECTION_BIT_KHR, "rays.rint"},
        {VK_SHADER_STAGE_ANY_HIT_BIT_KHR, "rays.rahit"},
        {VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, "rays.rchit"},
        {VK_SHADER_STAGE_CALLABLE_BIT_KHR, "rays.rcall"},
    };
    link_bed *bed = *state;
    link_require(bed, "VK_KHR_ray_tracing_pipeline");
    test_rays rays;
    test_rays_init(&rays, bed->descriptors.layout);
    for (size_t i = 0; i < TEST_COUNT(shaders); i++)
        test_rays_add(&rays, shaders[i].stage, link_module(bed, shaders[i].name));
    VkPipeline pipeline = test_rays_create(bed->device, &rays);

    uint32_t records[TEST_GROUP_COUNT][RECORD_WORDS] = {0};
    link_words(bed, RECORD, 0, RECORD_WORDS, records[TEST_GROUP_HIT]);
    bed->links->reports[RECORD].given = RECORD_WORDS;
    test_rays_trace(bed->device, pipeline, TEST_GROUP_COUNT, &bed->descriptors, records);
    link_finish(bed, pipeline);
    link_expect(bed, (2 << RECORD) - 1);
}
