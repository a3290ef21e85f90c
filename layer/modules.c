#include "modules.h"

#include "handles.h"
#include "log.h"

#include <inttypes.h>
#include <string.h>

/* Code, stored once however many modules have it. */
struct source {
    struct table_node node; /* keyed on the code */
    uint32_t modules;
    _Atomic(vkrefit_module *) parsed;
    size_t size;
    uint32_t code[];
};

struct module {
    struct handle_node handle;
    struct source *source;
    char *name;
};

/* ---- Sources ---- */

/* Takes a reference to the known source of that hash; failing that, makes `fresh` known. */
static struct source *share_source(struct device *device, struct key hash, struct source *fresh)
{
    platform_acquire(&device->lock);
    struct source *source = table_find(&device->sources, hash);
    if (!source && fresh) {
        source = fresh;
        table_insert(&device->sources, &source->node, &device->heap);
    }
    if (source)
        source->modules++;
    platform_release(&device->lock);
    return source;
}

static struct source *acquire_source(struct device *device, const void *code, size_t size)
{
    struct key hash = key_of_bytes(code, size);
    struct source *source = share_source(device, hash, NULL);
    struct source *fresh = source ? NULL : heap_allocate(&device->heap, sizeof *fresh + size);
    if (!fresh)
        return source;
    *fresh = (struct source){.node.key = hash, .size = size};
    if (size)
        memcpy(fresh->code, code, size);
    source = share_source(device, hash, fresh);
    if (source != fresh)
        heap_release(&device->heap, fresh);
    return source;
}

static void release_source(struct device *device, struct source *source)
{
    platform_acquire(&device->lock);
    bool last = --source->modules == 0;
    if (last)
        table_remove(&device->sources, source->node.key);
    platform_release(&device->lock);
    if (last) {
        vkrefit_module_destroy(source->parsed);
        heap_release(&device->heap, source);
    }
}

/* ---- Modules ---- */

static void free_module(struct device *device, struct module *module)
{
    if (module->source)
        release_source(device, module->source);
    heap_release(&device->heap, module->name);
    heap_release(&device->heap, module);
}

/* Code that the driver must not see cannot be rewritten yet, for want of its constants. An empty
 * shader holds its place; its entry point is named after the code, so that no two share a handle
 * and no pipeline can run one by accident. */
static VkResult create_placeholder(const struct device *device, VkShaderModuleCreateInfo info,
                                   struct key hash, const VkAllocationCallbacks *allocator,
                                   VkShaderModule *handle)
{
    enum {
        NAME_WORD = 13,
        NAME_WORDS = 9,
    };
    // clang-format off
    uint32_t code[] = {
        0x07230203, 0x00010000, 0, 5, 0,               /* SPIR-V 1.0, IDs below 5 */
        2 << 16 | 17, 1,                               /* OpCapability Shader */
        3 << 16 | 14, 0, 1,                            /* OpMemoryModel Logical GLSL450 */
        12 << 16 | 15, 5, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, /* OpEntryPoint GLCompute %1 NAME */
        6 << 16 | 16, 1, 17, 1, 1, 1,                  /* OpExecutionMode %1 LocalSize 1 1 1 */
        2 << 16 | 19, 2,                               /* %2 = OpTypeVoid */
        3 << 16 | 33, 3, 2,                            /* %3 = OpTypeFunction %2 */
        5 << 16 | 54, 2, 1, 0, 3,                      /* %1 = OpFunction %2 None %3 */
        2 << 16 | 248, 4,                              /* %4 = OpLabel */
        1 << 16 | 253,                                 /* OpReturn */
        1 << 16 | 56,                                  /* OpFunctionEnd */
    };
    // clang-format on
    (void)snprintf((char *)&code[NAME_WORD], NAME_WORDS * sizeof *code, "%016" PRIx64 "%016" PRIx64,
                   hash.low, hash.high);
    info.pCode = code;
    info.codeSize = sizeof code;
    return device->next.CreateShaderModule(device->handle, &info, allocator, handle);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShaderModule(VkDevice device_handle,
                                                       const VkShaderModuleCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderModule *handle)
{
    struct device *device = device_of(device_handle);
    struct module *module = heap_allocate(&device->heap, sizeof *module);
    if (!module)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *module = (struct module){.source = acquire_source(device, info->pCode, info->codeSize)};
    VkResult result;
    if (!module->source)
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    else if (shader_is_barred(device, info->pCode, info->codeSize))
        result = create_placeholder(device, *info, module->source->node.key, allocator, handle);
    else
        result = device->next.CreateShaderModule(device_handle, info, allocator, handle);
    if (result != VK_SUCCESS ||
        !handle_created(device, &device->modules, HANDLE_BITS(*handle), &module->handle))
        free_module(device, module);
    return result;
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyShaderModule(VkDevice device_handle, VkShaderModule handle,
                                                    const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(device_handle);
    struct module *module = handle_destroyed(device, &device->modules, HANDLE_BITS(handle));
    if (module)
        free_module(device, module);
    device->next.DestroyShaderModule(device_handle, handle, allocator);
}

bool module_describe(struct device *device, VkShaderModule handle, struct shader *shader)
{
    platform_acquire(&device->lock);
    const struct module *module = table_find(&device->modules, key_of_handle(HANDLE_BITS(handle)));
    if (module) {
        shader->code = module->source->code;
        shader->size = module->source->size;
        shader->hash = module->source->node.key;
        shader->parsed = &module->source->parsed;
        shader->module = handle;
        copy_text(shader->name, sizeof shader->name, module->name);
    }
    platform_release(&device->lock);
    return module != NULL;
}

void modules_forget_all(struct device *device)
{
    for (struct table_node *node = table_drain(&device->modules, &device->heap), *next; node;
         node = next) {
        next = node->next;
        free_module(device, (struct module *)node);
    }
    table_drain(&device->sources, &device->heap);
}

/* ---- Names ---- */

/* Without memory, the layer's own messages lack the name; the driver still gets it. */
static void rename_module(struct device *device, uint64_t handle, const char *name)
{
    size_t size = name ? strlen(name) + 1 : 0;
    char *copy = size ? heap_allocate(&device->heap, size) : NULL;
    if (copy)
        memcpy(copy, name, size);
    platform_acquire(&device->lock);
    struct module *module = table_find(&device->modules, key_of_handle(handle));
    char *unused = module ? module->name : copy;
    if (module)
        module->name = copy;
    platform_release(&device->lock);
    heap_release(&device->heap, unused);
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct device *device = device_of(handle);
    if (info->objectType == VK_OBJECT_TYPE_SHADER_MODULE)
        rename_module(device, info->objectHandle, info->pObjectName);
    /* This belongs to an instance extension, so a loader may offer it where the device does not. */
    PFN_vkSetDebugUtilsObjectNameEXT next = device->next.SetDebugUtilsObjectNameEXT;
    return next ? next(handle, info) : VK_SUCCESS;
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_DebugMarkerSetObjectNameEXT(VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
    struct device *device = device_of(handle);
    if (info->objectType == VK_DEBUG_REPORT_OBJECT_TYPE_SHADER_MODULE_EXT)
        rename_module(device, info->object, info->pObjectName);
    return device->next.DebugMarkerSetObjectNameEXT(handle, info);
}

/* ---- Modules for rewritten code ---- */

static void name_below(const struct device *device, VkShaderModule handle, const char *name)
{
    if (!*name || !device->instance->has_debug_utils || !device->next.SetDebugUtilsObjectNameEXT)
        return;
    VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = VK_OBJECT_TYPE_SHADER_MODULE,
        .objectHandle = HANDLE_BITS(handle),
        .pObjectName = name,
    };
    device->next.SetDebugUtilsObjectNameEXT(device->handle, &info);
}

VkResult module_for_rewritten(struct device *device, const struct rewritten *rewritten,
                              const char *name, struct cache_entry **entry)
{
    /* A guess at what a driver keeps beside its copy of the code. It also bounds their number. */
    enum {
        MODULE_OVERHEAD = 8 << 10
    };
    /* With the name, since a module that other threads may be using cannot be renamed. */
    struct key key = key_extend(rewritten->hash, name, strlen(name) + 1);
    *entry = cache_find(&device->cache, key);
    if (*entry)
        return VK_SUCCESS;
    struct cache_entry *fresh = cache_allocate(&device->cache, key, sizeof *fresh);
    if (!fresh)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = rewritten->size,
        .pCode = rewritten->code,
    };
    /* It outlives the command and that one's allocator. Given none, the driver takes the device's.
     */
    VkShaderModule module;
    VkResult result = device->next.CreateShaderModule(device->handle, &info, NULL, &module);
    if (result != VK_SUCCESS) {
        cache_release(&device->cache, fresh);
        return result;
    }
    name_below(device, module, name);
    fresh->module = module;
    fresh->cost += rewritten->size + MODULE_OVERHEAD;
    *entry = cache_add(&device->cache, fresh);
    return VK_SUCCESS;
}
