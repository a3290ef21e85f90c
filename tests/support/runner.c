/* Holds one device open for testbed.py, and serves its requests on standard input and output.
 * A number is 8 bytes; a blob is its size and its bytes.
 *
 * compute-runner NATIVE VALIDATION ROBUST SETTINGS EXTENSIONS */
#include "testbed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_BUFFERS = 1024,
    MAX_ARRAY = 64,
};

static test_device *device;
static test_buffer buffers[MAX_BUFFERS];
static FILE *replies;

static void receive(void *data, size_t size)
{
    if (fread(data, 1, size, stdin) != size)
        test_fail("the request is cut short");
}

static uint64_t receive_number(uint64_t limit)
{
    uint64_t number;
    receive(&number, sizeof number);
    if (number >= limit)
        test_fail("the request holds %llu, over the runner's limit", (unsigned long long)number);
    return number;
}

static test_code receive_blob(void)
{
    size_t size = receive_number(UINT32_MAX);
    test_code blob = {test_alloc(size + 1), size};
    receive(blob.words, size);
    return blob;
}

static void reply(const void *data, uint64_t size)
{
    fwrite(&size, sizeof size, 1, replies);
    fwrite(data, 1, size, replies);
    fflush(replies);
}

/* Creates the buffer, or overwrites its start. */
static void write_buffer(test_buffer *buffer)
{
    test_code blob = receive_blob();
    if (!buffer->data)
        *buffer = test_buffer_create(device, NULL, blob.size, 0);
    assert_true(blob.size <= buffer->size);
    memcpy(buffer->data, blob.words, blob.size);
    free(blob.words);
    reply(&buffer->address, sizeof buffer->address);
}

static void reply_with_run(const test_compute_params *params)
{
    if (!device->executes)
        test_fail("nothing executes on this driver: use Device.create");
    test_compute compute = test_compute_create(device, params);
    double seconds[] = {compute.creation_seconds, test_compute_dispatch(&compute)};
    test_compute_destroy(&compute);
    reply(seconds, sizeof seconds);
}

static void reply_with_cost(const test_compute_params *params)
{
    test_cost cost = test_compute_cost(device, params);
    reply(&cost, offsetof(test_cost, statistics) + strlen(cost.statistics));
}

static void receive_shader(void (*use)(const test_compute_params *))
{
    test_code code = receive_blob(), entry = receive_blob(), push = receive_blob();
    test_code map = receive_blob(), values = receive_blob();
    const VkSpecializationInfo specialization = {
        (uint32_t)(map.size / sizeof(VkSpecializationMapEntry)), (void *)map.words, values.size,
        values.words};
    test_compute_params params = {.code = code,
                                  .entry = (char *)entry.words,
                                  .specialization = map.size ? &specialization : NULL,
                                  .push = push.words,
                                  .push_size = (uint32_t)push.size};
    for (int axis = 0; axis < 3; axis++)
        params.groups[axis] = (uint32_t)receive_number(UINT32_MAX);

    test_buffer bound[TEST_MAX_BINDINGS][MAX_ARRAY];
    for (uint64_t i = 0, count = receive_number(TEST_MAX_BINDINGS + 1); i < count; i++) {
        test_binding *binding = &params.bindings[i];
        binding->uniform = receive_number(2);
        binding->count = (uint32_t)receive_number(MAX_ARRAY + 1);
        binding->buffers = binding->count ? bound[i] : NULL;
        for (uint32_t element = 0; element < binding->count; element++)
            bound[i][element] = buffers[receive_number(MAX_BUFFERS)];
    }

    use(&params);
    free(code.words), free(entry.words), free(push.words), free(map.words), free(values.words);
}

static void check_dumps(bool want_text)
{
    char *text = NULL;
    test_check_dumps(device, want_text ? &text : NULL);
    reply(text ? text : "", text ? strlen(text) : 0);
    free(text);
}

static void serve(int request)
{
    test_buffer *buffer = strchr("wrf", request) ? &buffers[receive_number(MAX_BUFFERS)] : NULL;
    if (request == 'w') {
        write_buffer(buffer);
    } else if (request == 'r') {
        reply(buffer->data, buffer->size);
    } else if (request == 'f') {
        test_buffer_destroy(device, buffer);
        reply("", 0);
    } else if (request == 'e') {
        test_code name = receive_blob();
        reply("y", test_has_extension(device, (char *)name.words));
        free(name.words);
    } else if (request == 'd') {
        check_dumps(receive_number(2));
    } else {
        receive_shader(request == 'c' ? reply_with_cost : reply_with_run);
    }
}

int main(int argc, char **argv)
{
    if (argc != 6)
        test_fail("compute-runner is started by testbed.py");
    /* Whatever drivers and tools print must stay out of the replies. */
    replies = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO);

    device = test_device_open(&(test_device_params){.native = argv[1][0] == '1',
                                                    .validation = argv[2][0] - '0',
                                                    .robust = argv[3][0] == '1',
                                                    .settings = argv[4],
                                                    .extensions = argv[5]});
    for (int request; (request = getchar()) != EOF;)
        serve(request);
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        test_buffer_destroy(device, &buffers[i]);
    test_device_close(device);
    return 0;
}
