#include "common.h"

#include <png.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A device that has this must be created with it. Only the beta header has a name for it. */
#define PORTABILITY_SUBSET "VK_KHR_portability_subset"

void die(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fflush(stdout);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void check(VkResult result, const char *call)
{
    int name_length = (int)strcspn(call, "(");
    if (result == VK_ERROR_FEATURE_NOT_PRESENT)
        die("%.*s: VK_ERROR_FEATURE_NOT_PRESENT: no shaderFloat64", name_length, call);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        die("%.*s: VK_ERROR_INCOMPATIBLE_DRIVER: no Vulkan driver", name_length, call);
    if (result < 0)
        die("%.*s failed with VkResult %d", name_length, call, result);
}

void exit_with_usage(const char *usage, bool asked)
{
    fputs(usage, asked ? stdout : stderr);
    exit(asked ? 0 : 2);
}

double parse_number(const char *option, const char *text, double least, double most)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        die("--%s takes a number from %g to %g, not '%s'", option, least, most, text);
    return value;
}

void write_png(const char *path, const void *rgba, VkExtent2D size)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = size.width,
                       .height = size.height,
                       .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&image, path, 0, rgba, 0, NULL))
        die("cannot write %s: %s", path, image.message);
    printf("Wrote %s\n", path);
}

static void choose_device(gpu *gpu)
{
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(gpu->instance, &count, &gpu->physical));
    if (count == 0)
        die("there is no Vulkan device");
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    printf("Device: %s\n", properties.deviceName);

    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    while (gpu->family < count && (families[gpu->family].queueFlags & wanted) != wanted)
        gpu->family++;
    if (gpu->family == count)
        die("the device has no queue for graphics and compute");
}

/* Asks the device, or the instance if that is null. */
static bool has_extension(VkPhysicalDevice physical, const char *name)
{
    static VkExtensionProperties all[1024];
    uint32_t count = sizeof all / sizeof *all;
    CHECK(physical ? vkEnumerateDeviceExtensionProperties(physical, NULL, &count, all)
                   : vkEnumerateInstanceExtensionProperties(NULL, &count, all));
    while (count && strcmp(all[count - 1].extensionName, name) != 0)
        count--;
    return count != 0;
}

/* The loader hides a driver such as MoltenVK from a program that does not ask for its kind. */
static void create_instance(gpu *gpu, const char *const *surface_extensions, uint32_t count)
{
    const char *names[16];
    if (count + 2 > sizeof names / sizeof *names)
        die("the window system needs too many extensions");
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .ppEnabledExtensionNames = names};
    for (uint32_t i = 0; i < count; i++)
        names[info.enabledExtensionCount++] = surface_extensions[i];
    if (has_extension(NULL, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        names[info.enabledExtensionCount++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    /* The portability subset depends on this one. */
    if (has_extension(NULL, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME))
        names[info.enabledExtensionCount++] =
            VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
    CHECK(vkCreateInstance(&info, NULL, &gpu->instance));
}

gpu gpu_open(const char *const *surface_extensions, uint32_t extension_count)
{
    gpu gpu = {0};
    create_instance(&gpu, surface_extensions, extension_count);
    choose_device(&gpu);

    const char *names[2];
    uint32_t count = 0;
    if (extension_count)
        names[count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    if (has_extension(gpu.physical, PORTABILITY_SUBSET))
        names[count++] = PORTABILITY_SUBSET;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = gpu.family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = names,
        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.shaderFloat64 = VK_TRUE},
    };
    CHECK(vkCreateDevice(gpu.physical, &device, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, gpu.family, 0, &gpu.queue);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = gpu.family};
    CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu.pool,
        .commandBufferCount = 1,
    };
    CHECK(vkAllocateCommandBuffers(gpu.device, &commands, &gpu.commands));
    return gpu;
}

void gpu_close(gpu *gpu)
{
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

VkDeviceMemory gpu_allocate(const gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offered);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    /* Vulkan guarantees a type for each combination that the samples ask for. */
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           ~offered.memoryTypes[info.memoryTypeIndex].propertyFlags & flags)
        info.memoryTypeIndex++;
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

VkShaderModule gpu_shader(const gpu *gpu, const uint32_t *code, size_t size)
{
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkShaderModule module;
    CHECK(vkCreateShaderModule(gpu->device, &info, NULL, &module));
    return module;
}

void gpu_begin(const gpu *gpu)
{
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkResetCommandPool(gpu->device, gpu->pool, 0));
    CHECK(vkBeginCommandBuffer(gpu->commands, &begin));
}

void gpu_submit(const gpu *gpu, VkSemaphore done)
{
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(gpu->commands));
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &gpu->commands,
                                 .signalSemaphoreCount = done ? 1 : 0,
                                 .pSignalSemaphores = &done};
    CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
}

buffer buffer_create(const gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage)
{
    buffer buffer;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
    buffer.memory = gpu_allocate(
        gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
    CHECK(vkMapMemory(gpu->device, buffer.memory, 0, size, 0, &buffer.data));
    memset(buffer.data, 0, size);
    return buffer;
}

void buffer_destroy(const gpu *gpu, buffer *buffer)
{
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
}

binding binding_create(const gpu *gpu, const buffer *buffer, VkDescriptorType type,
                       VkShaderStageFlags stages)
{
    binding binding;
    const VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, stages, NULL},
    };
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &set_layout, NULL, &binding.set_layout));
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &binding.set_layout,
    };
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &binding.layout));

    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &binding.pool));
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                             binding.pool, 1, &binding.set_layout};
    CHECK(vkAllocateDescriptorSets(gpu->device, &set, &binding.set));
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = binding.set,
        .descriptorCount = 1,
        .descriptorType = type,
        .pBufferInfo = &(VkDescriptorBufferInfo){buffer->handle, 0, VK_WHOLE_SIZE},
    };
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    return binding;
}

void binding_destroy(const gpu *gpu, binding *binding)
{
    vkDestroyDescriptorPool(gpu->device, binding->pool, NULL);
    vkDestroyPipelineLayout(gpu->device, binding->layout, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, binding->set_layout, NULL);
}
