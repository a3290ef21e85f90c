/* Where settings come from. The environment beats the file, which beats the application. */
#include "chain.h"
#include "log.h"
#include "utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define FILE_NAME "vk_layer_settings.txt"
#define PATH_VARIABLE "VK_LAYER_SETTINGS_PATH"

enum {
    MAX_FILE_SIZE = 1 << 20,
    PATH_SIZE = SETTINGS_PATH_SIZE + 64,
    /* Longer than any good value, so that one which is cut to fit is still refused. */
    VALUE_SIZE = 32 * SETTINGS_MAX_SHADERS,
};

/* ---- VK_EXT_layer_settings ---- */

static const char *format_value(const VkLayerSettingEXT *setting, char *text, size_t size)
{
    const void *value = setting->pValues;
    switch (setting->type) {
    case VK_LAYER_SETTING_TYPE_BOOL32_EXT:
        return *(const VkBool32 *)value ? "true" : "false";
    case VK_LAYER_SETTING_TYPE_INT32_EXT:
        (void)snprintf(text, size, "%" PRId32, *(const int32_t *)value);
        return text;
    case VK_LAYER_SETTING_TYPE_UINT32_EXT:
        (void)snprintf(text, size, "%" PRIu32, *(const uint32_t *)value);
        return text;
    case VK_LAYER_SETTING_TYPE_INT64_EXT:
    case VK_LAYER_SETTING_TYPE_UINT64_EXT:
        (void)snprintf(text, size, "%" PRId64, *(const int64_t *)value);
        return text;
    case VK_LAYER_SETTING_TYPE_FLOAT32_EXT:
        (void)snprintf(text, size, "%.9g", *(const float *)value);
        return text;
    case VK_LAYER_SETTING_TYPE_FLOAT64_EXT:
        (void)snprintf(text, size, "%.17g", *(const double *)value);
        return text;
    default:
        return "a value of an unknown type";
    }
}

/* A list may come as several strings. For any other setting, the first is what remains. */
static void read_values(const struct settings_reader *reader, VkLayerSettingEXT setting)
{
    const char *const *strings = (const char *const *)setting.pValues;
    bool has_strings = setting.type == VK_LAYER_SETTING_TYPE_STRING_EXT;
    for (uint32_t i = has_strings ? setting.valueCount : setting.valueCount != 0; i--;) {
        char text[32];
        settings_assign(reader, setting.pSettingName,
                        has_strings ? strings[i] : format_value(&setting, text, sizeof text),
                        "VK_EXT_layer_settings");
    }
}

/* The first mention of a key wins, so this goes from the last to the first. */
static void read_application(const struct settings_reader *reader, const void *chain)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT;
    for (const void *done = NULL; chain_find(chain, type) != done;) {
        const VkLayerSettingsCreateInfoEXT *info = chain_find(chain, type);
        while (chain_find(info->pNext, type) != done)
            info = chain_find(info->pNext, type);
        for (uint32_t i = info->settingCount; i--;) {
            if (!strcmp(info->pSettings[i].pLayerName, LAYER_NAME))
                read_values(reader, info->pSettings[i]);
        }
        done = info;
    }
}

/* ---- vk_layer_settings.txt ---- */

struct settings_file {
    char path[PATH_SIZE];
    char *text;
    size_t size;
    char trouble[PATH_SIZE + 256]; /* why a file that was meant to be read was not */
};

/* 0, or the errno that keeps it from being read. It is read as a stream, since it may be a pipe. */
static int load(struct settings_file *file, struct scratch *scratch)
{
    FILE *stream = utf8_open(file->path, "rb");
    if (!stream)
        return errno;
    char *text = scratch_allocate(scratch, MAX_FILE_SIZE + 1, 1);
    file->size = text ? fread(text, 1, MAX_FILE_SIZE + 1, stream) : 0;
    int cause = !text ? ENOMEM : ferror(stream) ? errno : 0; /* a folder opens, but fails here */
    file->text = cause ? NULL : text;
    (void)fclose(stream);
    return cause;
}

static int load_at(struct settings_file *file, struct scratch *scratch, const char *place,
                   const char *suffix)
{
    (void)snprintf(file->path, sizeof file->path, "%s%s", place, suffix);
    return load(file, scratch);
}

/* For a file that need not be there. Returns whether it was read. */
static bool check_optional(struct settings_file *file, int cause)
{
    if (cause && !*file->trouble && utf8_exists(file->path))
        (void)snprintf(file->trouble, sizeof file->trouble, "cannot open the settings file %s: %s",
                       file->path, strerror(cause));
    return !cause;
}

static bool load_named(struct settings_file *file, struct scratch *scratch, const char *named)
{
    int in_folder = load_at(file, scratch, named, "/" FILE_NAME);
    int itself = in_folder ? load_at(file, scratch, named, "") : 0;
    if (itself)
        (void)snprintf(file->trouble, sizeof file->trouble,
                       PATH_VARIABLE
                       ": cannot open %s as a settings file, or as a folder with a " FILE_NAME
                       ": %s",
                       named, strerror(itself == EISDIR ? in_folder : itself));
    return !itself;
}

/* In the order of Khronos's own layers; only the first that exists is read. */
static void find_file(struct settings_file *file, struct scratch *scratch)
{
    char named[PATH_SIZE - sizeof FILE_NAME];
    bool is_named = platform_variable(PATH_VARIABLE, named, sizeof named);
    if (platform_user_settings_file(file->path, sizeof file->path) &&
        check_optional(file, load(file, scratch))) {
        if (is_named && strncmp(file->path, named, strlen(named)) != 0)
            (void)snprintf(file->trouble, sizeof file->trouble,
                           PATH_VARIABLE " is ignored, because the user's own %s comes first",
                           file->path);
    } else if (!is_named || !load_named(file, scratch, named)) {
        check_optional(file, load_at(file, scratch, FILE_NAME, ""));
    }
}

static void read_file(const struct settings_reader *reader, const struct settings_file *file)
{
    if (*file->trouble)
        settings_warn(reader, "%s", file->trouble);
    if (file->text && file->size > MAX_FILE_SIZE)
        settings_warn(reader, "%s: ignoring the file, which is larger than 1 MiB", file->path);
    else if (file->text)
        settings_parse(reader, file->text, file->size, file->path);
}

/* ---- Variables and Android's properties ---- */

/* Khronos's names for a setting, from the weakest. Its own variable beats them all. */
static const struct spelling {
    const char *prefix;
    bool is_property;
} spellings[] = {
    {"VK_", false},
    {"debug.vulkan.", true},
    {"VK_SHADER_REWRITE_", false},
    {"debug.vulkan.shader_rewrite.", true},
    {"VK_VKREFIT_SHADER_REWRITE_", false},
    {"debug.vulkan.vkrefit_shader_rewrite.", true},
};

static void read_own(const struct settings_reader *reader, const char *key, const char *variable)
{
    char value[VALUE_SIZE];
    if (platform_variable(variable, value, sizeof value))
        settings_assign(reader, key, value, variable);
}

static void read_spelt(const struct settings_reader *reader, const struct spelling *spelling,
                       const char *key)
{
    char name[96];
    char value[VALUE_SIZE];
    (void)snprintf(name, sizeof name, "%s%s", spelling->prefix, key);
    for (char *c = name; *c && !spelling->is_property; c++)
        *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    if ((spelling->is_property ? platform_property : platform_variable)(name, value, sizeof value))
        settings_assign(reader, key, value, name);
}

/* ---- All together ---- */

/* No shell has seen a path that comes from the file. */
static void expand_home(char path[SETTINGS_PATH_SIZE])
{
    char home[SETTINGS_PATH_SIZE];
    if (strncmp(path, "~/", 2) != 0 || !platform_variable("HOME", home, sizeof home))
        return;
    size_t length = strlen(home);
    if (length + strlen(path) <= SETTINGS_PATH_SIZE) {
        memmove(path + length, path + 1, strlen(path));
        memcpy(path, home, length);
    }
}

/* Too much for the stack of an application's thread. */
struct reading {
    struct settings_file file;
    struct settings settings, settings_before;
    struct settings_origins origins, origins_before;
};

static void end_source(const struct settings_reader *reader, struct reading *reading)
{
    expand_home(reading->settings.log_file);
    expand_home(reading->settings.dump_dir);
    settings_warn_of_overrides(reader, &reading->settings_before, &reading->origins_before);
    reading->settings_before = reading->settings;
    reading->origins_before = reading->origins;
}

static void read_all(const struct settings_reader *reader, const VkInstanceCreateInfo *info,
                     struct reading *reading)
{
    settings_reset(&reading->settings);
    reading->settings_before = reading->settings;
    reading->origins = reading->origins_before = (struct settings_origins){0};
    read_application(reader, info->pNext);
    if (platform_is_privileged())
        return;
    end_source(reader, reading);
    read_file(reader, &reading->file);
    end_source(reader, reading);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
#define SETTING(key, ...) read_spelt(reader, &spellings[i], #key);
#include "settings.def"
#undef SETTING
        end_source(reader, reading);
    }
#define SETTING(key, variable, ...) read_own(reader, #key, variable);
#include "settings.def"
#undef SETTING
    end_source(reader, reading);
}

static const char *base_name(const char *path)
{
    const char *name = path;
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            name = c + 1;
    return name;
}

static void open_log(struct instance *instance)
{
    const char *path = instance->settings.log_file;
    if (!*path)
        return;
    instance->log_file = utf8_open(path, "a");
    if (!instance->log_file)
        log_line(instance, LEVEL_WARN, "cannot open log_file %s: %s", path, strerror(errno));
}

static void warn(void *instance, const char *message)
{
    log_line(instance, LEVEL_WARN, "%s", message);
}

static void configure(struct instance *instance, const VkInstanceCreateInfo *info,
                      struct reading *reading)
{
    char executable[SETTINGS_PATH_SIZE];
    struct settings_reader reader = {
        .settings = &reading->settings,
        .application = info->pApplicationInfo ? info->pApplicationInfo->pApplicationName : NULL,
        .executable =
            platform_executable(executable, sizeof executable) ? base_name(executable) : "",
        .user = instance,
        .origins = &reading->origins,
    };
    read_all(&reader, info, reading);
    instance->settings = reading->settings;
    open_log(instance);

    /* Only now is it known where warnings go, so a second reading gives them. */
    reader.warn = warn;
    read_all(&reader, info, reading);
    log_line(instance, LEVEL_INFO, "version %s in \"%s\" (executable \"%s\"), settings file: %s",
             vkrefit_version(), reader.application ? reader.application : "", reader.executable,
             reading->file.text ? reading->file.path : "none");
}

bool instance_configure(struct instance *instance, const VkInstanceCreateInfo *info)
{
    struct scratch scratch = {
        .heap = heap_select(NULL, &instance->heap, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND)};
    struct reading *reading = scratch_allocate(&scratch, 1, sizeof *reading);
    if (!reading)
        return false;
    reading->file = (struct settings_file){0};
    if (!platform_is_privileged())
        find_file(&reading->file, &scratch);
    configure(instance, info, reading);
    scratch_release(&scratch);
    return true;
}
