/* The libFuzzer target for the settings file, and for one value as the environment gives it. */
#include "settings.h"

#include <stdlib.h>
#include <string.h>

static void check_warning(void *user, const char *message)
{
    (void)user;
    if (!strlen(message))
        abort();
}

static void check_settings(const struct settings *settings)
{
    if (settings->fp64 > EMULATE_OFF || settings->int64 > EMULATE_OFF ||
        settings->precision > PRECISION_F32 || settings->log > LEVEL_DEBUG ||
        settings->optimize > 1 || settings->strip > 1 || settings->cache_mb > SETTINGS_MAX_NUMBER ||
        settings->shader_precision.count > SETTINGS_MAX_SHADERS ||
        !memchr(settings->log_file, 0, SETTINGS_PATH_SIZE) ||
        !memchr(settings->dump_dir, 0, SETTINGS_PATH_SIZE))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const keys[] = {
#define SETTING(key, ...) #key,
#include "settings.def"
#undef SETTING
    };
    struct settings settings;
    const struct settings_reader reader = {&settings, "Game", "game.exe", .warn = check_warning};
    settings_reset(&settings);
    settings_parse(&reader, (const char *)bytes, size, "vk_layer_settings.txt");
    check_settings(&settings);

    char *value = strndup((const char *)bytes, size);
    settings_assign(&reader, keys[size % (sizeof keys / sizeof *keys)], value, "a variable");
    check_settings(&settings);
    free(value);
    return 0;
}
