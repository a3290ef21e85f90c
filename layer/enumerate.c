/* The lists that the layer gives or changes: layers and extensions. */
#include "atomics.h"
#include "log.h"

#include <string.h>

#define OWN_EXTENSION "VK_EXT_layer_settings"

/* Answers a query of Vulkan's two-call kind. */
static VkResult give_list(const void *items, uint32_t available, size_t size, uint32_t *count,
                          void *output)
{
    if (!output || *count > available)
        *count = available;
    if (output && items)
        memcpy(output, items, *count * size);
    return *count < available ? VK_INCOMPLETE : VK_SUCCESS;
}

static bool is_ours(const char *layer)
{
    return layer && !strcmp(layer, LAYER_NAME);
}

/* ---- The layer itself, for loaders that read no manifest ---- */

VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateInstanceLayerProperties(uint32_t *count,
                                                                     VkLayerProperties *layers)
{
    static const VkLayerProperties own = {LAYER_NAME, VK_MAKE_API_VERSION(0, 1, 4, 341), 1,
                                          "Specializes shaders and emulates 64-bit types"};
    return give_list(&own, 1, sizeof own, count, layers);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateDeviceLayerProperties(VkPhysicalDevice physical,
                                                                   uint32_t *count,
                                                                   VkLayerProperties *layers)
{
    (void)physical;
    return hook_EnumerateInstanceLayerProperties(count, layers);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateInstanceExtensionProperties(
    const char *layer, uint32_t *count, VkExtensionProperties *extensions)
{
    static const VkExtensionProperties own = {OWN_EXTENSION, 2};
    return is_ours(layer) ? give_list(&own, 1, sizeof own, count, extensions)
                          : VK_ERROR_LAYER_NOT_PRESENT;
}

/* A loader adds an implicit layer's extensions to the list of all, but an older one then refuses to
 * enable ours, which breaks applications that enable all they see. So it is listed only under the
 * layer's name. */
VkResult filter_instance_extensions(const VkEnumerateInstanceExtensionPropertiesChain *chain,
                                    const char *layer, uint32_t *count,
                                    VkExtensionProperties *extensions)
{
    if (layer && *layer)
        return chain->pfnNextLayer(chain->pNextLink, layer, count, extensions);
    uint32_t total = 0;
    VkResult result = chain->pfnNextLayer(chain->pNextLink, NULL, &total, NULL);
    if (result != VK_SUCCESS)
        return result;
    struct scratch scratch = {0};
    VkExtensionProperties *all = scratch_allocate(&scratch, total, sizeof *all);
    result = all ? chain->pfnNextLayer(chain->pNextLink, NULL, &total, all)
                 : VK_ERROR_OUT_OF_HOST_MEMORY;
    uint32_t kept = 0;
    for (uint32_t i = 0; result >= VK_SUCCESS && i < total; i++)
        if (strcmp(all[i].extensionName, OWN_EXTENSION) != 0)
            all[kept++] = all[i];
    if (result >= VK_SUCCESS)
        result = give_list(all, kept, sizeof *all, count, extensions);
    scratch_release(&scratch);
    return result;
}

/* ---- Device extensions ---- */

VkResult check_extensions(const struct instance *instance, VkPhysicalDevice physical,
                          struct scratch *scratch, const char *const *names)
{
    PFN_vkEnumerateDeviceExtensionProperties list =
        instance->next.EnumerateDeviceExtensionProperties;
    uint32_t count = 0;
    VkResult result = *names ? list(physical, NULL, &count, NULL) : VK_SUCCESS;
    if (!*names || result != VK_SUCCESS)
        return result;
    VkExtensionProperties *all = scratch_allocate(scratch, count, sizeof *all);
    result = all ? list(physical, NULL, &count, all) : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (; *names && result == VK_SUCCESS; names++) {
        uint32_t at = 0;
        while (at < count && strcmp(all[at].extensionName, *names) != 0)
            at++;
        result = at < count ? VK_SUCCESS : VK_ERROR_EXTENSION_NOT_PRESENT;
    }
    return result;
}

static const struct withheld_extension *find_withheld(const struct plan *plan, const char *name)
{
    for (const struct withheld_extension *e = registry_withheld_extensions; e->name; e++)
        if ((e->when & plan->emulated) && !strcmp(e->name, name))
            return atomics_offer_extension(plan, name) ? NULL : e;
    return NULL;
}

bool extension_is_withheld(const struct plan *plan, const char *name)
{
    return find_withheld(plan, name) != NULL;
}

static void report_once(struct instance *instance, const struct withheld_extension *extension)
{
    unsigned bit = 1U << (size_t)(extension - registry_withheld_extensions) % 32;
    if (atomic_fetch_or(&instance->hidden_reported, bit) & bit)
        return;
    log_line(instance, LEVEL_INFO, "hiding %s, %s", extension->name,
             extension->when & VKREFIT_FEATURE_FLOAT64 ? "whose shaders this build cannot lower"
                                                       : "which needs native 64-bit integers");
}

static uint32_t drop_withheld(struct instance *instance, const struct plan *plan,
                              VkExtensionProperties *extensions, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct withheld_extension *found = find_withheld(plan, extensions[i].extensionName);
        if (found)
            report_once(instance, found);
        else
            extensions[kept++] = extensions[i];
    }
    return kept;
}

VKAPI_ATTR VkResult VKAPI_CALL
hook_EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                        uint32_t *count, VkExtensionProperties *extensions)
{
    if (is_ours(layer))
        return give_list(NULL, 0, 0, count, extensions);
    struct instance *instance = instance_of(physical);
    if (!instance)
        return VK_ERROR_LAYER_NOT_PRESENT;
    PFN_vkEnumerateDeviceExtensionProperties next =
        instance->next.EnumerateDeviceExtensionProperties;
    struct plan plan = plan_for(instance, physical);
    if (!plan.emulated && !plan.emulated_atomics)
        return next(physical, layer, count, extensions);

    uint32_t total = 0;
    VkResult result = next(physical, layer, &total, NULL);
    if (result != VK_SUCCESS)
        return result;
    struct scratch scratch = {
        .heap = heap_select(NULL, &instance->heap, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND)};
    VkExtensionProperties *all =
        scratch_allocate(&scratch, total + ATOMIC_EXTENSION_COUNT, sizeof *all);
    result = all ? next(physical, layer, &total, all) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result >= VK_SUCCESS) {
        total = drop_withheld(instance, &plan, all, total);
        if (!layer || !*layer)
            total = atomics_add_extensions(&plan, all, total);
        result = give_list(all, total, sizeof *all, count, extensions);
    }
    scratch_release(&scratch);
    return result;
}
