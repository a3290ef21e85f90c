/* Divides a double by three on the first device, whether or not that has doubles, through a copy of
 * the layer that lies beside the program. */
#include "bundled_layer.h"
#include "divide.h"

#include <stdio.h>
#include <stdlib.h>

#include "third.h"

int main(void)
{
    VkInstance instance =
        show_bundled_layer_to_loader() ? create_instance(BUNDLED_LAYER_NAME) : VK_NULL_HANDLE;
    if (!instance) {
        fputs("The bundled layer is missing; trying the device as it is\n", stderr);
        instance = create_instance(NULL);
    }
    divide_by_three(first_device(instance), (shader){third_code, sizeof third_code, true});
    vkDestroyInstance(instance, NULL);
    return EXIT_SUCCESS;
}
