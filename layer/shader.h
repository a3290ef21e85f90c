/* One shader stage on its way to the driver: what it is, and its rewrite. */
#ifndef VKREFIT_LAYER_SHADER_H
#define VKREFIT_LAYER_SHADER_H

#include "layer.h"
#include "shader_hash.h"

enum {
    SHADER_NAME_SIZE = 256
};

struct shader {
    const void *code;
    size_t size;
    struct key hash;                   /* of the code */
    _Atomic(vkrefit_module *) *parsed; /* where to share the parsed code; NULL: nowhere */
    VkShaderModule module;             /* null if the code came without one */
    char name[SHADER_NAME_SIZE];       /* the application's name for it, or empty */

    VkShaderStageFlagBits stage;
    const char *entry_point;
    const VkSpecializationInfo *specialization;
    const struct double_attributes *converted; /* that it reads as floats; may be NULL */
    bool may_be_saved; /* as a binary, to come back on a later device where the layer cannot see it
                        */
};

/* Rewritten code, as the cache keeps it. */
struct rewritten {
    struct cache_entry entry;
    struct key hash; /* of the code */
    size_t size;
    uint32_t code[];
};

/* Whether the driver must not see the code as it is. */
bool shader_is_barred(const struct device *device, const void *code, size_t size);

/* Gives the code to send in the shader's place, which takes no specialization, or NULL to send the
 * shader as it came. Fails only for one that is barred or must convert attributes. Temporary memory
 * comes from `heap`. */
VkResult shader_rewrite(struct device *device, const struct shader *shader, struct heap *heap,
                        struct rewritten **rewritten);

/* As vkrefit_module_reflect, for its entry point and constants. */
vkrefit_status shader_reflect(struct device *device, const struct shader *shader, struct heap *heap,
                              vkrefit_reflection **reflection);

/* The bytes of a specialization entry; NULL if they lie outside the data. */
const void *shader_constant(const VkSpecializationInfo *info,
                            const VkSpecializationMapEntry *entry);

#endif
