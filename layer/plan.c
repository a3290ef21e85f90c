/* What the settings mean for one physical device. */
#include "atomics.h"
#include "driver_target.h"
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
    plan->target = target_of_driver(&all.properties, driver.driverID);
    if (plan->emulated & VKREFIT_FEATURE_FLOAT64)
        plan->barred_modes = float_controls_lacking(&controls);
    atomics_plan(plan, instance, physical, all.properties.apiVersion);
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
static void set_salts(struct plan *plan, const struct settings *settings)
{
    struct settings common = *settings;
    common.fp64 = common.int64 = common.precision = common.cache_mb = common.log = 0;
    memset(&common.shader_precision, 0, sizeof common.shader_precision);
    memset(common.log_file, 0, sizeof common.log_file);
    memset(common.dump_dir, 0, sizeof common.dump_dir);
    struct key salt = key_of_bytes(&common, sizeof common);
    salt = key_extend(salt, &plan->emulated, sizeof plan->emulated);
    salt = extend_by_text(extend_by_text(salt, vkrefit_version()), plan->target->name);
    plan->common_salt = salt;
    if (plan->emulated & VKREFIT_FEATURE_FLOAT64) {
        salt = key_extend(salt, &settings->precision, sizeof settings->precision);
        salt = key_extend(salt, &settings->shader_precision, sizeof settings->shader_precision);
    }
    plan->salt = salt;
}

static bool audits_emulated_doubles(const struct settings *settings)
{
    return settings->audit &&
           (settings->precision != PRECISION_EXACT || settings->shader_precision.count);
}

bool plans_may_use_addresses(const struct settings *settings)
{
    bool may_emulate = settings->fp64 != EMULATE_OFF || settings->int64 != EMULATE_OFF;
    return (may_emulate && settings->compact != COMPACT_NEVER) ||
           (may_emulate && settings->atomics64 == ATOMICS_AUTO) ||
           settings->atomics64 == ATOMICS_ON ||
           (settings->fp64 != EMULATE_OFF && audits_emulated_doubles(settings));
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
    plan.active = plan.barred || settings->fp64 != EMULATE_OFF || settings->optimize ||
                  settings->strip || settings->dump_dir[0];
    if (plan.active)
        plan.barred |= VKREFIT_FEATURE_DOUBLE_FUNCTIONS;
    plan.audits = (plan.emulated & VKREFIT_FEATURE_FLOAT64) && audits_emulated_doubles(settings);
    learn_driver(&plan, instance, physical);
    plan.active |= plan.emulated_atomics != 0;
    set_salts(&plan, settings);
    return plan;
}
