/* leaves-device-open SHADER [instance]: audits the shader on three tiny doubles, and exits with the
 * device open. With the second argument it destroys the instance under it first. */
#include "testbed.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    static test_device *device;
    static test_buffer buffer;
    static test_code code;
    if (argc < 2)
        return EXIT_FAILURE;
    device = test_device_open(&(test_device_params){.settings = "precision=fast audit=true",
                                                    .validation = TEST_VALIDATE_OFF});
    const double values[] = {1e-34, 2e-34, 3e-34};
    buffer = test_buffer_create(device, values, sizeof values, 0);
    code = test_load(argv[1]);
    test_compute_run(device,
                     &(test_compute_params){.code = code, .bindings = {{.buffers = &buffer}}});
    if (argc > 2)
        vkDestroyInstance(device->instance, NULL);
    return EXIT_SUCCESS;
}
