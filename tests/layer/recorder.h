/* A recording layer beneath ours, in place of a driver. It loads our layer as a loader would,
 * offers what no driver here has, and fails the test if it gets a 64-bit type that was not enabled.
 */
#ifndef RECORDER_H
#define RECORDER_H

#include "probe.h"

enum {
    RECORDER_MAX = 16,
};

struct seen_stage {
    uint64_t code;    /* a checksum; 0 if the stage had none */
    bool specialized; /* it came with specialization */
    uint8_t identifier[VK_MAX_SHADER_MODULE_IDENTIFIER_SIZE_EXT];
    char name[64]; /* of its module */
};

/* What has arrived from this thread. A pipeline's handle is the checksum of its first stage. */
extern _Thread_local struct seen {
    uint64_t unknown_payload; /* of the last unknown_structure in a chain */
    uint32_t count;           /* of the last batch */
    VkPipelineCreateFlags flags[RECORDER_MAX];
    int32_t bases[RECORDER_MAX];
    struct seen_stage stages[RECORDER_MAX]; /* each pipeline's first */
    uint32_t attribute_count;
    VkVertexInputAttributeDescription attributes[RECORDER_MAX];
    char messages[8192]; /* for debug messengers, each as "[OBJECT'S NAME] TEXT\n" */
} seen;

/* Of a type that no header has. */
struct unknown_structure {
    VkStructureType sType;
    const void *pNext;
    uint64_t padding[30];
    uint64_t payload;
};
#define UNKNOWN_TYPE ((VkStructureType)1000999000)

struct recorder_params {
    const char *library;      /* NULL: the layer */
    const char *settings;     /* as test_device_params has them */
    bool native;              /* the device has shaderFloat64 and shaderInt64 */
    bool equal_handles;       /* for equal modules */
    bool identifiers;         /* recorder_open enables shaderModuleIdentifier */
    const char *lacks;        /* a command that is not offered */
    uint32_t api_versions[2]; /* the application's and the device's */
    VkDriverId driver_id;     /* of a device with AMD's vendor ID */
    bool only_core;           /* the instance has only Vulkan 1.0, without extensions for queries */
    bool addresses;           /* the device has bufferDeviceAddress, and the extensions for it */
    const char *application;
    const void *instance_chain;
    const VkAllocationCallbacks *allocator;
};

/* Also the instance, the physical device, the device and a command buffer. */
typedef struct recorder {
    const void *dispatch;
    struct recorder_params params;
    PFN_vkGetInstanceProcAddr get_instance_proc;
    PFN_vkGetDeviceProcAddr get_device_proc;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t instance_version; /* that arrived */
    bool has_chained_queries;
    VkPhysicalDeviceFeatures enabled;
    bool enabled_addresses;
    uint32_t enabled_extension_count;
    atomic_int modules; /* that exist */
    atomic_int modules_made;
    atomic_llong module_bytes; /* of the code of those that exist */
    struct recorded_module *last_module;
    struct {
        uint32_t count;
        const VkRayTracingPipelineCreateInfoKHR *infos;
        VkPipeline *pipelines;
    } deferred;
} recorder;

#define INSTANCE_CALL(r, name) ((PFN_##name)(r)->get_instance_proc((r)->instance, #name))
#define DEVICE_CALL(r, name) ((PFN_##name)(r)->get_device_proc((r)->device, #name))

/* In steps that may fail, or at once. */
VkResult recorder_open_instance(recorder *r, const struct recorder_params *params);
VkResult recorder_open_device(recorder *r, VkDeviceCreateInfo info);
void recorder_open(recorder *r, const struct recorder_params *params);

/* Checks that no module is left. */
void recorder_close(recorder *r);

VkShaderModule recorder_module(recorder *r, test_code code);
void recorder_destroy_module(recorder *r, VkShaderModule module);
VkResult recorder_compute(recorder *r, uint32_t count, const VkComputePipelineCreateInfo *infos,
                          VkPipeline *pipelines);

/* Whether a message has that text. */
bool recorder_heard(const char *text);

/* ---- recorder_commands.c ---- */

/* The recorder's own function for a command. */
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL recorder_command(VkInstance instance, const char *name);
uint64_t recorder_checksum(const void *code, size_t size);

/* Whom vkCreateInstance gives out. */
extern recorder *recorder_being_opened;

#endif
