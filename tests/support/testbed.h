/* What on-device tests and benchmarks share. Programs run under build/tests/with-driver.
 * Nothing here returns an error: a failure fails the running cmocka test, or ends the program. */
#ifndef TESTBED_H
#define TESTBED_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <vulkan/vulkan.h>

#define TEST_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TEST_VK(call) test_expect_success(call, #call)

_Noreturn void test_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void test_expect_success(VkResult result, const char *call);

/* ---- Small things ---- */

/* SplitMix64. Any value seeds `state`. */
uint64_t test_random(uint64_t *state);

/* A monotonic clock, and the CPU time of this process. */
double test_seconds(void);
double test_cpu_seconds(void); /* of all this process's threads */

/* Zeroed memory, and printf into a new string. Release both with free(). */
void *test_alloc(size_t size);
char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- Shaders ---- */

/* Release `words` with free(). */
typedef struct test_code {
    uint32_t *words;
    size_t size; /* in bytes; a zero byte follows them */
} test_code;

/* Any file, such as TEST_BINARY_DIR "/add.comp.spv". */
test_code test_load(const char *path);

/* `stage` is "comp", "vert"...; `env` is a target environment, or NULL for "vulkan1.1". */
test_code test_compile(const char *glsl, const char *stage, const char *env);
test_code test_assemble(const char *assembly, const char *env);
test_code test_optimize(test_code code); /* spirv-opt -O */
char *test_disassemble(test_code code);

/* spirv-val, in the oldest Vulkan that takes the module's version, with scalar block layout. */
void test_validate(test_code code);
bool test_has_capability(test_code code, uint32_t capability);

/* ---- Devices ---- */

typedef enum test_validation {
    TEST_VALIDATE_BELOW, /* checks what our layer gives the driver */
    TEST_VALIDATE_ABOVE, /* checks what the application sees */
    TEST_VALIDATE_OFF,   /* for timing and for deliberate misuse; the layer dumps nothing */
} test_validation;

typedef struct test_device_params {
    bool native;          /* without our layer */
    const char *settings; /* such as "precision=fast int64=force"; fp64=force unless it is given */
    test_validation validation;
    /* Names separated by spaces, or "all". Those that the device has are enabled with all their
     * features, as are all core features. */
    const char *extensions;
    bool robust; /* enable robustBufferAccess */
    const VkAllocationCallbacks *allocator;
} test_device_params;

typedef struct test_device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue; /* of family 0: graphics and compute */
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features; /* as enabled */
    bool executes;                     /* false on a GPU's compiler: see with-driver.in */
    bool has_statistics;               /* VK_KHR_pipeline_executable_properties is enabled */

    VkCommandPool pool;
    VkDebugUtilsMessengerEXT messenger;
    const VkAllocationCallbacks *allocator;
    char *dump_dir;                    /* NULL if nothing is dumped */
    bool forbid_float64, forbid_int64; /* in dumps: the type is being emulated */
    atomic_bool made_pipeline;
    unsigned dumps_checked;
    atomic_uint validation_messages;
} test_device;

/* Sets or clears VKREFIT_KEY for each "key=value". */
void test_export_settings(const char *settings, bool set);

/* Asserts that the layer was loaded, unless `native`. */
test_device *test_device_open(const test_device_params *params);

/* Runs test_check_messages and test_check_dumps. */
void test_device_close(test_device *device);

/* An extension's command, such as TEST_DEVICE_CALL(device, vkCreateShadersEXT)(...). */
#define TEST_DEVICE_CALL(test, name) ((PFN_##name)vkGetDeviceProcAddr((test)->device, #name))
#define TEST_INSTANCE_CALL(test, name) ((PFN_##name)vkGetInstanceProcAddr((test)->instance, #name))

bool test_has_extension(const test_device *device, const char *name);

/* Fails if the validation layer has said anything since the last check. */
void test_check_messages(test_device *device);

/* Checks that each module that the driver has got since the last check is valid and has no emulated
 * type, and returns their number. `text` is NULL, or receives their disassembly, to be freed. */
unsigned test_check_dumps(test_device *device, char **text);

/* A recording command buffer. Submitting waits, makes writes visible to the host, frees the command
 * buffer and checks for validation messages. It returns the seconds that the device took. */
VkCommandBuffer test_commands_begin(test_device *device);
double test_commands_submit(test_device *device, VkCommandBuffer commands);

/* ---- Buffers and descriptors ---- */

typedef struct test_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    void *data; /* mapped and coherent */
    size_t size;
} test_buffer;

/* Usable as a storage, uniform, vertex, index, indirect or transfer buffer, and as `usage` says.
 * NULL `data` gives zeros. */
test_buffer test_buffer_create(test_device *device, const void *data, size_t size,
                               VkBufferUsageFlags usage);
void test_buffer_destroy(test_device *device, test_buffer *buffer);

/* Memory of the first type that fits and has `flags`. */
VkDeviceMemory test_memory(test_device *device, VkMemoryRequirements needs,
                           VkMemoryPropertyFlags flags);

enum {
    TEST_MAX_BINDINGS = 8,
    TEST_PUSH_SIZE = 128,
};

typedef struct test_binding {
    const test_buffer *buffers; /* NULL: the binding is unused */
    uint32_t count;             /* of a descriptor array; 0 means 1 */
    bool uniform;               /* else a storage buffer */
} test_binding;

/* Set 0 and TEST_PUSH_SIZE bytes of push constants, both for VK_SHADER_STAGE_ALL. */
typedef struct test_descriptors {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} test_descriptors;

test_descriptors test_descriptors_create(test_device *device,
                                         const test_binding bindings[TEST_MAX_BINDINGS]);
void test_descriptors_destroy(test_device *device, test_descriptors *descriptors);

/* ---- Compute ---- */

VkShaderModule test_module_create(test_device *device, test_code code);

typedef struct test_compute_params {
    test_code code;
    const char *entry; /* NULL: "main" */
    const VkSpecializationInfo *specialization;
    test_binding bindings[TEST_MAX_BINDINGS];
    const void *push; /* read at each dispatch */
    uint32_t push_size;
    uint32_t groups[3]; /* 0 means 1 */
    VkPipelineCreateFlags flags;
} test_compute_params;

typedef struct test_compute {
    test_device *device;
    test_compute_params params;
    test_descriptors descriptors;
    VkPipeline pipeline;
    double creation_seconds; /* module and pipeline; lavapipe also compiles at the first dispatch */
} test_compute;

test_compute test_compute_create(test_device *device, const test_compute_params *params);
double test_compute_dispatch(const test_compute *compute); /* waits; returns the seconds */
void test_compute_destroy(test_compute *compute);

/* All three in one. */
void test_compute_run(test_device *device, const test_compute_params *params);

typedef struct test_cost {
    double cpu_seconds;  /* of the layers and the driver, for the module and the pipeline */
    uint64_t peak_bytes; /* how far resident memory rose meanwhile */
    /* From a GPU's compiler, in its own units; zero and empty on other drivers. */
    uint64_t instructions, registers, spills;
    char statistics[2048]; /* all that it reports, as lines of NAME=VALUE */
} test_cost;

/* Only creates the pipeline. A binding that `params` leaves unused is a storage buffer. A driver
 * may remember a shader, so measure each once on a device. */
test_cost test_compute_cost(test_device *device, const test_compute_params *params);

#endif
