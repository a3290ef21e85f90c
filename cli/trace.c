#include "trace.h"

#include "cli.h"
#include "files.h"

#include <stdlib.h>
#include <time.h>

static uint64_t read_clock(void *user)
{
    (void)user;
    return (uint64_t)clock();
}

static void save_stage(void *user, const vkrefit_stage_report *stage)
{
    trace *stages = user;
    char *path = format_text("%s/%s.%u-%s.spv", stages->folder, stages->file_name,
                             ++stages->stage_count, stage->name);
    char *folder = folder_of(path);
    stages->has_failed = stages->has_failed || !make_directories(folder) ||
                         !save_file(path, stage->code, stage->code_size);
    free(folder);
    free(path);
    report_detail("%s: %s: %.3f ms, %zu bytes", stages->input_name, stage->name,
                  1e3 * (double)stage->duration / CLOCKS_PER_SEC, stage->code_size);
}

vkrefit_observer trace_observer(trace *stages)
{
    return (vkrefit_observer){sizeof(vkrefit_observer), stages, read_clock, save_stage};
}
