/* VK_EXT_shader_module_identifier. */
#include "modules.h"

#include <string.h>

/* The driver's identifier would name a placeholder, or code that no pipeline is made from. */
static void give_identifier(struct key hash, VkShaderModuleIdentifierEXT *identifier)
{
    identifier->identifierSize = sizeof hash;
    memcpy(identifier->identifier, &hash, sizeof hash);
}

VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleIdentifierEXT(
    VkDevice device, VkShaderModule module, VkShaderModuleIdentifierEXT *identifier)
{
    struct shader shader = {0};
    module_describe(device_of(device), module, &shader);
    give_identifier(shader.hash, identifier);
}

VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice device, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *identifier)
{
    (void)device;
    give_identifier(key_of_bytes(info->pCode, info->codeSize), identifier);
}
