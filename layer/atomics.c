#include "atomics.h"

#include "chain.h"
#include "log.h"

#include <spirv.h>
#include <string.h>

#define CORE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES
#define INTEGERS VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES
#define FLOATS VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT
#define FLOATS_2 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT

typedef VkPhysicalDeviceVulkan12Features core_features;
typedef VkPhysicalDeviceShaderAtomicInt64Features integer_features;
typedef VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_features;
typedef VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT float_2_features;

enum {
    IN_BUFFERS = VKREFIT_ATOMIC_SHARED_INT64 - 1,
    IN_SHARED = IN_BUFFERS * VKREFIT_ATOMIC_SHARED_INT64,
    OF_INTEGERS = VKREFIT_ATOMIC_BUFFER_INT64 | VKREFIT_ATOMIC_SHARED_INT64,
    OF_DOUBLES = (IN_BUFFERS | IN_SHARED) & ~OF_INTEGERS,
};

#define FEATURE(kind, structure, type, member)                   \
    {                                                            \
        VKREFIT_ATOMIC_##kind, structure, offsetof(type, member) \
    }

static const struct feature {
    uint32_t kind;
    VkStructureType structure;
    size_t offset;
} features[] = {
    FEATURE(BUFFER_INT64, CORE, core_features, shaderBufferInt64Atomics),
    FEATURE(SHARED_INT64, CORE, core_features, shaderSharedInt64Atomics),
    FEATURE(BUFFER_INT64, INTEGERS, integer_features, shaderBufferInt64Atomics),
    FEATURE(SHARED_INT64, INTEGERS, integer_features, shaderSharedInt64Atomics),
    FEATURE(BUFFER_FLOAT64, FLOATS, float_features, shaderBufferFloat64Atomics),
    FEATURE(SHARED_FLOAT64, FLOATS, float_features, shaderSharedFloat64Atomics),
    FEATURE(BUFFER_FLOAT64_ADD, FLOATS, float_features, shaderBufferFloat64AtomicAdd),
    FEATURE(SHARED_FLOAT64_ADD, FLOATS, float_features, shaderSharedFloat64AtomicAdd),
    FEATURE(BUFFER_FLOAT64_MIN_MAX, FLOATS_2, float_2_features, shaderBufferFloat64AtomicMinMax),
    FEATURE(SHARED_FLOAT64_MIN_MAX, FLOATS_2, float_2_features, shaderSharedFloat64AtomicMinMax),
};

/* Each is offered if any of its `kinds` is. Its structure has nothing but an even number of
 * features, and so no padding after them. */
static const struct extension {
    const char *name;
    uint32_t kinds;
    VkStructureType structure;
    size_t size;
} extensions[ATOMIC_EXTENSION_COUNT] = {
    {VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME, VKREFIT_ATOMIC_BUFFER_INT64, INTEGERS,
     sizeof(integer_features)},
    {VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, OF_DOUBLES, FLOATS, sizeof(float_features)},
    {VK_EXT_SHADER_ATOMIC_FLOAT_2_EXTENSION_NAME, OF_DOUBLES, FLOATS_2, sizeof(float_2_features)},
};

#define END_OF(list) ((list) + sizeof(list) / sizeof *(list))

/* NULL if the chain lacks its structure. */
static VkBool32 *find_feature(const void *chain, const struct feature *feature)
{
    char *structure = chain_find(chain, feature->structure);
    return structure ? (VkBool32 *)(structure + feature->offset) : NULL;
}

static void set_features(void *chain, uint32_t kinds, VkBool32 value)
{
    for (const struct feature *feature = features; feature < END_OF(features); feature++) {
        VkBool32 *place = feature->kind & kinds ? find_feature(chain, feature) : NULL;
        if (place)
            *place = value;
    }
}

static uint32_t kinds_in(const void *chain)
{
    uint32_t kinds = 0;
    for (const struct feature *feature = features; feature < END_OF(features); feature++) {
        const VkBool32 *value = find_feature(chain, feature);
        kinds |= value && *value ? feature->kind : 0;
    }
    return kinds;
}

/* ---- The plan ---- */

static uint32_t kinds_of_types(uint32_t types)
{
    return (types & VKREFIT_FEATURE_INT64 ? OF_INTEGERS : 0) |
           (types & VKREFIT_FEATURE_FLOAT64 ? OF_DOUBLES : 0);
}

/* Those that shaders may go on using. */
static uint32_t usable_kinds(const struct plan *plan)
{
    return plan->native_atomics & kinds_of_types(plan->native & ~plan->emulated);
}

/* The kinds whose emulation cannot hang, and is not cut short. */
static uint32_t safe_kinds(const struct plan *plan, bool has_addresses)
{
    const bool can_lock = (plan->target->abilities & VKREFIT_HAS_FORWARD_PROGRESS) != 0;
    const uint32_t usable = usable_kinds(plan);
    if (plan->target->weaknesses & VKREFIT_BAD_AT_LONG_LOOPS)
        return 0;
    return ((usable & VKREFIT_ATOMIC_BUFFER_INT64) || (can_lock && has_addresses) ? IN_BUFFERS
                                                                                  : 0) |
           ((usable & VKREFIT_ATOMIC_SHARED_INT64) || can_lock ? IN_SHARED : 0);
}

void atomics_plan(struct plan *plan, const struct instance *instance, VkPhysicalDevice physical,
                  uint32_t version)
{
    const enum atomics mode = instance->settings.atomics64;
    if (mode == ATOMICS_OFF || (mode == ATOMICS_AUTO && !plan->emulated))
        return;
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
    float_2_features floats_2 = {.sType = FLOATS_2, .pNext = &addresses};
    float_features floats = {.sType = FLOATS, .pNext = &floats_2};
    integer_features integers = {.sType = INTEGERS, .pNext = &floats};
    features_ask_driver(instance, physical, version, &integers);
    plan->native_atomics = kinds_in(&integers);
    plan->emulated_atomics =
        mode == ATOMICS_ON
            ? kinds_of_types(plan->native | plan->emulated) & ~usable_kinds(plan)
            : kinds_of_types(plan->emulated) & safe_kinds(plan, addresses.bufferDeviceAddress);
    /* Applications take this for granted once they see the extension that we then list. */
    plan->adds_floats =
        (plan->emulated_atomics & OF_DOUBLES) && !floats.shaderBufferFloat32AtomicAdd;
}

uint32_t atomics_built_on(const struct plan *plan)
{
    return plan->emulated || plan->emulated_atomics ? usable_kinds(plan) & OF_INTEGERS : 0;
}

/* ---- Queries ---- */

void atomics_blank_features(void *chain)
{
    for (const struct extension *e = extensions; e < END_OF(extensions); e++) {
        VkBaseOutStructure *structure = chain_find(chain, e->structure);
        if (structure)
            memset(structure + 1, 0, e->size - sizeof *structure);
    }
}

void atomics_offer_features(const struct plan *plan, void *chain)
{
    set_features(chain, plan->emulated_atomics, VK_TRUE);
}

bool atomics_offer_extension(const struct plan *plan, const char *name)
{
    for (const struct extension *e = extensions; e < END_OF(extensions); e++)
        if ((e->kinds & plan->emulated_atomics) && !strcmp(e->name, name))
            return true;
    return false;
}

uint32_t atomics_add_extensions(const struct plan *plan, VkExtensionProperties *list,
                                uint32_t count)
{
    for (const struct extension *e = extensions; e < END_OF(extensions); e++) {
        uint32_t at = 0;
        while (at < count && strcmp(list[at].extensionName, e->name) != 0)
            at++;
        if (at < count || !(e->kinds & plan->emulated_atomics))
            continue;
        list[count++] = (VkExtensionProperties){.specVersion = 1};
        copy_text(list[at].extensionName, sizeof list[at].extensionName, e->name);
    }
    return count;
}

/* ---- vkCreateDevice ---- */

/* Makes each structure writable that has a feature of those kinds. */
static bool edit_features(struct scratch *scratch, const void **chain, uint32_t kinds)
{
    for (const struct feature *feature = features; feature < END_OF(features); feature++)
        if ((feature->kind & kinds) && find_feature(*chain, feature) &&
            !chain_edit(scratch, chain, feature->structure))
            return false;
    return true;
}

/* The query does not offer it, but whoever takes it for granted may enable it too. */
static bool clear_float_addition(struct scratch *scratch, const void **chain)
{
    const float_features *asked = chain_find(*chain, FLOATS);
    if (!asked || !asked->shaderBufferFloat32AtomicAdd)
        return true;
    float_features *copy = chain_edit(scratch, chain, FLOATS);
    if (copy)
        copy->shaderBufferFloat32AtomicAdd = VK_FALSE;
    return copy != NULL;
}

static bool remove_name(struct scratch *scratch, VkDeviceCreateInfo *info, const char *name)
{
    if (!is_among(name, info->enabledExtensionCount, info->ppEnabledExtensionNames))
        return true;
    const char **names = scratch_allocate(scratch, info->enabledExtensionCount, sizeof *names);
    if (!names)
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], name) != 0)
            names[kept++] = info->ppEnabledExtensionNames[i];
    info->ppEnabledExtensionNames = names;
    info->enabledExtensionCount = kept;
    return true;
}

/* What is left in the structure of an extension that the driver lacks is not on offer. */
static VkResult remove_extension(const struct device *device, struct scratch *scratch,
                                 VkDeviceCreateInfo *info, const struct extension *extension)
{
    const char *structure = chain_find(info->pNext, extension->structure);
    for (size_t at = sizeof(VkBaseInStructure); structure && at < extension->size; at++) {
        if (!structure[at])
            continue;
        log_line(device->instance, LEVEL_ERROR, "%s: only 64-bit features of %s are offered",
                 device->name, extension->name);
        return VK_ERROR_FEATURE_NOT_PRESENT;
    }
    return chain_remove(scratch, &info->pNext, extension->structure) &&
                   remove_name(scratch, info, extension->name)
               ? VK_SUCCESS
               : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static bool enable_integers(const struct device *device, struct scratch *scratch,
                            VkDeviceCreateInfo *info, uint32_t kinds)
{
    const VkStructureType type = chain_find(info->pNext, CORE) ? CORE : INTEGERS;
    if (!chain_edit_or_add(scratch, &info->pNext, type))
        return false;
    set_features((void *)info->pNext, kinds, VK_TRUE);
    return device->api_version >= VK_API_VERSION_1_2 ||
           names_add(scratch, &info->enabledExtensionCount, &info->ppEnabledExtensionNames,
                     VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME);
}

static bool asks_for_protection(const void *chain)
{
    const VkPhysicalDeviceVulkan11Features *core =
        chain_find(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    const VkPhysicalDeviceProtectedMemoryFeatures *own =
        chain_find(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES);
    return (core && core->protectedMemory) || (own && own->protectedMemory);
}

VkResult atomics_translate_request(struct device *device, VkPhysicalDevice physical,
                                   struct scratch *scratch, VkDeviceCreateInfo *info)
{
    const struct plan *plan = &device->plan;
    const uint32_t asked = kinds_in(info->pNext) & plan->emulated_atomics;
    const uint32_t built_on = atomics_built_on(plan);
    device->has_protected_memory = asks_for_protection(info->pNext);
    if (!edit_features(scratch, &info->pNext, asked | built_on) ||
        (plan->adds_floats && !clear_float_addition(scratch, &info->pNext)))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    set_features((void *)info->pNext, asked, VK_FALSE);
    for (const struct extension *e = extensions; e < END_OF(extensions); e++) {
        if (!(e->kinds & plan->emulated_atomics))
            continue;
        VkResult result =
            check_extensions(device->instance, physical, scratch, (const char *[]){e->name, NULL});
        if (result == VK_ERROR_EXTENSION_NOT_PRESENT)
            result = remove_extension(device, scratch, info, e);
        if (result != VK_SUCCESS)
            return result;
    }
    return !built_on || enable_integers(device, scratch, info, built_on)
               ? VK_SUCCESS
               : VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* ---- Shaders ---- */

/* Exchanging a double needs no capability of its own. */
static bool tells_of_atomics(uint32_t op, uint32_t first_operand)
{
    return (op >= SpvOpAtomicLoad && op <= SpvOpAtomicExchange) ||
           (op == SpvOpCapability && (first_operand == SpvCapabilityInt64Atomics ||
                                      first_operand == SpvCapabilityAtomicFloat64AddEXT ||
                                      first_operand == SpvCapabilityAtomicFloat64MinMaxEXT));
}

bool atomics_are_barred(const struct plan *plan, const void *code, size_t size)
{
    enum {
        HEADER_SIZE = 5 * sizeof(uint32_t)
    };
    const uint32_t kinds = plan->emulated_atomics & ~kinds_of_types(plan->emulated);
    const bool has_type = kinds && (kinds & kinds_of_types(vkrefit_code_features(code, size)));
    uint32_t words[2];
    for (size_t offset = HEADER_SIZE; offset + sizeof words <= size;) {
        memcpy(words, (const char *)code + offset, sizeof words);
        const uint32_t op = words[0] & SpvOpCodeMask;
        if ((has_type && tells_of_atomics(op, words[1])) ||
            (plan->adds_floats && op == SpvOpCapability &&
             words[1] == SpvCapabilityAtomicFloat32AddEXT))
            return true;
        if (!(words[0] >> SpvWordCountShift) || (!has_type && op != SpvOpCapability))
            break;
        offset += (words[0] >> SpvWordCountShift) * sizeof *words;
    }
    return false;
}

static VkDeviceAddress known_lock(struct device *device, VkDeviceAddress unless_there_is_one)
{
    platform_acquire(&device->lock);
    if (!device->atomics_lock)
        device->atomics_lock = unless_there_is_one;
    const VkDeviceAddress address = device->atomics_lock;
    platform_release(&device->lock);
    return address;
}

VkDeviceAddress atomics_lock(struct device *device, bool may_be_saved)
{
    const char *obstacle =
        may_be_saved ? "a shader object or a pipeline binary would keep its address past this run"
        : device->has_protected_memory ? "protected work could not write it"
        : !device->memory.is_enabled   ? "the layer has no memory of its own on this device"
                                       : NULL;
    VkDeviceAddress address = obstacle ? 0 : known_lock(device, 0);
    if (!obstacle && !address)
        address = known_lock(device, device_memory_allocate(device, sizeof(uint32_t)).address);
    if (!address)
        log_line(device->instance, LEVEL_WARN, "%s: there is no lock for 64-bit atomics, as %s",
                 device->name, obstacle ? obstacle : "the layer's device memory is used up");
    return address;
}
