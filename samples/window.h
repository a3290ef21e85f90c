/* Shows images in a GLFW window. */
#ifndef SAMPLE_WINDOW_H
#define SAMPLE_WINDOW_H

#include "common.h"

#include <GLFW/glfw3.h>

typedef struct window {
    gpu gpu;
    GLFWwindow *glfw;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkExtent2D size;
    VkImage images[16];
    VkFence acquired;
    VkSemaphore drawn[16]; /* for each image */
} window;

/* Also opens the device. */
window window_open(const char *title, VkExtent2D size);
void window_close(window *window);

/* Submits the commands being recorded, and shows `image`, which they leave ready to be copied.
 * Returns false once the user has closed the window or pressed Escape. */
bool window_show(window *window, VkImage image, VkExtent2D size);

#endif
