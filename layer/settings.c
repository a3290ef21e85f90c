#include "settings.h"

#include "span.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define FILE_PREFIX "vkrefit_shader_rewrite."

enum kind {
    KIND_CHOICE,
    KIND_BOOL,
    KIND_NUMBER,
    KIND_LIST,
    KIND_FILE,
    KIND_FOLDER,
};

static const struct definition {
    const char *key, *fallback, *choices;
    enum kind kind;
    size_t offset, origin_offset;
} definitions[] = {
#define SETTING(key, variable, kind, fallback, choices, ...) \
    {#key,                                                   \
     fallback,                                               \
     choices,                                                \
     KIND_##kind,                                            \
     offsetof(struct settings, key),                         \
     offsetof(struct settings_origins, key)},
#include "settings.def"
#undef SETTING
};

enum {
    DEFINITION_COUNT = sizeof definitions / sizeof *definitions,
    QUOTE_LIMIT = 80,
    DIGITS_SIZE = 11,
    ORIGIN_SIZE = SETTINGS_PATH_SIZE + 32,
};

/* The arguments of "%.*s". */
#define QUOTE(text) (int)((text).size < QUOTE_LIMIT ? (text).size : QUOTE_LIMIT), (text).start

/* ---- Values ---- */

static bool parse_choice(const char *choices, struct span value, uint32_t *index)
{
    struct span rest = span_of(choices);
    *index = 0;
    while (!span_equals(span_take_until(&rest, "|"), value)) {
        if (!span_drop_prefix(&rest, "|"))
            return false;
        ++*index;
    }
    return true;
}

static bool parse_number(struct span value, uint32_t *number)
{
    *number = 0;
    for (size_t i = 0; i < value.size; i++) {
        if (value.start[i] < '0' || value.start[i] > '9')
            return false;
        *number = *number * 10 + (uint32_t)(value.start[i] - '0');
        if (*number > SETTINGS_MAX_NUMBER)
            return false;
    }
    return value.size > 0;
}

static bool parse_bool(struct span value, uint32_t *truth)
{
    if (parse_choice("false|true|off|on|no|yes", value, truth)) {
        *truth %= 2;
        return true;
    }
    bool parsed = parse_number(value, truth);
    *truth = *truth != 0;
    return parsed;
}

static bool is_path(const struct definition *definition)
{
    return definition->kind == KIND_FILE || definition->kind == KIND_FOLDER;
}

static bool store(struct settings *settings, const struct definition *definition, struct span value)
{
    void *field = (char *)settings + definition->offset;
    if (definition->kind == KIND_CHOICE)
        return parse_choice(definition->choices, value, field);
    if (definition->kind == KIND_BOOL)
        return parse_bool(value, field);
    if (definition->kind == KIND_NUMBER)
        return parse_number(value, field);
    if (value.size >= SETTINGS_PATH_SIZE || memchr(value.start, '\0', value.size))
        return false;
    memcpy(field, value.start, value.size);
    ((char *)field)[value.size] = '\0';
    return true;
}

static const struct definition *find(struct span key)
{
    for (size_t i = 0; i < DEFINITION_COUNT; i++)
        if (span_equals(key, span_of(definitions[i].key)))
            return &definitions[i];
    return NULL;
}

void settings_warn(const struct settings_reader *reader, const char *format, ...)
{
    if (!reader->warn)
        return;
    char message[ORIGIN_SIZE + 512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reader->warn(reader->user, message);
}

static void warn_of_key(const struct settings_reader *reader, struct span key, const char *origin)
{
    static const char keys[] =
#define SETTING(key, ...) ", " #key
#include "settings.def"
#undef SETTING
        ;
    settings_warn(reader, "%s: there is no setting \"%.*s\"; the settings are %s", origin,
                  QUOTE(key), &keys[2]);
}

static void warn_of_value(const struct settings_reader *reader, const struct definition *definition,
                          struct span value, const char *origin)
{
    char allowed[64];
    if (is_path(definition))
        (void)snprintf(allowed, sizeof allowed, "a path of under %d bytes", SETTINGS_PATH_SIZE);
    else if (definition->kind == KIND_NUMBER)
        (void)snprintf(allowed, sizeof allowed, "a whole number from 0 to %d", SETTINGS_MAX_NUMBER);
    else
        (void)snprintf(allowed, sizeof allowed, "%s", definition->choices);
    settings_warn(reader, "%s: %s takes %s, not \"%.*s\"; using the default, %s", origin,
                  definition->key, allowed, QUOTE(value),
                  *definition->fallback ? definition->fallback : "none");
}

/* ---- Single shaders ---- */

static bool parse_hash(struct span text, char hash[SHADER_HASH_DIGITS])
{
    span_drop_prefix(&text, "0x");
    for (size_t i = 0; i < text.size && i < SHADER_HASH_DIGITS; i++) {
        char digit = text.start[i];
        if (!digit || !strchr("0123456789abcdefABCDEF", digit))
            return false;
        hash[i] = (char)(digit | ('a' ^ 'A')); /* which leaves a numeral as it is */
    }
    return text.size == SHADER_HASH_DIGITS;
}

/* The index of that hash, or of the first after it. */
static uint32_t place_of(const setting_LIST *list, const char *hash)
{
    uint32_t at = 0;
    while (at < list->count && memcmp(list->items[at].hash, hash, SHADER_HASH_DIGITS) < 0)
        at++;
    return at;
}

const struct shader_precision *settings_find_shader(const struct settings *settings,
                                                    const char *hash)
{
    const setting_LIST *list = &settings->shader_precision;
    uint32_t at = place_of(list, hash);
    bool found = at < list->count && !memcmp(list->items[at].hash, hash, SHADER_HASH_DIGITS);
    return found ? &list->items[at] : NULL;
}

bool settings_set_shader(struct settings *settings, const char *hash, uint32_t precision)
{
    struct shader_precision shader = {.precision = precision};
    memcpy(shader.hash, hash, sizeof shader.hash);
    setting_LIST *list = &settings->shader_precision;
    uint32_t at = place_of(list, shader.hash);
    if (!settings_find_shader(settings, shader.hash)) {
        if (list->count == SETTINGS_MAX_SHADERS)
            return false;
        memmove(&list->items[at + 1], &list->items[at], (list->count++ - at) * sizeof shader);
    }
    list->items[at] = shader;
    return true;
}

static void add_shader(const struct settings_reader *reader, struct span item, const char *origin)
{
    const char *precisions = find(span_of("precision"))->choices;
    struct shader_precision shader;
    struct span rest = item;
    if (!parse_hash(span_trim(span_take_until(&rest, "=")), shader.hash) ||
        !span_drop_prefix(&rest, "=") ||
        !parse_choice(precisions, span_trim(rest), &shader.precision))
        settings_warn(reader,
                      "%s: shader_precision takes HASH=%s, with commas between and a hash of %d "
                      "hexadecimal digits, not \"%.*s\"; ignoring that entry",
                      origin, precisions, SHADER_HASH_DIGITS, QUOTE(item));
    else if (!settings_set_shader(reader->settings, shader.hash, shader.precision))
        settings_warn(reader, "%s: shader_precision takes up to %d shaders; ignoring \"%.*s\"",
                      origin, SETTINGS_MAX_SHADERS, QUOTE(item));
}

static void add_shaders(const struct settings_reader *reader, struct span rest, const char *origin)
{
    do {
        struct span item = span_unquote(span_take_until(&rest, ",;"));
        if (item.size)
            add_shader(reader, item, origin);
    } while (span_drop_prefix(&rest, ",") || span_drop_prefix(&rest, ";"));
}

/* ---- Assigning ---- */

static void assign(const struct settings_reader *reader, struct span key, struct span value,
                   const char *origin)
{
    const struct definition *definition = find(key);
    if (!definition) {
        warn_of_key(reader, key, origin);
        return;
    }
    value = span_unquote(is_path(definition) ? value : span_take_until(&value, "#"));
    if (!value.size)
        return;
    if (reader->origins)
        (void)snprintf((char *)reader->origins + definition->origin_offset,
                       sizeof reader->origins->log, "%s", origin);
    if (definition->kind == KIND_LIST) {
        add_shaders(reader, value, origin);
    } else if (!store(reader->settings, definition, value)) {
        store(reader->settings, definition, span_of(definition->fallback));
        warn_of_value(reader, definition, value, origin);
    }
}

void settings_assign(const struct settings_reader *reader, const char *key, const char *value,
                     const char *origin)
{
    assign(reader, span_of(key), span_of(value), origin);
}

void settings_reset(struct settings *settings)
{
    memset(settings, 0, sizeof *settings);
    for (size_t i = 0; i < DEFINITION_COUNT; i++)
        if (*definitions[i].fallback)
            store(settings, &definitions[i], span_of(definitions[i].fallback));
}

const char *settings_precision_name(uint32_t precision)
{
    static const char *const names[] = {"exact", "fast", "f32"};
    return names[precision];
}

/* ---- Overrides ---- */

/* `digits` is room for a number. */
static struct span spell(const struct definition *definition, const struct settings *settings,
                         char digits[DIGITS_SIZE])
{
    const char *field = (const char *)settings + definition->offset;
    if (is_path(definition))
        return span_of(field);
    uint32_t value;
    memcpy(&value, field, sizeof value);
    if (definition->kind == KIND_NUMBER) {
        (void)snprintf(digits, DIGITS_SIZE, "%" PRIu32, value);
        return span_of(digits);
    }
    struct span rest = span_of(definition->choices);
    for (; value; value--) {
        span_take_until(&rest, "|");
        span_drop_prefix(&rest, "|");
    }
    return span_take_until(&rest, "|");
}

static void warn_of_shaders(const struct settings_reader *reader, const setting_LIST *before,
                            const char *origin)
{
    for (const struct shader_precision *old = before->items; old < before->items + before->count;
         old++) {
        uint32_t now = settings_find_shader(reader->settings, old->hash)->precision;
        if (now != old->precision)
            settings_warn(reader, "%s: shader_precision %.*s=%s overrides %s from a weaker source",
                          origin, SHADER_HASH_DIGITS, old->hash, settings_precision_name(now),
                          settings_precision_name(old->precision));
    }
}

void settings_warn_of_overrides(const struct settings_reader *reader, const struct settings *before,
                                const struct settings_origins *origins_before)
{
    for (const struct definition *each = definitions; each < definitions + DEFINITION_COUNT;
         each++) {
        const char *origin = (const char *)reader->origins + each->origin_offset;
        const char *old_origin = (const char *)origins_before + each->origin_offset;
        if (each->kind == KIND_LIST) {
            warn_of_shaders(reader, &before->shader_precision, origin);
            continue;
        }
        char digits[2][DIGITS_SIZE];
        struct span now = spell(each, reader->settings, digits[0]);
        struct span old = spell(each, before, digits[1]);
        if (*old_origin && (now.size != old.size || memcmp(now.start, old.start, now.size) != 0))
            settings_warn(reader, "%s: %s=%.*s overrides %s=%.*s from %s", origin, each->key,
                          QUOTE(now), each->key, QUOTE(old), old_origin);
    }
}

/* ---- The file ---- */

/* A # inside a word starts no comment, so that a path may hold one. */
static struct span without_comment(struct span value)
{
    for (size_t i = 1; i < value.size; i++)
        if (value.start[i] == '#' && (value.start[i - 1] == ' ' || value.start[i - 1] == '\t'))
            return (struct span){value.start, i};
    return value;
}

static bool names_program(struct span name, const char *program)
{
    struct span own = span_trim(span_of(program));
    span_drop_suffix(&own, ".exe");
    span_drop_suffix(&name, ".exe");
    return own.size && span_equals(name, own);
}

/* PREFIX.KEY = VALUE, or PREFIX.KEY[APPLICATION] = VALUE. Reads only lines of the asked form. */
static void parse_line(const struct settings_reader *reader, struct span line, bool per_application,
                       const char *origin)
{
    struct span rest = span_trim(line);
    bool ours = span_drop_prefix(&rest, FILE_PREFIX) || span_drop_prefix(&rest, "vkrefit.") ||
                span_drop_prefix(&rest, "VK_LAYER_" FILE_PREFIX);
    struct span key = span_trim(span_take_until(&rest, "[="));
    if (span_drop_prefix(&rest, "[") != per_application)
        return;
    struct span application =
        per_application ? span_unquote(span_take_until(&rest, "]")) : span_of("");
    span_drop_prefix(&rest, "]");
    rest = span_trim(rest);

    if (!ours && !find(key) && !span_drop_prefix(&key, "vkrefit"))
        return; /* another layer's */
    if (!ours || !span_drop_prefix(&rest, "="))
        settings_warn(reader, "%s: ignoring \"%.*s\"; write " FILE_PREFIX "KEY = VALUE", origin,
                      QUOTE(span_trim(line)));
    else if (!per_application || names_program(application, reader->application) ||
             names_program(application, reader->executable))
        assign(reader, key, without_comment(rest), origin);
}

static void parse_lines(const struct settings_reader *reader, struct span rest,
                        bool per_application, const char *file_name)
{
    for (unsigned number = 1; rest.size; number++) {
        struct span line = span_take_line(&rest);
        char origin[ORIGIN_SIZE];
        (void)snprintf(origin, sizeof origin, "%s:%u", file_name, number);
        parse_line(reader, line, per_application, origin);
    }
}

void settings_parse(const struct settings_reader *reader, const char *text, size_t size,
                    const char *file_name)
{
    if (size && memchr(text, '\0', size)) {
        settings_warn(reader, "%s: ignoring the file, which is UTF-16 or binary; save it as UTF-8",
                      file_name);
        return;
    }
    /* An application's own lines win, wherever they stand. */
    parse_lines(reader, (struct span){text, size}, false, file_name);
    parse_lines(reader, (struct span){text, size}, true, file_name);
}
