/* The host's side of shaders/probe.glsl. */
#ifndef PROBE_H
#define PROBE_H

#include "testbed.h"

enum {
    PROBE_SLOTS = 8
};

/* `name` is a stage's extension, or "comp.float". Loaded once, and never freed. */
test_code probe_code(const char *name);

/* A compute probe with an instruction that no SPIR-V has. It lasts likewise. */
test_code probe_unknown_code(bool doubles);

/* Constants with which a stage writes its product to `slot`. They last likewise. */
const VkSpecializationInfo *probe_constants(uint32_t slot);

VkPipelineShaderStageCreateInfo probe_stage(VkShaderStageFlagBits stage, VkShaderModule module,
                                            uint32_t slot);
VkComputePipelineCreateInfo probe_compute_info(VkShaderModule module, uint32_t slot,
                                               VkPipelineLayout layout);
VkShaderModuleCreateInfo probe_module_info(test_code code);

/* A device with the probe's buffer. */
typedef struct probe {
    test_device *device;
    test_buffer buffer;
    test_descriptors descriptors;
} probe;

/* Skips the test if the device lacks `needed`, which may be NULL. */
probe probe_open(const test_device_params *params, const char *needed);
void probe_close(probe *self);

/* The same on a device of the caller's, which may be of Vulkan 1.0 and have no features. */
probe probe_on(test_device *device);
void probe_leave(probe *self);

/* Binds the buffer, and the pipeline unless it is null. */
VkCommandBuffer probe_begin_compute(const probe *self, VkPipeline pipeline);

/* Dispatches the pipeline, and destroys it. */
void probe_run(probe *self, VkPipeline pipeline);

/* Checks that the slots in the mask, and no others, hold their products; then clears them. */
void probe_expect(probe *self, uint32_t slots);

/* Makes a compute pipeline, runs it and checks it. */
void probe_run_once(probe *self, uint32_t slot);

/* A copy that faults when written to, and that ends where unreadable memory starts. */
const void *read_only(const void *data, size_t size);
#define READ_ONLY(value) read_only(&(value), sizeof(value))

#endif
