#include "passes/state.h"

#include <stdio.h>

static bool is_wanted(const vkr_optimizer *opt, vkr_id entry)
{
    const vkr_ir *ir = &opt->ir;
    const char *name = opt->options.entry_point;
    uint32_t stages = opt->options.stages;
    return (!name || strcmp(name, vkr_string(ir, entry, 3)) == 0) &&
           (!stages || (stages & vkr_stage_of_model(vkr_words(ir, entry)[1])));
}

static _Noreturn void fail_and_list(const vkr_optimizer *opt)
{
    const vkr_ir *ir = &opt->ir;
    char names[sizeof ir->arena->error->message] = "";
    size_t length = 0;
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS])
        if (length < sizeof names)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s\"%s\"",
                                       length ? ", " : "", vkr_string(ir, entry, 3));
    const char *name = opt->options.entry_point;
    vkr_fail(ir->arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0,
             "there is no entry point%s%.100s%s%s; the module has %s", name ? " \"" : "",
             name ? name : "", name ? "\"" : "", opt->options.stages ? " for that stage" : "",
             names);
}

void vkr_select_entry_points(vkr_optimizer *opt)
{
    vkr_list *entries = &opt->ir.sections[VKR_ENTRY_POINTS];
    uint32_t kept = 0;
    VKR_EACH_ID (entry, *entries)
        if (is_wanted(opt, entry))
            entries->items[kept++] = entry;
    if (!kept)
        fail_and_list(opt);
    entries->count = kept;
}
