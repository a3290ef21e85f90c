/* The driver's part of the recorder. */
#include "recorder.h"

#include <spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

_Thread_local struct seen seen;
recorder *recorder_being_opened;

struct recorded_module {
    uint64_t checksum;
    size_t size;
    unsigned creations;
    char name[64];
};

static const void *find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *node = chain;
    while (node && node->sType != type)
        node = node->pNext;
    return node;
}

static void see_chain(const void *chain)
{
    const struct unknown_structure *unknown = find(chain, UNKNOWN_TYPE);
    if (unknown)
        seen.unknown_payload = unknown->payload;
}

/* ---- Instances and devices ---- */

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const void *allocator,
                               VkInstance *instance)
{
    recorder *r = recorder_being_opened;
    r->instance_version = info->pApplicationInfo->apiVersion;
    r->has_chained_queries = false;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        r->has_chained_queries |= !strcmp(info->ppEnabledExtensionNames[i],
                                          VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
    if (r->params.only_core && info->pApplicationInfo->apiVersion >= VK_API_VERSION_1_1)
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    if (r->has_chained_queries && r->params.only_core)
        return VK_ERROR_EXTENSION_NOT_PRESENT;
    *instance = (VkInstance)r;
    return VK_SUCCESS;
}

static void GetPhysicalDeviceFeatures(const recorder *r, VkPhysicalDeviceFeatures *features)
{
    *features = (VkPhysicalDeviceFeatures){.shaderFloat64 = r->params.native,
                                           .shaderInt64 = r->params.native};
}

static VkPhysicalDeviceBufferDeviceAddressFeatures *find_addresses(const void *chain)
{
    return (void *)find(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES);
}

static void GetPhysicalDeviceFeatures2(const recorder *r, VkPhysicalDeviceFeatures2 *all)
{
    GetPhysicalDeviceFeatures(r, &all->features);
    if (find_addresses(all))
        find_addresses(all)->bufferDeviceAddress = r->params.addresses;
}

static void GetPhysicalDeviceProperties(const recorder *r, VkPhysicalDeviceProperties *properties)
{
    *properties = (VkPhysicalDeviceProperties){
        .apiVersion = r->params.api_versions[1],
        .vendorID = 0x1002,
        .deviceName = "Recorder",
        .limits = {.maxVertexInputAttributes = 16, .maxVertexInputAttributeOffset = 2047}};
}

/* Leaves all other structures as they came. */
static void GetPhysicalDeviceProperties2(const recorder *r, VkPhysicalDeviceProperties2 *all)
{
    GetPhysicalDeviceProperties(r, &all->properties);
    const void *driver = find(all->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (driver)
        ((VkPhysicalDeviceDriverProperties *)driver)->driverID = r->params.driver_id;
}

static void GetPhysicalDeviceProperties2KHR(const recorder *r, VkPhysicalDeviceProperties2 *all)
{
    assert_true(r->has_chained_queries);
    GetPhysicalDeviceProperties2(r, all);
}

static VkResult EnumerateDeviceExtensionProperties(const recorder *r, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *output)
{
    static const VkExtensionProperties extensions[] = {
        {"VK_AMDX_shader_enqueue", 1},     {"VK_KHR_swapchain", 1},
        {"VK_KHR_shader_atomic_int64", 1}, {"VK_EXT_of_the_future", 1},
        {"VK_KHR_device_group", 1},        {"VK_KHR_buffer_device_address", 1}};
    *count = TEST_COUNT(extensions) - (r->params.addresses ? 0 : 2);
    if (output)
        memcpy(output, extensions, *count * sizeof *extensions);
    return VK_SUCCESS;
}

static VkResult CreateDevice(recorder *r, const VkDeviceCreateInfo *info, const void *allocator,
                             VkDevice *device)
{
    const VkPhysicalDeviceFeatures2 *chained =
        find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    assert_false(chained && info->pEnabledFeatures);
    if (chained || info->pEnabledFeatures)
        r->enabled = chained ? chained->features : *info->pEnabledFeatures;
    const VkPhysicalDeviceBufferDeviceAddressFeatures *own = find_addresses(info->pNext);
    const VkPhysicalDeviceVulkan12Features *core =
        find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    assert_false(own && (core || find_addresses(own->pNext)));
    r->enabled_addresses = own ? own->bufferDeviceAddress : core && core->bufferDeviceAddress;
    r->enabled_extension_count = info->enabledExtensionCount;
    see_chain(info->pNext);
    if (!r->params.native && (r->enabled.shaderFloat64 || r->enabled.shaderInt64))
        return VK_ERROR_FEATURE_NOT_PRESENT;
    *device = (VkDevice)r;
    return VK_SUCCESS;
}

static VkResult CreateDebugUtilsMessengerEXT(const recorder *r, const void *info,
                                             const void *allocator, const recorder **messenger)
{
    *messenger = r;
    return VK_SUCCESS;
}

/* ---- Shaders ---- */

uint64_t recorder_checksum(const void *code, size_t size)
{
    uint64_t sum = size;
    for (size_t i = 0; i < size / 4; i++)
        sum = (sum ^ ((const uint32_t *)code)[i]) * 0x100000001b3;
    return sum;
}

static uint64_t see_code(const recorder *r, const void *words, size_t size)
{
    test_code code = {(uint32_t *)words, size};
    assert_true(r->enabled.shaderFloat64 || !test_has_capability(code, SpvCapabilityFloat64));
    assert_true(r->enabled.shaderInt64 || !test_has_capability(code, SpvCapabilityInt64));
    return recorder_checksum(words, size);
}

static VkResult CreateShaderModule(recorder *r, const VkShaderModuleCreateInfo *info,
                                   const void *allocator, struct recorded_module **module)
{
    assert_null(allocator); /* no test gives a module one, and a pipeline's must not reach it */
    uint64_t checksum = see_code(r, info->pCode, info->codeSize);
    bool equal = r->last_module && r->last_module->checksum == checksum;
    *module = equal ? r->last_module : test_alloc(sizeof **module);
    (*module)->checksum = checksum;
    (*module)->creations++;
    if (r->params.equal_handles)
        r->last_module = *module;
    (*module)->size = info->codeSize;
    r->modules++;
    r->modules_made++;
    r->module_bytes += (long long)info->codeSize;
    return VK_SUCCESS;
}

static void DestroyShaderModule(recorder *r, struct recorded_module *module, const void *allocator)
{
    r->modules--;
    r->module_bytes -= (long long)module->size;
    if (--module->creations)
        return;
    if (r->last_module == module)
        r->last_module = NULL;
    free(module);
}

static VkResult SetDebugUtilsObjectNameEXT(const recorder *r,
                                           const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct recorded_module *module;
    memcpy((void *)&module, &info->objectHandle, sizeof(void *));
    snprintf(module->name, sizeof module->name, "%s", info->pObjectName);
    return VK_SUCCESS;
}

static struct seen_stage see_stage(const recorder *r, const VkPipelineShaderStageCreateInfo *stage)
{
    struct seen_stage result = {.specialized = stage->pSpecializationInfo};
    const struct recorded_module *module = (const void *)stage->module;
    const VkShaderModuleCreateInfo *code =
        find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    see_chain(stage->pNext);
    if (identifier) {
        assert_false(module || code);
        memcpy(result.identifier, identifier->pIdentifier, identifier->identifierSize);
    } else if (module) {
        result.code = module->checksum;
        memcpy(result.name, module->name, sizeof result.name);
    } else if (code) {
        result.code = see_code(r, code->pCode, code->codeSize);
    }
    return result;
}

/* ---- Pipelines ---- */

static VkPipeline see_pipeline(const recorder *r, uint32_t index, VkPipelineCreateFlags flags,
                               const VkPipelineShaderStageCreateInfo *stage)
{
    seen.count = index + 1;
    seen.flags[index] = flags;
    seen.stages[index] = stage ? see_stage(r, stage) : (struct seen_stage){0};
    VkPipeline pipeline;
    memcpy((void *)&pipeline, &seen.stages[index].code, sizeof(VkPipeline));
    return pipeline;
}

/* Its cache never hits. */
static VkResult CreateComputePipelines(const recorder *r, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const void *allocator, VkPipeline *pipelines)
{
    VkResult result = VK_SUCCESS;
    memset((void *)pipelines, 0, count * sizeof(VkPipeline));
    for (uint32_t i = 0; i < count; i++) {
        VkPipeline pipeline = see_pipeline(r, i, infos[i].flags, &infos[i].stage);
        seen.bases[i] = infos[i].basePipelineIndex;
        if (!(infos[i].flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)) {
            pipelines[i] = pipeline;
            continue;
        }
        result = VK_PIPELINE_COMPILE_REQUIRED;
        if (infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return result;
}

/* Takes one. Shader groups are recorded as if they were further pipelines. */
static VkResult CreateGraphicsPipelines(const recorder *r, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *info,
                                        const void *allocator, VkPipeline *pipeline)
{
    bool library = info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    *pipeline = see_pipeline(r, 0, info->flags, library ? NULL : info->pStages);
    const VkGraphicsPipelineShaderGroupsCreateInfoNV *groups =
        find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV);
    for (uint32_t i = 0; groups && i < groups->groupCount; i++)
        see_pipeline(r, i + 1, 0, groups->pGroups[i].pStages);
    if (groups)
        assert_ptr_equal(groups->pGroups->pStages->module, info->pStages->module);

    const VkPipelineVertexInputStateCreateInfo *input = info->pVertexInputState;
    bool has_input = !library && !info->pDynamicState->dynamicStateCount &&
                     info->pStages->stage == VK_SHADER_STAGE_VERTEX_BIT;
    seen.attribute_count = has_input ? input->vertexAttributeDescriptionCount : 0;
    for (uint32_t i = 0; i < seen.attribute_count; i++)
        seen.attributes[i] = input->pVertexAttributeDescriptions[i];
    return VK_SUCCESS;
}

static void CmdSetVertexInputEXT(const recorder *r, uint32_t binding_count, const void *bindings,
                                 uint32_t count, const VkVertexInputAttributeDescription2EXT *list)
{
    seen.attribute_count = count;
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(list[i].sType, VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT);
        seen.attributes[i] = (VkVertexInputAttributeDescription){list[i].location, list[i].binding,
                                                                 list[i].format, list[i].offset};
    }
}

static VkResult DeferredOperationJoinKHR(const recorder *r, VkDeferredOperationKHR operation)
{
    for (uint32_t i = 0; i < r->deferred.count; i++)
        r->deferred.pipelines[i] = see_pipeline(r, i, 0, r->deferred.infos[i].pStages);
    return VK_SUCCESS;
}

/* Really defers: it reads nothing until the join. */
static VkResult CreateRayTracingPipelinesKHR(recorder *r, VkDeferredOperationKHR operation,
                                             VkPipelineCache cache, uint32_t count,
                                             const VkRayTracingPipelineCreateInfoKHR *infos,
                                             const void *allocator, VkPipeline *pipelines)
{
    r->deferred.count = count;
    r->deferred.infos = infos;
    r->deferred.pipelines = pipelines;
    return operation ? VK_OPERATION_DEFERRED_KHR : DeferredOperationJoinKHR(r, operation);
}

static VkResult CreateRayTracingPipelinesNV(const recorder *r, VkPipelineCache cache,
                                            uint32_t count,
                                            const VkRayTracingPipelineCreateInfoNV *info,
                                            const void *allocator, VkPipeline *pipeline)
{
    *pipeline = see_pipeline(r, 0, info->flags, info->pStages);
    return VK_SUCCESS;
}

#ifdef VK_KHR_pipeline_binary
static void see_compute(const recorder *r, const VkComputePipelineCreateInfo *info)
{
    see_pipeline(r, 0, info->flags, &info->stage);
}

static VkResult GetPipelineKeyKHR(const recorder *r, const VkPipelineCreateInfoKHR *info,
                                  VkPipelineBinaryKeyKHR *key)
{
    key->keySize = sizeof key->key;
    memset(key->key, 0, sizeof key->key);
    if (info) {
        see_compute(r, info->pNext);
        memcpy(key->key, seen.stages->identifier, 16);
        memcpy(key->key + 16, &seen.stages->code, sizeof seen.stages->code);
    }
    return VK_SUCCESS;
}

static VkResult CreatePipelineBinariesKHR(const recorder *r,
                                          const VkPipelineBinaryCreateInfoKHR *info,
                                          const void *allocator, void *binaries)
{
    see_compute(r, info->pPipelineCreateInfo->pNext);
    return VK_SUCCESS;
}

static VkResult CreateShadersEXT(const recorder *r, uint32_t count,
                                 const VkShaderCreateInfoEXT *infos, const void *allocator,
                                 uint64_t *shaders)
{
    seen.count = count;
    for (uint32_t i = 0; i < count; i++)
        shaders[i] = see_code(r, infos[i].pCode, infos[i].codeSize);
    return VK_SUCCESS;
}
#endif

/* For every other command. */
static void ignore(void)
{
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL recorder_command(VkInstance instance, const char *name)
{
#define COMMAND(name)                          \
    {                                          \
        "vk" #name, (PFN_vkVoidFunction)(name) \
    }
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } commands[] = {
        COMMAND(CreateInstance),
        COMMAND(GetPhysicalDeviceFeatures),
        COMMAND(GetPhysicalDeviceFeatures2),
        {"vkGetPhysicalDeviceFeatures2KHR", (PFN_vkVoidFunction)GetPhysicalDeviceFeatures2},
        COMMAND(GetPhysicalDeviceProperties),
        COMMAND(GetPhysicalDeviceProperties2),
        COMMAND(GetPhysicalDeviceProperties2KHR),
        COMMAND(EnumerateDeviceExtensionProperties),
        COMMAND(CreateDevice),
        COMMAND(CreateDebugUtilsMessengerEXT),
        COMMAND(CreateShaderModule),
        COMMAND(DestroyShaderModule),
        COMMAND(SetDebugUtilsObjectNameEXT),
        COMMAND(CreateComputePipelines),
        COMMAND(CreateGraphicsPipelines),
        COMMAND(CmdSetVertexInputEXT),
        COMMAND(DeferredOperationJoinKHR),
        COMMAND(CreateRayTracingPipelinesKHR),
        COMMAND(CreateRayTracingPipelinesNV),
#ifdef VK_KHR_pipeline_binary
        COMMAND(GetPipelineKeyKHR),
        COMMAND(CreatePipelineBinariesKHR),
        COMMAND(CreateShadersEXT),
        {"vkGetPipelineIndirectMemoryRequirementsNV", (PFN_vkVoidFunction)see_compute},
#endif
    };
    const recorder *r = (const recorder *)instance;
    if (r && r->params.lacks && !strcmp(name, r->params.lacks))
        return NULL;
    for (size_t i = 0; i < TEST_COUNT(commands); i++)
        if (!strcmp(name, commands[i].name))
            return commands[i].function;
    return ignore;
}
