#include "probe.h"

#include <spirv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const double operand = 1.0 / 3;

static double factor(uint32_t slot)
{
    return 1.1 + slot;
}

const void *read_only(const void *data, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), span = (size + page - 1) / page * page;
    char *pages = mmap(NULL, span + page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    memcpy(pages + span - size, data, size);
    assert_int_equal(mprotect(pages, span, PROT_READ), 0);
    assert_int_equal(mprotect(pages + span, page, PROT_NONE), 0);
    return pages + span - size;
}

static test_code keep(test_code code)
{
    test_code kept = {(uint32_t *)read_only(code.words, code.size), code.size};
    free(code.words);
    return kept;
}

static test_code load(const char *name)
{
    char *path = test_format(PROBE_DIR "/probe.%s.spv", name);
    test_code code = test_load(path);
    free(path);
    return code;
}

test_code probe_code(const char *name)
{
    return keep(load(name));
}

test_code probe_unknown_code(bool doubles)
{
    test_code code = load(doubles ? "comp" : "comp.float");
    uint32_t *word = code.words;
    while (*word != (1U << SpvWordCountShift | SpvOpReturn))
        word++;
    *word = 1U << SpvWordCountShift | 65000;
    return keep(code);
}

const VkSpecializationInfo *probe_constants(uint32_t slot)
{
    const struct values {
        double factor;
        uint32_t slot;
        VkBool32 enabled;
    } values = {factor(slot), slot, VK_TRUE};
    /* The last is not in the shader, which Vulkan allows. */
    static const VkSpecializationMapEntry entries[] = {
        {0, 0, 8}, {1, 8, 4}, {2, 12, 4}, {77, 0, 4}};
    const VkSpecializationInfo info = {TEST_COUNT(entries), entries, sizeof values,
                                       READ_ONLY(values)};
    return READ_ONLY(info);
}

VkPipelineShaderStageCreateInfo probe_stage(VkShaderStageFlagBits stage, VkShaderModule module,
                                            uint32_t slot)
{
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .module = module,
        .pName = "main",
        .pSpecializationInfo = probe_constants(slot),
    };
}

VkComputePipelineCreateInfo probe_compute_info(VkShaderModule module, uint32_t slot,
                                               VkPipelineLayout layout)
{
    return (VkComputePipelineCreateInfo){
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = probe_stage(VK_SHADER_STAGE_COMPUTE_BIT, module, slot),
        .layout = layout,
        .basePipelineIndex = -1,
    };
}

VkShaderModuleCreateInfo probe_module_info(test_code code)
{
    return (VkShaderModuleCreateInfo){.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size,
                                      .pCode = code.words};
}

/* Not test_buffer_create, which needs buffer device addresses. */
static test_buffer create_buffer(VkDevice device)
{
    test_buffer made = {.size = (1 + PROBE_SLOTS) * sizeof(double)};
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = made.size,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    TEST_VK(vkCreateBuffer(device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made.buffer, &needs);
    /* The first memory type of a software driver is mappable and coherent. */
    const VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                         0};
    TEST_VK(vkAllocateMemory(device, &memory, NULL, &made.memory));
    TEST_VK(vkBindBufferMemory(device, made.buffer, made.memory, 0));
    TEST_VK(vkMapMemory(device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.data));
    memcpy(made.data, (double[1 + PROBE_SLOTS]){operand}, made.size);
    return made;
}

probe probe_on(test_device *device)
{
    probe self = {.device = device, .buffer = create_buffer(device->device)};
    self.descriptors = test_descriptors_create(
        device, (test_binding[TEST_MAX_BINDINGS]){{.buffers = &self.buffer}});
    return self;
}

void probe_leave(probe *self)
{
    test_descriptors_destroy(self->device, &self->descriptors);
    test_buffer_destroy(self->device, &self->buffer);
}

probe probe_open(const test_device_params *params, const char *needed)
{
    test_device *device = test_device_open(params);
    if (needed && !test_has_extension(device, needed)) {
        bool has_everything =
            !strcmp(getenv("TEST_DRIVER"), "lavapipe") && !strcmp(getenv("TEST_CURRENT"), "ON");
        test_device_close(device);
        assert_false(has_everything);
        skip();
    }
    return probe_on(device);
}

void probe_close(probe *self)
{
    probe_leave(self);
    test_device_close(self->device);
}

VkCommandBuffer probe_begin_compute(const probe *self, VkPipeline pipeline)
{
    VkCommandBuffer commands = test_commands_begin(self->device);
    if (pipeline)
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->descriptors.layout, 0,
                            1, &self->descriptors.set, 0, NULL);
    return commands;
}

void probe_run(probe *self, VkPipeline pipeline)
{
    VkCommandBuffer commands = probe_begin_compute(self, pipeline);
    vkCmdDispatch(commands, 1, 1, 1);
    test_commands_submit(self->device, commands);
    vkDestroyPipeline(self->device->device, pipeline, NULL);
}

void probe_expect(probe *self, uint32_t slots)
{
    self->device->made_pipeline = true;
    double *products = (double *)self->buffer.data + 1;
    for (uint32_t slot = 0; slot < PROBE_SLOTS; slot++) {
        double expected = slots >> slot & 1 ? operand * factor(slot) : 0;
        if (products[slot] != expected)
            test_fail("slot %u holds %a, not %a", slot, products[slot], expected);
        products[slot] = 0;
    }
}

void probe_run_once(probe *self, uint32_t slot)
{
    VkDevice device = self->device->device;
    const VkComputePipelineCreateInfo info = probe_compute_info(
        test_module_create(self->device, probe_code("comp")), slot, self->descriptors.layout);
    VkPipeline pipeline;
    TEST_VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    probe_run(self, pipeline);
    probe_expect(self, 1 << slot);
}
