/* Opens a device with or without the layer, and watches the validation layer. */
#include "testbed.h"

#include <ctype.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OUR_LAYER "VK_LAYER_VKREFIT_shader_rewrite"
#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

enum {
    MAX_EXTENSIONS = 512,
};

static const struct {
    const char *extension;
    VkStructureType type;
    size_t size; /* 0 in the row that only names the extension */
} feature_structs[] = {
#include "feature_structs.inc"
};

static bool has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; at && (at = strstr(at, word)); at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

void test_export_settings(const char *settings, bool set)
{
    char key[32], value[1024];
    for (int used; sscanf(settings, " %31[^=]=%1023s%n", key, value, &used) == 2;
         settings += used) {
        char *name = test_format("VKREFIT_%s", key);
        for (char *letter = name; *letter; letter++)
            *letter = (char)toupper(*letter);
        assert_int_equal(set ? setenv(name, value, 1) : unsetenv(name), 0);
        free(name);
    }
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user)
{
    (void)severity, (void)types;
    fprintf(stderr, "validation: %s\n", data->pMessage);
    ((test_device *)user)->validation_messages++;
    return VK_FALSE;
}

void test_check_messages(test_device *device)
{
    unsigned count = atomic_exchange(&device->validation_messages, 0);
    if (count)
        test_fail("the validation layer sent %u messages", count);
}

static int is_our_layer(struct dl_phdr_info *library, size_t size, void *user)
{
    (void)size, (void)user;
    return strstr(library->dlpi_name, "libVkLayer_vkrefit") != NULL;
}

static void create_instance(test_device *device, const test_device_params *params)
{
    const char *layers[2];
    uint32_t layer_count = 0;
    if (params->validation == TEST_VALIDATE_ABOVE)
        layers[layer_count++] = VALIDATION_LAYER;
    if (!params->native)
        layers[layer_count++] = OUR_LAYER;
    if (params->validation == TEST_VALIDATE_BELOW)
        layers[layer_count++] = VALIDATION_LAYER;

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = device,
    };
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &messenger,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "testbed",
                                                 .apiVersion = VK_HEADER_VERSION_COMPLETE},
        .enabledLayerCount = layer_count,
        .ppEnabledLayerNames = layers,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    TEST_VK(vkCreateInstance(&info, device->allocator, &device->instance));
    if (!params->native && !dl_iterate_phdr(is_our_layer, NULL))
        test_fail("the layer was not loaded");
    TEST_VK(TEST_INSTANCE_CALL(device, vkCreateDebugUtilsMessengerEXT)(device->instance, &messenger,
                                                                       NULL, &device->messenger));

    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(device->instance, &count, &device->physical) < 0 || !count)
        test_fail("the driver has no device");
    vkGetPhysicalDeviceProperties(device->physical, &device->properties);
}

static uint32_t list_extensions(const test_device *device, VkExtensionProperties *extensions)
{
    uint32_t count = MAX_EXTENSIONS;
    TEST_VK(vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, extensions));
    return count;
}

bool test_has_extension(const test_device *device, const char *name)
{
    VkExtensionProperties extensions[MAX_EXTENSIONS];
    for (uint32_t i = list_extensions(device, extensions); i--;) {
        if (strcmp(extensions[i].extensionName, name) == 0)
            return true;
    }
    return false;
}

static bool is_wanted(const char *wanted, const char *name)
{
    /* "all" leaves out what is newer than the headers, needs an instance extension, or conflicts
     * with another feature. */
    static const char *const unwanted[] = {"swapchain",
                                           "present",
                                           "display",
                                           "hdr_metadata",
                                           "debug_marker",
                                           "EXT_buffer_device_address",
                                           "fragment_density_map",
                                           "shader_fragment_mask"};
    bool known = false;
    for (size_t i = 0; i < TEST_COUNT(feature_structs); i++)
        known = known || strcmp(feature_structs[i].extension, name) == 0;
    bool all = known && has_word(wanted, "all");
    for (size_t i = 0; i < TEST_COUNT(unwanted); i++)
        all = all && !strstr(name, unwanted[i]);
    return all || has_word(wanted, name);
}

static void chain_once(VkBaseOutStructure *chain, VkStructureType type, size_t size)
{
    while (chain->sType != type && chain->pNext)
        chain = chain->pNext;
    if (chain->sType != type) {
        chain->pNext = test_alloc(size);
        chain->pNext->sType = type;
    }
}

static void chain_extension_features(VkBaseOutStructure *chain, const char *extension)
{
    for (size_t i = 0; i < TEST_COUNT(feature_structs); i++) {
        if (feature_structs[i].size && strcmp(feature_structs[i].extension, extension) == 0)
            chain_once(chain, feature_structs[i].type, feature_structs[i].size);
    }
}

static void create_device(test_device *device, const test_device_params *params)
{
    VkBaseOutStructure *chain = test_alloc(sizeof(VkPhysicalDeviceFeatures2));
    chain->sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    chain_once(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
               sizeof(VkPhysicalDeviceVulkan11Features));
    chain_once(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
               sizeof(VkPhysicalDeviceVulkan12Features));
    chain_once(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
               sizeof(VkPhysicalDeviceVulkan13Features));

    VkExtensionProperties supported[MAX_EXTENSIONS];
    const char *names[MAX_EXTENSIONS];
    uint32_t count = 0;
    for (uint32_t i = list_extensions(device, supported); i--;) {
        bool statistics =
            !device->executes && strcmp(supported[i].extensionName,
                                        VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME) == 0;
        device->has_statistics |= statistics;
        if (statistics || is_wanted(params->extensions, supported[i].extensionName)) {
            names[count++] = supported[i].extensionName;
            chain_extension_features(chain, supported[i].extensionName);
        }
    }

    VkPhysicalDeviceFeatures2 *features = (VkPhysicalDeviceFeatures2 *)chain;
    vkGetPhysicalDeviceFeatures2(device->physical, features);
    features->features.robustBufferAccess = params->robust || has_word(params->extensions, "all");
    device->features = features->features;
    if (features->features.robustBufferAccess) {
        /* SwiftShader has these only without robustness. */
        VkPhysicalDeviceVulkan12Features *v12 = (void *)chain->pNext->pNext;
        v12->descriptorBindingUniformBufferUpdateAfterBind = VK_FALSE;
        v12->descriptorBindingStorageBufferUpdateAfterBind = VK_FALSE;
        v12->descriptorBindingUniformTexelBufferUpdateAfterBind = VK_FALSE;
        v12->descriptorBindingStorageTexelBufferUpdateAfterBind = VK_FALSE;
    }

    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = chain,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = names,
    };
    TEST_VK(vkCreateDevice(device->physical, &info, device->allocator, &device->device));
    for (VkBaseOutStructure *next; chain; chain = next) {
        next = chain->pNext;
        free(chain);
    }
}

/* The settings for the layer: ours first, so that the test's own win. */
static char *layer_settings(test_device *device, const test_device_params *params)
{
    const char *own = params->settings ? params->settings : "";
    bool lacks_64_bits = strstr(getenv("TEST_DRIVER"), "swiftshader");
    bool lacks_doubles = lacks_64_bits || has_word("apple adreno", getenv("TEST_DRIVER"));
    device->forbid_float64 = lacks_doubles || !strstr(own, "fp64=") || has_word(own, "fp64=force");
    device->forbid_int64 = lacks_64_bits || has_word(own, "int64=force");
    if (params->native || params->validation == TEST_VALIDATE_OFF || strstr(own, "dump_dir="))
        return test_format("fp64=force %s", own);

    device->dump_dir = test_format("%s/dumps.XXXXXX", getenv("TMPDIR"));
    assert_non_null(mkdtemp(device->dump_dir));
    return test_format("fp64=force dump_dir=%s %s", device->dump_dir, own);
}

test_device *test_device_open(const test_device_params *params)
{
    if (!getenv("TEST_DRIVER"))
        test_fail("run this as: build/tests/with-driver DRIVER PROGRAM");
    test_device *device = test_alloc(sizeof *device);
    device->allocator = params->allocator;
    device->executes = !getenv("TEST_GPU_SHIM");

    char *settings = layer_settings(device, params);
    test_export_settings(settings, true);
    create_instance(device, params);
    create_device(device, params);
    test_export_settings(settings, false);
    free(settings);

    vkGetDeviceQueue(device->device, 0, 0, &device->queue);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    TEST_VK(vkCreateCommandPool(device->device, &pool, NULL, &device->pool));
    test_check_messages(device);
    return device;
}

void test_device_close(test_device *device)
{
    vkDestroyCommandPool(device->device, device->pool, NULL);
    vkDestroyDevice(device->device, device->allocator);
    TEST_INSTANCE_CALL(device, vkDestroyDebugUtilsMessengerEXT)
    (device->instance, device->messenger, NULL);
    vkDestroyInstance(device->instance, device->allocator);
    test_check_messages(device);
    test_check_dumps(device, NULL);
    free(device->dump_dir);
    free(device);
}
