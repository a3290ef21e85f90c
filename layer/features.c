/* The features that a physical device seems to have, and those that the driver is asked for. */
#include "chain.h"
#include "log.h"

#include <string.h>

static uint32_t emulated_bit(uint32_t setting, uint32_t native, vkrefit_feature feature)
{
    return setting == EMULATE_FORCE || (setting == EMULATE_AUTO && !(native & feature)) ? feature
                                                                                        : 0;
}

struct plan plan_for(const struct instance *instance, VkPhysicalDevice physical)
{
    struct plan plan = {0};
    if (instance->disabled)
        return plan;
    const struct settings *settings = &instance->settings;
    VkPhysicalDeviceFeatures features;
    instance->next.GetPhysicalDeviceFeatures(physical, &features);
    plan.native = (features.shaderFloat64 ? VKREFIT_FEATURE_FLOAT64 : 0) |
                  (features.shaderInt64 ? VKREFIT_FEATURE_INT64 : 0);
    plan.emulated = emulated_bit(settings->fp64, plan.native, VKREFIT_FEATURE_FLOAT64) |
                    emulated_bit(settings->int64, plan.native, VKREFIT_FEATURE_INT64);
    plan.barred = plan.emulated | (~plan.native & VKREFIT_FEATURE_FLOAT64);
    plan.active = plan.barred || settings->optimize || settings->strip || settings->dump_dir[0];

    const uint32_t choices[] = {
        plan.emulated,
        plan.emulated & VKREFIT_FEATURE_FLOAT64 ? settings->precision : 0,
        settings->optimize,
        settings->strip,
    };
    const char *version = vkrefit_version();
    plan.salt = key_extend(key_of_bytes(version, strlen(version)), choices, sizeof choices);
    return plan;
}

static void set_features(VkPhysicalDeviceFeatures *features, uint32_t bits, VkBool32 value)
{
    if (bits & VKREFIT_FEATURE_FLOAT64)
        features->shaderFloat64 = value;
    if (bits & VKREFIT_FEATURE_INT64)
        features->shaderInt64 = value;
}

/* The feature's place in the chain, if it is there and the plan withholds it. */
static VkBool32 *find_withheld(const struct plan *plan, const struct withheld_feature *feature,
                               const void *chain)
{
    char *structure = feature->when & plan->emulated ? chain_find(chain, feature->structure) : NULL;
    return structure ? (VkBool32 *)(structure + feature->offset) : NULL;
}

/* ---- Queries ---- */

static void amend_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *core, void *chain)
{
    struct plan plan = plan_for(instance_of(physical), physical);
    set_features(core, plan.emulated, VK_TRUE);
    for (const struct withheld_feature *f = registry_withheld_features; f->name; f++) {
        VkBool32 *value = find_withheld(&plan, f, chain);
        if (value)
            *value = VK_FALSE;
    }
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
    instance_of(physical)->next.GetPhysicalDeviceFeatures2(physical, features);
    amend_features(physical, &features->features, features->pNext);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFeatures2KHR(VkPhysicalDevice physical,
                                                              VkPhysicalDeviceFeatures2 *features)
{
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
    for (const struct withheld_feature *f = registry_withheld_features; f->name; f++) {
        const VkBool32 *value = find_withheld(&device->plan, f, info->pNext);
        if (value && *value)
            return refuse(device, f->name, VK_ERROR_FEATURE_NOT_PRESENT);
    }
    return VK_SUCCESS;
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

VkResult features_translate_request(const struct device *device, struct scratch *scratch,
                                    VkDeviceCreateInfo *info)
{
    const struct plan *plan = &device->plan;
    const struct settings *settings = &device->instance->settings;
    /* Shipped programs use 64-bit types without asking, so what is native is enabled for them. */
    uint32_t wanted = (settings->fp64 == EMULATE_AUTO ? VKREFIT_FEATURE_FLOAT64 : 0) |
                      (settings->int64 == EMULATE_AUTO ? VKREFIT_FEATURE_INT64 : 0);
    uint32_t enabled = plan->native & wanted;
    VkResult result = check_request(device, info);
    if (result != VK_SUCCESS || !(plan->emulated | enabled))
        return result;

    VkPhysicalDeviceFeatures *features = edit_core_features(scratch, info);
    if (!features)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    set_features(features, plan->emulated, VK_FALSE);
    set_features(features, enabled, VK_TRUE);
    return VK_SUCCESS;
}
