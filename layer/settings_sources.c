/* Where settings come from. The environment beats the file, which beats the application. */
#include "chain.h"
#include "log.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define FILE_NAME "vk_layer_settings.txt"
#define PATH_VARIABLE "VK_LAYER_SETTINGS_PATH"

enum {
    MAX_FILE_SIZE = 1 << 20,
    /* Longer than any good value, so that one which is cut to fit is still refused. */
    VALUE_SIZE = SETTINGS_PATH_SIZE + 64,
};

/* ---- VK_EXT_layer_settings ---- */

static const char *format_value(const VkLayerSettingEXT *setting, char *text, size_t size)
{
    const void *value = setting->pValues;
    switch (setting->type) {
    case VK_LAYER_SETTING_TYPE_STRING_EXT:
        return *(const char *const *)value;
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

/* The first mention of a key wins, so this goes from the last to the first. */
static void read_application(const struct settings_reader *reader, const void *chain)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT;
    for (const void *done = NULL; chain_find(chain, type) != done;) {
        const VkLayerSettingsCreateInfoEXT *info = chain_find(chain, type);
        while (chain_find(info->pNext, type) != done)
            info = chain_find(info->pNext, type);
        for (uint32_t i = info->settingCount; i--;) {
            const VkLayerSettingEXT *setting = &info->pSettings[i];
            char text[32];
            if (setting->valueCount && !strcmp(setting->pLayerName, LAYER_NAME))
                settings_assign(reader, setting->pSettingName,
                                format_value(setting, text, sizeof text), "VK_EXT_layer_settings");
        }
        done = info;
    }
}

/* ---- vk_layer_settings.txt ---- */

struct settings_file {
    char path[VALUE_SIZE + sizeof FILE_NAME];
    char *text;
    size_t size;
    const char *trouble; /* what became of the file that PATH_VARIABLE names, if it was not read */
};

/* False if there is no such file to read. */
static bool load(struct settings_file *file, struct scratch *scratch)
{
    FILE *stream = fopen(file->path, "rb");
    if (!stream)
        return false;
    bool readable = fgetc(stream) != EOF || !ferror(stream); /* a folder opens, but fails here */
    long size = readable && !fseek(stream, 0, SEEK_END) ? ftell(stream) : 0;
    file->size = size > 0 ? (size_t)size : 0;
    if (readable && file->size <= MAX_FILE_SIZE && !fseek(stream, 0, SEEK_SET))
        file->text = scratch_allocate(scratch, file->size, 1);
    if (file->text)
        file->size = fread(file->text, 1, file->size, stream);
    (void)fclose(stream);
    return readable;
}

static bool load_at(struct settings_file *file, struct scratch *scratch, const char *place,
                    const char *suffix)
{
    (void)snprintf(file->path, sizeof file->path, "%s%s", place, suffix);
    return load(file, scratch);
}

/* In the order of Khronos's own layers; only the first that exists is read. */
static void find_file(struct settings_file *file, struct scratch *scratch)
{
    char named[VALUE_SIZE];
    bool is_named = platform_variable(PATH_VARIABLE, named, sizeof named);
    if (platform_user_settings_file(file->path, sizeof file->path) && load(file, scratch)) {
        if (is_named && strncmp(file->path, named, strlen(named)) != 0)
            file->trouble = "is ignored, because the user's own settings file comes first";
        return;
    }
    if (is_named) {
        if (load_at(file, scratch, named, "/" FILE_NAME) || load_at(file, scratch, named, ""))
            return;
        file->trouble = "names neither a readable file nor a folder with a " FILE_NAME;
    }
    if (!load_at(file, scratch, FILE_NAME, ""))
        file->path[0] = '\0';
}

static void read_file(const struct settings_reader *reader, const struct settings_file *file)
{
    if (file->trouble)
        settings_warn(reader, PATH_VARIABLE " %s", file->trouble);
    if (file->text)
        settings_parse(reader, file->text, file->size, file->path);
    else if (file->path[0])
        settings_warn(reader, "%s: ignoring the file, which %s", file->path,
                      file->size > MAX_FILE_SIZE ? "is larger than 1 MiB" : "could not be loaded");
}

/* ---- Variables and Android's properties ---- */

static void read_variable(const struct settings_reader *reader, const char *key, const char *own)
{
    static const char *const prefixes[] = {"vkrefit_shader_rewrite.", "shader_rewrite.", ""};
    char name[96];
    char value[VALUE_SIZE];
    copy_text(name, sizeof name, own);
    bool found = platform_variable(name, value, sizeof value);
    for (size_t i = 0; !found && i < sizeof prefixes / sizeof *prefixes; i++) {
        (void)snprintf(name, sizeof name, "debug.vulkan.%s%s", prefixes[i], key);
        found = platform_property(name, value, sizeof value);
        if (found)
            break;
        (void)snprintf(name, sizeof name, "VK_%s%s", prefixes[i], key);
        for (char *c = name; *c; c++)
            *c = (char)(*c == '.' ? '_' : *c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
        found = platform_variable(name, value, sizeof value);
    }
    if (found)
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

static void read_all(const struct settings_reader *reader, const VkInstanceCreateInfo *info,
                     const struct settings_file *file)
{
    settings_reset(reader->settings);
    read_application(reader, info->pNext);
    if (platform_is_privileged())
        return;
    read_file(reader, file);
#define SETTING(key, variable, ...) read_variable(reader, #key, variable);
#include "settings.def"
#undef SETTING
    expand_home(reader->settings->log_file);
    expand_home(reader->settings->dump_dir);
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
    instance->log_file = fopen(path, "a");
    if (!instance->log_file)
        log_line(instance, LEVEL_WARN, "cannot open log_file %s: %s", path, strerror(errno));
}

static void warn(void *instance, const char *message)
{
    log_line(instance, LEVEL_WARN, "%s", message);
}

void instance_configure(struct instance *instance, const VkInstanceCreateInfo *info)
{
    struct scratch scratch = {
        .heap = heap_select(NULL, &instance->heap, VK_SYSTEM_ALLOCATION_SCOPE_COMMAND)};
    struct settings_file file = {0};
    if (!platform_is_privileged())
        find_file(&file, &scratch);

    char executable[SETTINGS_PATH_SIZE];
    struct settings_reader reader = {
        .settings = &instance->settings,
        .application = info->pApplicationInfo ? info->pApplicationInfo->pApplicationName : NULL,
        .executable =
            platform_executable(executable, sizeof executable) ? base_name(executable) : "",
    };
    read_all(&reader, info, &file);
    open_log(instance);

    /* Only now is it known where warnings go, so a second reading gives them. */
    struct settings again;
    reader.settings = &again;
    reader.warn = warn;
    reader.user = instance;
    read_all(&reader, info, &file);
    log_line(instance, LEVEL_INFO, "version %s in \"%s\" (executable \"%s\"), settings file: %s",
             vkrefit_version(), reader.application ? reader.application : "", reader.executable,
             file.text ? file.path : "none");
    scratch_release(&scratch);
}
