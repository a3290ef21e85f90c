#include "reflect.h"

#include "cli.h"
#include "inputs.h"
#include "page.h"
#include "selection.h"
#include "text.h"

#include <getopt.h>
#include <spirv.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: vkrefit reflect [OPTION]... (IN.spv | FOLDER | @LIST)...\n"
    "Show a module's entry points, constants, inputs, outputs, resources, layouts and doubles,\n"
    "and what is still used once it is specialized. '-' is standard input.\n"
    "\n"
    "  -o, --output FILE           write here instead of standard output\n"
    "      --json                  print JSON: an object for one file, else an "
    "array\n" SELECTION_HELP "  -h, --help                  show this help\n"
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
    {"output", required_argument, NULL, 'o'},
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

typedef struct job {
    selection chosen;
    const char *output;
    bool as_json, is_batch;
    size_t printed;
} job;

static vkrefit_reflection *reflect_module(selection *chosen, const input *from)
{
    vkrefit_specialization *specialization = selection_specialize(chosen, from);
    vkrefit_reflect_params params = {
        .struct_size = sizeof params,
        .entry_point = chosen->entry_point,
        .stages = chosen->stages,
        .specialization = specialization,
    };
    vkrefit_reflection *reflection = NULL;
    vkrefit_error error;
    if (specialization && vkrefit_module_reflect(from->module, &params, &reflection, &error))
        report_library_error(from, &error);
    free(specialization);
    return reflection;
}

static void print(job *work, const vkrefit_reflection *reflection, const input *from)
{
    if (work->as_json) {
        page_print("%s", work->printed ? ", " : "");
        print_reflection_json(reflection, from);
    } else {
        char *name = text_printable(from->name);
        if (work->is_batch)
            page_print("%s==> %s <==\n", work->printed ? "\n" : "", name);
        free(name);
        print_reflection_tables(reflection, from);
    }
    work->printed++;
}

static void reflect_file(job *work, const char *path)
{
    input from;
    vkrefit_reflection *reflection =
        load_module(path, &from) ? reflect_module(&work->chosen, &from) : NULL;
    if (reflection && interfaces_fit(reflection))
        print(work, reflection, &from);
    else if (reflection)
        report("%s: the inputs and outputs are over the limit of %d MiB of text: use --entry",
               from.name, MAX_INTERFACE_MIB);
    vkrefit_reflection_destroy(reflection);
    vkrefit_module_destroy(from.module);
}

/* In `-o *.spv` the first module is no input, but would be replaced by text all the same. */
static bool may_overwrite(const char *output, const input_list *inputs)
{
    const char *lost = inputs_include(inputs, output) ? "an input"
                       : is_module_file(output)       ? "a SPIR-V module"
                                                      : NULL;
    if (lost)
        report("-o %s would overwrite %s", output, lost);
    return !lost;
}

static bool reflect_all(job *work, const input_list *inputs)
{
    work->is_batch = inputs->count > 1 || !inputs->is_plain;
    if ((!is_standard_stream(work->output) && !may_overwrite(work->output, inputs)) ||
        (work->is_batch && !selection_check_batch(&work->chosen, inputs)))
        return false;
    if (work->as_json && work->is_batch)
        page_print("[");
    for (size_t i = 0; i < inputs->count; i++)
        reflect_file(work, inputs->files[i].path);
    if (work->as_json)
        page_print("%s\n", work->is_batch ? "]" : "");

    size_t failures = inputs->count - work->printed;
    bool saved = work->printed && page_save(work->output);
    page_discard();
    if (failures && work->is_batch)
        report("%zu of %zu files failed", failures, inputs->count);
    return saved && !failures;
}

int command_reflect(int argc, char **argv)
{
    job work = {.output = "-"};
    for (int option; (option = getopt_long(argc, argv, "o:h", options, NULL)) != -1;) {
        if (option == 'h')
            show_help(help);
        if (option == 'o')
            work.output = optarg;
        else if (option == OPTION_JSON)
            work.as_json = true;
        else
            selection_take_option(&work.chosen, argv[0], option);
    }
    if (optind == argc)
        fail_usage(argv[0], "no input file");

    input_list inputs;
    bool done = inputs_gather(&inputs, argv + optind, (size_t)(argc - optind), NULL) &&
                reflect_all(&work, &inputs);
    inputs_release(&inputs);
    selection_release(&work.chosen);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
