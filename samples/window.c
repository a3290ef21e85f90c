#include "window.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static VkSurfaceFormatKHR choose_format(const window *window)
{
    VkSurfaceFormatKHR formats[64];
    uint32_t count = COUNT(formats);
    CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(window->gpu.physical, window->surface, &count,
                                               formats));
    for (uint32_t i = 0; i < count; i++) {
        if (formats[i].format == VK_FORMAT_B8G8R8A8_SRGB ||
            formats[i].format == VK_FORMAT_R8G8B8A8_SRGB)
            return formats[i];
    }
    return formats[0];
}

static void replace_swapchain(window *window)
{
    VkDevice device = window->gpu.device;
    VkSurfaceCapabilitiesKHR offered;
    CHECK(
        vkGetPhysicalDeviceSurfaceCapabilitiesKHR(window->gpu.physical, window->surface, &offered));
    if (offered.currentExtent.width != UINT32_MAX && offered.currentExtent.width != 0)
        window->size = offered.currentExtent;
    VkSurfaceFormatKHR format = choose_format(window);
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = window->surface,
        .minImageCount = offered.minImageCount,
        .imageFormat = format.format,
        .imageColorSpace = format.colorSpace,
        .imageExtent = window->size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = offered.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .oldSwapchain = window->swapchain,
    };
    CHECK(vkDeviceWaitIdle(device));
    CHECK(vkCreateSwapchainKHR(device, &info, NULL, &window->swapchain));
    vkDestroySwapchainKHR(device, info.oldSwapchain, NULL);
    uint32_t count;
    CHECK(vkGetSwapchainImagesKHR(device, window->swapchain, &count, NULL));
    if (count > COUNT(window->images))
        die("the swapchain has %u images, too many for this sample", count);
    CHECK(vkGetSwapchainImagesKHR(device, window->swapchain, &count, window->images));
}

static void on_glfw_error(int code, const char *message)
{
    (void)code;
    die("cannot show a window: %s", message);
}

window window_open(const char *title, VkExtent2D size)
{
    glfwSetErrorCallback(on_glfw_error);
    glfwInit();
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    uint32_t extension_count;
    const char **extensions = glfwGetRequiredInstanceExtensions(&extension_count);
    window window = {.gpu = gpu_open(extensions, extension_count), .size = size};
    window.glfw = glfwCreateWindow((int)size.width, (int)size.height, title, NULL, NULL);
    CHECK(glfwCreateWindowSurface(window.gpu.instance, window.glfw, NULL, &window.surface));
    VkBool32 can_present;
    CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(window.gpu.physical, window.gpu.family,
                                               window.surface, &can_present));
    if (!can_present)
        die("the device cannot draw to this display");
    replace_swapchain(&window);

    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    CHECK(vkCreateFence(window.gpu.device, &fence, NULL, &window.acquired));
    for (size_t i = 0; i < COUNT(window.drawn); i++)
        CHECK(vkCreateSemaphore(window.gpu.device, &semaphore, NULL, &window.drawn[i]));
    return window;
}

void window_close(window *window)
{
    VkDevice device = window->gpu.device;
    CHECK(vkDeviceWaitIdle(device));
    vkDestroySwapchainKHR(device, window->swapchain, NULL);
    for (size_t i = 0; i < COUNT(window->drawn); i++)
        vkDestroySemaphore(device, window->drawn[i], NULL);
    vkDestroyFence(device, window->acquired, NULL);
    vkDestroySurfaceKHR(window->gpu.instance, window->surface, NULL);
    gpu_close(&window->gpu);
    glfwTerminate();
}

static uint32_t acquire(window *window)
{
    VkDevice device = window->gpu.device;
    uint32_t index;
    VkResult result;
    while ((result = vkAcquireNextImageKHR(device, window->swapchain, UINT64_MAX, VK_NULL_HANDLE,
                                           window->acquired, &index)) == VK_ERROR_OUT_OF_DATE_KHR)
        replace_swapchain(window);
    check(result, "vkAcquireNextImageKHR");
    CHECK(vkWaitForFences(device, 1, &window->acquired, VK_TRUE, UINT64_MAX));
    CHECK(vkResetFences(device, 1, &window->acquired));
    return index;
}

static void change_layout(const gpu *gpu, VkImage image, VkImageLayout from, VkImageLayout to)
{
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = to == VK_IMAGE_LAYOUT_PRESENT_SRC_KHR ? 0 : VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

bool window_show(window *window, VkImage image, VkExtent2D size)
{
    const gpu *gpu = &window->gpu;
    const VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    uint32_t index = acquire(window);
    const VkImageBlit whole = {
        .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .srcOffsets[1] = {(int32_t)size.width, (int32_t)size.height, 1},
        .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .dstOffsets[1] = {(int32_t)window->size.width, (int32_t)window->size.height, 1},
    };
    change_layout(gpu, window->images[index], VK_IMAGE_LAYOUT_UNDEFINED, writable);
    vkCmdBlitImage(gpu->commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                   window->images[index], writable, 1, &whole, VK_FILTER_LINEAR);
    change_layout(gpu, window->images[index], writable, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    gpu_submit(gpu, window->drawn[index]);

    const VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = &window->drawn[index],
                                      .swapchainCount = 1,
                                      .pSwapchains = &window->swapchain,
                                      .pImageIndices = &index};
    VkResult result = vkQueuePresentKHR(gpu->queue, &present);
    if (result != VK_ERROR_OUT_OF_DATE_KHR) /* which the next acquire handles */
        check(result, "vkQueuePresentKHR");
    glfwPollEvents();
    return !glfwWindowShouldClose(window->glfw) && !glfwGetKey(window->glfw, GLFW_KEY_ESCAPE);
}
