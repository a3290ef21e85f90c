#include "float_inputs.h"

#include "log.h"

#include <inttypes.h>

/* ---- What a shader reads ---- */

static uint64_t float_locations(const vkrefit_variable *input)
{
    const vkrefit_type *type = input->type;
    uint64_t count = 1;
    for (; type->kind == VKREFIT_TYPE_ARRAY || type->kind == VKREFIT_TYPE_MATRIX;
         type = type->element)
        count = count < MAX_VERTEX_LOCATIONS ? count * type->count : count;
    const vkrefit_type *scalar = type->kind == VKREFIT_TYPE_VECTOR ? type->element : type;
    if (scalar->kind != VKREFIT_TYPE_FLOAT || scalar->width == 64 ||
        input->location >= MAX_VERTEX_LOCATIONS)
        return 0;
    return (count < MAX_VERTEX_LOCATIONS ? location_bit((uint32_t)count) - 1 : UINT64_MAX)
           << input->location;
}

VkResult float_inputs_of_shader(struct call *call, const struct shader *shader,
                                struct float_inputs *inputs)
{
    *inputs = (struct float_inputs){.shader.hash = shader->hash.low};
    if (shader->stage != VK_SHADER_STAGE_VERTEX_BIT ||
        !(call->device->plan.emulated & VKREFIT_FEATURE_FLOAT64))
        return VK_SUCCESS;
    copy_text(inputs->shader.name, sizeof inputs->shader.name, shader->name);
    vkrefit_reflection *found;
    vkrefit_status status = shader_reflect(call->device, shader, &call->scratch.heap, &found);
    /* Code that this build cannot look into has no doubles, or is refused anyway. */
    inputs->locations =
        found || shader_is_barred(call->device, shader->code, shader->size) ? 0 : UINT64_MAX;
    for (uint32_t i = 0; found && i < found->entry_point_count; i++)
        for (uint32_t k = 0; k < found->entry_points[i]->input_count; k++)
            inputs->locations |= float_locations(found->entry_points[i]->inputs[k]);
    vkrefit_reflection_destroy(found);
    return status == VKREFIT_ERROR_OUT_OF_MEMORY ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS;
}

VkResult float_inputs_of_stages(struct call *call, uint32_t count,
                                const VkPipelineShaderStageCreateInfo *stages,
                                struct float_inputs *inputs)
{
    *inputs = (struct float_inputs){0};
    for (uint32_t i = 0; stages && i < count; i++) {
        struct shader shader;
        if (stages[i].stage == VK_SHADER_STAGE_VERTEX_BIT &&
            call_find_shader(call->device, &stages[i], &shader))
            return float_inputs_of_shader(call, &shader, inputs);
    }
    return VK_SUCCESS;
}

struct double_attributes float_inputs_select(const struct float_inputs *inputs,
                                             const struct double_attributes *attributes)
{
    struct double_attributes selected = {0};
    for (uint32_t i = 0; i < attributes->count; i++)
        if (inputs->locations & location_bit(attributes->items[i].location))
            selected.items[selected.count++] = attributes->items[i];
    return selected;
}

/* ---- Where it cannot be converted ---- */

void float_inputs_warn(const struct device *device, const struct shader_label *shader,
                       const vkrefit_double_attribute *attribute, const char *because)
{
    enum {
        LETTERS_OF_COMPONENT = 3
    };
    bool named = shader->name[0];
    log_line(device->instance, LEVEL_WARN,
             "a vertex shader%s%s%s that reads floats at location %" PRIu32
             " gets wrong values if it is drawn with the VK_FORMAT_%.*s_SFLOAT there, since %s "
             "[shader %s]",
             named ? " \"" : "", shader->name, named ? "\"" : "", attribute->location,
             (int)attribute->components * LETTERS_OF_COMPONENT, "R64G64B64A64", because,
             hash_text(shader->hash).digits);
}

/* Takes over the device's lock, and gives it up before it logs. What it reads is set only once. */
static void warn_of_new_pairs(struct device *device)
{
    struct dynamic_inputs *seen = &device->dynamic_inputs;
    uint64_t fresh = seen->floats & seen->doubles & ~seen->reported;
    seen->reported |= fresh;
    platform_release(&device->lock);
    for (uint32_t location = 0; fresh && location < MAX_VERTEX_LOCATIONS; location++)
        if (fresh & location_bit(location))
            float_inputs_warn(device, &seen->readers[location],
                              &(vkrefit_double_attribute){location, seen->components[location], 0},
                              "vkCmdSetVertexInputEXT sets that too late to convert them; make the "
                              "vertex input part of the pipeline, or read doubles");
}

void float_inputs_note_shader(struct device *device, const struct float_inputs *inputs)
{
    struct dynamic_inputs *seen = &device->dynamic_inputs;
    platform_acquire(&device->lock);
    for (uint32_t location = 0; location < MAX_VERTEX_LOCATIONS; location++)
        if (inputs->locations & ~seen->floats & location_bit(location))
            seen->readers[location] = inputs->shader;
    seen->floats |= inputs->locations;
    warn_of_new_pairs(device);
}

void float_inputs_note_attributes(struct device *device, const struct double_attributes *attributes)
{
    struct dynamic_inputs *seen = &device->dynamic_inputs;
    platform_acquire(&device->lock);
    for (const vkrefit_double_attribute *each = attributes->items;
         each < attributes->items + attributes->count; each++) {
        if (!(seen->doubles & location_bit(each->location)))
            seen->components[each->location] = (uint8_t)each->components;
        seen->doubles |= location_bit(each->location);
    }
    warn_of_new_pairs(device);
}
