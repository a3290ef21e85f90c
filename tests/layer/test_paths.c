/* Each path by which a shader reaches a real driver runs doubles and constants, with the validation
 * layer below ours and then above it. Create-infos lie in read-only memory. */
#include "graphics.h"
#include "probe.h"
#include "ray_tracing.h"

#include <stdlib.h>
#include <string.h>

#define LIBRARIES "VK_EXT_graphics_pipeline_library VK_KHR_pipeline_library"

/* Null without LeakSanitizer. */
__attribute__((weak, visibility("default"))) void __lsan_disable(void), __lsan_enable(void);

static test_validation validation;

/* The first of `extensions` is needed. */
static probe open_with(const char *extensions)
{
    char needed[VK_MAX_EXTENSION_NAME_SIZE] = "";
    memcpy(needed, extensions, strcspn(extensions, " "));
    return probe_open(&(test_device_params){.validation = validation, .extensions = extensions},
                      *needed ? needed : NULL);
}

static VkShaderModule module_of(const probe *p, const char *name)
{
    return test_module_create(p->device, probe_code(name));
}

static VkPipeline create_compute(const probe *p, VkPipelineCache cache,
                                 VkComputePipelineCreateInfo info)
{
    VkPipeline pipeline;
    TEST_VK(
        vkCreateComputePipelines(p->device->device, cache, 1, READ_ONLY(info), NULL, &pipeline));
    return pipeline;
}

/* ---- Compute ---- */

static void modules_are_shared_and_destroyed_early(void **state)
{
    (void)state;
    probe p = open_with("");
    VkDevice device = p.device->device;
    VkShaderModule first = module_of(&p, "comp"), twin = module_of(&p, "comp");
    VkComputePipelineCreateInfo infos[3];
    for (uint32_t i = 0; i < 3; i++)
        infos[i] = probe_compute_info(first, i, p.descriptors.layout);
    VkPipeline pipelines[4];
    TEST_VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 3, READ_ONLY(infos), NULL, pipelines));
    vkDestroyShaderModule(device, first, NULL);
    pipelines[3] = create_compute(&p, NULL, probe_compute_info(twin, 3, p.descriptors.layout));
    vkDestroyShaderModule(device, twin, NULL);
    vkDestroyShaderModule(device, VK_NULL_HANDLE, NULL);
    for (uint32_t i = 0; i < 4; i++) {
        probe_run(&p, pipelines[i]);
        probe_expect(&p, 1 << i);
    }
    assert_int_equal(test_check_dumps(p.device, NULL), 4);
    probe_close(&p);
}

static void inline_code_keeps_its_siblings(void **state)
{
    (void)state;
    probe p = open_with(LIBRARIES " VK_KHR_maintenance5");
    const VkShaderModuleCreateInfo code = probe_module_info(probe_code("comp"));
    const VkDebugUtilsObjectNameInfoEXT name = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .pNext = READ_ONLY(code),
        .objectType = VK_OBJECT_TYPE_SHADER_MODULE,
        .pObjectName = "inline",
    };
    VkComputePipelineCreateInfo info = probe_compute_info(VK_NULL_HANDLE, 5, p.descriptors.layout);
    info.stage.pNext = READ_ONLY(name);
    /* SwiftShader never frees the module that it makes from a compute stage's inline code. */
    bool driver_leaks = __lsan_disable && strstr(p.device->properties.deviceName, "SwiftShader");
    if (driver_leaks)
        __lsan_disable();
    VkPipeline pipeline = create_compute(&p, NULL, info);
    if (driver_leaks)
        __lsan_enable();
    probe_run(&p, pipeline);
    probe_expect(&p, 1 << 5);
    probe_close(&p);
}

static void names_and_private_data_work_on_modules(void **state)
{
    (void)state;
    probe p = open_with("");
    VkDevice device = p.device->device;
    VkShaderModule module = module_of(&p, "comp");
    const VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                NULL, VK_OBJECT_TYPE_SHADER_MODULE,
                                                (uint64_t)module, "named"};
    TEST_VK(TEST_INSTANCE_CALL(p.device, vkSetDebugUtilsObjectNameEXT)(device, &name));
    VkPrivateDataSlot slot;
    const VkPrivateDataSlotCreateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_PRIVATE_DATA_SLOT_CREATE_INFO};
    TEST_VK(vkCreatePrivateDataSlot(device, &info, NULL, &slot));
    TEST_VK(vkSetPrivateData(device, name.objectType, name.objectHandle, slot, 1234));
    probe_run(&p, create_compute(&p, NULL, probe_compute_info(module, 0, p.descriptors.layout)));
    probe_expect(&p, 1);
    uint64_t data = 0;
    vkGetPrivateData(device, name.objectType, name.objectHandle, slot, &data);
    assert_int_equal(data, 1234);
    vkDestroyPrivateDataSlot(device, slot, NULL);
    vkDestroyShaderModule(device, module, NULL);
    probe_close(&p);
}

/* What a cache has saved for one specialization must not come back for another. */
static void pipeline_caches_outlive_a_device(void **state)
{
    (void)state;
    VkPipelineCacheCreateInfo saved = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    for (uint32_t slots = 1; slots <= 2; slots++) {
        probe p = open_with("");
        VkDevice device = p.device->device;
        VkPipelineCache cache;
        TEST_VK(vkCreatePipelineCache(device, &saved, NULL, &cache));
        free((void *)saved.pInitialData);
        VkShaderModule module = module_of(&p, "comp");
        for (uint32_t slot = 0; slot < slots; slot++) {
            probe_run(&p, create_compute(&p, cache,
                                         probe_compute_info(module, slot, p.descriptors.layout)));
            probe_expect(&p, 1 << slot);
        }
        TEST_VK(vkGetPipelineCacheData(device, cache, &saved.initialDataSize, NULL));
        saved.pInitialData = test_alloc(saved.initialDataSize);
        TEST_VK(vkGetPipelineCacheData(device, cache, &saved.initialDataSize,
                                       (void *)saved.pInitialData));
        vkDestroyShaderModule(device, module, NULL);
        vkDestroyPipelineCache(device, cache, NULL);
        probe_close(&p);
    }
    free((void *)saved.pInitialData);
}

/* ---- Graphics ---- */

static void add_stage(const probe *p, test_graphics *graphics, VkShaderStageFlagBits stage,
                      const char *name)
{
    uint32_t slot = graphics->info.stageCount;
    test_graphics_add(graphics, stage, module_of(p, name))->pSpecializationInfo =
        probe_constants(slot);
}

static void add_vertex_and_fragment(const probe *p, test_graphics *graphics)
{
    test_graphics_init(graphics, p->descriptors.layout);
    add_stage(p, graphics, VK_SHADER_STAGE_VERTEX_BIT, "vert");
    add_stage(p, graphics, VK_SHADER_STAGE_FRAGMENT_BIT, "frag");
}

/* Draws with every stage, and destroys the modules and the pipeline. */
static void draw(probe *p, const test_graphics *graphics, VkPipeline pipeline)
{
    for (uint32_t i = 0; i < graphics->info.stageCount; i++)
        vkDestroyShaderModule(p->device->device, graphics->stages[i].module, NULL);
    VkCommandBuffer commands = test_render_begin(p->device, &p->descriptors);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (graphics->stages[0].stage == VK_SHADER_STAGE_TASK_BIT_EXT)
        TEST_DEVICE_CALL(p->device, vkCmdDrawMeshTasksEXT)(commands, 1, 1, 1);
    else
        vkCmdDraw(commands, 3, 1, 0, 0);
    test_render_submit(p->device, commands);
    vkDestroyPipeline(p->device->device, pipeline, NULL);
    probe_expect(p, (1 << graphics->info.stageCount) - 1);
}

static void graphics_pipelines(void **state)
{
    (void)state;
    probe p = open_with("");
    test_graphics graphics;
    add_vertex_and_fragment(&p, &graphics);
    graphics.info.pStages = READ_ONLY(graphics.stages);
    draw(&p, &graphics, test_graphics_create(p.device, READ_ONLY(graphics)));
    probe_close(&p);
}

static void graphics_pipeline_libraries(void **state)
{
    (void)state;
    probe p = open_with(LIBRARIES);
    test_graphics graphics;
    add_vertex_and_fragment(&p, &graphics);
    VkPipeline libraries[4];
    draw(&p, &graphics, test_graphics_link(p.device, &graphics, libraries));
    for (size_t i = 0; i < TEST_COUNT(libraries); i++)
        vkDestroyPipeline(p.device->device, libraries[i], NULL);
    probe_close(&p);
}

static void task_and_mesh_stages(void **state)
{
    (void)state;
    probe p = open_with("VK_EXT_mesh_shader");
    test_graphics graphics;
    test_graphics_init(&graphics, p.descriptors.layout);
    add_stage(&p, &graphics, VK_SHADER_STAGE_TASK_BIT_EXT, "task");
    add_stage(&p, &graphics, VK_SHADER_STAGE_MESH_BIT_EXT, "mesh");
    add_stage(&p, &graphics, VK_SHADER_STAGE_FRAGMENT_BIT, "frag");
    draw(&p, &graphics, test_graphics_create(p.device, &graphics));
    probe_close(&p);
}

/* ---- Ray tracing ---- */

static VkPipeline create_deferred(test_device *test, const VkRayTracingPipelineCreateInfoKHR *info)
{
    VkDevice device = test->device;
    VkDeferredOperationKHR operation;
    TEST_VK(TEST_DEVICE_CALL(test, vkCreateDeferredOperationKHR)(device, NULL, &operation));
    VkPipeline pipeline;
    VkResult result = TEST_DEVICE_CALL(test, vkCreateRayTracingPipelinesKHR)(
        device, operation, VK_NULL_HANDLE, 1, info, NULL, &pipeline);
    assert_true(result >= VK_SUCCESS);
    if (result == VK_OPERATION_DEFERRED_KHR) {
        TEST_VK(TEST_DEVICE_CALL(test, vkDeferredOperationJoinKHR)(device, operation));
        TEST_VK(TEST_DEVICE_CALL(test, vkGetDeferredOperationResultKHR)(device, operation));
    }
    TEST_DEVICE_CALL(test, vkDestroyDeferredOperationKHR)(device, operation, NULL);
    return pipeline;
}

static void trace(probe *p, VkPipeline pipeline)
{
    test_rays_trace(p->device, pipeline, 1, &p->descriptors, NULL);
    vkDestroyPipeline(p->device->device, pipeline, NULL);
}

static void ray_tracing_pipelines(void **state)
{
    (void)state;
    /* With or without our layer, validation 1.4.341 fails to wrap the handle of a pipeline that
     * could have been deferred and was not, and lavapipe then crashes. */
    setenv("VK_KHRONOS_VALIDATION_UNIQUE_HANDLES", "false", 1);
    probe p = open_with(TEST_RAY_TRACING_EXTENSIONS);
    unsetenv("VK_KHRONOS_VALIDATION_UNIQUE_HANDLES");
    test_rays rays;
    test_rays_init(&rays, p.descriptors.layout);
    VkPipelineShaderStageCreateInfo *stage =
        test_rays_add(&rays, VK_SHADER_STAGE_RAYGEN_BIT_KHR, module_of(&p, "rgen"));
    stage->pSpecializationInfo = probe_constants(0);
    trace(&p, test_rays_create(p.device, &rays));
    stage->pSpecializationInfo = probe_constants(1);
    trace(&p, create_deferred(p.device, READ_ONLY(rays.info)));

    stage->pSpecializationInfo = probe_constants(2);
    rays.info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    rays.info.pLibraryInterface = &(VkRayTracingPipelineInterfaceCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR};
    VkPipeline library = test_rays_create(p.device, &rays);
    vkDestroyShaderModule(p.device->device, stage->module, NULL);
    rays.info.flags = rays.info.stageCount = rays.info.groupCount = 0;
    rays.info.pLibraryInfo = &(VkPipelineLibraryCreateInfoKHR){
        VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL, 1, &library};
    trace(&p, test_rays_create(p.device, &rays));
    vkDestroyPipeline(p.device->device, library, NULL);
    probe_expect(&p, 7);
    probe_close(&p);
}

/* ---- Shader objects ---- */

#ifdef VK_EXT_shader_object
static VkShaderCreateInfoEXT object_info(const probe *p, VkShaderStageFlagBits stage,
                                         const char *name, uint32_t slot)
{
    VkShaderCreateInfoEXT info = test_shader_object_info(stage, probe_code(name), &p->descriptors);
    info.nextStage = stage == VK_SHADER_STAGE_VERTEX_BIT ? VK_SHADER_STAGE_FRAGMENT_BIT : 0;
    info.pSpecializationInfo = probe_constants(slot);
    return info;
}

static void linked_and_unlinked_shader_objects(void **state)
{
    (void)state;
    probe p = open_with("VK_EXT_shader_object");
    VkDevice device = p.device->device;
    for (uint32_t linked = 0; linked < 2; linked++) {
        const VkShaderStageFlagBits stages[] = {
            VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT,
            VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
            VK_SHADER_STAGE_GEOMETRY_BIT};
        VkShaderCreateInfoEXT infos[] = {object_info(&p, stages[0], "vert", 2 * linked),
                                         object_info(&p, stages[1], "frag", 2 * linked + 1)};
        infos[0].flags = infos[1].flags = linked ? VK_SHADER_CREATE_LINK_STAGE_BIT_EXT : 0;
        VkShaderEXT shaders[TEST_COUNT(stages)] = {0};
        TEST_VK(TEST_DEVICE_CALL(p.device, vkCreateShadersEXT)(device, 2, READ_ONLY(infos), NULL,
                                                               shaders));
        VkCommandBuffer commands = test_render_begin(p.device, &p.descriptors);
        test_render_set_state(p.device, commands);
        TEST_DEVICE_CALL(p.device, vkCmdBindShadersEXT)(commands, 5, stages, shaders);
        vkCmdDraw(commands, 3, 1, 0, 0);
        test_render_submit(p.device, commands);
        probe_expect(&p, 3 << 2 * linked);
        for (size_t i = 0; i < 2; i++)
            TEST_DEVICE_CALL(p.device, vkDestroyShaderEXT)(device, shaders[i], NULL);
    }
    probe_close(&p);
}

static void binary_shader_objects(void **state)
{
    (void)state;
    probe p = open_with("VK_EXT_shader_object");
    VkDevice device = p.device->device;
    PFN_vkGetShaderBinaryDataEXT get_binary = TEST_DEVICE_CALL(p.device, vkGetShaderBinaryDataEXT);
    VkShaderCreateInfoEXT info = object_info(&p, VK_SHADER_STAGE_COMPUTE_BIT, "comp", 4);
    VkShaderEXT shaders[2];
    TEST_VK(TEST_DEVICE_CALL(p.device, vkCreateShadersEXT)(device, 1, &info, NULL, &shaders[0]));
    TEST_VK(get_binary(device, shaders[0], &info.codeSize, NULL));
    void *binary = test_alloc(info.codeSize);
    TEST_VK(get_binary(device, shaders[0], &info.codeSize, binary));
    info.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    info.pCode = binary;
    TEST_VK(TEST_DEVICE_CALL(p.device, vkCreateShadersEXT)(device, 1, &info, NULL, &shaders[1]));
    free(binary);
    for (size_t i = 0; i < 2; i++) {
        VkCommandBuffer commands = probe_begin_compute(&p, VK_NULL_HANDLE);
        TEST_DEVICE_CALL(p.device, vkCmdBindShadersEXT)(commands, 1, &info.stage, &shaders[i]);
        vkCmdDispatch(commands, 1, 1, 1);
        test_commands_submit(p.device, commands);
        probe_expect(&p, 1 << 4);
        TEST_DEVICE_CALL(p.device, vkDestroyShaderEXT)(device, shaders[i], NULL);
    }
    probe_close(&p);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modules_are_shared_and_destroyed_early),
        cmocka_unit_test(inline_code_keeps_its_siblings),
        cmocka_unit_test(names_and_private_data_work_on_modules),
        cmocka_unit_test(pipeline_caches_outlive_a_device),
        cmocka_unit_test(graphics_pipelines),
        cmocka_unit_test(graphics_pipeline_libraries),
        cmocka_unit_test(task_and_mesh_stages),
        cmocka_unit_test(ray_tracing_pipelines),
#ifdef VK_EXT_shader_object
        cmocka_unit_test(linked_and_unlinked_shader_objects),
        cmocka_unit_test(binary_shader_objects),
#endif
    };
    int failures = cmocka_run_group_tests_name("validation below", tests, NULL, NULL);
    validation = TEST_VALIDATE_ABOVE;
    return failures + cmocka_run_group_tests_name("validation above", tests, NULL, NULL);
}
