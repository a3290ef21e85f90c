/* Threads, the cache's cap, and running out of memory, all seen through allocation callbacks.
 * With a driver, only the threads run, and on that driver. */
#include "recorder.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 8,
    PIPELINES = 10000,
    VARIANTS = 2000, /* several times what the cache holds */
    MIB = 1 << 20,
};

/* ---- Allocation callbacks ---- */

static struct {
    atomic_llong bytes, lasting_bytes, lasting_peak, count;
    long long failing; /* which allocation, from 1 */
} heap;

struct header {
    void *block;
    size_t size;
    bool lasting;
};

static void grow(atomic_llong *bytes, atomic_llong *peak, size_t size)
{
    long long now = atomic_fetch_add(bytes, (long long)size) + (long long)size;
    for (long long old = *peak; old < now && !atomic_compare_exchange_weak(peak, &old, now);) {
    }
}

static VKAPI_ATTR void *VKAPI_CALL allocate(void *user, size_t size, size_t alignment,
                                            VkSystemAllocationScope scope)
{
    (void)user;
    if (++heap.count == heap.failing)
        return NULL;
    size_t room = alignment > 32 ? alignment : 32;
    void *block = NULL;
    assert_int_equal(posix_memalign(&block, room, room + size), 0);
    struct header *header = (struct header *)((char *)block + room) - 1;
    *header = (struct header){block, size, scope != VK_SYSTEM_ALLOCATION_SCOPE_COMMAND};
    heap.bytes += (long long)size;
    grow(&heap.lasting_bytes, &heap.lasting_peak, header->lasting ? size : 0);
    return header + 1;
}

static VKAPI_ATTR void VKAPI_CALL release(void *user, void *memory)
{
    (void)user;
    if (!memory)
        return;
    const struct header *header = (struct header *)memory - 1;
    heap.bytes -= (long long)header->size;
    heap.lasting_bytes -= header->lasting ? (long long)header->size : 0;
    free(header->block);
}

/* Only the recorder gets these, and the layer never reallocates. */
static const VkAllocationCallbacks callbacks = {.pfnAllocation = allocate, .pfnFree = release};

static int reset(void **state)
{
    (void)state;
    memset(&heap, 0, sizeof heap);
    return 0;
}

/* ---- Threads ---- */

struct workload {
    VkDevice device;
    PFN_vkGetDeviceProcAddr get;
    VkShaderModuleCreateInfo code;
    VkComputePipelineCreateInfo info;
    atomic_uint next;
    _Atomic(VkPipeline) handles[VARIANTS]; /* the recorder's, which stand for the code */
    bool recorded;
};

#define CALL(work, name) ((PFN_##name)(work)->get((work)->device, #name))

static void make_pipeline(struct workload *work, VkShaderModule module, uint32_t variant)
{
    const uint32_t values[] = {variant, VK_TRUE};
    VkComputePipelineCreateInfo info = work->info;
    info.stage.module = module;
    info.stage.pSpecializationInfo = &(VkSpecializationInfo){
        2, (VkSpecializationMapEntry[]){{1, 0, 4}, {2, 4, 4}}, sizeof values, values};
    VkPipeline pipeline;
    TEST_VK(CALL(work, vkCreateComputePipelines)(work->device, NULL, 1, &info, NULL, &pipeline));
    VkPipeline before = atomic_exchange(&work->handles[variant], pipeline);
    assert_true(!work->recorded || !before || before == pipeline);
    CALL(work, vkDestroyPipeline)(work->device, pipeline, NULL);
}

static void *make_pipelines(void *argument)
{
    struct workload *work = argument;
    for (uint64_t number; (number = work->next++) < PIPELINES;) {
        uint64_t random = test_random(&number);
        VkShaderModule module;
        TEST_VK(CALL(work, vkCreateShaderModule)(work->device, &work->code, NULL, &module));
        /* Half of them come from a few variants, so that threads meet in the cache. */
        make_pipeline(work, module, (uint32_t)(random >> 1) % (random & 1 ? 16 : VARIANTS));
        CALL(work, vkDestroyShaderModule)(work->device, module, NULL);
    }
    return NULL;
}

static void run_threads(VkDevice device, PFN_vkGetDeviceProcAddr get, VkPipelineLayout layout)
{
    struct workload work = {device, get, probe_module_info(probe_code("comp")),
                            probe_compute_info(VK_NULL_HANDLE, 0, layout), .recorded = !layout};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, make_pipelines, &work), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

static void threads_stay_under_the_cap(void **state)
{
    (void)state;
    recorder r;
    recorder_open(&r, &(struct recorder_params){.settings = "cache_mb=1", .allocator = &callbacks});
    long long start = heap.bytes;
    run_threads(r.device, r.get_device_proc, VK_NULL_HANDLE);
    /* The layer counts 8 KiB for each of the driver's modules, beside its code. */
    assert_in_range(heap.bytes - start + r.module_bytes + 8192LL * r.modules, MIB * 9 / 10, MIB);
    /* Beside the cache, each thread holds one module and one rewrite. */
    assert_in_range(heap.lasting_peak - start, 0, MIB + THREADS * 32 * 1024);
    recorder_close(&r);
    assert_int_equal(heap.bytes, 0);
}

static void threads_on_a_driver(void **state)
{
    (void)state;
    probe p = probe_open(
        &(test_device_params){.settings = "cache_mb=1", .validation = TEST_VALIDATE_OFF}, NULL);
    run_threads(p.device->device, vkGetDeviceProcAddr, p.descriptors.layout);
    probe_close(&p);
}

/* ---- The cache ---- */

static void equal_code_is_stored_once(void **state)
{
    (void)state;
    recorder r;
    recorder_open(&r, &(struct recorder_params){.allocator = &callbacks});
    test_code code = probe_code("comp");
    long long start = heap.bytes;
    VkShaderModule modules[10];
    for (size_t i = 0; i < TEST_COUNT(modules); i++)
        modules[i] = recorder_module(&r, code);
    assert_in_range(heap.bytes - start, code.size, 2 * code.size);
    for (size_t i = 0; i < TEST_COUNT(modules); i++)
        recorder_destroy_module(&r, modules[i]);
    assert_int_equal(heap.bytes, start);
    recorder_close(&r);
}

static void the_cache_outlives_modules_unless_it_is_off(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"log=info log_file=/dev/null", "2 from the cache"},
        {"log=info log_file=/dev/null cache_mb=0", "0 from the cache"},
    };
    for (size_t i = 0; i < TEST_COUNT(cases); i++) {
        recorder r;
        recorder_open(&r, &(struct recorder_params){.settings = cases[i][0]});
        for (uint32_t use = 0; use < 4; use++) {
            VkComputePipelineCreateInfo info =
                probe_compute_info(recorder_module(&r, probe_code("comp")), use % 2, NULL);
            VkPipeline pipeline;
            TEST_VK(recorder_compute(&r, 1, &info, &pipeline));
            info.stage.pName = "another"; /* which the module lacks */
            assert_int_equal(recorder_compute(&r, 1, &info, &pipeline), VK_ERROR_UNKNOWN);
            recorder_destroy_module(&r, info.stage.module);
        }
        recorder_close(&r);
        assert_true(recorder_heard(cases[i][1]));
    }
}

static void equal_outputs_share_a_module_of_the_driver(void **state)
{
    (void)state;
    recorder r;
    recorder_open(&r, &(struct recorder_params){0});
    for (uint32_t use = 0; use < 6; use++) {
        /* Two outputs. The constant that the shader lacks makes each use another rewrite. */
        const uint32_t values[] = {use % 2, use};
        VkComputePipelineCreateInfo info =
            probe_compute_info(recorder_module(&r, probe_code("comp")), 0, NULL);
        info.stage.pSpecializationInfo = &(VkSpecializationInfo){
            3, (VkSpecializationMapEntry[]){{1, 0, 4}, {2, 0, 4}, {77, 4, 4}}, sizeof values,
            values};
        int made = r.modules_made;
        long long bytes = heap.bytes;
        VkPipeline pipeline;
        TEST_VK(DEVICE_CALL(&r, vkCreateComputePipelines)(r.device, NULL, 1, &info, &callbacks,
                                                          &pipeline));
        assert_int_equal(r.modules_made - made, use < 2);
        assert_int_equal(heap.bytes, bytes); /* nothing lasting is of the command's allocator */
        recorder_destroy_module(&r, info.stage.module);
    }
    assert_int_equal(r.modules, 2);
    recorder_close(&r);
}

/* ---- Running out ---- */

/* A module's pipeline and an inline one. Each comes out right, as it came, or not at all. */
static void make_both(recorder *r, test_code code, VkPipeline expected[2])
{
    const VkShaderModuleCreateInfo module_info = probe_module_info(code);
    VkComputePipelineCreateInfo infos[] = {probe_compute_info(NULL, 0, NULL),
                                           probe_compute_info(NULL, 1, NULL)};
    infos[1].stage.pNext = &(struct unknown_structure){UNKNOWN_TYPE, &module_info, .payload = 1};
    VkResult result =
        DEVICE_CALL(r, vkCreateShaderModule)(r->device, &module_info, NULL, &infos->stage.module);
    if (result != VK_SUCCESS) {
        assert_int_equal(result, VK_ERROR_OUT_OF_HOST_MEMORY);
        return;
    }
    VkPipeline pipelines[2];
    result = recorder_compute(r, 2, infos, pipelines);
    assert_int_equal(result,
                     pipelines[0] && pipelines[1] ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY);
    for (size_t i = 0; i < 2; i++) {
        expected[i] = heap.failing ? expected[i] : pipelines[i];
        if (pipelines[i] && pipelines[i] != expected[i]) {
            assert_true(r->params.native && seen.stages[seen.count == 2 ? i : 0].specialized);
            assert_int_equal((uintptr_t)pipelines[i], recorder_checksum(code.words, code.size));
        }
    }
    recorder_destroy_module(r, infos->stage.module);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    test_code code = probe_code("comp");
    const VkPhysicalDeviceFeatures2 features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .features.shaderFloat64 = VK_TRUE};
    for (int native = 0; native < 2; native++) {
        const struct recorder_params params = {
            .settings = "log_file=/dev/null", .native = native, .allocator = &callbacks};
        VkPipeline expected[2] = {0};
        heap.failing = 0;
        do {
            heap.count = 0;
            recorder r;
            VkResult result = recorder_open_instance(&r, &params);
            if (result == VK_SUCCESS)
                result = recorder_open_device(&r, (VkDeviceCreateInfo){.pNext = &features});
            if (result == VK_SUCCESS)
                make_both(&r, code, expected);
            else
                assert_int_equal(result, VK_ERROR_OUT_OF_HOST_MEMORY);
            recorder_close(&r);
            assert_int_equal(heap.bytes, 0);
        } while (heap.failing++ <= heap.count);
        assert_true(expected[0] && expected[1] && heap.failing > 15);
    }
}

int main(void)
{
    const struct CMUnitTest recorded[] = {
        cmocka_unit_test_setup(threads_stay_under_the_cap, reset),
        cmocka_unit_test_setup(equal_code_is_stored_once, reset),
        cmocka_unit_test_setup(the_cache_outlives_modules_unless_it_is_off, reset),
        cmocka_unit_test_setup(equal_outputs_share_a_module_of_the_driver, reset),
        cmocka_unit_test_setup(each_allocation_may_fail, reset),
    };
    const struct CMUnitTest driven[] = {cmocka_unit_test(threads_on_a_driver)};
    const char *driver = getenv("TEST_DRIVER");
    if (driver && strcmp(driver, "none") != 0)
        return cmocka_run_group_tests(driven, NULL, NULL);
    return cmocka_run_group_tests(recorded, NULL, NULL);
}
