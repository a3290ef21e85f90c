/* What the layer asks of the device beneath it, and which commands it intercepts. */
#include "recorder.h"

#include <stdlib.h>
#include <string.h>

#define QUIET " log_file=/dev/null"

static recorder r;

static void core_features_are_translated(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        bool native, asks;
        VkBool32 float64, int64; /* as the driver gets them */
    } cases[] = {
        {"", false, true, VK_FALSE, VK_FALSE},
        {"", true, true, VK_TRUE, VK_TRUE},
        {"", true, false, VK_TRUE, VK_TRUE},
        {"fp64=force", true, true, VK_FALSE, VK_TRUE},
        {"fp64=force int64=off", true, false, VK_FALSE, VK_FALSE},
        {"fp64=force int64=force", true, true, VK_FALSE, VK_FALSE},
        {"fp64=off int64=off", true, false, VK_FALSE, VK_FALSE},
        {"fp64=force disable=1", true, true, VK_TRUE, VK_TRUE},
    };
    for (size_t i = 0; i < 2 * TEST_COUNT(cases); i++) {
        const VkPhysicalDeviceFeatures2 asked = {.sType =
                                                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                                 .features = {.logicOp = VK_TRUE,
                                                              .shaderFloat64 = cases[i / 2].asks,
                                                              .shaderInt64 = cases[i / 2].asks}};
        TEST_VK(
            recorder_open_instance(&r, &(struct recorder_params){.settings = cases[i / 2].settings,
                                                                 .native = cases[i / 2].native}));
        TEST_VK(recorder_open_device(
            &r, i % 2 ? (VkDeviceCreateInfo){.pNext = READ_ONLY(asked)}
                      : (VkDeviceCreateInfo){.pEnabledFeatures = READ_ONLY(asked.features)}));
        assert_int_equal(r.enabled.shaderFloat64, cases[i / 2].float64);
        assert_int_equal(r.enabled.shaderInt64, cases[i / 2].int64);
        assert_true(r.enabled.logicOp);
        recorder_close(&r);
    }
}

static void the_khr_extension_for_addresses_needs_a_device_that_has_it(void **state)
{
    (void)state;
    static const struct {
        uint32_t application, device;
        const char *extension;
        VkResult result;
    } cases[] = {
        {VK_API_VERSION_1_2, VK_API_VERSION_1_3, "VK_EXT_buffer_device_address", VK_SUCCESS},
        {VK_API_VERSION_1_1, VK_API_VERSION_1_1, "VK_KHR_buffer_device_address", VK_SUCCESS},
        {VK_API_VERSION_1_1, VK_API_VERSION_1_3, "VK_EXT_buffer_device_address", VK_SUCCESS},
        {VK_API_VERSION_1_3, VK_API_VERSION_1_1, "VK_EXT_buffer_device_address", VK_ERROR_UNKNOWN},
    };
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        TEST_VK(recorder_open_instance(
            &r, &(struct recorder_params){
                    .settings = QUIET, .api_versions = {cases[i].application, cases[i].device}}));
        TEST_VK(recorder_open_device(
            &r, (VkDeviceCreateInfo){.enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = &cases[i].extension}));
        test_code code = test_load(TEST_BINARY_DIR "/ext_address.spvasm.spv");
        VkComputePipelineCreateInfo info = probe_compute_info(recorder_module(&r, code), 0, NULL);
        VkPipeline pipeline;
        assert_int_equal(recorder_compute(&r, 1, &info, &pipeline), cases[i].result);
        assert_int_equal(recorder_heard("SPV_KHR_physical_storage_buffer"), !pipeline);
        recorder_destroy_module(&r, info.stage.module);
        recorder_close(&r);
        free(code.words);
    }
}

static void addresses_are_enabled_for_the_layers_own_memory(void **state)
{
    (void)state;
    const VkPhysicalDeviceVulkan12Features core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    const VkPhysicalDeviceBufferDeviceAddressFeatures own = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
    const VkDeviceGroupDeviceCreateInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO,
                                                 .physicalDeviceCount = 2};
    const struct {
        uint32_t minor; /* the device's version; the application's is 1.0 */
        bool enabled;
        uint32_t extension_count; /* that the driver gets */
        const void *chain;
        const char *extension;
        struct recorder_params params;
    } cases[] = {
        {0, true, 2, .params.addresses = true},
        {1, true, 1, .params.addresses = true},
        {1, true, 1, READ_ONLY(own), "VK_KHR_buffer_device_address", {.addresses = true}},
        {2, true, 0, .params.addresses = true},
        {3, true, 0, READ_ONLY(core), .params.addresses = true},
        {3, false, 0, .params = {.addresses = true, .only_core = true}},
        {1, false, 0, .params.addresses = false},
        {2, false, 0, .params.addresses = false},
        {2, false, 1, NULL, "VK_EXT_buffer_device_address", {.addresses = true}},
        {2, false, 0, &group, .params.addresses = true},
        {2, false, 0, .params = {.addresses = true, .native = true}},
        {2, false, 0, .params = {.addresses = true, .settings = "compact=never"}},
    };
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        struct recorder_params params = cases[i].params;
        params.api_versions[1] = VK_MAKE_API_VERSION(0, 1, cases[i].minor, 0);
        TEST_VK(recorder_open_instance(&r, &params));
        TEST_VK(recorder_open_device(
            &r, (VkDeviceCreateInfo){.pNext = cases[i].chain,
                                     .enabledExtensionCount = cases[i].extension != NULL,
                                     .ppEnabledExtensionNames = &cases[i].extension}));
        assert_int_equal(r.enabled_addresses, cases[i].enabled);
        assert_int_equal(r.enabled_extension_count, cases[i].extension_count);
        recorder_close(&r);
    }
}

static void the_version_is_raised_only_if_a_setting_can_use_addresses(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        bool is_raised;
    } cases[] = {
        {"", true},
        {"disable=1", false},
        {"fp64=off int64=off", false},
        {"fp64=off int64=off atomics64=on", true},
        {"fp64=off atomics64=off", true},
        {"compact=never", true},
        {"compact=never atomics64=off", false},
        {"compact=never atomics64=off audit=true" QUIET, false},
        {"compact=never atomics64=off audit=true precision=fast", true},
        {"compact=never atomics64=off audit=true precision=fast fp64=off" QUIET, false},
    };
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        recorder_open(&r, &(struct recorder_params){.settings = cases[i].settings,
                                                    .api_versions = {VK_API_VERSION_1_1}});
        assert_int_equal(r.instance_version,
                         cases[i].is_raised ? VK_API_VERSION_1_2 : VK_API_VERSION_1_1);
        recorder_close(&r);
    }
}

/* The recorder has every command but the one that it is told to lack, whatever the version. */
static void a_raised_version_brings_the_application_no_commands(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint32_t minor;
    } commands[] = {{"vkCmdDraw", 0},         {"vkCmdDrawIndirectCountKHR", 0},
                    {"vkTrimCommandPool", 1}, {"vkCmdDrawIndirectCount", 2},
                    {"vkResetQueryPool", 2},  {"vkGetBufferDeviceAddress", 2},
                    {"vkQueueSubmit2", 3}};
    static const struct {
        uint32_t application, last_minor;
        const char *settings;
        bool driver_heeds_version;
    } cases[] = {{0, 0, "", true},
                 {VK_API_VERSION_1_0, 0, "", true},
                 {VK_API_VERSION_1_0, 3, "", false},
                 {VK_MAKE_API_VERSION(0, 1, 1, 70), 1, "", true},
                 {VK_API_VERSION_1_2, 3, "", true},
                 {VK_API_VERSION_1_0, 3, "fp64=off int64=off", true}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        recorder_open(&r, &(struct recorder_params){
                              .settings = cases[i].settings,
                              .lacks = cases[i].driver_heeds_version ? "vkCmdSetCullMode" : NULL,
                              .api_versions = {cases[i].application, VK_API_VERSION_1_3}});
        for (size_t k = 0; k < TEST_COUNT(commands); k++)
            assert_int_equal(r.get_device_proc(r.device, commands[k].name) != NULL,
                             commands[k].minor <= cases[i].last_minor);
        recorder_close(&r);
    }
}

static void unknown_structures_arrive_from_either_side(void **state)
{
    (void)state;
    for (uint64_t before = 0; before < 2; before++) {
        VkPhysicalDeviceFeatures2 asked = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                           .features.shaderFloat64 = VK_TRUE};
        const struct unknown_structure unknown = {UNKNOWN_TYPE, before ? READ_ONLY(asked) : NULL,
                                                  .payload = 5 + before};
        asked.pNext = (void *)READ_ONLY(unknown);
        TEST_VK(recorder_open_instance(&r, &(struct recorder_params){0}));
        TEST_VK(recorder_open_device(
            &r, (VkDeviceCreateInfo){.pNext = before ? asked.pNext : READ_ONLY(asked)}));
        assert_int_equal(seen.unknown_payload, 5 + before);
        recorder_close(&r);
    }
}

static void uncovered_extensions_are_hidden_while_emulating(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        uint32_t count;
    } cases[] = {
        {"log=info" QUIET, 4}, {"log=info fp64=force" QUIET, 3}, {"log=info int64=force" QUIET, 2}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        TEST_VK(recorder_open_instance(
            &r, &(struct recorder_params){.settings = cases[i].settings, .native = true}));
        PFN_vkEnumerateDeviceExtensionProperties list =
            INSTANCE_CALL(&r, vkEnumerateDeviceExtensionProperties);
        VkExtensionProperties extensions[4];
        uint32_t count = 0;
        TEST_VK(list(r.physical, NULL, &count, NULL));
        assert_int_equal(count, cases[i].count);
        TEST_VK(list(r.physical, NULL, &count, extensions));
        assert_string_equal(extensions[count - 1].extensionName, "VK_EXT_of_the_future");
        assert_int_equal(recorder_heard("hiding VK_AMDX_shader_enqueue"), i > 0);

        const VkDeviceCreateInfo info = {.enabledExtensionCount = 1,
                                         .ppEnabledExtensionNames =
                                             (const char *[]){"VK_AMDX_shader_enqueue"}};
        assert_int_equal(recorder_open_device(&r, info),
                         i ? VK_ERROR_EXTENSION_NOT_PRESENT : VK_SUCCESS);
        count = 1;
        if (i)
            assert_int_equal(list(r.physical, NULL, &count, extensions), VK_INCOMPLETE);
        recorder_close(&r);
    }
}

static void withheld_features_are_refused(void **state)
{
    (void)state;
    const VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
        .shaderSharedFloat64Atomics = VK_TRUE};
    TEST_VK(recorder_open_instance(
        &r, &(struct recorder_params){.settings = "fp64=force" QUIET, .native = true}));
    assert_int_equal(recorder_open_device(&r, (VkDeviceCreateInfo){.pNext = &atomics}),
                     VK_ERROR_FEATURE_NOT_PRESENT);
    assert_true(recorder_heard("shaderSharedFloat64Atomics"));
    recorder_close(&r);
}

/* The recorder leaves a query's structures as they are, so they come filled in as by a driver. */
static void float_controls_follow_the_widths_that_they_are_tied_to(void **state)
{
    (void)state;
    enum {
        NONE = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
        SOME = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY,
        ALL = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
    };
    static const struct {
        uint32_t independence, halves, floats; /* the driver's */
        uint32_t offered_independence, doubles;
    } cases[] = {{NONE, 0, 0, NONE, 0}, {NONE, 0, 1, NONE, 0}, {NONE, 1, 0, NONE, 0},
                 {NONE, 1, 1, NONE, 1}, {SOME, 0, 1, ALL, 1},  {ALL, 0, 0, ALL, 1}};
    TEST_VK(recorder_open_instance(&r, &(struct recorder_params){0}));
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        size_t k = TEST_COUNT(cases) - 1 - i; /* rounding takes another case than denormals */
        VkPhysicalDeviceVulkan13Properties products = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES,
            .integerDotProduct32BitSignedAccelerated = VK_TRUE,
            .integerDotProduct64BitSignedAccelerated = VK_TRUE};
        VkPhysicalDeviceFloatControlsProperties controls = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES,
            .pNext = &products,
            .denormBehaviorIndependence = cases[i].independence,
            .shaderDenormPreserveFloat16 = cases[i].halves,
            .shaderDenormPreserveFloat32 = cases[i].floats,
            .roundingModeIndependence = cases[k].independence,
            .shaderRoundingModeRTEFloat16 = cases[k].halves,
            .shaderRoundingModeRTEFloat32 = cases[k].floats,
            .shaderRoundingModeRTZFloat32 = VK_TRUE,
            .shaderRoundingModeRTZFloat64 = VK_TRUE};
        INSTANCE_CALL(&r, vkGetPhysicalDeviceProperties2)
        (r.physical, &(VkPhysicalDeviceProperties2){.pNext = &controls});
        assert_int_equal(controls.denormBehaviorIndependence, cases[i].offered_independence);
        assert_int_equal(controls.shaderDenormPreserveFloat64, cases[i].doubles);
        assert_int_equal(controls.roundingModeIndependence, cases[k].offered_independence);
        assert_int_equal(controls.shaderRoundingModeRTEFloat64, cases[k].doubles);
        assert_true(controls.shaderRoundingModeRTZFloat32 &&
                    !controls.shaderRoundingModeRTZFloat64);
        assert_true(products.integerDotProduct32BitSignedAccelerated &&
                    !products.integerDotProduct64BitSignedAccelerated);
    }
    recorder_close(&r);
}

static bool intercepts(const char *name)
{
    return r.get_device_proc(r.device, name) != recorder_command(r.instance, name);
}

static void only_what_is_needed_is_intercepted(void **state)
{
    (void)state;
    static const char *const never[] = {
        "vkCmdDraw",     "vkCmdDrawIndexedIndirect", "vkCmdDrawMeshTasksEXT",  "vkCmdTraceRaysKHR",
        "vkCmdDispatch", "vkCmdDispatchIndirect",    "vkCmdBindPipeline",      "vkCmdPushConstants",
        "vkQueueSubmit", "vkQueueSubmit2",           "vkCmdBindVertexBuffers", "vkQueuePresentKHR"};
    static const struct {
        const char *settings;
        bool pipelines, vertex_input;
    } cases[] = {{"fp64=force", true, true},
                 {"", true, false},
                 {"optimize=false", true, false},
                 {"fp64=off optimize=false", false, false},
                 {"fp64=force disable=1", false, false}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        recorder_open(
            &r, &(struct recorder_params){.settings = cases[i].settings,
                                          .native = true,
                                          .api_versions = {VK_API_VERSION_1_3, VK_API_VERSION_1_3},
                                          .lacks = "vkCreateRayTracingPipelinesKHR"});
        for (size_t k = 0; k < TEST_COUNT(never); k++)
            assert_false(intercepts(never[k]));
        assert_int_equal(intercepts("vkCreateComputePipelines"), cases[i].pipelines);
        assert_int_equal(intercepts("vkCmdSetVertexInputEXT"), cases[i].vertex_input);
        assert_null(DEVICE_CALL(&r, vkCreateRayTracingPipelinesKHR));
        assert_null(INSTANCE_CALL(&r, vkCreateRayTracingPipelinesKHR));
        recorder_close(&r);
    }
}

/* Gives the checksum of what the driver got, or 0 if the pipeline was refused. */
static uint64_t send(const char *settings, bool native, const char *shader)
{
    recorder_open(&r, &(struct recorder_params){.settings = settings, .native = native});
    VkComputePipelineCreateInfo info =
        probe_compute_info(recorder_module(&r, probe_code(shader)), 0, VK_NULL_HANDLE);
    if (strstr(shader, "float"))
        info.stage.pSpecializationInfo = NULL;
    VkPipeline pipeline;
    VkResult result = recorder_compute(&r, 1, &info, &pipeline);
    recorder_destroy_module(&r, info.stage.module);
    recorder_close(&r);
    return result == VK_SUCCESS ? seen.stages->code : 0;
}

static void each_setting_changes_what_is_sent(void **state)
{
    (void)state;
    static const char *const settings[] = {"",
                                           "strip=true",
                                           "optimize=false",
                                           "fp64=force",
                                           "fp64=force optimize=false",
                                           "fp64=force precision=fast",
                                           "fp64=force precision=f32"};
    uint64_t sent[TEST_COUNT(settings)];
    for (size_t i = 0; i < TEST_COUNT(settings); i++) {
        sent[i] = send(settings[i], true, "comp");
        assert_int_not_equal(sent[i], 0);
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(sent[i], sent[k]);
    }
    test_code floats = probe_code("comp.float");
    assert_int_equal(send("optimize=false", false, "comp.float"),
                     recorder_checksum(floats.words, floats.size));
}

static void a_shader_that_cannot_be_audited_says_so_and_runs(void **state)
{
    (void)state;
    assert_int_equal(send("precision=fast audit=true" QUIET, false, "comp"),
                     send("precision=fast" QUIET, false, "comp"));
    static const struct {
        const char *shader, *extension, *reason;
        VkShaderStageFlagBits stage;
        bool addresses;
    } cases[] = {
        {"comp", NULL, "buffer device addresses", VK_SHADER_STAGE_COMPUTE_BIT, false},
#ifdef VK_KHR_pipeline_binary
        {"comp", "VK_KHR_pipeline_binary", "saved as a binary", VK_SHADER_STAGE_COMPUTE_BIT, true},
#endif
        {"vert", NULL, "no atomics in its stage", VK_SHADER_STAGE_VERTEX_BIT, true},
    };
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        TEST_VK(recorder_open_instance(
            &r,
            &(struct recorder_params){.settings = "precision=f32 audit=true compact=never" QUIET,
                                      .addresses = cases[i].addresses}));
        TEST_VK(recorder_open_device(
            &r, (VkDeviceCreateInfo){.enabledExtensionCount = cases[i].extension != NULL,
                                     .ppEnabledExtensionNames = &cases[i].extension}));
        VkComputePipelineCreateInfo info =
            probe_compute_info(recorder_module(&r, probe_code(cases[i].shader)), 0, NULL);
        info.stage.stage = cases[i].stage;
        VkPipeline pipeline;
        TEST_VK(recorder_compute(&r, 1, &info, &pipeline));
        assert_true(recorder_heard("cannot audit") && recorder_heard(cases[i].reason));
        recorder_destroy_module(&r, info.stage.module);
        recorder_close(&r);
    }
}

static void doubles_never_reach_a_device_without_them(void **state)
{
    (void)state;
    assert_int_equal(send("fp64=off" QUIET, false, "comp"), 0);
    assert_true(recorder_heard("fp64 is off"));
}

static void the_target_follows_the_driver_and_not_the_vendor(void **state)
{
    (void)state;
    for (int i = 0; i < 3; i++) {
        uint32_t version = i ? VK_API_VERSION_1_0 : VK_API_VERSION_1_1;
        recorder_open(&r, &(struct recorder_params){.settings = "log=info" QUIET,
                                                    .api_versions = {version, VK_API_VERSION_1_2},
                                                    .driver_id = VK_DRIVER_ID_MOLTENVK,
                                                    .only_core = i == 2});
        assert_true(recorder_heard(r.params.only_core ? "target portable" : "target moltenvk"));
        recorder_close(&r);
    }
}

/* What an application keeps between runs is valid only under the same settings. */
static void saved_shaders_are_tied_to_the_settings(void **state)
{
    (void)state;
    /* All differ but the first two. */
    static const struct recorder_params cases[] = {
        {.settings = "log=error cache_mb=1 fp64=force" QUIET},
        {.settings = ""},
        {.settings = "precision=f32"},
        {.settings = "shader_precision=0123456789abcdef=f32"},
        {.settings = "shader_precision=0123456789abcdef=fast"},
        {.settings = "compact=always"},
        {.settings = "audit=true" QUIET},
        {.settings = "int64=off"},
        {.settings = "strip=true"},
        {.settings = "optimize=false"},
        {.settings = "disable=1"},
        {.driver_id = VK_DRIVER_ID_MOLTENVK},
    };
    uint8_t marks[TEST_COUNT(cases)][VK_UUID_SIZE] = {0};
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        recorder_open(&r, &cases[i]);
        VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT identifiers = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT};
        VkPhysicalDeviceProperties2 properties = {.pNext = &identifiers};
#ifdef VK_KHR_pipeline_binary
        VkPhysicalDeviceShaderObjectPropertiesEXT objects = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT};
        identifiers.pNext = &objects;
#endif
        INSTANCE_CALL(&r, vkGetPhysicalDeviceProperties2)(r.physical, &properties);
        memcpy(marks[i], identifiers.shaderModuleIdentifierAlgorithmUUID, VK_UUID_SIZE);
#ifdef VK_KHR_pipeline_binary
        VkPipelineBinaryKeyKHR key;
        TEST_VK(DEVICE_CALL(&r, vkGetPipelineKeyKHR)(r.device, NULL, &key));
        assert_memory_equal(objects.shaderBinaryUUID, marks[i], VK_UUID_SIZE);
        assert_memory_equal(key.key, marks[i], VK_UUID_SIZE);
#endif
        recorder_close(&r);
        for (size_t k = 0; k < i; k++)
            assert_int_equal(!memcmp(marks[i], marks[k], VK_UUID_SIZE), i == 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(core_features_are_translated),
        cmocka_unit_test(the_khr_extension_for_addresses_needs_a_device_that_has_it),
        cmocka_unit_test(addresses_are_enabled_for_the_layers_own_memory),
        cmocka_unit_test(the_version_is_raised_only_if_a_setting_can_use_addresses),
        cmocka_unit_test(a_raised_version_brings_the_application_no_commands),
        cmocka_unit_test(unknown_structures_arrive_from_either_side),
        cmocka_unit_test(uncovered_extensions_are_hidden_while_emulating),
        cmocka_unit_test(withheld_features_are_refused),
        cmocka_unit_test(float_controls_follow_the_widths_that_they_are_tied_to),
        cmocka_unit_test(only_what_is_needed_is_intercepted),
        cmocka_unit_test(each_setting_changes_what_is_sent),
        cmocka_unit_test(a_shader_that_cannot_be_audited_says_so_and_runs),
        cmocka_unit_test(doubles_never_reach_a_device_without_them),
        cmocka_unit_test(the_target_follows_the_driver_and_not_the_vendor),
        cmocka_unit_test(saved_shaders_are_tied_to_the_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
