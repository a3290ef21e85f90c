/* The features that a physical device seems to have, and those that the driver is asked for. */
#include "atomics.h"
#include "audit.h"
#include "chain.h"
#include "log.h"
#include "withheld.h"

static void set_features(VkPhysicalDeviceFeatures *features, uint32_t bits, VkBool32 value)
{
    if (bits & VKREFIT_FEATURE_FLOAT64)
        features->shaderFloat64 = value;
    if (bits & VKREFIT_FEATURE_INT64)
        features->shaderInt64 = value;
}

/* ---- Queries ---- */

void features_ask_driver(const struct instance *instance, VkPhysicalDevice physical,
                         uint32_t version, void *chain)
{
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = chain};
    if (version >= VK_API_VERSION_1_1 && instance->api_version >= VK_API_VERSION_1_1)
        instance->next.GetPhysicalDeviceFeatures2(physical, &all);
    else if (instance->has_chained_queries && instance->next.GetPhysicalDeviceFeatures2KHR)
        instance->next.GetPhysicalDeviceFeatures2KHR(physical, &all);
}

static void amend_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *core, void *chain)
{
    struct plan plan = plan_for(instance_of(physical), physical);
    set_features(core, plan.emulated, VK_TRUE);
    withheld_clear(&plan, chain);
    atomics_offer_features(&plan, chain);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures(VkPhysicalDevice physical,
                                                          VkPhysicalDeviceFeatures *features)
{
    instance_of(physical)->next.GetPhysicalDeviceFeatures(physical, features);
    amend_features(physical, features, NULL);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2(VkPhysicalDevice physical,
                                                           VkPhysicalDeviceFeatures2 *features)
{
    atomics_blank_features(features->pNext);
    instance_of(physical)->next.GetPhysicalDeviceFeatures2(physical, features);
    amend_features(physical, &features->features, features->pNext);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2KHR(VkPhysicalDevice physical,
                                                              VkPhysicalDeviceFeatures2 *features)
{
    atomics_blank_features(features->pNext);
    instance_of(physical)->next.GetPhysicalDeviceFeatures2KHR(physical, features);
    amend_features(physical, &features->features, features->pNext);
}

/* ---- vkCreateDevice ---- */

static VkResult refuse(const struct device *device, const char *name, VkResult result)
{
    log_line(device->instance, LEVEL_ERROR, "%s: %s is not offered while emulating 64-bit types",
             device->name, name);
    return result;
}

static VkResult check_request(const struct device *device, const VkDeviceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (extension_is_withheld(&device->plan, info->ppEnabledExtensionNames[i]))
            return refuse(device, info->ppEnabledExtensionNames[i], VK_ERROR_EXTENSION_NOT_PRESENT);
    const char *feature = withheld_request(&device->plan, info->pNext);
    return feature ? refuse(device, feature, VK_ERROR_FEATURE_NOT_PRESENT) : VK_SUCCESS;
}

static VkPhysicalDeviceFeatures *edit_core_features(struct scratch *scratch,
                                                    VkDeviceCreateInfo *info)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    if (chain_find(info->pNext, type)) {
        VkPhysicalDeviceFeatures2 *chained = chain_edit(scratch, &info->pNext, type);
        return chained ? &chained->features : NULL;
    }
    static const VkPhysicalDeviceFeatures none;
    VkPhysicalDeviceFeatures *features = scratch_copy(
        scratch, info->pEnabledFeatures ? info->pEnabledFeatures : &none, 1, sizeof none);
    info->pEnabledFeatures = features;
    return features;
}

VkResult features_translate_request(struct device *device, VkPhysicalDevice physical,
                                    struct scratch *scratch, VkDeviceCreateInfo *info)
{
    const struct plan *plan = &device->plan;
    const struct settings *settings = &device->instance->settings;
    /* Shipped programs use 64-bit types without asking, so what is native is enabled for them. */
    uint32_t wanted = (settings->fp64 == EMULATE_AUTO ? VKREFIT_FEATURE_FLOAT64 : 0) |
                      (settings->int64 == EMULATE_AUTO ? VKREFIT_FEATURE_INT64 : 0);
    uint32_t enabled =
        (plan->native & wanted) | (atomics_built_on(plan) ? VKREFIT_FEATURE_INT64 : 0);
    VkResult result = check_request(device, info);
    if (result != VK_SUCCESS || !(plan->emulated | enabled))
        return result;

    VkPhysicalDeviceFeatures *features = edit_core_features(scratch, info);
    if (!features)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    set_features(features, plan->emulated, VK_FALSE);
    set_features(features, enabled, VK_TRUE);
    if (plan->audits)
        audit_request(device, physical, features);
    return VK_SUCCESS;
}
