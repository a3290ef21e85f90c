/* What the settings mean for one physical device. */
#include "float_controls.h"

#include <string.h>

/* The chain stays as it is on a device that can only be asked in the way of Vulkan 1.0. */
static void ask_properties(const struct instance *instance, VkPhysicalDevice physical,
                           VkPhysicalDeviceProperties2 *all)
{
    instance->next.GetPhysicalDeviceProperties(physical, &all->properties);
    if (instance->api_version >= VK_API_VERSION_1_1 &&
        all->properties.apiVersion >= VK_API_VERSION_1_1)
        instance->next.GetPhysicalDeviceProperties2(physical, all);
    else if (instance->has_chained_queries && instance->next.GetPhysicalDeviceProperties2KHR)
        instance->next.GetPhysicalDeviceProperties2KHR(physical, all);
}

static void learn_driver(struct plan *plan, const struct instance *instance,
                         VkPhysicalDevice physical)
{
    VkPhysicalDeviceFloatControlsProperties controls = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, .pNext = &controls};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    ask_properties(instance, physical, &all);
    plan->target = vkrefit_target_for(&(vkrefit_driver){
        .struct_size = sizeof(vkrefit_driver),
        .device_name = all.properties.deviceName,
        .vendor_id = all.properties.vendorID,
        .driver_version = all.properties.driverVersion,
        .driver_id = driver.driverID,
    });
    if (plan->emulated & VKREFIT_FEATURE_FLOAT64)
        plan->barred_modes = float_controls_lacking(&controls);
}

static uint32_t emulated_bit(uint32_t setting, uint32_t native, vkrefit_feature feature)
{
    return setting == EMULATE_FORCE || (setting == EMULATE_AUTO && !(native & feature)) ? feature
                                                                                        : 0;
}

static struct key extend_by_text(struct key key, const char *text)
{
    return key_extend(key, text, strlen(text));
}

/* A setting counts unless it is named here, so that a new one cannot be forgotten. */
static struct key salt_of(const struct plan *plan, struct settings settings)
{
    settings.fp64 = settings.int64 = settings.cache_mb = settings.log = 0;
    memset(settings.log_file, 0, sizeof settings.log_file);
    memset(settings.dump_dir, 0, sizeof settings.dump_dir);
    if (!(plan->emulated & VKREFIT_FEATURE_FLOAT64))
        settings.precision = 0;
    struct key salt = key_of_bytes(&settings, sizeof settings);
    salt = key_extend(salt, &plan->emulated, sizeof plan->emulated);
    return extend_by_text(extend_by_text(salt, vkrefit_version()), plan->target->name);
}

struct plan plan_for(const struct instance *instance, VkPhysicalDevice physical)
{
    struct plan plan = {.target = vkrefit_target_for(NULL)};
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
    learn_driver(&plan, instance, physical);
    plan.salt = salt_of(&plan, *settings);
    return plan;
}
