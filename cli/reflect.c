#include "reflect.h"

#include "cli.h"
#include "selection.h"

#include <getopt.h>
#include <spirv.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: vkrefit reflect [OPTION]... IN.spv\n"
    "Show a module's entry points, constants, inputs, outputs, resources, layouts and doubles,\n"
    "and what is still used once it is specialized. '-' is standard input.\n"
    "\n"
    "      --json                  print JSON instead of tables\n" SELECTION_HELP
    "  -h, --help                  show this help\n"
    "\n"
    "Examples:\n"
    "  vkrefit reflect shader.spv\n"
    "  vkrefit reflect --json --spec SHADOWS=false shader.spv | jq .descriptor_bindings\n";

enum {
    OPTION_JSON = OPTION_FIRST_FREE,
    MAX_INTERFACE_MIB = 32,
    BYTES_PER_VARIABLE = 256,
};

static const struct option options[] = {
    SELECTION_OPTIONS,
    {"json", no_argument, NULL, OPTION_JSON},
    {"help", no_argument, NULL, 'h'},
    {0},
};

variable_group group_of(const vkrefit_variable *variable)
{
    uint32_t storage = variable->storage_class;
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        return GROUP_INTERFACE;
    if (storage == SpvStorageClassPushConstant)
        return GROUP_PUSH_CONSTANTS;
    return variable->binding == VKREFIT_ABSENT ? GROUP_OTHERS : GROUP_DESCRIPTORS;
}

/* Entry points share variables, which are printed for each: a small module could ask for gigabytes.
 */
static bool interfaces_fit(const vkrefit_reflection *of)
{
    size_t bytes = 0, limit = (size_t)MAX_INTERFACE_MIB << 20;
    for (uint32_t i = 0; i < of->entry_point_count; i++) {
        const vkrefit_entry_point *entry = of->entry_points[i];
        for (uint32_t j = 0; j < entry->input_count && bytes <= limit; j++)
            bytes += BYTES_PER_VARIABLE + strlen(entry->inputs[j]->name);
        for (uint32_t j = 0; j < entry->output_count && bytes <= limit; j++)
            bytes += BYTES_PER_VARIABLE + strlen(entry->outputs[j]->name);
    }
    return bytes <= limit;
}

static vkrefit_reflection *reflect_file(selection *chosen, const char *path)
{
    input from;
    if (!load_module(path, &from))
        return NULL;
    vkrefit_specialization *specialization = selection_specialize(chosen, &from);
    vkrefit_reflect_params params = {
        .struct_size = sizeof params,
        .entry_point = chosen->entry_point,
        .stages = chosen->stages,
        .specialization = specialization,
    };
    vkrefit_reflection *reflection = NULL;
    vkrefit_error error;
    if (specialization && vkrefit_module_reflect(from.module, &params, &reflection, &error))
        report_library_error(&from, &error);
    free(specialization);
    vkrefit_module_destroy(from.module);
    return reflection;
}

int command_reflect(int argc, char **argv)
{
    selection chosen = {0};
    void (*print)(const vkrefit_reflection *) = print_reflection_tables;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h')
            show_help(help);
        if (option == OPTION_JSON)
            print = print_reflection_json;
        else
            selection_take_option(&chosen, argv[0], option);
    }
    if (argc - optind != 1)
        fail_usage(argv[0], "give one input file");

    vkrefit_reflection *reflection = reflect_file(&chosen, argv[optind]);
    selection_release(&chosen);
    if (!reflection)
        return EXIT_FAILURE;
    bool fits = interfaces_fit(reflection);
    if (fits)
        print(reflection);
    else
        report("the inputs and outputs are over the limit of %d MiB of text: use --entry",
               MAX_INTERFACE_MIB);
    vkrefit_reflection_destroy(reflection);
    return fits ? EXIT_SUCCESS : EXIT_FAILURE;
}
