/* The layer's entry in the list of active tools. */
#include "log.h"

/* `vkrefit devices` reads this. */
static void describe_emulation(VkPhysicalDevice physical, char *text, size_t size)
{
    const struct instance *instance = instance_of(physical);
    uint32_t emulated = plan_for(instance, physical).emulated;
    bool int64 = emulated & VKREFIT_FEATURE_INT64;
    if (emulated & VKREFIT_FEATURE_FLOAT64)
        (void)snprintf(text, size, "Emulates shaderFloat64 (%s)%s",
                       settings_precision_name(instance->settings.precision),
                       int64 ? ", shaderInt64" : "");
    else
        copy_text(text, size, int64 ? "Emulates shaderInt64" : "Emulates nothing");
}

static VkResult list_tools(PFN_vkGetPhysicalDeviceToolProperties next, VkPhysicalDevice physical,
                           uint32_t *count, VkPhysicalDeviceToolProperties *tools)
{
    if (tools && !*count)
        return VK_INCOMPLETE;
    uint32_t others = tools ? *count - 1 : 0;
    VkResult result = next(physical, &others, tools ? tools + 1 : NULL);
    *count = others + 1;
    if (tools) {
        copy_text(tools->name, sizeof tools->name, "vkrefit");
        copy_text(tools->version, sizeof tools->version, vkrefit_version());
        describe_emulation(physical, tools->description, sizeof tools->description);
        copy_text(tools->layer, sizeof tools->layer, LAYER_NAME);
        tools->purposes =
            VK_TOOL_PURPOSE_ADDITIONAL_FEATURES_BIT | VK_TOOL_PURPOSE_MODIFYING_FEATURES_BIT;
    }
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetPhysicalDeviceToolProperties(
    VkPhysicalDevice physical, uint32_t *count, VkPhysicalDeviceToolProperties *tools)
{
    return list_tools(instance_of(physical)->next.GetPhysicalDeviceToolProperties, physical, count,
                      tools);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_GetPhysicalDeviceToolPropertiesEXT(
    VkPhysicalDevice physical, uint32_t *count, VkPhysicalDeviceToolProperties *tools)
{
    return list_tools(instance_of(physical)->next.GetPhysicalDeviceToolPropertiesEXT, physical,
                      count, tools);
}
