/* What an application sees of a real driver through the real loader. */
#include "probe.h"

#include <stdlib.h>
#include <string.h>

#define LAYER "VK_LAYER_VKREFIT_shader_rewrite"
#define GET(app, name) ((PFN_##name)vkGetInstanceProcAddr((app).instance, #name))

struct application {
    VkInstance instance;
    VkPhysicalDevice physical;
};

static bool driver_is_native(void)
{
    return strstr(getenv("TEST_DRIVER"), "lavapipe");
}

static bool validates; /* below the layer */

static struct application start(uint32_t minor, const char *settings, const void *chain)
{
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = chain,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0)},
        .enabledLayerCount = 1 + validates,
        .ppEnabledLayerNames = (const char *[]){LAYER, "VK_LAYER_KHRONOS_validation"},
        /* The second turns even the core queries into those of the extension. */
        .enabledExtensionCount = minor % 2 ? 1 : 2,
        .ppEnabledExtensionNames =
            (const char *[]){"VK_EXT_debug_utils", "VK_KHR_get_physical_device_properties2"},
    };
    struct application app;
    test_export_settings(settings, true);
    TEST_VK(vkCreateInstance(READ_ONLY(info), NULL, &app.instance));
    test_export_settings(settings, false);
    TEST_VK(vkEnumeratePhysicalDevices(app.instance, &(uint32_t){1}, &app.physical));
    return app;
}

static void expect_features(PFN_vkGetPhysicalDeviceFeatures2 get, VkPhysicalDevice physical)
{
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
        .shaderBufferFloat32Atomics = VK_TRUE};
    VkPhysicalDeviceShaderAtomicInt64Features integers = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES, .pNext = &floats};
    VkPhysicalDeviceVulkan12Features core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &integers};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &core};
    get(physical, &all);
    assert_true(all.features.shaderFloat64 && all.features.shaderInt64 && core.timelineSemaphore);
    assert_true(core.shaderBufferInt64Atomics && core.shaderSharedInt64Atomics &&
                integers.shaderBufferInt64Atomics && floats.shaderBufferFloat64Atomics);
    assert_int_equal(floats.shaderBufferFloat32Atomics, driver_is_native());
}

static void expect_float_controls(PFN_vkGetPhysicalDeviceProperties2 get, VkPhysicalDevice physical,
                                  VkBool32 exact)
{
    VkPhysicalDeviceFloatControlsProperties own = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    VkPhysicalDeviceVulkan12Properties core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, .pNext = &own};
    get(physical, &(VkPhysicalDeviceProperties2){
                      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &core});
#define EXPECT(member, value) assert_true(own.member == (value) && core.member == (value))
    EXPECT(shaderSignedZeroInfNanPreserveFloat64, exact);
    /* SwiftShader ties doubles to floats, which have neither mode. */
    EXPECT(shaderDenormPreserveFloat64, exact && driver_is_native());
    EXPECT(shaderRoundingModeRTEFloat64, exact && driver_is_native());
    EXPECT(shaderDenormFlushToZeroFloat64, VK_FALSE);
    EXPECT(shaderRoundingModeRTZFloat64, VK_FALSE);
    EXPECT(shaderSignedZeroInfNanPreserveFloat32, VK_TRUE);
}

static void expect_formats(PFN_vkGetPhysicalDeviceFormatProperties2 get, VkPhysicalDevice physical)
{
    for (VkFormat format = VK_FORMAT_R64_UINT; format <= VK_FORMAT_R64G64B64A64_SFLOAT; format++) {
        VkFormatProperties3 wide = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
        VkFormatProperties2 second = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2,
                                      .pNext = &wide};
        VkFormatProperties first;
        get(physical, format, &second);
        vkGetPhysicalDeviceFormatProperties(physical, format, &first);
        assert_true(first.bufferFeatures & second.formatProperties.bufferFeatures &
                    wide.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
        assert_false((first.optimalTilingFeatures | wide.optimalTilingFeatures) &
                     VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT);
    }
}

/* Without asking for any feature. */
static void with_device(VkPhysicalDevice physical, const void *chain, void (*use)(test_device *))
{
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = chain,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue};
    test_device device = {.physical = physical};
    TEST_VK(vkCreateDevice(physical, &info, NULL, &device.device));
    vkGetDeviceQueue(device.device, 0, 0, &device.queue);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    TEST_VK(vkCreateCommandPool(device.device, &pool, NULL, &device.pool));
    use(&device);
    vkDestroyCommandPool(device.device, device.pool, NULL);
    vkDestroyDevice(device.device, NULL);
}

static void run_probe(test_device *device)
{
    probe p = probe_on(device);
    probe_run_once(&p, 1);
    probe_leave(&p);
}

static void every_version_and_spelling_sees_doubles(void **state)
{
    (void)state;
    for (uint32_t minor = 0; minor <= 4; minor++) {
        struct application app = start(minor, "fp64=force int64=force", NULL);
        VkPhysicalDeviceFeatures features;
        vkGetPhysicalDeviceFeatures(app.physical, &features);
        assert_true(features.shaderFloat64 && features.shaderInt64);
        if (minor > 0) {
            expect_features(vkGetPhysicalDeviceFeatures2, app.physical);
            expect_float_controls(vkGetPhysicalDeviceProperties2, app.physical, VK_TRUE);
            expect_formats(vkGetPhysicalDeviceFormatProperties2, app.physical);
        }
        if (minor % 2 == 0) {
            expect_features(GET(app, vkGetPhysicalDeviceFeatures2KHR), app.physical);
            expect_float_controls(GET(app, vkGetPhysicalDeviceProperties2KHR), app.physical,
                                  VK_TRUE);
            expect_formats(GET(app, vkGetPhysicalDeviceFormatProperties2KHR), app.physical);
        }
        with_device(app.physical, NULL, run_probe);
        vkDestroyInstance(app.instance, NULL);
    }
}

static void run_chain(test_device *device)
{
    probe p = probe_on(device);
    test_code code = test_load(TEST_BINARY_DIR "/chain.comp.spv");
    VkComputePipelineCreateInfo info =
        probe_compute_info(test_module_create(device, code), 0, p.descriptors.layout);
    VkPipeline pipeline;
    TEST_VK(vkCreateComputePipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    probe_run(&p, pipeline);
    const double *data = p.buffer.data;
    volatile double x = data[0]; /* so that nothing is fused */
    for (int step = 0; step < 60; step++) {
        x *= 1.001;
        x += step;
    }
    assert_true(data[1] == x);
    vkDestroyShaderModule(device->device, info.stage.module, NULL);
    free(code.words);
    probe_leave(&p);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL object(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                             VkDebugUtilsMessageTypeFlagsEXT types,
                                             const VkDebugUtilsMessengerCallbackDataEXT *data,
                                             void *count)
{
    (void)severity, (void)types;
    print_error("%s\n", data->pMessage);
    ++*(unsigned *)count;
    return VK_FALSE;
}

static void every_version_gets_a_table_by_address(void **state)
{
    (void)state;
    unsigned objections = 0;
    const VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = object,
        .pUserData = &objections,
    };
    for (uint32_t minor = 0; minor <= 2; minor++) {
        test_device dumps = {.dump_dir = test_format("%s/table-%u", getenv("TMPDIR"), minor)};
        char *settings = test_format("fp64=force compact=always dump_dir=%s", dumps.dump_dir);
        validates = true;
        struct application app = start(minor, settings, &listener);
        validates = false;
        VkDebugUtilsMessengerEXT messenger;
        TEST_VK(
            GET(app, vkCreateDebugUtilsMessengerEXT)(app.instance, &listener, NULL, &messenger));
        with_device(app.physical, NULL, run_chain);
        GET(app, vkDestroyDebugUtilsMessengerEXT)(app.instance, messenger, NULL);
        vkDestroyInstance(app.instance, NULL);

        char *text;
        assert_int_equal(test_check_dumps(&dumps, &text), 1);
        assert_non_null(strstr(text, "PhysicalStorageBuffer"));
        free(text);
        free(settings);
        free(dumps.dump_dir);
    }
    assert_int_equal(objections, 0);
}

static void lower_precisions_promise_nothing(void **state)
{
    (void)state;
    for (int fast = 0; fast < 2; fast++) {
        struct application app =
            start(3, fast ? "fp64=force precision=fast" : "fp64=force precision=f32", NULL);
        expect_float_controls(vkGetPhysicalDeviceProperties2, app.physical, VK_FALSE);
        vkDestroyInstance(app.instance, NULL);
    }
}

static void off_offers_nothing(void **state)
{
    (void)state;
    struct application app = start(3, "fp64=off int64=off", NULL);
    VkPhysicalDeviceVulkan12Features core = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &core};
    vkGetPhysicalDeviceFeatures2(app.physical, &all);
    assert_int_equal(all.features.shaderFloat64, driver_is_native());
    assert_int_equal(all.features.shaderInt64, driver_is_native());
    assert_int_equal(core.shaderBufferInt64Atomics, driver_is_native());
    vkDestroyInstance(app.instance, NULL);
}

static void device_groups(void **state)
{
    (void)state;
    struct application app = start(1, "fp64=force", NULL);
    VkPhysicalDeviceGroupProperties group = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GROUP_PROPERTIES};
    TEST_VK(vkEnumeratePhysicalDeviceGroups(app.instance, &(uint32_t){1}, &group));
    const VkPhysicalDeviceFeatures2 features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .features.shaderFloat64 = VK_TRUE};
    const VkDeviceGroupDeviceCreateInfo members = {
        VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO, READ_ONLY(features),
        group.physicalDeviceCount, group.physicalDevices};
    with_device(group.physicalDevices[0], READ_ONLY(members), run_probe);
    vkDestroyInstance(app.instance, NULL);
}

static void instances_keep_their_own_settings(void **state)
{
    (void)state;
    probe emulated = probe_open(&(test_device_params){.settings = "fp64=force"}, NULL);
    probe automatic = probe_open(&(test_device_params){.settings = "fp64=auto"}, NULL);
    probe_run_once(&emulated, 0);
    probe_run_once(&automatic, 0);
    probe_close(&emulated);
    char *text;
    test_check_dumps(automatic.device, &text);
    assert_int_equal(strstr(text, "OpCapability Float64") != NULL, driver_is_native());
    free(text);
    probe_run_once(&automatic, 1);
    probe_close(&automatic);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL count_ours(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *count)
{
    (void)severity, (void)types;
    *(unsigned *)count += data->pMessageIdName && !strcmp(data->pMessageIdName, "vkrefit");
    return VK_FALSE;
}

static void messengers_hear_each_message_once(void **state)
{
    (void)state;
    unsigned count = 0;
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
        .pfnUserCallback = count_ours,
        .pUserData = &count,
    };
    vkDestroyInstance(start(3, "precision=wrong log_file=/dev/null", &info).instance, NULL);
    assert_int_equal(count, 1);

    probe p = probe_open(&(test_device_params){.settings = "log=info log_file=/dev/null"}, NULL);
    info.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT;
    VkDebugUtilsMessengerEXT messenger;
    TEST_VK(GET(*p.device, vkCreateDebugUtilsMessengerEXT)(p.device->instance, &info, NULL,
                                                           &messenger));
    probe_run_once(&p, 0);
    assert_int_equal(count, 2);
    GET(*p.device, vkDestroyDebugUtilsMessengerEXT)(p.device->instance, messenger, NULL);
    probe_close(&p);
}

#ifdef VK_EXT_layer_settings
static void layer_settings_arrive_through_the_loader(void **state)
{
    (void)state;
    const VkLayerSettingEXT setting = {LAYER, "precision", VK_LAYER_SETTING_TYPE_STRING_EXT, 1,
                                       (const char *[]){"f32"}};
    const VkLayerSettingsCreateInfoEXT settings = {VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                                   NULL, 1, &setting};
    struct application app = start(3, "fp64=force", &settings);
    expect_float_controls(vkGetPhysicalDeviceProperties2, app.physical, VK_FALSE);
    vkDestroyInstance(app.instance, NULL);
}
#endif

static void expect_tools(VkPhysicalDevice physical, uint32_t total)
{
    uint32_t count = 0;
    TEST_VK(vkGetPhysicalDeviceToolProperties(physical, &count, NULL));
    assert_int_equal(count, total);
    for (uint32_t room = 0; room < 4; room++) {
        VkPhysicalDeviceToolProperties tools[4] = {0};
        for (size_t i = 0; i < TEST_COUNT(tools); i++)
            tools[i].sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES;
        count = room;
        assert_int_equal(vkGetPhysicalDeviceToolProperties(physical, &count, tools),
                         room < total ? VK_INCOMPLETE : VK_SUCCESS);
        assert_int_equal(count, room < total ? room : total);
        for (size_t i = 0; i < TEST_COUNT(tools); i++)
            assert_int_equal(tools[i].name[0] != 0, i < count);
        if (room) {
            assert_string_equal(tools->layer, LAYER);
            assert_non_null(
                strstr(tools->description, "Emulates shaderFloat64 (exact), shaderInt64"));
        }
    }
}

static void the_layer_is_listed_among_the_tools(void **state)
{
    (void)state;
    for (int validated = 0; validated < 2; validated++) {
        test_device *device = test_device_open(&(test_device_params){
            .settings = "int64=force",
            .validation = validated ? TEST_VALIDATE_BELOW : TEST_VALIDATE_OFF});
        /* Debian's validation layer answers only to the command's older name. */
        expect_tools(device->physical, 1 + (validated && !strstr(getenv("TEST_DRIVER"), "system")));
        test_device_close(device);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_and_spelling_sees_doubles),
        cmocka_unit_test(every_version_gets_a_table_by_address),
        cmocka_unit_test(lower_precisions_promise_nothing),
        cmocka_unit_test(off_offers_nothing),
        cmocka_unit_test(device_groups),
        cmocka_unit_test(instances_keep_their_own_settings),
        cmocka_unit_test(messengers_hear_each_message_once),
#ifdef VK_EXT_layer_settings
        cmocka_unit_test(layer_settings_arrive_through_the_loader),
#endif
        cmocka_unit_test(the_layer_is_listed_among_the_tools),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
