/* The options that `rewrite` and `reflect` share: which entry point, and which constant values. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "files.h"
#include "inputs.h"

enum {
    OPTION_ENTRY = 256,
    OPTION_STAGE,
    OPTION_SPEC,
    OPTION_IGNORE_UNKNOWN_SPECS,
    OPTION_FIRST_FREE,
};

#define SELECTION_OPTIONS                                                      \
    {"entry", required_argument, NULL, OPTION_ENTRY},                          \
        {"stage", required_argument, NULL, OPTION_STAGE},                      \
        {"spec", required_argument, NULL, OPTION_SPEC},                        \
    {                                                                          \
        "ignore-unknown-specs", no_argument, NULL, OPTION_IGNORE_UNKNOWN_SPECS \
    }

#define SELECTION_HELP                                                                            \
    "      --entry NAME            keep only the entry points of this name\n"                     \
    "      --stage STAGE           keep only those of this stage: vertex, fragment, compute...\n" \
    "      --spec CONSTANT=VALUE   set a specialization constant, by ID or name, to true,\n"      \
    "                              false, 12, -3, 0xff, 1.5e-3, or raw bits:0x3fc00000\n"         \
    "      --ignore-unknown-specs  skip constants that the module lacks, as Vulkan does\n"

typedef struct spec_option {
    char *constant, *value;
    bool matched; /* by any module so far */
} spec_option;

/* Zero selects everything. */
typedef struct selection {
    const char *entry_point;
    uint32_t stages;
    spec_option *specs;
    size_t spec_count;
    bool ignore_unknown_specs;
} selection;

/* Takes one of SELECTION_OPTIONS from getopt_long. Any other ends the program as bad usage. */
void selection_take_option(selection *chosen, const char *command, int option);
void selection_release(selection *chosen);

/* In a batch a constant applies to the modules that have it. One that none has is a mistake, which
 * this reports, before anything is written. */
bool selection_check_batch(selection *chosen, const input_list *inputs);

/* The values for one module, which the caller frees; NULL after a report. */
vkrefit_specialization *selection_specialize(selection *chosen, const input *from);

#endif
