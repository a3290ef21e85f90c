/* The application's debug messengers. vkSubmitDebugUtilsMessageEXT would spare the layer this list,
 * but takes a lock that the loader holds while instances and devices are made and destroyed. */
#include "chain.h"
#include "log.h"

#define MESSENGER_INFO VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT

struct messenger {
    struct messenger *next;
    VkDebugUtilsMessengerEXT handle;
    VkDebugUtilsMessengerCreateInfoEXT info;
};

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDebugUtilsMessengerEXT(
    VkInstance instance_handle, const VkDebugUtilsMessengerCreateInfoEXT *info,
    const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *handle)
{
    struct instance *instance = instance_of(instance_handle);
    struct messenger *messenger = heap_allocate(&instance->heap, sizeof *messenger);
    if (!messenger)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result =
        instance->next.CreateDebugUtilsMessengerEXT(instance_handle, info, allocator, handle);
    if (result != VK_SUCCESS) {
        heap_release(&instance->heap, messenger);
        return result;
    }
    platform_acquire(&instance->messengers_lock);
    *messenger = (struct messenger){instance->messengers, *handle, *info};
    instance->messengers = messenger;
    platform_release(&instance->messengers_lock);
    return VK_SUCCESS;
}

static void forget(struct instance *instance, VkDebugUtilsMessengerEXT handle)
{
    platform_acquire(&instance->messengers_lock);
    struct messenger **link = &instance->messengers;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    struct messenger *messenger = *link;
    if (messenger)
        *link = messenger->next;
    platform_release(&instance->messengers_lock);
    heap_release(&instance->heap, messenger);
}

VKAPI_ATTR void VKAPI_CALL
hook_DestroyDebugUtilsMessengerEXT(VkInstance instance_handle, VkDebugUtilsMessengerEXT handle,
                                   const VkAllocationCallbacks *allocator)
{
    struct instance *instance = instance_of(instance_handle);
    forget(instance, handle);
    instance->next.DestroyDebugUtilsMessengerEXT(instance_handle, handle, allocator);
}

void messengers_forget_all(struct instance *instance)
{
    while (instance->messengers)
        forget(instance, instance->messengers->handle);
}

static void tell(const VkDebugUtilsMessengerCreateInfoEXT *info,
                 VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                 const VkDebugUtilsMessengerCallbackDataEXT *data)
{
    const VkDebugUtilsMessageTypeFlagsEXT type = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT;
    if ((info->messageSeverity & severity) && (info->messageType & type))
        info->pfnUserCallback(severity, type, data, info->pUserData);
}

void messengers_tell(struct instance *instance, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                     const VkDebugUtilsObjectNameInfoEXT *object, const char *message)
{
    const VkDebugUtilsMessengerCallbackDataEXT data = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
        .pMessageIdName = "vkrefit",
        .pMessage = message,
        .objectCount = object ? 1 : 0,
        .pObjects = object,
    };
    for (const VkDebugUtilsMessengerCreateInfoEXT *info =
             chain_find(instance->creation_chain, MESSENGER_INFO);
         info; info = chain_find(info->pNext, MESSENGER_INFO))
        tell(info, severity, &data);

    /* Callbacks may not call Vulkan, so they cannot come back for the lock. */
    platform_acquire(&instance->messengers_lock);
    for (const struct messenger *each = instance->messengers; each; each = each->next)
        tell(&each->info, severity, &data);
    platform_release(&instance->messengers_lock);
}
