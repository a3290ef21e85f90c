#include "settings.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define FILE_PREFIX "vkrefit_shader_rewrite."

enum kind {
    KIND_CHOICE,
    KIND_BOOL,
    KIND_NUMBER,
    KIND_FILE,
    KIND_FOLDER,
};

static const struct definition {
    const char *key, *fallback, *choices;
    enum kind kind;
    size_t offset;
} definitions[] = {
#define SETTING(key, variable, kind, fallback, choices, ...) \
    {#key, fallback, choices, KIND_##kind, offsetof(struct settings, key)},
#include "settings.def"
#undef SETTING
};

enum {
    DEFINITION_COUNT = sizeof definitions / sizeof *definitions,
    QUOTE_LIMIT = 80,
    ORIGIN_SIZE = SETTINGS_PATH_SIZE + 32,
};

/* ---- Pieces of text ---- */

struct text {
    const char *start;
    size_t size;
};

/* The arguments of "%.*s". */
#define QUOTE(text) (int)((text).size < QUOTE_LIMIT ? (text).size : QUOTE_LIMIT), (text).start

static struct text text_of(const char *string)
{
    return (struct text){string ? string : "", string ? strlen(string) : 0};
}

/* Not tolower, which follows the host's locale. */
static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool same(struct text a, struct text b)
{
    for (size_t i = 0; a.size == b.size && i < a.size; i++)
        if (lower(a.start[i]) != lower(b.start[i]))
            return false;
    return a.size == b.size;
}

static bool drop_prefix(struct text *text, const char *string)
{
    struct text prefix = text_of(string);
    if (text->size < prefix.size || !same((struct text){text->start, prefix.size}, prefix))
        return false;
    *text = (struct text){text->start + prefix.size, text->size - prefix.size};
    return true;
}

static bool drop_suffix(struct text *text, const char *string)
{
    struct text suffix = text_of(string);
    if (text->size < suffix.size ||
        !same((struct text){text->start + text->size - suffix.size, suffix.size}, suffix))
        return false;
    text->size -= suffix.size;
    return true;
}

static struct text trim(struct text text)
{
    /* The last two are the no-break space and the byte order mark. */
    static const char *const blanks[] = {" ", "\t", "\r", "\n", "\xc2\xa0", "\xef\xbb\xbf"};
    for (size_t before = 0; before != text.size;) {
        before = text.size;
        for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++) {
            drop_prefix(&text, blanks[i]);
            drop_suffix(&text, blanks[i]);
        }
    }
    return text;
}

static struct text unquote(struct text text)
{
    text = trim(text);
    if (text.size >= 2 && (*text.start == '"' || *text.start == '\'') &&
        text.start[text.size - 1] == *text.start)
        return (struct text){text.start + 1, text.size - 2};
    return text;
}

/* Takes from `rest` all that comes before the first of `stops`. */
static struct text take_until(struct text *rest, const char *stops)
{
    struct text taken = {rest->start, 0};
    while (taken.size < rest->size && !strchr(stops, rest->start[taken.size]))
        taken.size++;
    *rest = (struct text){rest->start + taken.size, rest->size - taken.size};
    return taken;
}

/* ---- Values ---- */

static bool parse_choice(const char *choices, struct text value, uint32_t *index)
{
    struct text rest = text_of(choices);
    *index = 0;
    while (!same(take_until(&rest, "|"), value)) {
        if (!drop_prefix(&rest, "|"))
            return false;
        ++*index;
    }
    return true;
}

static bool parse_number(struct text value, uint32_t *number)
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

static bool parse_bool(struct text value, uint32_t *truth)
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

static bool store(struct settings *settings, const struct definition *definition, struct text value)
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

static const struct definition *find(struct text key)
{
    for (size_t i = 0; i < DEFINITION_COUNT; i++)
        if (same(key, text_of(definitions[i].key)))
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

static void warn_of_key(const struct settings_reader *reader, struct text key, const char *origin)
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
                          struct text value, const char *origin)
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

static void assign(const struct settings_reader *reader, struct text key, struct text value,
                   const char *origin)
{
    const struct definition *definition = find(key);
    if (!definition) {
        warn_of_key(reader, key, origin);
        return;
    }
    value = unquote(is_path(definition) ? value : take_until(&value, "#"));
    if (value.size && !store(reader->settings, definition, value)) {
        store(reader->settings, definition, text_of(definition->fallback));
        warn_of_value(reader, definition, value, origin);
    }
}

void settings_assign(const struct settings_reader *reader, const char *key, const char *value,
                     const char *origin)
{
    assign(reader, text_of(key), text_of(value), origin);
}

void settings_reset(struct settings *settings)
{
    for (size_t i = 0; i < DEFINITION_COUNT; i++)
        store(settings, &definitions[i], text_of(definitions[i].fallback));
}

const char *settings_precision_name(uint32_t precision)
{
    static const char *const names[] = {"exact", "fast", "f32"};
    return names[precision];
}

/* ---- The file ---- */

/* A # inside a word starts no comment, so that a path may hold one. */
static struct text without_comment(struct text value)
{
    for (size_t i = 1; i < value.size; i++)
        if (value.start[i] == '#' && (value.start[i - 1] == ' ' || value.start[i - 1] == '\t'))
            return (struct text){value.start, i};
    return value;
}

static bool names_program(struct text name, const char *program)
{
    struct text own = trim(text_of(program));
    drop_suffix(&own, ".exe");
    drop_suffix(&name, ".exe");
    return own.size && same(name, own);
}

/* PREFIX.KEY = VALUE, or PREFIX.KEY[APPLICATION] = VALUE. Reads only lines of the asked form. */
static void parse_line(const struct settings_reader *reader, struct text line, bool per_application,
                       const char *origin)
{
    struct text rest = trim(line);
    bool ours = drop_prefix(&rest, FILE_PREFIX) || drop_prefix(&rest, "vkrefit.") ||
                drop_prefix(&rest, "VK_LAYER_" FILE_PREFIX);
    struct text key = trim(take_until(&rest, "[="));
    if (drop_prefix(&rest, "[") != per_application)
        return;
    struct text application = per_application ? unquote(take_until(&rest, "]")) : text_of("");
    drop_prefix(&rest, "]");
    rest = trim(rest);

    if (!ours && !find(key) && !drop_prefix(&key, "vkrefit"))
        return; /* another layer's */
    if (!ours || !drop_prefix(&rest, "="))
        settings_warn(reader, "%s: ignoring \"%.*s\"; write " FILE_PREFIX "KEY = VALUE", origin,
                      QUOTE(trim(line)));
    else if (!per_application || names_program(application, reader->application) ||
             names_program(application, reader->executable))
        assign(reader, key, without_comment(rest), origin);
}

static void parse_lines(const struct settings_reader *reader, struct text rest,
                        bool per_application, const char *file_name)
{
    for (unsigned number = 1; rest.size; number++) {
        struct text line = take_until(&rest, "\r\n");
        drop_prefix(&rest, "\r");
        drop_prefix(&rest, "\n");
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
    parse_lines(reader, (struct text){text, size}, false, file_name);
    parse_lines(reader, (struct text){text, size}, true, file_name);
}
