/* The settings and their text forms. Needs neither Vulkan nor the operating system. */
#ifndef VKREFIT_LAYER_SETTINGS_H
#define VKREFIT_LAYER_SETTINGS_H

#include <stddef.h>
#include <stdint.h>

enum emulation {
    EMULATE_AUTO,
    EMULATE_FORCE,
    EMULATE_OFF,
};

enum precision {
    PRECISION_EXACT,
    PRECISION_FAST,
    PRECISION_F32,
};

enum log_level {
    LEVEL_ERROR,
    LEVEL_WARN,
    LEVEL_INFO,
    LEVEL_DEBUG,
};

enum {
    SETTINGS_PATH_SIZE = 1024,
    SETTINGS_MAX_NUMBER = 1 << 20,
};

typedef uint32_t setting_CHOICE, setting_BOOL, setting_NUMBER;
typedef char setting_FILE[SETTINGS_PATH_SIZE], setting_FOLDER[SETTINGS_PATH_SIZE];

struct settings {
#define SETTING(key, variable, kind, ...) setting_##kind key;
#include "settings.def"
#undef SETTING
};

struct settings_reader {
    struct settings *settings;
    const char *application, *executable; /* the names that select `key[NAME]`; may be NULL */
    void (*warn)(void *user, const char *message); /* NULL: say nothing */
    void *user;
};

void settings_reset(struct settings *settings);

/* An empty value changes nothing; a bad one warns and restores the default. `origin` says in a
 * warning where the value came from. */
void settings_assign(const struct settings_reader *reader, const char *key, const char *value,
                     const char *origin);

/* Applies the content of a vk_layer_settings.txt. Accepts any bytes, and allocates nothing. */
void settings_parse(const struct settings_reader *reader, const char *text, size_t size,
                    const char *file_name);

__attribute__((format(printf, 2, 3))) void settings_warn(const struct settings_reader *reader,
                                                         const char *format, ...);

const char *settings_precision_name(uint32_t precision);

#endif
