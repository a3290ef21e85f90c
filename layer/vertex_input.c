#include "vertex_input.h"

#include "chain.h"
#include "float_inputs.h"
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

/* By location: where the third and fourth component of a wide attribute go, or VKREFIT_ABSENT. */
struct second_locations {
    uint32_t of[MAX_VERTEX_LOCATIONS];
};

/* That is the next location, where a shader of 64-bit inputs has them. If another attribute is
 * there, the shader reads either two components or floats, and for floats the last free one serves.
 * No shader is needed to tell, so that a library of vertex input can be made alone. */
static struct second_locations place_second_halves(const struct device *device,
                                                   const struct attributes *list)
{
    uint64_t taken = 0, wide = 0, doubles = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        VkVertexInputAttributeDescription attribute = attribute_at(list, i);
        uint64_t bit = location_bit(attribute.location);
        taken |= bit;
        wide |= emulated_components(device->plan.emulated, attribute.format) > 2 ? bit : 0;
        doubles |= emulated_components(VKREFIT_FEATURE_FLOAT64, attribute.format) ? bit : 0;
    }
    const uint64_t unused = (location_bit(device->max_attributes) - 1) & ~taken;
    uint64_t spare = unused & ~(wide << 1);
    struct second_locations seconds;
    for (uint32_t location = 0; location < MAX_VERTEX_LOCATIONS; location++) {
        uint64_t bit = wide & location_bit(location);
        uint32_t *second = &seconds.of[location];
        *second = (bit << 1 & unused) ? location + 1 : VKREFIT_ABSENT;
        if (*second == VKREFIT_ABSENT && (bit & doubles) && spare) {
            *second = MAX_VERTEX_LOCATIONS - 1 - (uint32_t)__builtin_clzll(spare);
            spare &= ~location_bit(*second);
        }
    }
    return seconds;
}

static struct double_attributes doubles_in(const struct device *device,
                                           const struct attributes *list)
{
    uint32_t components[MAX_VERTEX_LOCATIONS] = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        VkVertexInputAttributeDescription attribute = attribute_at(list, i);
        if (location_bit(attribute.location))
            components[attribute.location] = emulated_components(
                device->plan.emulated & VKREFIT_FEATURE_FLOAT64, attribute.format);
    }
    const struct second_locations seconds = place_second_halves(device, list);
    struct double_attributes doubles = {0};
    for (uint32_t location = 0; location < MAX_VERTEX_LOCATIONS; location++)
        if (components[location])
            doubles.items[doubles.count++] =
                (vkrefit_double_attribute){location, components[location], seconds.of[location]};
    return doubles;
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
    const struct second_locations seconds = place_second_halves(device, list);
    char *end = output;
    for (uint32_t i = 0; i < list->count; i++) {
        VkVertexInputAttributeDescription attribute = attribute_at(list, i);
        uint32_t components = emulated_components(device->plan.emulated, attribute.format);
        if (components)
            attribute.format = words_for(components);
        end = append(end, list, i, attribute);
        const uint32_t first = attribute.location;
        if (!location_bit(first) || seconds.of[first] == VKREFIT_ABSENT)
            continue;
        attribute.location = seconds.of[first];
        attribute.offset += LOCATION_BYTES;
        attribute.format = words_for(components - 2);
        end = append(end, list, i, attribute);
        if (attribute.offset > device->max_attribute_offset)
            log_line(device->instance, LEVEL_WARN,
                     "the second half of the vertex attribute at location %" PRIu32
                     " lies past maxVertexInputAttributeOffset",
                     first);
    }
    return (uint32_t)((size_t)(end - (char *)output) / list->item_size);
}

static struct attributes list_of(const VkPipelineVertexInputStateCreateInfo *state)
{
    return (struct attributes){state ? state->pVertexAttributeDescriptions : NULL,
                               state ? state->vertexAttributeDescriptionCount : 0,
                               sizeof(VkVertexInputAttributeDescription), 0};
}

struct double_attributes vertex_input_doubles(const struct device *device,
                                              const VkPipelineVertexInputStateCreateInfo *state)
{
    struct attributes list = list_of(state);
    return doubles_in(device, &list);
}

VkResult vertex_input_prepare(struct call *call, const VkPipelineVertexInputStateCreateInfo **state)
{
    struct attributes list = list_of(*state);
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
    struct device *device = device_of(commands);
    struct attributes list = {attributes, count, sizeof *attributes,
                              offsetof(VkVertexInputAttributeDescription2EXT, location)};
    if (!has_emulated(device, &list)) {
        device->next.CmdSetVertexInputEXT(commands, binding_count, bindings, count, attributes);
        return;
    }
    const struct double_attributes doubles = doubles_in(device, &list);
    float_inputs_note_attributes(device, &doubles);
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
