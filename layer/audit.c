#include "audit.h"

#include "log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    BEFORE_RASTERIZATION = VK_SHADER_STAGE_ALL_GRAPHICS & ~VK_SHADER_STAGE_FRAGMENT_BIT
};

struct audited {
    struct table_node node; /* keyed on the code */
    struct shader_label label;
    enum precision precision;
    struct device_span counts;
};

/* Guards what follows, and each device's `audited` and `next_audited`. */
static platform_lock lock = PLATFORM_LOCK_INIT;
static struct device *devices; /* to report on if the process exits without destroying them */
static uint32_t watched_process;

/* ---- The report ---- */

static void say_fix(struct device *device, const setting_LIST *list, bool is_whole)
{
    char line[SETTINGS_MAX_SHADERS * (SHADER_HASH_DIGITS + sizeof ",=exact")] = "";
    for (size_t i = 0, used = 0; i < list->count; i++)
        used += (size_t)snprintf(line + used, sizeof line - used, "%s%.*s=%s", i ? "," : "",
                                 SHADER_HASH_DIGITS, list->items[i].hash,
                                 settings_precision_name(list->items[i].precision));
    if (is_whole)
        log_line(device->instance, LEVEL_WARN,
                 "audit: to keep those values, set VKREFIT_SHADER_PRECISION=%s", line);
    else
        log_line(device->instance, LEVEL_WARN,
                 "audit: too many shaders to name; set VKREFIT_PRECISION=exact");
}

/* Returns whether the shader counted anything. */
static bool say_counts(struct device *device, const struct audited *shader)
{
    vkrefit_audit_counts counts;
    memcpy(&counts, shader->counts.host, sizeof counts);
    if (!(counts.too_small | counts.too_large))
        return false;
    bool named = shader->label.name[0];
    log_line(device->instance, LEVEL_WARN,
             "audit: shader %s%s%s%s left the range of precision %s: %" PRIu64
             " uses of a value that is too small, %" PRIu64 " of one too large",
             hash_text(shader->label.hash).digits, named ? " (\"" : "", shader->label.name,
             named ? "\")" : "", settings_precision_name(shader->precision), counts.too_small,
             counts.too_large);
    return true;
}

/* Takes the list over. */
static void report(struct device *device, struct table_node *shaders)
{
    struct settings fixed = device->instance->settings;
    uint32_t total = 0, at_fault = 0;
    bool is_whole = true;
    for (struct table_node *next; shaders; shaders = next, total++) {
        next = shaders->next;
        struct audited *shader = (struct audited *)shaders;
        if (say_counts(device, shader)) {
            at_fault++;
            is_whole &=
                settings_set_shader(&fixed, hash_text(shader->label.hash).digits, PRECISION_EXACT);
        }
        heap_release(&device->heap, shader);
    }
    if (at_fault)
        say_fix(device, &fixed.shader_precision, is_whole);
    else if (total)
        log_line(device->instance, LEVEL_INFO,
                 "audit: no value left the range in %" PRIu32 " shader%s", total,
                 total > 1 ? "s" : "");
}

/* This runs before the exit handlers of the driver, which was loaded earlier. The application's
 * messengers may be gone by now, so only the log hears of it. */
static void report_at_exit(void)
{
    if (watched_process != platform_process_id())
        return; /* a fork, which may have the lock in any state */
    platform_acquire(&lock);
    for (struct device *device = devices; device; device = device->next_audited) {
        device->instance->is_exiting = true;
        report(device, table_drain(&device->audited, &device->heap));
    }
    platform_release(&lock);
}

void audit_finish(struct device *device)
{
    if (!device->plan.audits)
        return;
    platform_acquire(&lock);
    struct device **link = &devices;
    while (*link && *link != device)
        link = &(*link)->next_audited;
    if (*link)
        *link = device->next_audited;
    struct table_node *shaders = table_drain(&device->audited, &device->heap);
    platform_release(&lock);
    report(device, shaders);
}

void audit_abandon(const struct instance *instance)
{
    for (;;) {
        platform_acquire(&lock);
        struct device *device = devices;
        while (device && device->instance != instance)
            device = device->next_audited;
        platform_release(&lock);
        if (!device)
            return;
        audit_finish(device);
    }
}

/* ---- Counters ---- */

void audit_request(struct device *device, VkPhysicalDevice physical,
                   VkPhysicalDeviceFeatures *features)
{
    VkPhysicalDeviceFeatures native;
    device->instance->next.GetPhysicalDeviceFeatures(physical, &native);
    features->vertexPipelineStoresAndAtomics |= native.vertexPipelineStoresAndAtomics;
    features->fragmentStoresAndAtomics |= native.fragmentStoresAndAtomics;
    device->stages_without_atomics =
        (native.vertexPipelineStoresAndAtomics ? 0 : BEFORE_RASTERIZATION) |
        (native.fragmentStoresAndAtomics ? 0 : VK_SHADER_STAGE_FRAGMENT_BIT);
}

/* Not with an application's allocator, which may be gone by then, and our records with it. */
static void watch_for_exit(struct device *device)
{
    if (!PLATFORM_CAN_WORK_AT_EXIT || device->heap.callbacks.pfnAllocation)
        return;
    for (const struct device *each = devices; each; each = each->next_audited)
        if (each == device)
            return;
    device->next_audited = devices;
    devices = device;
    if (!watched_process && atexit(report_at_exit) == 0)
        watched_process = platform_process_id();
}

static struct audited *add(struct device *device, const struct shader *shader,
                           enum precision precision)
{
    struct device_span counts = device_memory_allocate(device, sizeof(vkrefit_audit_counts));
    struct audited *audited = counts.host ? heap_allocate(&device->heap, sizeof *audited) : NULL;
    if (!audited)
        return NULL;
    *audited = (struct audited){.node.key = shader->hash,
                                .label.hash = shader->hash.low,
                                .precision = precision,
                                .counts = counts};
    copy_text(audited->label.name, sizeof audited->label.name, shader->name);
    table_insert(&device->audited, &audited->node, &device->heap);
    watch_for_exit(device);
    return audited;
}

static const char *find_trouble(const struct device *device, const struct shader *shader)
{
    if (!device->memory.is_enabled)
        return "the layer cannot use buffer device addresses on this device";
    if (shader->may_be_saved)
        return "it may be saved as a binary, as shader objects and VK_KHR_pipeline_binary allow";
    return shader->stage & device->stages_without_atomics ? "the device has no atomics in its stage"
                                                          : NULL;
}

VkDeviceAddress audit_address(struct device *device, const struct shader *shader,
                              enum precision precision, const char **trouble)
{
    *trouble = NULL;
    if (!device->plan.audits || precision == PRECISION_EXACT ||
        !(vkrefit_code_features(shader->code, shader->size) & VKREFIT_FEATURE_FLOAT64))
        return 0;
    *trouble = find_trouble(device, shader);
    if (*trouble)
        return 0;
    platform_acquire(&lock);
    const struct audited *audited = table_find(&device->audited, shader->hash);
    audited = audited ? audited : add(device, shader, precision);
    VkDeviceAddress address = audited ? audited->counts.address : 0;
    platform_release(&lock);
    *trouble = address ? NULL : "there is no memory for its counters";
    return address;
}
