#include "vertex_input.h"

#include "chain.h"
#include "log.h"

#include <inttypes.h>
#include <string.h>

enum {
    LOCATION_BYTES = 16,
    STACK_ATTRIBUTES = 64,
};

/* How many components the format has if it is one that is emulated, else 0. The twelve formats are
 * numbered by size, and then as UINT, SINT, SFLOAT. */
static uint32_t emulated_components(uint32_t emulated, VkFormat format)
{
    if (format < VK_FORMAT_R64_UINT || format > VK_FORMAT_R64G64B64A64_SFLOAT)
        return 0;
    uint32_t index = format - VK_FORMAT_R64_UINT;
    uint32_t feature = index % 3 == 2 ? VKREFIT_FEATURE_FLOAT64 : VKREFIT_FEATURE_INT64;
    return emulated & feature ? index / 3 + 1 : 0;
}

/* ---- Queries ---- */

/* Both formats that stand in are mandatory for vertex buffers. */
static void amend_format(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *core,
                         void *chain)
{
    if (!emulated_components(UINT32_MAX, format) ||
        !emulated_components(plan_for(instance_of(physical), physical).emulated, format))
        return;
    const VkFormatFeatureFlags atomics = VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT |
                                         VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT;
    core->linearTilingFeatures &= ~atomics;
    core->optimalTilingFeatures &= ~atomics;
    core->bufferFeatures = (core->bufferFeatures & ~atomics) | VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    VkFormatProperties3 *wide = chain_find(chain, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
    if (wide) {
        wide->linearTilingFeatures &= ~(VkFlags64)atomics;
        wide->optimalTilingFeatures &= ~(VkFlags64)atomics;
        wide->bufferFeatures &= ~(VkFlags64)atomics;
        wide->bufferFeatures |= VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    }
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFormatProperties(VkPhysicalDevice physical,
                                                                  VkFormat format,
                                                                  VkFormatProperties *properties)
{
    instance_of(physical)->next.GetPhysicalDeviceFormatProperties(physical, format, properties);
    amend_format(physical, format, properties, NULL);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical,
                                                                   VkFormat format,
                                                                   VkFormatProperties2 *properties)
{
    instance_of(physical)->next.GetPhysicalDeviceFormatProperties2(physical, format, properties);
    amend_format(physical, format, &properties->formatProperties, properties->pNext);
}

VKAPI_ATTR void VKAPI_CALL hook_GetPhysicalDeviceFormatProperties2KHR(
    VkPhysicalDevice physical, VkFormat format, VkFormatProperties2 *properties)
{
    instance_of(physical)->next.GetPhysicalDeviceFormatProperties2KHR(physical, format, properties);
    amend_format(physical, format, &properties->formatProperties, properties->pNext);
}

/* ---- Attributes ---- */

/* A list of either of Vulkan's attribute structures; the later one ends with the earlier's members.
 */
struct attributes {
    const void *items;
    uint32_t count;
    size_t item_size, members_offset;
};

static VkVertexInputAttributeDescription attribute_at(const struct attributes *list, uint32_t i)
{
    VkVertexInputAttributeDescription attribute;
    memcpy(&attribute, (const char *)list->items + i * list->item_size + list->members_offset,
           sizeof attribute);
    return attribute;
}

static bool has_emulated(const struct device *device, const struct attributes *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (emulated_components(device->plan.emulated, attribute_at(list, i).format))
            return true;
    return false;
}

/* A shader that reads only the first half of a wide format leaves the next location to others. */
static bool is_free(const struct device *device, const struct attributes *list, uint32_t location)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (attribute_at(list, i).location == location)
            return false;
    return location < device->max_attributes;
}

static VkFormat words_for(uint32_t components)
{
    return components == 1 ? VK_FORMAT_R32G32_UINT : VK_FORMAT_R32G32B32A32_UINT;
}

static char *append(char *end, const struct attributes *list, uint32_t original,
                    VkVertexInputAttributeDescription attribute)
{
    memcpy(end, (const char *)list->items + original * list->item_size, list->members_offset);
    memcpy(end + list->members_offset, &attribute, sizeof attribute);
    return end + list->item_size;
}

/* `output` has room for twice the list. Returns how many it holds. */
static uint32_t translate(const struct device *device, const struct attributes *list, void *output)
{
    char *end = output;
    for (uint32_t i = 0; i < list->count; i++) {
        VkVertexInputAttributeDescription attribute = attribute_at(list, i);
        uint32_t components = emulated_components(device->plan.emulated, attribute.format);
        if (components)
            attribute.format = words_for(components);
        end = append(end, list, i, attribute);
        if (components <= 2 || !is_free(device, list, attribute.location + 1))
            continue;
        attribute.location++;
        attribute.offset += LOCATION_BYTES;
        attribute.format = words_for(components - 2);
        end = append(end, list, i, attribute);
        if (attribute.offset > device->max_attribute_offset)
            log_line(device->instance, LEVEL_WARN,
                     "the second half of the vertex attribute at location %" PRIu32
                     " lies past maxVertexInputAttributeOffset",
                     attribute.location - 1);
    }
    return (uint32_t)((size_t)(end - (char *)output) / list->item_size);
}

VkResult vertex_input_prepare(struct call *call, const VkPipelineVertexInputStateCreateInfo **state)
{
    if (!call->device->plan.emulated || !*state)
        return VK_SUCCESS;
    struct attributes list = {(*state)->pVertexAttributeDescriptions,
                              (*state)->vertexAttributeDescriptionCount,
                              sizeof(VkVertexInputAttributeDescription), 0};
    if (!has_emulated(call->device, &list))
        return VK_SUCCESS;
    VkPipelineVertexInputStateCreateInfo *copy =
        scratch_copy(&call->scratch, *state, 1, sizeof *copy);
    void *output = scratch_allocate(&call->scratch, list.count, 2 * list.item_size);
    if (!copy || !output)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    copy->vertexAttributeDescriptionCount = translate(call->device, &list, output);
    copy->pVertexAttributeDescriptions = output;
    *state = copy;
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL
hook_CmdSetVertexInputEXT(VkCommandBuffer commands, uint32_t binding_count,
                          const VkVertexInputBindingDescription2EXT *bindings, uint32_t count,
                          const VkVertexInputAttributeDescription2EXT *attributes)
{
    const struct device *device = device_of(commands);
    struct attributes list = {attributes, count, sizeof *attributes,
                              offsetof(VkVertexInputAttributeDescription2EXT, location)};
    if (!has_emulated(device, &list)) {
        device->next.CmdSetVertexInputEXT(commands, binding_count, bindings, count, attributes);
        return;
    }
    VkVertexInputAttributeDescription2EXT stack[2 * STACK_ATTRIBUTES];
    struct scratch scratch = {
        .heap = heap_select(NULL, &device->heap, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND)};
    void *output =
        count <= STACK_ATTRIBUTES ? stack : scratch_allocate(&scratch, count, 2 * list.item_size);
    if (output)
        device->next.CmdSetVertexInputEXT(commands, binding_count, bindings,
                                          translate(device, &list, output), output);
    else
        log_line(device->instance, LEVEL_ERROR, "out of memory in vkCmdSetVertexInputEXT");
    scratch_release(&scratch);
}
