/* The settings and their text forms. Needs neither Vulkan nor the operating system. */
#ifndef VKREFIT_LAYER_SETTINGS_H
#define VKREFIT_LAYER_SETTINGS_H

#include <stdbool.h>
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

enum atomics {
    ATOMICS_AUTO,
    ATOMICS_ON,
    ATOMICS_OFF,
};

enum compaction {
    COMPACT_AUTO,
    COMPACT_ALWAYS,
    COMPACT_NEVER,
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
    SETTINGS_MAX_SHADERS = 256,
    SHADER_HASH_DIGITS = 16,
};

/* In the order of their hashes, which are in lower case and have no terminator. */
typedef struct {
    uint32_t count;
    struct shader_precision {
        char hash[SHADER_HASH_DIGITS];
        uint32_t precision;
    } items[SETTINGS_MAX_SHADERS];
} setting_LIST;

typedef uint32_t setting_CHOICE, setting_BOOL, setting_NUMBER;
typedef char setting_FILE[SETTINGS_PATH_SIZE], setting_FOLDER[SETTINGS_PATH_SIZE];

struct settings {
#define SETTING(key, variable, kind, ...) setting_##kind key;
#include "settings.def"
#undef SETTING
};

/* Where each setting was last given; empty for one that was not. */
struct settings_origins {
#define SETTING(key, ...) char key[256];
#include "settings.def"
#undef SETTING
};

struct settings_reader {
    struct settings *settings;
    const char *application, *executable; /* the names that select `key[NAME]`; may be NULL */
    void (*warn)(void *user, const char *message); /* NULL: say nothing */
    void *user;
    struct settings_origins *origins; /* may be NULL */
};

void settings_reset(struct settings *settings);

/* An empty value changes nothing; a bad one warns and restores the default. A list adds to
 * what is there. `origin` says in a warning where the value came from. */
void settings_assign(const struct settings_reader *reader, const char *key, const char *value,
                     const char *origin);

/* Applies the content of a vk_layer_settings.txt. Accepts any bytes, and allocates nothing. */
void settings_parse(const struct settings_reader *reader, const char *text, size_t size,
                    const char *file_name);

/* Warns of each value that was given `before` and is now another. The reader must have origins. */
void settings_warn_of_overrides(const struct settings_reader *reader, const struct settings *before,
                                const struct settings_origins *origins_before);

__attribute__((format(printf, 2, 3))) void settings_warn(const struct settings_reader *reader,
                                                         const char *format, ...);

/* What `shader_precision` says of that hash, or NULL. */
const struct shader_precision *settings_find_shader(const struct settings *settings,
                                                    const char *hash);

/* False if the list is full. */
bool settings_set_shader(struct settings *settings, const char *hash, uint32_t precision);

const char *settings_precision_name(uint32_t precision);

#endif
