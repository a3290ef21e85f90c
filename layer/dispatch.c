/* Which record a handle belongs to, and which function a command's name stands for. */
#include "layer.h"

#include <string.h>

enum when {
    HOOK_ALWAYS,
    HOOK_ENABLED,
    HOOK_EMULATING,
    HOOK_NEVER,
};

struct hook {
    const char *name;
    enum when when;
    PFN_vkVoidFunction function;
};

#define HOOK(name, when, hook) {"vk" #name, when, (PFN_vkVoidFunction)(hook)},
#define OWN_HOOK(name) HOOK(name, HOOK_ALWAYS, hook_##name)

// clang-format off
/* A loader may ask for these before there is an instance. */
static const struct hook global_hooks[] = {
    OWN_HOOK(GetInstanceProcAddr)
    OWN_HOOK(GetDeviceProcAddr)
    OWN_HOOK(CreateInstance)
    OWN_HOOK(CreateDevice)
    OWN_HOOK(EnumerateInstanceLayerProperties)
    OWN_HOOK(EnumerateInstanceExtensionProperties)
    OWN_HOOK(EnumerateDeviceExtensionProperties)
    {0},
};
static const struct hook instance_hooks[] = {INSTANCE_COMMANDS(HOOK) {0}};
static const struct hook device_hooks[] = {OWN_HOOK(GetDeviceProcAddr) DEVICE_COMMANDS(HOOK) {0}};
// clang-format on

static platform_lock records_lock = PLATFORM_LOCK_INIT;
static struct table instances, devices;

/* A dispatchable object starts with the loader's table, which its children share. */
static struct key dispatch_key(const void *dispatchable)
{
    return key_of_handle((uintptr_t) * (void *const *)dispatchable);
}

static void add_record(struct table *table, struct table_node *node, const void *dispatchable)
{
    node->key = dispatch_key(dispatchable);
    platform_acquire(&records_lock);
    table_insert(table, node, NULL);
    platform_release(&records_lock);
}

static void remove_record(struct table *table, const struct table_node *node)
{
    platform_acquire(&records_lock);
    table_remove(table, node->key);
    platform_release(&records_lock);
}

static void *find_record(struct table *table, const void *dispatchable)
{
    if (!dispatchable)
        return NULL;
    platform_acquire(&records_lock);
    void *record = table_find(table, dispatch_key(dispatchable));
    platform_release(&records_lock);
    return record;
}

#define LOAD(record, name) (record)->next.name = (PFN_vk##name)get((record)->handle, "vk" #name);
#define LOAD_FOR_INSTANCE(name, ...) LOAD(instance, name)
#define LOAD_FOR_DEVICE(name, ...) LOAD(device, name)

void instance_register(struct instance *instance)
{
    PFN_vkGetInstanceProcAddr get = instance->next.GetInstanceProcAddr;
    INSTANCE_COMMANDS(LOAD_FOR_INSTANCE)
    add_record(&instances, &instance->node, instance->handle);
}

void device_register(struct device *device)
{
    PFN_vkGetDeviceProcAddr get = device->next.GetDeviceProcAddr;
    DEVICE_COMMANDS(LOAD_FOR_DEVICE)
    add_record(&devices, &device->node, device->handle);
}

void instance_unregister(struct instance *instance)
{
    remove_record(&instances, &instance->node);
}

void device_unregister(struct device *device)
{
    remove_record(&devices, &device->node);
}

struct instance *instance_of(const void *dispatchable)
{
    return find_record(&instances, dispatchable);
}

struct device *device_of(const void *dispatchable)
{
    return find_record(&devices, dispatchable);
}

static PFN_vkVoidFunction find_hook(const struct hook *hooks, const char *name, enum when up_to)
{
    for (const struct hook *hook = hooks; hook->name; hook++)
        if (hook->when <= up_to && !strcmp(hook->name, name))
            return hook->function;
    return NULL;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetInstanceProcAddr(VkInstance handle,
                                                                  const char *name)
{
    PFN_vkVoidFunction hook = find_hook(global_hooks, name, HOOK_ALWAYS);
    if (!handle && !strcmp(name, "vkEnumerateDeviceLayerProperties"))
        return (PFN_vkVoidFunction)hook_EnumerateDeviceLayerProperties;
    const struct instance *instance = hook ? NULL : instance_of(handle);
    if (!instance)
        return hook;

    PFN_vkVoidFunction next = instance->next.GetInstanceProcAddr(handle, name);
    enum when up_to = instance->disabled ? HOOK_ALWAYS : HOOK_EMULATING;
    hook = find_hook(instance_hooks, name, up_to);
    if (!hook)
        hook = find_hook(device_hooks, name, up_to);
    return next && hook ? hook : next;
}

/* An application may take a pointer as leave to call a command that its own version lacks. But a
 * driver that gives a command of 1.3, which nobody asked for, gives them all without us too. */
static bool comes_with_raised_version(const struct device *device, const char *name)
{
    const struct instance *instance = device->instance;
    if (instance->api_version == instance->application_version ||
        device->next.GetDeviceProcAddr(device->handle, "vkCmdSetCullMode"))
        return false;
    for (const struct core_command *command = registry_later_commands; command->name; command++)
        if (command->version > instance->application_version && !strcmp(command->name, name))
            return true;
    return false;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL hook_GetDeviceProcAddr(VkDevice handle, const char *name)
{
    const struct device *device = device_of(handle);
    if (!device || comes_with_raised_version(device, name))
        return NULL;
    PFN_vkVoidFunction next = device->next.GetDeviceProcAddr(handle, name);
    enum when up_to = device->plan.emulated ? HOOK_EMULATING
                      : device->plan.active ? HOOK_ENABLED
                                            : HOOK_ALWAYS;
    PFN_vkVoidFunction hook = find_hook(device_hooks, name, up_to);
    return next && hook ? hook : next;
}
