/* Applications of each version of Vulkan ask for the atomics, with validation below the layer. */
#include "testbed.h"

#include <stdlib.h>

static test_code code;

static VKAPI_ATTR VkBool32 VKAPI_CALL on_error(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT types,
                                               const VkDebugUtilsMessengerCallbackDataEXT *data,
                                               void *user)
{
    (void)severity, (void)types, (void)user;
    test_fail("%s", data->pMessage);
}

static void open_instance(test_device *app, uint32_t version)
{
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = version},
        .enabledLayerCount = 2,
        .ppEnabledLayerNames =
            (const char *[]){"VK_LAYER_VKREFIT_shader_rewrite", "VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 2,
        .ppEnabledExtensionNames =
            (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                             VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME},
    };
    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_error,
    };
    TEST_VK(vkCreateInstance(&info, NULL, &app->instance));
    TEST_VK(TEST_INSTANCE_CALL(app, vkCreateDebugUtilsMessengerEXT)(app->instance, &messenger, NULL,
                                                                    &app->messenger));
    assert_true(vkEnumeratePhysicalDevices(app->instance, &(uint32_t){1}, &app->physical) >= 0);
}

static void close_instance(test_device *app)
{
    TEST_INSTANCE_CALL(app, vkDestroyDebugUtilsMessengerEXT)(app->instance, app->messenger, NULL);
    vkDestroyInstance(app->instance, NULL);
}

/* Asks for no integers, so the layer has to enable what it builds doubles on. */
static VkResult open_device(test_device *app, VkBool32 wants_sparse_floats)
{
    const VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
        .shaderBufferFloat32AtomicAdd = VK_TRUE,
        .shaderBufferFloat64AtomicAdd = VK_TRUE,
        .sparseImageFloat32Atomics = wants_sparse_floats};
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &floats,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME},
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.shaderFloat64 = VK_TRUE},
    };
    VkResult result = vkCreateDevice(app->physical, &info, NULL, &app->device);
    assert_true(floats.shaderBufferFloat32AtomicAdd && floats.shaderBufferFloat64AtomicAdd);
    return result;
}

/* Not by test_compute_create, whose buffers need the addresses of Vulkan 1.2. */
static void create_pipeline(test_device *app)
{
    const VkDescriptorSetLayoutBinding buffer = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                 VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorSetLayoutCreateInfo set_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
        .pBindings = &buffer};
    VkDescriptorSetLayout set;
    TEST_VK(vkCreateDescriptorSetLayout(app->device, &set_info, NULL, &set));
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1, .pSetLayouts = &set};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = test_module_create(app, code),
                  .pName = "main"},
    };
    TEST_VK(vkCreatePipelineLayout(app->device, &layout, NULL, &info.layout));
    VkPipeline pipeline;
    TEST_VK(vkCreateComputePipelines(app->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyPipeline(app->device, pipeline, NULL);
    vkDestroyShaderModule(app->device, info.stage.module, NULL);
    vkDestroyPipelineLayout(app->device, info.layout, NULL);
    vkDestroyDescriptorSetLayout(app->device, set, NULL);
}

static void each_version_gets_a_valid_device_and_pipeline(void **state)
{
    (void)state;
    for (uint32_t minor = 0; minor <= 2; minor++) {
        test_device app = {0};
        open_instance(&app, VK_MAKE_API_VERSION(0, 1, minor, 0));
        TEST_VK(open_device(&app, VK_FALSE));
        create_pipeline(&app);
        vkDestroyDevice(app.device, NULL);
        close_instance(&app);
    }
}

static void the_rest_of_an_added_extension_is_not_offered(void **state)
{
    (void)state;
    test_device app = {0};
    open_instance(&app, VK_API_VERSION_1_1);
    assert_int_equal(open_device(&app, VK_TRUE), VK_ERROR_FEATURE_NOT_PRESENT);
    close_instance(&app);
}

/* Its binary would hold the lock's address. */
static void a_shader_object_gets_no_lock(void **state)
{
    (void)state;
    test_device *device = test_device_open(
        &(test_device_params){.settings = "int64=force",
                              .extensions = "VK_EXT_shader_object VK_EXT_shader_atomic_float",
                              .validation = TEST_VALIDATE_OFF});
    const VkShaderCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                        .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                        .codeSize = code.size,
                                        .pCode = code.words,
                                        .pName = "main"};
    VkShaderEXT shader;
    assert_true(
        TEST_DEVICE_CALL(device, vkCreateShadersEXT)(device->device, 1, &info, NULL, &shader) < 0);
    test_device_close(device);
}

/* The argument is a pattern of the tests that are not for this driver. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_version_gets_a_valid_device_and_pipeline),
        cmocka_unit_test(the_rest_of_an_added_extension_is_not_offered),
        cmocka_unit_test(a_shader_object_gets_no_lock),
    };
    if (argc > 1)
        cmocka_set_skip_filter(argv[1]);
    test_export_settings("fp64=force", true);
    code = test_load(TEST_BINARY_DIR "/sum.comp.spv");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(code.words);
    return failures;
}
