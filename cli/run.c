#include "activation.h"
#include "cli.h"
#include "files.h"
#include "platform.h"
#include "settings.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As shells and env(1) have them. */
enum {
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
};

typedef struct setting {
    const char *key, *variable, *kind, *fallback, *choices, *description;
    char option[24]; /* the key with dashes */
} setting;

static setting table[] = {
#define SETTING(key, variable, kind, fallback, choices, label, description) \
    {#key, variable, #kind, fallback, choices, description, #key},
#include "settings.def"
#undef SETTING
};

enum {
    OPTION_FIRST_SETTING = 256
};

static _Noreturn void show_run_help(void)
{
    puts("Usage: vkrefit run [--SETTING VALUE]... -- APP [ARG]...\n"
         "Run a Vulkan application with the layer turned on. Nothing need be installed.\n");
    for (const setting *at = table; at < table + COUNT_OF(table); at++) {
        printf("  --%s %s\n      %s", at->option, *at->choices ? at->choices : at->kind,
               at->description);
        printf(*at->fallback ? " (default: %s)\n" : "\n", at->fallback);
    }
    show_help(
        "  -h, --help\n"
        "      Show this help\n"
        "\n"
        "Examples:\n"
        "  vkrefit run -- ./solver input.dat\n"
        "  vkrefit run --precision f32 --log info -- ./game\n"
        "\n"
        "The exit status is the application's; 127 if it is not found, 126 if it cannot run.\n");
}

/* The layer would go on with the default. Here the user can still mend it. */
static void refuse_value(void *command, const char *warning)
{
    const char *fallback = strstr(warning, "; using the default");
    fallback = fallback ? fallback : strstr(warning, "; ignoring");
    report("%.*s", (int)(fallback ? (size_t)(fallback - warning) : strlen(warning)), warning);
    suggest_help(command);
}

static void apply_setting(char *command, const setting *chosen, const char *text)
{
    bool is_path = !strcmp(chosen->kind, "FILE") || !strcmp(chosen->kind, "FOLDER");
    /* The application may change its working folder. */
    char *path = is_path && *text ? platform_absolute_path(text) : NULL;
    struct settings unused = {0};
    struct settings_reader reader = {.settings = &unused, .warn = refuse_value, .user = command};
    settings_assign(&reader, chosen->key, path ? path : text, "run");
    const char *earlier = strcmp(chosen->kind, "LIST") ? NULL : getenv(chosen->variable);
    char *list = earlier && *text ? format_text("%s,%s", earlier, text) : NULL;
    platform_set_variable(chosen->variable, list ? list : path ? path : text);
    free(list);
    free(path);
}

static void read_options(int argc, char **argv)
{
    struct option options[2 * COUNT_OF(table) + 2] = {{"help", no_argument, NULL, 'h'}};
    struct option *next = options + 1;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        for (char *underscore; (underscore = strchr(table[i].option, '_'));)
            *underscore = '-';
        int value = OPTION_FIRST_SETTING + (int)i;
        *next++ = (struct option){table[i].option, required_argument, NULL, value};
        *next++ = (struct option){table[i].key, required_argument, NULL, value};
    }
    /* The plus leaves all that follows the application's name to it. */
    for (int option; (option = getopt_long(argc, argv, "+h", options, NULL)) != -1;) {
        if (option == 'h')
            show_run_help();
        if (option < OPTION_FIRST_SETTING)
            suggest_help(argv[0]);
        apply_setting(argv[0], &table[option - OPTION_FIRST_SETTING], optarg);
    }
}

int command_run(int argc, char **argv)
{
    read_options(argc, argv);
    if (optind == argc)
        fail_usage(argv[0], "no application to run");
    char *data_folder = find_layer_data();
    if (!data_folder)
        return EXIT_FAILURE;
    activate_layer(data_folder);
    free(data_folder);
    if (layer_is_disabled())
        report("warning: VKREFIT_DISABLE is set, which keeps the layer off");

    platform_execute(argv + optind);
    int cause = errno;
    bool is_here = cause == ENOENT && base_name(argv[optind]) == argv[optind] &&
                   access(argv[optind], F_OK) == 0;
    report("cannot run %s: %s%s", argv[optind], strerror(cause),
           is_here ? " on PATH; put ./ before a program in this folder" : "");
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
