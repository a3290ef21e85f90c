#include "atomics.h"
#include "audit.h"
#include "call.h"
#include "chain.h"
#include "libraries.h"
#include "log.h"
#include "modules.h"

#include <inttypes.h>

static void describe(struct device *device, VkPhysicalDevice physical,
                     const VkDeviceCreateInfo *info)
{
    VkPhysicalDeviceProperties properties;
    device->instance->next.GetPhysicalDeviceProperties(physical, &properties);
    copy_text(device->name, sizeof device->name, properties.deviceName);
    device->max_attributes = properties.limits.maxVertexInputAttributes;
    device->max_attribute_offset = properties.limits.maxVertexInputAttributeOffset;
    uint32_t asked = device->instance->api_version;
    device->api_version = asked < properties.apiVersion ? asked : properties.apiVersion;
    if (device->api_version >= VK_API_VERSION_1_2 ||
        is_among(VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME, info->enabledExtensionCount,
                 info->ppEnabledExtensionNames))
        device->rewrite_flags = VKREFIT_REWRITE_KHR_ADDRESSES;

    const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT *identifiers = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    device->has_identifiers = identifiers && identifiers->shaderModuleIdentifier;
    device->has_binaries = is_among("VK_KHR_pipeline_binary", info->enabledExtensionCount,
                                    info->ppEnabledExtensionNames);
}

static const char *support(const struct plan *plan, vkrefit_feature feature)
{
    return plan->emulated & feature ? "emulated" : plan->native & feature ? "native" : "missing";
}

static void log_plan(const struct device *device)
{
    const struct settings *settings = &device->instance->settings;
    log_line(
        device->instance, LEVEL_INFO, "%s: fp64 %s, int64 %s, precision=%s, optimize=%s, target %s",
        device->name, support(&device->plan, VKREFIT_FEATURE_FLOAT64),
        support(&device->plan, VKREFIT_FEATURE_INT64), settings_precision_name(settings->precision),
        settings->optimize ? "true" : "false", device->plan.target->name);
    if (settings->audit && !device->plan.audits)
        log_line(device->instance, LEVEL_WARN,
                 "%s: audit has nothing to check unless doubles are emulated in fast or f32",
                 device->name);
}

static void log_summary(const struct device *device)
{
    const uint64_t *outcomes = device->outcomes;
    log_line(device->instance, LEVEL_INFO,
             "%s: shader stages: %" PRIu64 " rewritten in %.1f ms, %" PRIu64
             " from the cache, %" PRIu64 " unchanged, %" PRIu64 " refused",
             device->name, outcomes[OUTCOME_REWRITTEN], (double)device->rewrite_nanoseconds / 1e6,
             outcomes[OUTCOME_CACHED], outcomes[OUTCOME_UNCHANGED], outcomes[OUTCOME_REFUSED]);
}

static VkResult create_below(struct device *device, VkPhysicalDevice physical,
                             const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
                             VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link =
        chain_find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink *below = link->u.pLayerInfo;
    link->u.pLayerInfo = below->pNext;
    device->next.GetDeviceProcAddr = below->pfnNextGetDeviceProcAddr;
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice");

    struct scratch scratch = {
        .heap = heap_select(NULL, &device->heap, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND)};
    VkDeviceCreateInfo request = *info;
    VkResult result = atomics_translate_request(device, physical, &scratch, &request);
    if (result == VK_SUCCESS)
        result = features_translate_request(device, physical, &scratch, &request);
    if (result == VK_SUCCESS)
        result = addresses_request(device, physical, &scratch, &request);
    if (result == VK_SUCCESS)
        result = create(physical, &request, allocator, handle);
    scratch_release(&scratch);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDevice(VkPhysicalDevice physical,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDevice *handle)
{
    struct instance *instance = instance_of(physical);
    struct heap heap = heap_select(allocator, &instance->heap, VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
    struct device *device = heap_allocate(&heap, sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *device = (struct device){
        .instance = instance,
        .heap = heap,
        .plan = plan_for(instance, physical),
        .cache = {.lock = PLATFORM_LOCK_INIT,
                  .device = device,
                  .capacity = (uint64_t)instance->settings.cache_mb << 20},
        .memory.lock = PLATFORM_LOCK_INIT,
        .lock = PLATFORM_LOCK_INIT,
    };
    describe(device, physical, info);

    VkResult result = create_below(device, physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        heap_release(&heap, device);
        return result;
    }
    device->handle = *handle;
    device_register(device);
    log_plan(device);
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyDevice(VkDevice handle,
                                              const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    if (!device)
        return;
    log_summary(device);
    audit_finish(device);
    calls_end_deferred(device);
    libraries_forget_all(device);
    modules_forget_all(device);
    cache_clear(&device->cache);
    device_memory_release(device);
    device_unregister(device);
    device->next.DestroyDevice(handle, allocator);
    struct heap heap = device->heap;
    heap_release(&heap, device);
}
