/* The target of a Vulkan device, for the layer and for `vkrefit devices`. */
#ifndef VKREFIT_LAYER_DRIVER_TARGET_H
#define VKREFIT_LAYER_DRIVER_TARGET_H

#include "vulkan_api.h"

#include <vkrefit.h>

/* `id` is 0 where the device does not give one. */
static inline const vkrefit_target *target_of_driver(const VkPhysicalDeviceProperties *properties,
                                                     VkDriverId id)
{
    return vkrefit_target_for(&(vkrefit_driver){
        .struct_size = sizeof(vkrefit_driver),
        .device_name = properties->deviceName,
        .vendor_id = properties->vendorID,
        .driver_version = properties->driverVersion,
        .driver_id = id,
    });
}

#endif
