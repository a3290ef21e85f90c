/* What both samples need. On any failure they print the cause and exit. */
#ifndef SAMPLE_COMMON_H
#define SAMPLE_COMMON_H

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

#define CHECK(call) check(call, #call)

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
void check(VkResult result, const char *call);

/* Status 0 if the user asked for it, else 2. */
_Noreturn void exit_with_usage(const char *usage, bool asked);

/* The value of a command-line option, which must lie in [least, most]. */
double parse_number(const char *option, const char *text, double least, double most);

void write_png(const char *path, const void *rgba, VkExtent2D size);

typedef struct gpu {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
} gpu;

/* The first device, with shaderFloat64. With instance extensions, it also gets swapchains. */
gpu gpu_open(const char *const *surface_extensions, uint32_t extension_count);
void gpu_close(gpu *gpu);

VkDeviceMemory gpu_allocate(const gpu *gpu, VkMemoryRequirements needs,
                            VkMemoryPropertyFlags flags);
VkShaderModule gpu_shader(const gpu *gpu, const uint32_t *code, size_t size);

/* Records into gpu->commands. Submitting waits until the host can read the results. `done` may be
 * null, or a semaphore to signal. */
void gpu_begin(const gpu *gpu);
void gpu_submit(const gpu *gpu, VkSemaphore done);

typedef struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *data; /* mapped */
} buffer;

buffer buffer_create(const gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage);
void buffer_destroy(const gpu *gpu, buffer *buffer);

/* A pipeline layout and a descriptor set with one buffer, at binding 0. */
typedef struct binding {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} binding;

binding binding_create(const gpu *gpu, const buffer *buffer, VkDescriptorType type,
                       VkShaderStageFlags stages);
void binding_destroy(const gpu *gpu, binding *binding);

#endif
