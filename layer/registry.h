/* What registry.py takes from vk.xml. */
#ifndef VKREFIT_LAYER_REGISTRY_H
#define VKREFIT_LAYER_REGISTRY_H

#include "vulkan_api.h"

#include "registry_commands.h"

/* The size of a structure that extends another; 0 if the headers do not have it. */
size_t registry_structure_size(VkStructureType type);

/* What a device does not offer while it emulates any of the vkrefit_feature bits in `when`. Each
 * list ends with a null name. */
extern const struct withheld_feature {
    const char *name;
    VkStructureType structure;
    uint32_t offset;
    uint32_t when;
} registry_withheld_features[];

extern const struct withheld_extension {
    const char *name;
    uint32_t when;
} registry_withheld_extensions[];

/* The device commands that became core after Vulkan 1.0. A null name ends them. */
extern const struct core_command {
    const char *name;
    uint32_t version;
} registry_later_commands[];

#endif
