/* The layer's record of each instance and device. */
#ifndef VKREFIT_LAYER_LAYER_H
#define VKREFIT_LAYER_LAYER_H

#include "attributes.h"
#include "cache.h"
#include "device_memory.h"
#include "registry.h"
#include "settings.h"

#include <stdio.h>

#define LAYER_NAME "VK_LAYER_VKREFIT_shader_rewrite"

#define NEXT_COMMAND(name, when, hook) PFN_vk##name name;

struct instance {
    struct table_node node;
    VkInstance handle;
    struct heap heap;
    struct {
        PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
        INSTANCE_COMMANDS(NEXT_COMMAND)
    } next;
    bool disabled;
    atomic_bool is_exiting; /* the process is, so no messenger may be called */
    bool has_debug_utils;
    bool has_chained_queries, has_device_groups; /* by the extensions of Vulkan 1.0 */
    uint32_t api_version;                        /* that the driver was asked for, or 0 */
    uint32_t application_version;                /* that the application asked for, or 0 */
    struct settings settings;
    FILE *log_file;              /* NULL: the platform's own log */
    atomic_uint hidden_reported; /* a bit for each withheld extension that the log has named */

    const void *creation_chain; /* its messengers listen only during vkCreateInstance */
    platform_lock messengers_lock;
    struct messenger *messengers;
};

/* What the settings mean for one physical device. The masks are of vkrefit_feature bits. */
struct plan {
    uint32_t native;       /* what the driver has */
    uint32_t emulated;     /* what the layer lowers */
    uint32_t barred;       /* what must not reach the driver */
    uint32_t barred_modes; /* nor these, a set of float_controls.h */
    const vkrefit_target *target;
    uint32_t native_atomics, emulated_atomics; /* of vkrefit_atomic_kind bits */
    bool adds_floats;                          /* atomically, in place of the driver */

    bool active;            /* whether the layer has any business with shaders */
    bool audits;            /* `audit` is on, and some doubles are emulated in a narrow range */
    struct key common_salt; /* of all that shapes a rewrite, but for its precision */
    struct key salt;        /* differs whenever the rewritten code may */
};

/* What became of a shader stage. */
enum outcome {
    OUTCOME_REWRITTEN,
    OUTCOME_CACHED,
    OUTCOME_UNCHANGED,
    OUTCOME_REFUSED,
    OUTCOME_COUNT,
};

struct device {
    struct table_node node;
    VkDevice handle;
    struct instance *instance;
    struct heap heap;
    struct {
        PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
        DEVICE_COMMANDS(NEXT_COMMAND)
    } next;
    struct plan plan;
    uint32_t api_version; /* the lower of its own and the instance's */
    bool has_protected_memory, has_identifiers, has_binaries;
    uint32_t rewrite_flags; /* the vkrefit_rewrite_flag bits that its extensions call for */
    uint32_t max_attributes, max_attribute_offset;
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    struct cache cache;
    struct device_memory memory;
    VkShaderStageFlags stages_without_atomics; /* these three are audit.c's */
    struct table audited;
    struct device *next_audited;

    platform_lock lock; /* guards what follows; never held across a rewrite or a driver call */
    struct table modules, sources, deferred_calls, libraries;
    struct dynamic_inputs dynamic_inputs;
    uint32_t library_input_count;
    struct double_attributes library_inputs[MAX_LIBRARY_INPUTS]; /* the first distinct ones */
    VkDeviceAddress atomics_lock;                                /* 0 until a shader needs it */
    uint64_t outcomes[OUTCOME_COUNT], rewrite_nanoseconds;
};

/* ---- dispatch.c ---- */

/* Fill in `next` from its first member, and make the record known. */
void instance_register(struct instance *instance);
void device_register(struct device *device);

void instance_unregister(struct instance *instance);
void device_unregister(struct device *device);

/* These take the object, or any dispatchable object that belongs to it. */
struct instance *instance_of(const void *dispatchable);
struct device *device_of(const void *dispatchable);

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetInstanceProcAddr(VkInstance handle,
                                                                  const char *name);
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle, const char *name);

/* ---- instance.c ---- */

bool is_among(const char *name, uint32_t count, const char *const *names);

/* Replaces a list that lacks the name by a longer copy. False: out of memory. */
bool names_add(struct scratch *scratch, uint32_t *count, const char *const **names,
               const char *name);

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateInstance(const VkInstanceCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkInstance *handle);

/* ---- settings_sources.c ---- */

/* Reads the settings from all their sources, and opens the log. False: out of memory. */
bool instance_configure(struct instance *instance, const VkInstanceCreateInfo *info);

/* ---- plan.c ---- */

struct plan plan_for(const struct instance *instance, VkPhysicalDevice physical);

/* Whether some device's plan could have a use for buffer device addresses. */
bool plans_may_use_addresses(const struct settings *settings);

/* ---- features.c ---- */

/* The chain stays as it is on a device that can only be asked in the way of Vulkan 1.0. */
void features_ask_driver(const struct instance *instance, VkPhysicalDevice physical,
                         uint32_t version, void *chain);

/* Turns a copy of the application's request into the one for the driver. */
VkResult features_translate_request(struct device *device, VkPhysicalDevice physical,
                                    struct scratch *scratch, VkDeviceCreateInfo *info);

/* ---- enumerate.c ---- */

/* VK_ERROR_EXTENSION_NOT_PRESENT unless the driver has them all. NULL ends `names`. */
VkResult check_extensions(const struct instance *instance, VkPhysicalDevice physical,
                          struct scratch *scratch, const char *const *names);
bool extension_is_withheld(const struct plan *plan, const char *name);
VkResult filter_instance_extensions(const VkEnumerateInstanceExtensionPropertiesChain *chain,
                                    const char *layer, uint32_t *count,
                                    VkExtensionProperties *extensions);

VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateInstanceLayerProperties(uint32_t *count,
                                                                     VkLayerProperties *layers);
VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateDeviceLayerProperties(VkPhysicalDevice physical,
                                                                   uint32_t *count,
                                                                   VkLayerProperties *layers);
VKAPI_ATTR VkResult VKAPI_CALL hook_EnumerateInstanceExtensionProperties(
    const char *layer, uint32_t *count, VkExtensionProperties *extensions);

#endif
