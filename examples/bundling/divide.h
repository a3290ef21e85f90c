/* The ordinary Vulkan of both examples, which knows nothing of vkrefit. A failure ends the program.
 */
#ifndef DIVIDE_H
#define DIVIDE_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

/* A form of third.comp. */
typedef struct shader {
    const uint32_t *code;
    size_t size;
    bool needs_doubles;
} shader;

/* `layer` may be NULL. Returns null if the layer is missing. */
VkInstance create_instance(const char *layer);
VkPhysicalDevice first_device(VkInstance instance);

/* Runs the shader on the number 1, and prints the result. */
void divide_by_three(VkPhysicalDevice physical, shader chosen);

#endif
