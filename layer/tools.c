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

static void describe(VkPhysicalDevice physical, VkPhysicalDeviceToolProperties *tool)
{
    copy_text(tool->name, sizeof tool->name, "vkrefit");
    copy_text(tool->version, sizeof tool->version, vkrefit_version());
    describe_emulation(physical, tool->description, sizeof tool->description);
    copy_text(tool->layer, sizeof tool->layer, LAYER_NAME);
    tool->purposes =
        VK_TOOL_PURPOSE_ADDITIONAL_FEATURES_BIT | VK_TOOL_PURPOSE_MODIFYING_FEATURES_BIT;
}

/* Those below are offered exactly the room that they fill, and never none: some leave the count as
 * it came, and some write a tool whatever it is. */
static VkResult list_tools(PFN_vkGetPhysicalDeviceToolProperties next, VkPhysicalDevice physical,
                           uint32_t *count, VkPhysicalDeviceToolProperties *tools)
{
    uint32_t others = 0;
    VkResult result = next(physical, &others, NULL);
    if (result < VK_SUCCESS)
        return result;
    if (!tools || *count > others)
        *count = others + 1;
    if (tools && *count)
        describe(physical, tools);
    if (tools && *count > 1)
        result = next(physical, &(uint32_t){*count - 1}, tools + 1);
    return result < VK_SUCCESS ? result : *count <= others ? VK_INCOMPLETE : VK_SUCCESS;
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
