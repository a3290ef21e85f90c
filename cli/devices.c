/* Asks the loader twice, without the layer and with it, so that the answer is the layer's own. */
#include "activation.h"
#include "driver_target.h"
#include "page.h"
#include "platform.h"
#include "table.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: vkrefit devices\n"
    "Show which 64-bit types each Vulkan device has, which the layer would emulate with the\n"
    "current settings, its name for `rewrite --target`, and whether the Vulkan loader finds\n"
    "the layer.\n"
    "\n"
    "  -h, --help   show this help\n"
    "\n"
    "Example:\n"
    "  VKREFIT_FP64=force vkrefit devices\n";

#define COMMAND(loader, instance, name) ((PFN_##name)(loader)(instance, #name))

enum {
    MAX_DEVICES = 32,
    MAX_TOOLS = 32
};

typedef struct device {
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    const vkrefit_target *target;
    char plan[VK_MAX_DESCRIPTION_SIZE]; /* the layer's, such as "Emulates shaderFloat64 (exact)" */
} device;

typedef struct survey {
    VkResult result;
    uint32_t count;
    device devices[MAX_DEVICES];
} survey;

static bool finds_layer(PFN_vkGetInstanceProcAddr loader)
{
    uint32_t count = 0;
    COMMAND(loader, NULL, vkEnumerateInstanceLayerProperties)(&count, NULL);
    VkLayerProperties *layers = checked(calloc(count + 1, sizeof *layers));
    COMMAND(loader, NULL, vkEnumerateInstanceLayerProperties)(&count, layers);
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= !strcmp(layers[i].layerName, LAYER_NAME);
    free(layers);
    return found;
}

static void read_plan(PFN_vkGetInstanceProcAddr loader, VkInstance instance,
                      VkPhysicalDevice physical, device *into)
{
    PFN_vkGetPhysicalDeviceToolProperties list_tools =
        COMMAND(loader, instance, vkGetPhysicalDeviceToolProperties);
    if (!list_tools || into->properties.apiVersion < VK_API_VERSION_1_3)
        return;
    VkPhysicalDeviceToolProperties tools[MAX_TOOLS];
    for (size_t i = 0; i < MAX_TOOLS; i++)
        tools[i] = (VkPhysicalDeviceToolProperties){
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES};
    uint32_t count = MAX_TOOLS;
    list_tools(physical, &count, tools);
    for (uint32_t i = 0; i < count; i++)
        if (!strcmp(tools[i].layer, LAYER_NAME))
            memcpy(into->plan, tools[i].description, sizeof into->plan);
}

static const vkrefit_target *find_target(PFN_vkGetInstanceProcAddr loader, VkInstance instance,
                                         VkPhysicalDevice physical,
                                         const VkPhysicalDeviceProperties *properties)
{
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    PFN_vkGetPhysicalDeviceProperties2 ask =
        COMMAND(loader, instance, vkGetPhysicalDeviceProperties2);
    if (ask && properties->apiVersion >= VK_API_VERSION_1_1)
        ask(physical, &all);
    return target_of_driver(properties, driver.driverID);
}

static VkResult create_instance(PFN_vkGetInstanceProcAddr loader, bool with_layer,
                                VkInstance *instance)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    /* Without this the loader leaves out MoltenVK. */
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
        .pApplicationInfo = &application,
        .enabledLayerCount = with_layer,
        .ppEnabledLayerNames = (const char *[]){LAYER_NAME},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME},
    };
    VkResult result = COMMAND(loader, NULL, vkCreateInstance)(&info, NULL, instance);
    if (result != VK_ERROR_EXTENSION_NOT_PRESENT)
        return result;
    info.flags = info.enabledExtensionCount = 0;
    return COMMAND(loader, NULL, vkCreateInstance)(&info, NULL, instance);
}

static void take_survey(PFN_vkGetInstanceProcAddr loader, bool with_layer, survey *into)
{
    VkInstance instance;
    into->result = create_instance(loader, with_layer, &instance);
    if (into->result != VK_SUCCESS)
        return;
    VkPhysicalDevice physical[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    into->result =
        COMMAND(loader, instance, vkEnumeratePhysicalDevices)(instance, &count, physical);
    into->count = into->result < 0 ? 0 : count;
    for (uint32_t i = 0; i < into->count; i++) {
        device *each = &into->devices[i];
        COMMAND(loader, instance, vkGetPhysicalDeviceProperties)(physical[i], &each->properties);
        COMMAND(loader, instance, vkGetPhysicalDeviceFeatures)(physical[i], &each->features);
        each->target = find_target(loader, instance, physical[i], &each->properties);
        if (with_layer)
            read_plan(loader, instance, physical[i], each);
    }
    COMMAND(loader, instance, vkDestroyInstance)(instance, NULL);
}

static void add_feature(table *to, const char *feature, bool native, const VkBool32 *offered,
                        const char *plan)
{
    const char *mention = strstr(plan, feature);
    const char *detail = mention ? mention + strlen(feature) : "";
    table_add(to, "%s", feature);
    table_add(to, native ? "native" : "missing");
    if (!offered)
        table_add(to, "unknown");
    else if (mention || (*offered && !native))
        table_add(to, "emulated%.*s", (int)strcspn(detail, ","), detail);
    else
        table_add(to, native ? "native" : "missing: the settings turn emulation off");
}

/* `layered` is NULL if the layer could not be asked. */
static void print_device(const device *native, const device *layered)
{
    table rows = table_start("feature|device|with the layer");
    const char *plan = layered ? layered->plan : "";
    add_feature(&rows, "shaderFloat64", native->features.shaderFloat64,
                layered ? &layered->features.shaderFloat64 : NULL, plan);
    add_feature(&rows, "shaderInt64", native->features.shaderInt64,
                layered ? &layered->features.shaderInt64 : NULL, plan);
    uint32_t version = native->properties.apiVersion;
    char *title = format_text("%s, Vulkan %u.%u, target %s", native->properties.deviceName,
                              VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                              native->target->name);
    table_finish(&rows, title);
    free(title);
}

static void print_advice(bool found, const char *data_folder)
{
    if (found) {
        puts("The Vulkan loader finds the layer. To turn it on, set VKREFIT_ENABLE=1 or use\n"
             "`vkrefit run -- APP`.");
        return;
    }
    puts("The Vulkan loader does not find the layer.");
    if (!data_folder) {
        puts("Install vkrefit again: this copy of the tool has no layer beside it.");
        return;
    }
    puts("Use `vkrefit run -- APP`, which needs no installation. Or set");
    if (PLATFORM_HAS_XDG_FOLDERS)
        printf("  XDG_DATA_DIRS=\"%s:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}\" "
               "VKREFIT_ENABLE=1\n"
               "or install vkrefit under /usr, /usr/local or ~/.local.\n",
               data_folder);
    else
        printf("  VK_ADD_LAYER_PATH=%s\\vulkan\\explicit_layer.d\n"
               "  VK_INSTANCE_LAYERS=" LAYER_NAME "\n",
               data_folder);
}

static void report_layer_state(PFN_vkGetInstanceProcAddr loader)
{
    bool is_disabled = layer_is_disabled();
    platform_set_variable("VKREFIT_DISABLE", NULL);
    bool found = finds_layer(loader);
    char *data_folder = found ? NULL : find_layer_data();
    print_advice(found, data_folder);
    if (is_disabled)
        puts("VKREFIT_DISABLE is set, which keeps the layer off. Unset it first.");
    if (data_folder)
        activate_layer(data_folder);
    free(data_folder);
}

static int list_devices(PFN_vkGetInstanceProcAddr loader)
{
    static survey native, layered;
    report_layer_state(loader);
    take_survey(loader, true, &layered);
    platform_set_variable("VKREFIT_DISABLE", "1");
    take_survey(loader, false, &native);
    fflush(stdout);
    if (!native.count) {
        report("no Vulkan device (VkResult %d): install a driver, or check VK_DRIVER_FILES",
               native.result);
        return EXIT_FAILURE;
    }
    bool layer_works = layered.count == native.count;
    if (!layer_works)
        report("the layer does not load (VkResult %d); VK_LOADER_DEBUG=layer,error shows why",
               layered.result);
    for (uint32_t i = 0; i < native.count; i++)
        print_device(&native.devices[i], layer_works ? &layered.devices[i] : NULL);
    return page_save("-") && layer_works ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_devices(int argc, char **argv)
{
    static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
    int option = getopt_long(argc, argv, "h", options, NULL);
    if (option == 'h')
        show_help(help);
    if (option != -1)
        suggest_help(argv[0]);
    if (optind < argc)
        fail_usage(argv[0], "unexpected argument '%s'", argv[optind]);

    PFN_vkGetInstanceProcAddr loader = (PFN_vkGetInstanceProcAddr)platform_load_vulkan();
    if (!loader) {
        report("no Vulkan loader is installed (on Debian and Ubuntu, the package libvulkan1)");
        return EXIT_FAILURE;
    }
    return list_devices(loader);
}
