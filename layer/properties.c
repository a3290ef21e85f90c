/* The properties of a physical device that rewriting changes. */
#include "chain.h"
#include "float_controls.h"
#include "withheld.h"

/* What an application has saved under other settings must not pass for valid. Pipeline caches need
 * no such care: the driver keys them on the rewritten code. */
static void salt_uuids(void *chain, struct key salt)
{
    VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT *identifiers = chain_find(
        chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT);
    if (identifiers)
        key_salt(salt, identifiers->shaderModuleIdentifierAlgorithmUUID, VK_UUID_SIZE);
#ifdef VK_EXT_shader_object
    VkPhysicalDeviceShaderObjectPropertiesEXT *objects =
        chain_find(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT);
    if (objects)
        key_salt(salt, objects->shaderBinaryUUID, VK_UUID_SIZE);
#endif
}

static void amend_properties(VkPhysicalDevice physical, void *chain)
{
    const struct instance *instance = instance_of(physical);
    struct plan plan = plan_for(instance, physical);
    withheld_clear(&plan, chain);
    if (plan.emulated & VKREFIT_FEATURE_FLOAT64)
        float_controls_amend(chain, &instance->settings);
    if (plan.active)
        salt_uuids(chain, plan.salt);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceProperties2(
    VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties)
{
    instance_of(physical)->next.GetPhysicalDeviceProperties2(physical, properties);
    amend_properties(physical, properties->pNext);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceProperties2KHR(
    VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties)
{
    instance_of(physical)->next.GetPhysicalDeviceProperties2KHR(physical, properties);
    amend_properties(physical, properties->pNext);
}
