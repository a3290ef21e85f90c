#include "float_inputs.h"

#ifdef VK_EXT_shader_object

static VkResult prepare(struct call *call, VkShaderCreateInfoEXT *info)
{
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT)
        return VK_SUCCESS;
    struct shader shader = call_inline_shader(info->pCode, info->codeSize, info->pNext);
    shader.stage = info->stage;
    shader.entry_point = info->pName;
    shader.specialization = info->pSpecializationInfo;
    shader.may_be_saved = true;
    struct float_inputs floats;
    VkResult result = float_inputs_of_shader(call, &shader, &floats);
    if (result != VK_SUCCESS)
        return result;
    float_inputs_note_shader(call->device, &floats);
    const struct rewritten *rewritten;
    result = call_rewrite(call, &shader, &rewritten);
    if (rewritten) {
        info->pCode = rewritten->code;
        info->codeSize = rewritten->size;
        info->pSpecializationInfo = NULL;
    }
    return result == VK_ERROR_UNKNOWN ? VK_ERROR_INITIALIZATION_FAILED : result;
}

static bool is_linked(const VkShaderCreateInfoEXT *infos, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (infos[i].flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT)
            return true;
    return false;
}

/* Applications find the shader at fault as the first null handle, so those before it are created;
 * but linked shaders come all or none. */
VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *shaders)
{
    struct device *device = device_of(handle);
    struct call *call = call_begin(device, allocator);
    VkShaderCreateInfoEXT *copies =
        call ? scratch_copy(&call->scratch, infos, count, sizeof *infos) : NULL;
    VkResult result = copies ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    uint32_t ready = 0;
    while (result == VK_SUCCESS && ready < count) {
        result = prepare(call, &copies[ready]);
        ready += result == VK_SUCCESS;
    }
    if (ready < count && is_linked(infos, count))
        ready = 0;

    for (uint32_t i = ready; i < count; i++)
        shaders[i] = VK_NULL_HANDLE;
    VkResult below =
        ready ? device->next.CreateShadersEXT(handle, ready, copies, allocator, shaders) : result;
    call_end(call);
    return below == VK_SUCCESS ? result : below;
}

#endif
