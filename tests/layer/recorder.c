/* The loader's part of the recorder. */
#include "recorder.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <vulkan/vk_layer.h>

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_command(VkDevice device, const char *name)
{
    return recorder_command((VkInstance)device, name);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT types,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data,
                                           void *user)
{
    (void)severity, (void)types, (void)user;
    const char *name = data->objectCount ? data->pObjects->pObjectName : NULL;
    size_t used = strlen(seen.messages);
    snprintf(seen.messages + used, sizeof seen.messages - used, "[%s] %s\n", name ? name : "",
             data->pMessage);
    return VK_FALSE;
}

VkResult recorder_open_instance(recorder *r, const struct recorder_params *params)
{
    void *library = dlopen(params->library ? params->library : LAYER_LIBRARY, RTLD_NOW);
    if (!library)
        test_fail("%s", dlerror());
    *r = (recorder){
        .dispatch = r,
        .params = *params,
        .get_instance_proc = (PFN_vkGetInstanceProcAddr)dlsym(library, "vkGetInstanceProcAddr"),
        .get_device_proc = (PFN_vkGetDeviceProcAddr)dlsym(library, "vkGetDeviceProcAddr"),
        .physical = (VkPhysicalDevice)r,
    };
    recorder_being_opened = r;
    seen = (struct seen){0};

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .pNext = params->instance_chain,
        .messageSeverity = ~0U,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
        .pfnUserCallback = hear,
    };
    VkLayerInstanceLink below = {.pfnNextGetInstanceProcAddr = recorder_command};
    VkLayerInstanceCreateInfo link = {
        VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, &messenger, VK_LAYER_LINK_INFO, {&below}};
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = &link,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = params->application,
                                                 .apiVersion = params->api_versions[0]},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    const char *settings = params->settings ? params->settings : "";
    test_export_settings(settings, true);
    VkResult result = INSTANCE_CALL(r, vkCreateInstance)(&info, params->allocator, &r->instance);
    test_export_settings(settings, false);
    if (result != VK_SUCCESS)
        return result;
    VkDebugUtilsMessengerEXT handle; /* left for the instance to take along */
    return INSTANCE_CALL(r, vkCreateDebugUtilsMessengerEXT)(r->instance, &messenger, NULL, &handle);
}

VkResult recorder_open_device(recorder *r, VkDeviceCreateInfo info)
{
    VkLayerDeviceLink below = {NULL, recorder_command, device_command};
    VkLayerDeviceCreateInfo link = {
        VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, info.pNext, VK_LAYER_LINK_INFO, {&below}};
    info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
    info.pNext = &link;
    return INSTANCE_CALL(r, vkCreateDevice)(r->physical, READ_ONLY(info), r->params.allocator,
                                            &r->device);
}

void recorder_open(recorder *r, const struct recorder_params *params)
{
    VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT identifiers = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT, NULL,
        params->identifiers};
    TEST_VK(recorder_open_instance(r, params));
    TEST_VK(recorder_open_device(r, (VkDeviceCreateInfo){.pNext = &identifiers}));
}

void recorder_close(recorder *r)
{
    if (r->device)
        DEVICE_CALL(r, vkDestroyDevice)(r->device, r->params.allocator);
    if (r->instance)
        INSTANCE_CALL(r, vkDestroyInstance)(r->instance, r->params.allocator);
    assert_int_equal(r->modules, 0);
}

VkShaderModule recorder_module(recorder *r, test_code code)
{
    const VkShaderModuleCreateInfo info = probe_module_info(code);
    VkShaderModule module;
    TEST_VK(DEVICE_CALL(r, vkCreateShaderModule)(r->device, &info, NULL, &module));
    return module;
}

void recorder_destroy_module(recorder *r, VkShaderModule module)
{
    DEVICE_CALL(r, vkDestroyShaderModule)(r->device, module, NULL);
}

VkResult recorder_compute(recorder *r, uint32_t count, const VkComputePipelineCreateInfo *infos,
                          VkPipeline *pipelines)
{
    seen.count = 0;
    memset((void *)pipelines, 0xff, count * sizeof(VkPipeline));
    return DEVICE_CALL(r, vkCreateComputePipelines)(r->device, VK_NULL_HANDLE, count, infos, NULL,
                                                    pipelines);
}

bool recorder_heard(const char *text)
{
    return strstr(seen.messages, text) != NULL;
}
