/* layer_host LAYER SHADER: the loader and the driver in one, for a platform that has neither here.
 * Makes a pipeline from the compute shader through the layer, which reads its settings as ever. */
#define VK_NO_PROTOTYPES
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#ifdef _WIN32
#include <windows.h>
#define FIND_IN_LIBRARY(path, name) (PFN_vkVoidFunction) GetProcAddress(LoadLibraryA(path), name)
#else
#include <dlfcn.h>
#define FIND_IN_LIBRARY(path, name) dlsym(dlopen(path, RTLD_NOW), name)
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Stands for every dispatchable object. */
static void *object = &object;

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(void *info, void *allocator, void **instance)
{
    *instance = (void *)&object;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL create(void *parent, void *info, void *allocator, void **made)
{
    return create_instance(info, allocator, made);
}

static VKAPI_ATTR void VKAPI_CALL get_features(void *physical, VkPhysicalDeviceFeatures *features)
{
    *features = (VkPhysicalDeviceFeatures){0};
}

static VKAPI_ATTR void VKAPI_CALL get_properties(void *physical,
                                                 VkPhysicalDeviceProperties *properties)
{
    *properties = (VkPhysicalDeviceProperties){.deviceName = "Host"};
}

static VKAPI_ATTR VkResult VKAPI_CALL list_none(void *physical, void *layer, uint32_t *count,
                                                void *extensions)
{
    *count = 0;
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipeline(void *device, VkPipelineCache cache,
                                                      uint32_t count, void *info, void *allocator,
                                                      VkPipeline *pipeline)
{
    *pipeline = VK_NULL_HANDLE;
    return VK_SUCCESS;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_command(void *parent, const char *name)
{
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } commands[] = {
        {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"vkCreateDevice", (PFN_vkVoidFunction)create},
        {"vkGetPhysicalDeviceFeatures", (PFN_vkVoidFunction)get_features},
        {"vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)get_properties},
        {"vkEnumerateDeviceExtensionProperties", (PFN_vkVoidFunction)list_none},
        {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_pipeline},
    };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (!strcmp(name, commands[i].name))
            return commands[i].function;
    return NULL;
}

int main(int argc, char **argv)
{
    static uint32_t words[1 << 16];
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           fread(words, 1, sizeof words, file), words};
    fclose(file);
    PFN_vkGetInstanceProcAddr layer =
        (PFN_vkGetInstanceProcAddr)FIND_IN_LIBRARY(argv[1], "vkGetInstanceProcAddr");
    PFN_vkGetInstanceProcAddr below = (PFN_vkGetInstanceProcAddr)find_command;
    VkInstance instance = NULL;
#define CALL(name) ((PFN_##name)layer(instance, #name))

    VkLayerInstanceCreateInfo instance_link = {
        VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
        .u.pLayerInfo = &(VkLayerInstanceLink){.pfnNextGetInstanceProcAddr = below}};
    VkLayerDeviceCreateInfo device_link = {
        VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO,
        .u.pLayerInfo = &(VkLayerDeviceLink){NULL, below, (PFN_vkGetDeviceProcAddr)find_command}};
    const VkComputePipelineCreateInfo info = {
        .stage = {.pNext = &code, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
    VkDevice device;
    VkPipeline pipeline;
    return CALL(vkCreateInstance)(&(VkInstanceCreateInfo){.pNext = &instance_link}, NULL,
                                  &instance) ||
           CALL(vkCreateDevice)((VkPhysicalDevice)instance,
                                &(VkDeviceCreateInfo){.pNext = &device_link}, NULL, &device) ||
           CALL(vkCreateComputePipelines)(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
}
