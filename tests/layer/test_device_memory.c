/* The layer's own device memory, apart from the layer, on a real driver with validation. */
#include "testbed.h"

#include "layer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MIB = 1 << 20
};

static test_device *test;
static struct device device;

static int set_up(void **state)
{
    (void)state;
    test = test_device_open(&(test_device_params){.native = true});
    device = (struct device){.handle = test->device,
                             .memory = {.is_enabled = true, .lock = PLATFORM_LOCK_INIT}};
    vkGetPhysicalDeviceMemoryProperties(test->physical, &device.memory.properties);
#define LOAD(name, ...) \
    device.next.name = (PFN_vk##name)vkGetDeviceProcAddr(test->device, "vk" #name);
    DEVICE_COMMANDS(LOAD)
    return 0;
}

/* Validation objects to anything that outlives the device. */
static int tear_down(void **state)
{
    (void)state;
    device_memory_release(&device);
    test_device_close(test);
    return 0;
}

static void a_shader_reads_constants_and_writes_counters(void **state)
{
    (void)state;
    const uint32_t numbers[] = {7, 11};
    struct device_span counter = device_memory_allocate(&device, 4);
    const VkDeviceAddress addresses[] = {device_memory_share(&device, numbers, 4),
                                         device_memory_share(&device, numbers, 8), counter.address};
    assert_int_equal(device_memory_share(&device, (uint32_t[]){7}, 4), addresses[0]);
    assert_true(addresses[0] != addresses[1] && addresses[1] % 256 == 0);

    test_code code = test_load(TEST_BINARY_DIR "/by_address.comp.spv");
    test_compute_run(test, &(test_compute_params){
                               .code = code, .push = addresses, .push_size = sizeof addresses});
    assert_int_equal(*(uint32_t *)counter.host, 77);
    free(code.words);
}

static void there_is_no_more_past_the_cap(void **state)
{
    (void)state;
    assert_null(device_memory_allocate(&device, SIZE_MAX).host);
    size_t total = 0;
    for (struct device_span span; (span = device_memory_allocate(&device, MIB / 4)).host;) {
        assert_int_equal(((char *)span.host)[0] | ((char *)span.host)[MIB / 4 - 1], 0);
        total += MIB / 4;
        assert_true(total < 63 * (size_t)MIB);
    }
    assert_true(total > 60 * (size_t)MIB);
    assert_int_not_equal(device_memory_share(&device, "what is left", 12), 0);
}

static VKAPI_ATTR VkResult VKAPI_CALL refuse(VkDevice handle, const VkMemoryAllocateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDeviceMemory *memory)
{
    (void)handle, (void)info, (void)allocator, (void)memory;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static void a_full_device_declines_until_it_has_room(void **state)
{
    (void)state;
    device.next.AllocateMemory = refuse;
    assert_int_equal(device_memory_share(&device, "table", 4), 0);
    device.next.AllocateMemory = vkAllocateMemory;
    assert_int_not_equal(device_memory_share(&device, "table", 4), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_shader_reads_constants_and_writes_counters, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(there_is_no_more_past_the_cap, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_full_device_declines_until_it_has_room, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
