/* What an application saves between runs, on the GPU drivers that have it: module identifiers,
 * pipeline binaries and binary shader objects. Validation is below the layer. Nothing executes. */
#include "graphics.h"
#include "probe.h"

#include <stdlib.h>
#include <string.h>

#define IDENTIFIERS "VK_EXT_shader_module_identifier"
#define BINARIES "VK_KHR_pipeline_binary VK_KHR_maintenance5"
#define NO_COMPILE VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT
#define CALL(p, name) TEST_DEVICE_CALL((p)->device, name)

static probe open_with(const char *extensions, const char *settings)
{
    return probe_open(&(test_device_params){.settings = settings, .extensions = extensions}, NULL);
}

/* Destroys it again. */
static VkResult try_pipeline(const probe *p, VkPipelineCache cache,
                             VkComputePipelineCreateInfo info)
{
    VkPipeline pipeline;
    VkResult result =
        vkCreateComputePipelines(p->device->device, cache, 1, READ_ONLY(info), NULL, &pipeline);
    assert_int_equal(pipeline != VK_NULL_HANDLE, result == VK_SUCCESS);
    vkDestroyPipeline(p->device->device, pipeline, NULL);
    return result;
}

static VkComputePipelineCreateInfo by_module(const probe *p, VkShaderModule module, uint32_t slot)
{
    return probe_compute_info(module, slot, p->descriptors.layout);
}

/* ---- Identifiers ---- */

static VkComputePipelineCreateInfo by_identifier(const probe *p, const char *name, uint32_t slot)
{
    const VkShaderModuleCreateInfo code = probe_module_info(probe_code(name));
    VkShaderModuleIdentifierEXT identifier = {.sType =
                                                  VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    CALL(p, vkGetShaderModuleCreateInfoIdentifierEXT)(p->device->device, &code, &identifier);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT chained = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT, NULL,
        identifier.identifierSize, READ_ONLY(identifier.identifier)};
    VkComputePipelineCreateInfo info = by_module(p, VK_NULL_HANDLE, slot);
    info.flags = NO_COMPILE;
    info.stage.pNext = READ_ONLY(chained);
    return info;
}

static void an_identifier_asks_for_the_code_and_the_code_hits_the_cache(void **state)
{
    (void)state;
    probe p = open_with(IDENTIFIERS, NULL);
    VkDevice device = p.device->device;
    VkShaderModule module = test_module_create(p.device, probe_code("comp"));
    VkShaderModuleIdentifierEXT own = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    CALL(&p, vkGetShaderModuleIdentifierEXT)(device, module, &own);
    const VkComputePipelineCreateInfo identified = by_identifier(&p, "comp", 0);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *other = identified.stage.pNext;
    assert_int_equal(own.identifierSize, other->identifierSize);
    assert_memory_equal(own.identifier, other->pIdentifier, own.identifierSize);

    const VkPipelineCacheCreateInfo empty = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    VkPipelineCache cache;
    TEST_VK(vkCreatePipelineCache(device, &empty, NULL, &cache));
    VkComputePipelineCreateInfo cached = by_module(&p, module, 0);
    cached.flags = NO_COMPILE;
    assert_int_equal(try_pipeline(&p, cache, cached), VK_PIPELINE_COMPILE_REQUIRED);
    TEST_VK(try_pipeline(&p, cache, by_module(&p, module, 0)));
    TEST_VK(try_pipeline(&p, cache, cached));
    assert_int_equal(try_pipeline(&p, cache, identified), VK_PIPELINE_COMPILE_REQUIRED);
    cached.stage.pSpecializationInfo = probe_constants(1);
    assert_int_equal(try_pipeline(&p, cache, cached), VK_PIPELINE_COMPILE_REQUIRED);

    vkDestroyPipelineCache(device, cache, NULL);
    vkDestroyShaderModule(device, module, NULL);
    assert_int_equal(test_check_dumps(p.device, NULL), 2);
    probe_close(&p);
}

/* ---- Pipeline binaries ---- */

/* NULL asks for the global key. */
static VkPipelineBinaryKeyKHR key_of(const probe *p, const VkComputePipelineCreateInfo *info)
{
    const VkPipelineCreateInfoKHR wrapper = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR,
                                             (void *)info};
    VkPipelineBinaryKeyKHR key = {.sType = VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR};
    TEST_VK(CALL(p, vkGetPipelineKeyKHR)(p->device->device, info ? &wrapper : NULL, &key));
    assert_int_not_equal(key.keySize, 0);
    return key;
}

static bool are_equal(VkPipelineBinaryKeyKHR a, VkPipelineBinaryKeyKHR b)
{
    return a.keySize == b.keySize && !memcmp(a.key, b.key, a.keySize);
}

static void keys_tell_shaders_and_constants_apart(void **state)
{
    (void)state;
    for (int identifies = 0; identifies < 2; identifies++) {
        probe p = open_with(identifies ? BINARIES " " IDENTIFIERS : BINARIES, NULL);
        VkShaderModule modules[] = {test_module_create(p.device, probe_code("comp")),
                                    test_module_create(p.device, probe_code("comp")),
                                    test_module_create(p.device, probe_code("comp.float"))};
        VkComputePipelineCreateInfo infos[] = {
            by_module(&p, modules[0], 0), by_module(&p, modules[1], 0),
            by_module(&p, modules[0], 1), by_module(&p, modules[2], 0),
            by_module(&p, modules[0], 0)};
        infos[3].stage.pSpecializationInfo = infos[4].stage.pSpecializationInfo = NULL;
        for (size_t i = 1; i < TEST_COUNT(infos); i++)
            for (size_t k = 0; k < i; k++)
                assert_int_equal(are_equal(key_of(&p, &infos[i]), key_of(&p, &infos[k])), i == 1);
        if (identifies) {
            infos[1] = by_identifier(&p, "comp", 0);
            assert_true(are_equal(key_of(&p, &infos[0]), key_of(&p, &infos[1])));
        }
        for (size_t i = 0; i < TEST_COUNT(modules); i++)
            vkDestroyShaderModule(p.device->device, modules[i], NULL);
        probe_close(&p);
    }
}

struct saved_binary {
    VkPipelineBinaryKeyKHR global_key, key;
    VkPipelineBinaryDataKHR data;
};

static VkPipelineBinaryKHR create_binary(const probe *p, VkPipelineBinaryCreateInfoKHR info)
{
    info.sType = VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR;
    VkPipelineBinaryKHR binary;
    VkPipelineBinaryHandlesInfoKHR handles = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR,
                                              NULL, 1, &binary};
    TEST_VK(CALL(p, vkCreatePipelineBinariesKHR)(p->device->device, &info, NULL, &handles));
    return binary;
}

static struct saved_binary save_binary(const char *settings)
{
    probe p = open_with(BINARIES, settings);
    VkDevice device = p.device->device;
    VkComputePipelineCreateInfo info =
        by_module(&p, test_module_create(p.device, probe_code("comp")), 0);
    info.pNext =
        &(VkPipelineCreateFlags2CreateInfo){VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO,
                                            NULL, VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR};
    VkPipeline pipeline;
    TEST_VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    const VkPipelineBinaryDataInfoKHR which = {
        VK_STRUCTURE_TYPE_PIPELINE_BINARY_DATA_INFO_KHR, NULL,
        create_binary(&p, (VkPipelineBinaryCreateInfoKHR){.pipeline = pipeline})};

    struct saved_binary saved = {key_of(&p, NULL),
                                 .key.sType = VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR};
    PFN_vkGetPipelineBinaryDataKHR get = CALL(&p, vkGetPipelineBinaryDataKHR);
    TEST_VK(get(device, &which, &saved.key, &saved.data.dataSize, NULL));
    saved.data.pData = test_alloc(saved.data.dataSize);
    TEST_VK(get(device, &which, &saved.key, &saved.data.dataSize, saved.data.pData));
    CALL(&p, vkDestroyPipelineBinaryKHR)(device, which.pipelineBinary, NULL);
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyShaderModule(device, info.stage.module, NULL);
    assert_int_equal(test_check_dumps(p.device, NULL), 1);
    probe_close(&p);
    return saved;
}

static void a_binary_comes_back_on_a_later_device(void **state)
{
    (void)state;
    struct saved_binary saved = save_binary(NULL), fast = save_binary("precision=fast");
    assert_false(are_equal(saved.global_key, fast.global_key) || are_equal(saved.key, fast.key));

    probe p = open_with(BINARIES, NULL);
    assert_true(are_equal(key_of(&p, NULL), saved.global_key));
    const VkPipelineBinaryKeysAndDataKHR content = {1, &saved.key, &saved.data};
    VkPipelineBinaryKHR binary =
        create_binary(&p, (VkPipelineBinaryCreateInfoKHR){.pKeysAndDataInfo = &content});
    VkShaderModule module = test_module_create(p.device, probe_code("comp"));
    const VkShaderModuleCreateInfo code = probe_module_info(probe_code("comp"));
    /* The stage may still have a module or inline code, which Vulkan says are ignored. */
    for (int form = 0; form < 3; form++) {
        VkComputePipelineCreateInfo info = by_module(&p, form == 1 ? module : VK_NULL_HANDLE, 0);
        info.stage.pNext = form == 2 ? &code : NULL;
        info.pNext = &(VkPipelineBinaryInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR, NULL, 1,
                                                &binary};
        TEST_VK(try_pipeline(&p, VK_NULL_HANDLE, info));
    }
    assert_int_equal(test_check_dumps(p.device, NULL), 0);
    vkDestroyShaderModule(p.device->device, module, NULL);
    CALL(&p, vkDestroyPipelineBinaryKHR)(p.device->device, binary, NULL);
    probe_close(&p);
    free(saved.data.pData);
    free(fast.data.pData);
}

/* ---- Shader objects ---- */

/* Makes two shaders, and turns `infos` into those of their binaries, which the caller frees. */
static void save_objects(const probe *p, VkShaderCreateInfoEXT infos[2])
{
    VkDevice device = p->device->device;
    VkShaderEXT shaders[2];
    for (size_t i = 0; i < 2; i++)
        infos[i].pSetLayouts = &p->descriptors.set_layout;
    TEST_VK(CALL(p, vkCreateShadersEXT)(device, 2, infos, NULL, shaders));
    for (size_t i = 0; i < 2; i++) {
        TEST_VK(CALL(p, vkGetShaderBinaryDataEXT)(device, shaders[i], &infos[i].codeSize, NULL));
        void *binary = test_alloc(infos[i].codeSize);
        TEST_VK(CALL(p, vkGetShaderBinaryDataEXT)(device, shaders[i], &infos[i].codeSize, binary));
        if (infos[i].codeType == VK_SHADER_CODE_TYPE_BINARY_EXT)
            free((void *)infos[i].pCode);
        infos[i].codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
        infos[i].pCode = binary;
        CALL(p, vkDestroyShaderEXT)(device, shaders[i], NULL);
    }
}

static void shader_objects_come_back_on_a_later_device(void **state)
{
    (void)state;
    VkShaderCreateInfoEXT infos[2];
    for (int later = 0; later < 2; later++) {
        probe p = open_with("VK_EXT_shader_object", NULL);
        for (uint32_t i = 0; i < 2 && !later; i++) {
            infos[i] = test_shader_object_info(i ? VK_SHADER_STAGE_FRAGMENT_BIT
                                                 : VK_SHADER_STAGE_COMPUTE_BIT,
                                               probe_code(i ? "frag" : "comp"), &p.descriptors);
            infos[i].pSpecializationInfo = probe_constants(i);
        }
        save_objects(&p, infos);
        assert_int_equal(test_check_dumps(p.device, NULL), later ? 0 : 2);
        probe_close(&p);
    }
    for (size_t i = 0; i < 2; i++)
        free((void *)infos[i].pCode);
}

/* The address of the layer's table would lead nowhere in the next run. */
static void what_may_be_saved_holds_no_address(void **state)
{
    (void)state;
    enum {
        PLAIN,
        BINARY,
        OBJECT,
        END
    };
    test_code code = test_load(TEST_BINARY_DIR "/chain.comp.spv");
    for (int form = PLAIN; form < END; form++) {
        probe p = open_with(form == BINARY ? BINARIES : "VK_EXT_shader_object", "compact=always");
        VkDevice device = p.device->device;
        if (form == OBJECT) {
            const VkShaderCreateInfoEXT info =
                test_shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, code, &p.descriptors);
            VkShaderEXT shader;
            TEST_VK(CALL(&p, vkCreateShadersEXT)(device, 1, &info, NULL, &shader));
            CALL(&p, vkDestroyShaderEXT)(device, shader, NULL);
        } else {
            VkShaderModule module = test_module_create(p.device, code);
            TEST_VK(try_pipeline(&p, VK_NULL_HANDLE, by_module(&p, module, 0)));
            vkDestroyShaderModule(device, module, NULL);
        }
        char *text;
        assert_int_equal(test_check_dumps(p.device, &text), 1);
        assert_int_equal(strstr(text, "PhysicalStorageBuffer") != NULL, form == PLAIN);
        free(text);
        probe_close(&p);
    }
    free(code.words);
}

int main(void)
{
    const struct CMUnitTest everywhere[] = {
        cmocka_unit_test(an_identifier_asks_for_the_code_and_the_code_hits_the_cache),
    };
    const struct CMUnitTest on_apple[] = {
        cmocka_unit_test(keys_tell_shaders_and_constants_apart),
        cmocka_unit_test(a_binary_comes_back_on_a_later_device),
        cmocka_unit_test(what_may_be_saved_holds_no_address),
        cmocka_unit_test(shader_objects_come_back_on_a_later_device),
    };
    const char *driver = getenv("TEST_DRIVER");
    return cmocka_run_group_tests(everywhere, NULL, NULL) +
           (driver && !strcmp(driver, "apple") ? cmocka_run_group_tests(on_apple, NULL, NULL) : 0);
}
