#include "divide.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PORTABILITY_SUBSET "VK_KHR_portability_subset"
#define CHECK(call) check(call, #call)

typedef struct application {
    VkPhysicalDevice physical;
    VkDevice device;
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptors;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkCommandPool commands;
} application;

static void check(VkResult result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "%s failed with VkResult %d\n", call, result);
        exit(EXIT_FAILURE);
    }
}

/* A null device stands for the instance. */
static bool offers(VkPhysicalDevice physical, const char *extension)
{
    static VkExtensionProperties list[1024];
    uint32_t count = sizeof list / sizeof *list;
    if (physical)
        CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, list));
    else
        CHECK(vkEnumerateInstanceExtensionProperties(NULL, &count, list));
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(list[i].extensionName, extension))
            return true;
    return false;
}

VkInstance create_instance(const char *layer)
{
    /* The first shows drivers such as MoltenVK, and their devices need the second. */
    static const char *const wanted[] = {VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME,
                                         VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME};
    bool first = offers(NULL, wanted[0]), second = offers(NULL, wanted[1]);
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = first ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .enabledLayerCount = layer ? 1 : 0,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = first + second,
        .ppEnabledExtensionNames = first ? wanted : wanted + 1,
    };
    VkInstance instance;
    VkResult result = vkCreateInstance(&info, NULL, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT && layer)
        return VK_NULL_HANDLE;
    check(result, "vkCreateInstance");
    return instance;
}

VkPhysicalDevice first_device(VkInstance instance)
{
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    check(physical ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED, "Finding a device");
    return physical;
}

/* Queue family 0 computes on every common driver. */
static void create_device(application *app, bool needs_doubles)
{
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkPhysicalDeviceFeatures features = {.shaderFloat64 = needs_doubles};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = offers(app->physical, PORTABILITY_SUBSET),
                               .ppEnabledExtensionNames = (const char *[]){PORTABILITY_SUBSET},
                               .pEnabledFeatures = &features};
    CHECK(vkCreateDevice(app->physical, &info, NULL, &app->device));
}

static double *create_buffer(application *app)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = sizeof(double),
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    CHECK(vkCreateBuffer(app->device, &info, NULL, &app->buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offer;
    vkGetBufferMemoryRequirements(app->device, app->buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(app->physical, &offer);
    uint32_t type = 0; /* Vulkan promises every buffer a coherent one */
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(offer.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        type++;
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       type};
    CHECK(vkAllocateMemory(app->device, &allocation, NULL, &app->memory));
    CHECK(vkBindBufferMemory(app->device, app->buffer, app->memory, 0));
    void *mapped;
    CHECK(vkMapMemory(app->device, app->memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    return mapped;
}

static void bind_buffer(application *app)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              NULL, 0, 1, &binding};
    CHECK(vkCreateDescriptorSetLayout(app->device, &layout, NULL, &app->set_layout));
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       NULL,
                                       0,
                                       1,
                                       1,
                                       &(VkDescriptorPoolSize){type, 1}};
    CHECK(vkCreateDescriptorPool(app->device, &pool, NULL, &app->descriptors));
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                       app->descriptors, 1, &app->set_layout};
    CHECK(vkAllocateDescriptorSets(app->device, &set, &app->set));
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = app->set,
                                  .descriptorCount = 1,
                                  .descriptorType = type,
                                  .pBufferInfo =
                                      &(VkDescriptorBufferInfo){app->buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(app->device, 1, &write, 0, NULL);
}

static void create_pipeline(application *app, shader chosen)
{
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &app->set_layout};
    CHECK(vkCreatePipelineLayout(app->device, &layout, NULL, &app->layout));
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                     chosen.size, chosen.code};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = app->layout};
    CHECK(vkCreateShaderModule(app->device, &code, NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(app->device, VK_NULL_HANDLE, 1, &info, NULL, &app->pipeline));
    vkDestroyShaderModule(app->device, info.stage.module, NULL);
}

static void dispatch(application *app)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    CHECK(vkCreateCommandPool(app->device, &pool, NULL, &app->commands));
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = app->commands,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(app->device, &info, &commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkBeginCommandBuffer(commands, &begin));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, app->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, app->layout, 0, 1, &app->set,
                            0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(commands));

    VkQueue queue;
    vkGetDeviceQueue(app->device, 0, 0, &queue);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

static void destroy(const application *app)
{
    vkDestroyCommandPool(app->device, app->commands, NULL);
    vkDestroyPipeline(app->device, app->pipeline, NULL);
    vkDestroyPipelineLayout(app->device, app->layout, NULL);
    vkDestroyDescriptorPool(app->device, app->descriptors, NULL);
    vkDestroyDescriptorSetLayout(app->device, app->set_layout, NULL);
    vkDestroyBuffer(app->device, app->buffer, NULL);
    vkFreeMemory(app->device, app->memory, NULL);
    vkDestroyDevice(app->device, NULL);
}

void divide_by_three(VkPhysicalDevice physical, shader chosen)
{
    application app = {.physical = physical};
    create_device(&app, chosen.needs_doubles);
    double *value = create_buffer(&app);
    bind_buffer(&app);
    create_pipeline(&app, chosen);
    *value = 1;
    dispatch(&app);
    printf("1 / 3 = %.17g\n", *value);
    destroy(&app);
}
