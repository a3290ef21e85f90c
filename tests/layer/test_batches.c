/* What the layer sends down for pipelines, and what it answers when some of them fail. */
#include "graphics.h"
#include "recorder.h"

#include <string.h>

#define DERIVATIVE VK_PIPELINE_CREATE_DERIVATIVE_BIT
#define EARLY_RETURN VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT
#define NO_COMPILE VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT

static recorder r;
static VkShaderModule good, bad;
static VkPipeline alone[PROBE_SLOTS]; /* the good module's pipeline for each slot */

static VkComputePipelineCreateInfo info_for(VkShaderModule module, uint32_t slot,
                                            VkPipelineCreateFlags flags)
{
    VkComputePipelineCreateInfo info = probe_compute_info(module, slot, VK_NULL_HANDLE);
    info.flags = flags;
    return info;
}

static int set_up(void **state)
{
    recorder_open(&r,
                  *state ? *state : &(struct recorder_params){.settings = "log_file=/dev/null"});
    good = recorder_module(&r, probe_code("comp"));
    bad = recorder_module(&r, probe_unknown_code(true));
    for (uint32_t slot = 0; slot < PROBE_SLOTS; slot++) {
        const VkComputePipelineCreateInfo info = info_for(good, slot, 0);
        TEST_VK(recorder_compute(&r, 1, &info, &alone[slot]));
        assert_false(seen.stages->specialized);
        assert_true(!slot || alone[slot] != alone[slot - 1]);
    }
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    recorder_destroy_module(&r, good);
    recorder_destroy_module(&r, bad);
    recorder_close(&r);
    return 0;
}

static void expect_batch(const VkComputePipelineCreateInfo infos[4], VkResult result,
                         const VkPipeline expected[4])
{
    VkPipeline pipelines[4];
    assert_int_equal(recorder_compute(&r, 4, read_only(infos, 4 * sizeof *infos), pipelines),
                     result);
    assert_memory_equal(pipelines, expected, sizeof pipelines);
}

static void others_proceed_past_a_failure(void **state)
{
    (void)state;
    const VkComputePipelineCreateInfo infos[] = {info_for(bad, 0, 0), info_for(good, 1, 0),
                                                 info_for(bad, 2, 0), info_for(good, 3, 0)};
    expect_batch(infos, VK_ERROR_UNKNOWN, (VkPipeline[]){NULL, alone[1], NULL, alone[3]});
    assert_true(recorder_heard("refused") && recorder_heard("65000"));
}

static void early_return_stops_at_either_kind_of_failure(void **state)
{
    (void)state;
    VkComputePipelineCreateInfo infos[] = {info_for(good, 0, EARLY_RETURN), info_for(good, 1, 0),
                                           info_for(bad, 2, EARLY_RETURN), info_for(good, 3, 0)};
    expect_batch(infos, VK_ERROR_UNKNOWN, (VkPipeline[]){alone[0], alone[1], NULL, NULL});
    infos[1].flags = NO_COMPILE | EARLY_RETURN;
    expect_batch(infos, VK_PIPELINE_COMPILE_REQUIRED, (VkPipeline[]){alone[0], NULL, NULL, NULL});
}

static void feedback_is_cleared_for_what_the_driver_never_gets(void **state)
{
    (void)state;
    VkComputePipelineCreateInfo infos[] = {info_for(bad, 0, 0), info_for(good, 1, 0),
                                           info_for(bad, 2, EARLY_RETURN), info_for(good, 3, 0)};
    VkPipelineCreationFeedback feedback[4][2];
    VkPipelineCreationFeedbackCreateInfo requests[4];
    memset(feedback, 0xff, sizeof feedback);
    for (size_t i = 0; i < 4; i++) {
        requests[i] = (VkPipelineCreationFeedbackCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, NULL, &feedback[i][0], 1,
            &feedback[i][1]};
        infos[i].pNext = &requests[i];
    }
    expect_batch(infos, VK_ERROR_UNKNOWN, (VkPipeline[]){NULL, alone[1], NULL, NULL});
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(feedback[i][0].flags | feedback[i][1].flags, 0);
}

static void an_error_outranks_compile_required(void **state)
{
    (void)state;
    VkComputePipelineCreateInfo infos[] = {info_for(good, 0, NO_COMPILE), info_for(good, 1, 0),
                                           info_for(good, 2, 0), info_for(good, 3, 0)};
    expect_batch(infos, VK_PIPELINE_COMPILE_REQUIRED,
                 (VkPipeline[]){NULL, alone[1], alone[2], alone[3]});
    assert_memory_equal(&seen.stages->code, &alone[0], sizeof(VkPipeline)); /* so a cache can hit */
    infos[2].stage.module = bad;
    expect_batch(infos, VK_ERROR_UNKNOWN, (VkPipeline[]){NULL, alone[1], NULL, alone[3]});
}

static void derivatives_follow_their_base(void **state)
{
    (void)state;
    VkComputePipelineCreateInfo infos[] = {info_for(bad, 0, 0), info_for(good, 1, 0),
                                           info_for(good, 2, DERIVATIVE),
                                           info_for(good, 3, DERIVATIVE)};
    infos[2].basePipelineIndex = 1;
    infos[3].basePipelineIndex = 0;
    expect_batch(infos, VK_ERROR_UNKNOWN, (VkPipeline[]){NULL, alone[1], alone[2], alone[3]});
    assert_true(seen.flags[1] == DERIVATIVE && seen.bases[1] == 0);
    assert_true(seen.flags[2] == 0 && seen.bases[2] == -1);
}

static void what_cannot_be_optimized_goes_as_it_came(void **state)
{
    (void)state;
    static const char glsl[32] = "#version 450\nvoid main() {}\n";
    const test_code codes[] = {probe_unknown_code(false),
                               {(uint32_t *)READ_ONLY(glsl), sizeof glsl}};
    for (size_t i = 0; i < TEST_COUNT(codes); i++) {
        VkComputePipelineCreateInfo info = info_for(recorder_module(&r, codes[i]), 0, 0);
        VkPipeline pipeline;
        TEST_VK(recorder_compute(&r, 1, &info, &pipeline));
        assert_int_equal(seen.stages->code, recorder_checksum(codes[i].words, codes[i].size));
        assert_true(seen.stages->specialized);
        recorder_destroy_module(&r, info.stage.module);
    }
}

static void unknown_structures_before_inline_code_arrive(void **state)
{
    (void)state;
    const VkShaderModuleCreateInfo code = probe_module_info(probe_code("comp"));
    const struct unknown_structure unknown = {UNKNOWN_TYPE, READ_ONLY(code), .payload = 42};
    VkComputePipelineCreateInfo info = info_for(VK_NULL_HANDLE, 2, 0);
    info.stage.pNext = READ_ONLY(unknown);
    VkPipeline pipeline;
    TEST_VK(recorder_compute(&r, 1, &info, &pipeline));
    assert_ptr_equal(pipeline, alone[2]);
    assert_int_equal(seen.unknown_payload, 42);
}

static void a_name_reaches_the_driver_and_the_messengers(void **state)
{
    (void)state;
    VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)good, "good"};
    TEST_VK(DEVICE_CALL(&r, vkSetDebugUtilsObjectNameEXT)(r.device, &name));
    name.objectHandle = (uint64_t)bad;
    name.pObjectName = "b%sd\n\x1b";
    TEST_VK(DEVICE_CALL(&r, vkSetDebugUtilsObjectNameEXT)(r.device, &name));
    const VkComputePipelineCreateInfo infos[] = {info_for(good, 0, 0), info_for(bad, 0, 0)};
    VkPipeline pipelines[2];
    assert_int_equal(recorder_compute(&r, 2, infos, pipelines), VK_ERROR_UNKNOWN);
    assert_string_equal(seen.stages->name, "good");
    assert_true(recorder_heard("[b%sd\n\x1b] refused"));
    assert_true(recorder_heard("(compute \"main\" of \"b%sd??\")"));
}

static void one_handle_for_two_modules_outlives_the_first(void **state)
{
    (void)state;
    VkShaderModule first = recorder_module(&r, probe_code("comp"));
    const VkComputePipelineCreateInfo info =
        info_for(recorder_module(&r, probe_code("comp")), 0, 0);
    VkShaderModule other = recorder_module(&r, probe_code("vert"));
    assert_true(first == info.stage.module && first != other);
    recorder_destroy_module(&r, first);
    VkPipeline pipeline;
    TEST_VK(recorder_compute(&r, 1, &info, &pipeline));
    assert_ptr_equal(pipeline, alone[0]);
    recorder_destroy_module(&r, info.stage.module);
    recorder_destroy_module(&r, other);
}

/* ---- Ray tracing ---- */

static void deferred_pipelines_keep_their_shaders(void **state)
{
    (void)state;
    const VkPipelineShaderStageCreateInfo stages[] = {info_for(bad, 0, 0).stage,
                                                      info_for(good, 1, 0).stage};
    const VkRayTracingPipelineCreateInfoKHR infos[] = {{.stageCount = 1, .pStages = &stages[0]},
                                                       {.stageCount = 1, .pStages = &stages[1]}};
    PFN_vkCreateRayTracingPipelinesKHR create = DEVICE_CALL(&r, vkCreateRayTracingPipelinesKHR);
    VkDeferredOperationKHR operation = (VkDeferredOperationKHR)&r;
    VkPipeline pipelines[2] = {0};
    for (int use = 0; use < 2; use++) {
        assert_int_equal(create(r.device, operation, NULL, 1, &infos[1], NULL, pipelines),
                         VK_OPERATION_DEFERRED_KHR);
        TEST_VK(DEVICE_CALL(&r, vkDeferredOperationJoinKHR)(r.device, operation));
        assert_ptr_equal(pipelines[0], alone[1]);
        assert_int_equal(r.modules, 3);
    }
    DEVICE_CALL(&r, vkDestroyDeferredOperationKHR)(r.device, operation, NULL);
    assert_int_equal(r.modules, 2);

    assert_int_equal(create(r.device, operation, NULL, 2, infos, NULL, pipelines),
                     VK_ERROR_UNKNOWN);
    assert_true(!pipelines[0] && pipelines[1] == alone[1]);
}

/* ---- Graphics ---- */

static VkResult create_graphics(const test_graphics *graphics)
{
    VkPipeline pipeline;
    return DEVICE_CALL(&r, vkCreateGraphicsPipelines)(r.device, NULL, 1, READ_ONLY(graphics->info),
                                                      NULL, &pipeline);
}

static void nvidia_ray_tracing_and_shader_groups(void **state)
{
    (void)state;
    test_graphics graphics;
    test_graphics_init(&graphics, VK_NULL_HANDLE);
    *test_graphics_add(&graphics, VK_SHADER_STAGE_COMPUTE_BIT, good) = info_for(good, 3, 0).stage;
    const VkPipelineShaderStageCreateInfo other = info_for(good, 4, 0).stage;
    const VkGraphicsShaderGroupCreateInfoNV groups[] = {
        {.stageCount = 1, .pStages = graphics.stages}, {.stageCount = 1, .pStages = &other}};
    const VkGraphicsPipelineShaderGroupsCreateInfoNV list = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV, .groupCount = 2,
        .pGroups = READ_ONLY(groups)};
    graphics.rendering.pNext = READ_ONLY(list);
    TEST_VK(create_graphics(&graphics));
    assert_memory_equal(&seen.stages[1].code, &alone[3], sizeof(VkPipeline));
    assert_memory_equal(&seen.stages[2].code, &alone[4], sizeof(VkPipeline));

    const VkRayTracingPipelineCreateInfoNV rays = {.stageCount = 1, .pStages = &other};
    VkPipeline pipeline;
    TEST_VK(
        DEVICE_CALL(&r, vkCreateRayTracingPipelinesNV)(r.device, NULL, 1, &rays, NULL, &pipeline));
    assert_ptr_equal(pipeline, alone[4]);
}

static void ignored_pointers_are_not_followed(void **state)
{
    (void)state;
    const void *unreadable = (const char *)READ_ONLY(r) + sizeof r;
    test_graphics graphics;
    test_graphics_init(&graphics, VK_NULL_HANDLE);
    graphics.info.pVertexInputState = unreadable;
    test_graphics_add(&graphics, VK_SHADER_STAGE_MESH_BIT_EXT, VK_NULL_HANDLE);
    TEST_VK(create_graphics(&graphics));

    graphics.stages->stage = VK_SHADER_STAGE_VERTEX_BIT;
    graphics.dynamic.dynamicStateCount = 1;
    graphics.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_VERTEX_INPUT_EXT};
    TEST_VK(create_graphics(&graphics));

    graphics.dynamic.dynamicStateCount = 0;
    graphics.info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    graphics.info.pStages = unreadable;
    graphics.info.pNext = &(VkGraphicsPipelineLibraryCreateInfoEXT){
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, NULL,
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT};
    TEST_VK(create_graphics(&graphics));
}

static void wide_vertex_formats_become_words(void **state)
{
    (void)state;
    static const VkVertexInputAttributeDescription given[] = {
        {0, 1, VK_FORMAT_R64_SFLOAT, 8},         {1, 0, VK_FORMAT_R64G64B64_SFLOAT, 16},
        {3, 2, VK_FORMAT_R64G64B64A64_SINT, 0},  {5, 0, VK_FORMAT_R64G64B64A64_SFLOAT, 40},
        {6, 0, VK_FORMAT_R32G32B32_SFLOAT, 100}, {15, 0, VK_FORMAT_R64G64B64_UINT, 0}};
    static const VkVertexInputAttributeDescription expected[] = {
        {0, 1, VK_FORMAT_R32G32_UINT, 8},         {1, 0, VK_FORMAT_R32G32B32A32_UINT, 16},
        {2, 0, VK_FORMAT_R32G32_UINT, 32},        {3, 2, VK_FORMAT_R32G32B32A32_UINT, 0},
        {4, 2, VK_FORMAT_R32G32B32A32_UINT, 16},  {5, 0, VK_FORMAT_R32G32B32A32_UINT, 40},
        {14, 0, VK_FORMAT_R32G32B32A32_UINT, 56}, {6, 0, VK_FORMAT_R32G32B32_SFLOAT, 100},
        {15, 0, VK_FORMAT_R32G32B32A32_UINT, 0}};
    test_graphics graphics;
    test_graphics_init(&graphics, VK_NULL_HANDLE);
    test_graphics_add(&graphics, VK_SHADER_STAGE_VERTEX_BIT, VK_NULL_HANDLE);
    graphics.vertex_input.vertexAttributeDescriptionCount = TEST_COUNT(given);
    graphics.vertex_input.pVertexAttributeDescriptions = given;
    graphics.info.pVertexInputState = READ_ONLY(graphics.vertex_input);
    TEST_VK(create_graphics(&graphics));
    assert_int_equal(seen.attribute_count, TEST_COUNT(expected));
    assert_memory_equal(seen.attributes, expected, sizeof expected);

    VkVertexInputAttributeDescription2EXT dynamic[TEST_COUNT(given)];
    for (size_t i = 0; i < TEST_COUNT(given); i++)
        dynamic[i] = (VkVertexInputAttributeDescription2EXT){
            VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT,
            NULL,
            given[i].location,
            given[i].binding,
            given[i].format,
            given[i].offset};
    seen = (struct seen){0};
    PFN_vkCmdSetVertexInputEXT set = DEVICE_CALL(&r, vkCmdSetVertexInputEXT);
    set((VkCommandBuffer)&r, 0, NULL, TEST_COUNT(dynamic), READ_ONLY(dynamic));
    assert_int_equal(seen.attribute_count, TEST_COUNT(expected));
    assert_memory_equal(seen.attributes, expected, sizeof expected);
}

/* ---- Identifiers, keys and binaries ---- */

static VkComputePipelineCreateInfo by_identifier(VkShaderModule module)
{
    VkShaderModuleIdentifierEXT identifier = {0};
    DEVICE_CALL(&r, vkGetShaderModuleIdentifierEXT)(r.device, module, &identifier);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT chained = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
        identifier.identifierSize, READ_ONLY(identifier.identifier)};
    VkComputePipelineCreateInfo info = info_for(VK_NULL_HANDLE, 0, NO_COMPILE);
    info.stage.pNext = READ_ONLY(chained);
    return info;
}

static void identifiers_agree_and_ask_for_the_code(void **state)
{
    (void)state;
    VkShaderModuleIdentifierEXT ids[3];
    memset(ids, 0, sizeof ids);
    const VkShaderModuleCreateInfo code = probe_module_info(probe_code("comp"));
    DEVICE_CALL(&r, vkGetShaderModuleIdentifierEXT)(r.device, good, &ids[0]);
    DEVICE_CALL(&r, vkGetShaderModuleCreateInfoIdentifierEXT)(r.device, &code, &ids[1]);
    DEVICE_CALL(&r, vkGetShaderModuleIdentifierEXT)(r.device, bad, &ids[2]);
    assert_memory_equal(&ids[0], &ids[1], sizeof *ids);
    assert_memory_not_equal(&ids[0], &ids[2], sizeof *ids);

    VkComputePipelineCreateInfo infos[] = {by_identifier(good), info_for(good, 1, 0),
                                           by_identifier(good), info_for(good, 3, 0)};
    infos[2].flags |= EARLY_RETURN;
    expect_batch(infos, VK_PIPELINE_COMPILE_REQUIRED, (VkPipeline[]){NULL, alone[1], NULL, NULL});
}

#ifdef VK_KHR_pipeline_binary
static VkPipelineBinaryKeyKHR key_of(VkComputePipelineCreateInfo info)
{
    const VkPipelineCreateInfoKHR wrapper = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR,
                                             (void *)READ_ONLY(info)};
    VkPipelineBinaryKeyKHR key;
    TEST_VK(DEVICE_CALL(&r, vkGetPipelineKeyKHR)(r.device, READ_ONLY(wrapper), &key));
    return key;
}

static void keys_binaries_and_sizes_are_of_the_rewritten_code(void **state)
{
    (void)state;
    VkComputePipelineCreateInfo info = info_for(good, 5, 0);
    assert_memory_equal(key_of(info).key + 16, &alone[5], sizeof(VkPipeline));

    info = info_for(good, 6, 0);
    const VkPipelineBinaryCreateInfoKHR lookup = {.pPipelineCreateInfo =
                                                      &(VkPipelineCreateInfoKHR){.pNext = &info}};
    VkPipelineBinaryHandlesInfoKHR binaries = {0};
    PFN_vkCreatePipelineBinariesKHR create = DEVICE_CALL(&r, vkCreatePipelineBinariesKHR);
    TEST_VK(create(r.device, &lookup, NULL, &binaries));
    assert_memory_equal(&seen.stages->code, &alone[6], sizeof(VkPipeline));
    info = by_identifier(good);
    assert_int_equal(create(r.device, &lookup, NULL, &binaries), VK_PIPELINE_BINARY_MISSING_KHR);

    info = info_for(good, 7, 0);
    VkMemoryRequirements2 needs;
    DEVICE_CALL(&r, vkGetPipelineIndirectMemoryRequirementsNV)(r.device, &info, &needs);
    assert_memory_equal(&seen.stages->code, &alone[7], sizeof(VkPipeline));
}

static void a_module_and_its_identifier_give_one_key(void **state)
{
    (void)state;
    const VkPipelineBinaryKeyKHR key = key_of(by_identifier(good));
    assert_memory_equal(key.key, key_of(info_for(good, 0, 0)).key, sizeof key.key);
    assert_true(seen.stages->specialized && seen.flags[0] == NO_COMPILE);
    assert_memory_not_equal(key.key, key_of(info_for(bad, 0, 0)).key, sizeof key.key);

    const VkShaderModuleCreateInfo code = probe_module_info(probe_code("comp"));
    VkComputePipelineCreateInfo info = info_for(VK_NULL_HANDLE, 0, 0);
    info.stage.pNext = &(struct unknown_structure){UNKNOWN_TYPE, &code, .payload = 7};
    assert_memory_equal(key.key, key_of(info).key, sizeof key.key);
    assert_int_equal(seen.unknown_payload, 7);
}

static void stages_beside_binaries_are_ignored(void **state)
{
    (void)state;
    VkComputePipelineCreateInfo info = info_for(bad, 0, 0);
    info.pNext =
        &(VkPipelineBinaryInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR, .binaryCount = 1};
    VkPipeline pipeline;
    TEST_VK(recorder_compute(&r, 1, &info, &pipeline));
    assert_true(seen.stages->specialized && !seen.stages->code);
}

static void chained_flags_count(void **state)
{
    (void)state;
    VkComputePipelineCreateInfo infos[] = {info_for(good, 0, 0), info_for(bad, 1, 0),
                                           info_for(good, 2, 0), info_for(good, 3, 0)};
    infos[1].pNext = &(VkPipelineCreateFlags2CreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO, NULL, EARLY_RETURN};
    expect_batch(infos, VK_ERROR_UNKNOWN, (VkPipeline[]){alone[0], NULL, NULL, NULL});
}

static void shader_objects_stop_at_a_failure(void **state)
{
    (void)state;
    VkShaderCreateInfoEXT infos[3];
    for (size_t i = 0; i < 3; i++) {
        test_code code = i == 1 ? probe_unknown_code(true) : probe_code("comp");
        infos[i] = (VkShaderCreateInfoEXT){.stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                           .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                           .codeSize = code.size,
                                           .pCode = code.words,
                                           .pName = "main",
                                           .pSpecializationInfo = probe_constants(0)};
    }
    for (int linked = 0; linked < 2; linked++) {
        infos->flags = linked ? VK_SHADER_CREATE_LINK_STAGE_BIT_EXT : 0;
        VkShaderEXT shaders[3];
        memset((void *)shaders, 0xff, sizeof shaders);
        assert_int_equal(DEVICE_CALL(&r, vkCreateShadersEXT)(r.device, 3, infos, NULL, shaders),
                         VK_ERROR_INITIALIZATION_FAILED);
        assert_memory_equal(shaders, ((VkPipeline[3]){linked ? NULL : alone[0]}), sizeof shaders);
    }
}
#endif

#define TEST_WITH(name, ...)                                          \
    cmocka_unit_test_prestate_setup_teardown(name, set_up, tear_down, \
                                             (&(struct recorder_params){__VA_ARGS__}))
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(others_proceed_past_a_failure),
        TEST(early_return_stops_at_either_kind_of_failure),
        TEST(feedback_is_cleared_for_what_the_driver_never_gets),
        TEST(an_error_outranks_compile_required),
        TEST(derivatives_follow_their_base),
        TEST(what_cannot_be_optimized_goes_as_it_came),
        TEST(unknown_structures_before_inline_code_arrive),
        TEST(a_name_reaches_the_driver_and_the_messengers),
        TEST_WITH(one_handle_for_two_modules_outlives_the_first, .equal_handles = true),
        TEST_WITH(deferred_pipelines_keep_their_shaders,
                  .settings = "cache_mb=0 log_file=/dev/null"),
        TEST(nvidia_ray_tracing_and_shader_groups),
        TEST(ignored_pointers_are_not_followed),
        TEST(wide_vertex_formats_become_words),
        TEST(identifiers_agree_and_ask_for_the_code),
#ifdef VK_KHR_pipeline_binary
        TEST(keys_binaries_and_sizes_are_of_the_rewritten_code),
        TEST_WITH(a_module_and_its_identifier_give_one_key, .identifiers = true),
        TEST(stages_beside_binaries_are_ignored),
        TEST(chained_flags_count),
        TEST(shader_objects_stop_at_a_failure),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
