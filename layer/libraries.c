#include "libraries.h"

#include "chain.h"
#include "handles.h"

#include <string.h>

#define LINKED VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR

struct library {
    struct handle_node handle;
    bool is_dynamic;
    struct float_inputs floats;
    uint32_t twin_count;
    struct twin {
        struct key attributes; /* those that the shader reads as floats */
        VkPipeline handle;
    } twins[MAX_LIBRARY_INPUTS];
    uint32_t double_count;
    vkrefit_double_attribute doubles[];
};

static struct key key_of_attributes(const struct double_attributes *attributes)
{
    return key_of_bytes(attributes->items, attributes->count * sizeof *attributes->items);
}

/* It lasts, as the application may not destroy a library while it links it. */
static const struct library *find(struct device *device, VkPipeline handle)
{
    platform_acquire(&device->lock);
    const struct library *library =
        table_find(&device->libraries, key_of_handle(HANDLE_BITS(handle)));
    platform_release(&device->lock);
    return library;
}

static const struct twin *find_twin(const struct library *library,
                                    const struct double_attributes *selected)
{
    struct key key = key_of_attributes(selected);
    for (const struct twin *twin = library->twins; twin < library->twins + library->twin_count;
         twin++)
        if (twin->attributes.low == key.low && twin->attributes.high == key.high)
            return twin;
    return NULL;
}

/* ---- Linking ---- */

void libraries_collect(struct device *device, const VkGraphicsPipelineCreateInfo *info,
                       struct vertex_parts *parts)
{
    const VkPipelineLibraryCreateInfoKHR *linked = chain_find(info->pNext, LINKED);
    for (uint32_t i = 0; linked && i < linked->libraryCount; i++) {
        const struct library *library = find(device, linked->pLibraries[i]);
        if (library && library->floats.locations) {
            parts->floats = library->floats;
        } else if (library) {
            parts->has_input = true;
            parts->is_dynamic = library->is_dynamic;
            parts->doubles.count = library->double_count;
            memcpy(parts->doubles.items, library->doubles,
                   library->double_count * sizeof *library->doubles);
        }
    }
}

static VkResult replace(struct call *call, VkGraphicsPipelineCreateInfo *info, uint32_t index,
                        VkPipeline twin)
{
    VkPipelineLibraryCreateInfoKHR *linked = chain_edit(&call->scratch, &info->pNext, LINKED);
    VkPipeline *handles =
        linked ? (VkPipeline *)scratch_copy(&call->scratch, (const void *)linked->pLibraries,
                                            linked->libraryCount, sizeof(VkPipeline))
               : NULL;
    if (!handles)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    handles[index] = twin;
    linked->pLibraries = handles;
    return VK_SUCCESS;
}

VkResult libraries_link_twin(struct call *call, VkGraphicsPipelineCreateInfo *info,
                             const struct double_attributes *attributes, bool is_twin)
{
    const VkPipelineLibraryCreateInfoKHR *linked = chain_find(info->pNext, LINKED);
    for (uint32_t i = 0; linked && i < linked->libraryCount; i++) {
        const struct library *library = find(call->device, linked->pLibraries[i]);
        if (!library)
            continue;
        const struct double_attributes selected = float_inputs_select(&library->floats, attributes);
        const struct twin *twin = selected.count ? find_twin(library, &selected) : NULL;
        if (twin)
            return replace(call, info, i, twin->handle);
        if (selected.count && is_twin)
            return VK_ERROR_UNKNOWN;
        for (uint32_t k = 0; k < selected.count; k++)
            float_inputs_warn(call->device, &library->floats.shader, &selected.items[k],
                              "its library was not compiled for that; create the vertex input "
                              "library first, or read doubles");
    }
    return VK_SUCCESS;
}

/* ---- Creating and destroying ---- */

static void note_input(struct device *device, const struct double_attributes *attributes)
{
    platform_acquire(&device->lock);
    uint32_t at = 0;
    while (at < device->library_input_count &&
           memcmp(&device->library_inputs[at], attributes, sizeof *attributes) != 0)
        at++;
    if (at == device->library_input_count && at < MAX_LIBRARY_INPUTS)
        device->library_inputs[device->library_input_count++] = *attributes;
    platform_release(&device->lock);
}

static void make_twins(struct device *device, struct library *library, twin_maker *make_twin,
                       void *user)
{
    platform_acquire(&device->lock);
    uint32_t count = device->library_input_count; /* those below it never change */
    platform_release(&device->lock);
    for (uint32_t i = 0; i < count; i++) {
        const struct double_attributes selected =
            float_inputs_select(&library->floats, &device->library_inputs[i]);
        VkPipeline handle = selected.count && !find_twin(library, &selected)
                                ? make_twin(user, &selected)
                                : VK_NULL_HANDLE;
        if (handle)
            library->twins[library->twin_count++] =
                (struct twin){key_of_attributes(&selected), handle};
    }
}

static void free_library(struct device *device, struct library *library)
{
    for (uint32_t i = 0; i < library->twin_count; i++)
        device->next.DestroyPipeline(device->handle, library->twins[i].handle, NULL);
    heap_release(&device->heap, library);
}

VkResult library_remember(struct device *device, VkPipeline handle,
                          const struct vertex_parts *parts, twin_maker *make_twin, void *user)
{
    /* An input without doubles counts too: a library that links it must get no twins. */
    if (!(device->plan.emulated & VKREFIT_FEATURE_FLOAT64) ||
        (!parts->has_input && !parts->floats.locations))
        return VK_SUCCESS;
    size_t size = parts->doubles.count * sizeof *parts->doubles.items;
    struct library *library = heap_allocate(&device->heap, sizeof *library + size);
    if (!library)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *library =
        (struct library){.is_dynamic = parts->is_dynamic, .double_count = parts->doubles.count};
    memcpy(library->doubles, parts->doubles.items, size);
    if (parts->doubles.count)
        note_input(device, &parts->doubles);
    if (!parts->has_input) {
        library->floats = parts->floats;
        make_twins(device, library, make_twin, user);
    }
    if (!handle_created(device, &device->libraries, HANDLE_BITS(handle), &library->handle))
        free_library(device, library);
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyPipeline(VkDevice handle, VkPipeline pipeline,
                                                const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    struct library *library = handle_destroyed(device, &device->libraries, HANDLE_BITS(pipeline));
    if (library)
        free_library(device, library);
    device->next.DestroyPipeline(handle, pipeline, allocator);
}

void libraries_forget_all(struct device *device)
{
    for (struct table_node *node = table_drain(&device->libraries, &device->heap), *next; node;
         node = next) {
        next = node->next;
        free_library(device, (struct library *)node);
    }
}
