/* Creates a pipeline for each line of standard input, and answers each with "created". It ends at
 * the first failure or validation message.
 *
 * create-pipelines below|above SETTINGS
 * A line: FILE STAGE ENTRY [SET BINDING DESCRIPTOR_TYPE COUNT]... */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "graphics.h"

enum {
    MAX_SETS = 4,
    MAX_BINDINGS = 64,
    MAX_SECONDS = 60, /* of CPU time, for one pipeline */
};

static const char *next_word(void)
{
    const char *word = strtok(NULL, "\t\n");
    if (!word)
        test_fail("the line is cut short");
    return word;
}

static uint32_t number(const char *word, uint32_t limit)
{
    unsigned long value = strtoul(word, NULL, 10);
    if (value >= limit)
        test_fail("%s is over the limit", word);
    return (uint32_t)value;
}

static VkPipelineLayout read_layout(test_device *device, VkDescriptorSetLayout sets[MAX_SETS])
{
    VkDescriptorSetLayoutBinding bindings[MAX_SETS][MAX_BINDINGS];
    uint32_t counts[MAX_SETS] = {0};
    for (const char *word; (word = strtok(NULL, "\t\n"));) {
        uint32_t set = number(word, MAX_SETS);
        assert_true(counts[set] < MAX_BINDINGS);
        VkDescriptorSetLayoutBinding *binding = &bindings[set][counts[set]++];
        *binding = (VkDescriptorSetLayoutBinding){.binding = number(next_word(), UINT32_MAX)};
        binding->descriptorType = (VkDescriptorType)number(next_word(), UINT32_MAX);
        binding->descriptorCount = number(next_word(), UINT32_MAX);
        binding->stageFlags = binding->descriptorType == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                  ? VK_SHADER_STAGE_FRAGMENT_BIT
                                  : VK_SHADER_STAGE_ALL;
    }

    for (uint32_t i = 0; i < MAX_SETS; i++) {
        const VkDescriptorSetLayoutCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = counts[i],
            .pBindings = bindings[i],
        };
        TEST_VK(vkCreateDescriptorSetLayout(device->device, &info, NULL, &sets[i]));
    }
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = MAX_SETS,
        .pSetLayouts = sets,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0,
                                   device->properties.limits.maxPushConstantsSize},
    };
    VkPipelineLayout layout;
    TEST_VK(vkCreatePipelineLayout(device->device, &info, NULL, &layout));
    return layout;
}

static VkPipeline create_compute(test_device *device, VkPipelineShaderStageCreateInfo stage,
                                 VkPipelineLayout layout)
{
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage, .layout = layout};
    VkPipeline pipeline;
    TEST_VK(vkCreateComputePipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    device->made_pipeline = true;
    return pipeline;
}

/* A library lets a vertex or fragment shader be compiled without the other. */
static VkPipeline create_graphics(test_device *device, VkPipelineShaderStageCreateInfo stage,
                                  VkPipelineLayout layout)
{
    test_graphics graphics;
    test_graphics_init(&graphics, layout);
    *test_graphics_add(&graphics, stage.stage, stage.module) = stage;
    return test_graphics_library(
        device, &graphics,
        stage.stage == VK_SHADER_STAGE_FRAGMENT_BIT
            ? VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
            : VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT);
}

static void create(test_device *device, char *line)
{
    test_code code = test_load(strtok(line, "\t"));
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .module = test_module_create(device, code),
        .stage = (VkShaderStageFlagBits)number(next_word(), UINT32_MAX),
    };
    stage.pName = next_word();
    VkDescriptorSetLayout sets[MAX_SETS];
    VkPipelineLayout layout = read_layout(device, sets);
    test_check_messages(device);

    VkPipeline pipeline = stage.stage == VK_SHADER_STAGE_COMPUTE_BIT
                              ? create_compute(device, stage, layout)
                              : create_graphics(device, stage, layout);
    vkDestroyPipeline(device->device, pipeline, NULL);
    vkDestroyPipelineLayout(device->device, layout, NULL);
    for (uint32_t i = 0; i < MAX_SETS; i++)
        vkDestroyDescriptorSetLayout(device->device, sets[i], NULL);
    vkDestroyShaderModule(device->device, stage.module, NULL);
    free(code.words);
    test_check_messages(device);
    test_check_dumps(device, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        test_fail("create-pipelines is started by test_pipelines.py");
    test_device *device = test_device_open(&(test_device_params){
        .validation = strcmp(argv[1], "above") == 0 ? TEST_VALIDATE_ABOVE : TEST_VALIDATE_BELOW,
        .settings = argv[2],
        .extensions = "all",
    });
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MAX_SECONDS}, NULL);
        create(device, line);
        fputs("created\n", stderr);
    }
    free(line);
    test_device_close(device);
    return 0;
}
