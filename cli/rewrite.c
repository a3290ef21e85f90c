#include "atomic_options.h"
#include "attributes.h"
#include "cli.h"
#include "inputs.h"
#include "names.h"
#include "selection.h"
#include "table_place.h"
#include "trace.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: vkrefit rewrite [OPTION]... IN.spv -o OUT.spv\n"
    "       vkrefit rewrite [OPTION]... --out-dir DIR (IN.spv | FOLDER | @LIST)...\n"
    "Specialize, prune and deduplicate SPIR-V, and emulate its 64-bit types. Constants that\n"
    "are not given take their defaults. '-' is standard input or output. A folder stands for\n"
    "the .spv files under it, which keep their places, and @LIST for the paths on its lines.\n"
    "\n"
    "  -o, --output FILE           write the result here\n"
    "      --out-dir DIR           write each result here, under its input's name\n" SELECTION_HELP
    "      --keep-specs            leave the other constants specializable\n"
    "      --no-optimize           fold nothing; implies --keep-specs\n"
    "      --fp64 MODE             doubles: keep (default), exact, fast or f32\n"
    "      --int64 MODE            64-bit integers: keep (default) or exact\n"
    "      --target NAME           what runs the result: portable (default), swiftshader,\n"
    "                              lavapipe, apple, moltenvk or adreno\n"
    "      --compact WHEN          let emulated operations share code, so that the driver\n"
    "                              compiles less: auto (default), always or never\n"
    "      --table-address ADDRESS the device address of a compacted module's table\n"
    "      --table FILE            write the table that belongs at that address here\n"
    "      --atomics64 WHEN        emulate 64-bit atomics of emulated types where that cannot\n"
    "                              hang (auto, the default), all that the target lacks (on), or "
    "off\n"
    "      --device-atomics KIND   a 64-bit atomic that the device has, in place of the target's:\n"
    "                              none, buffer-int64, shared-int64, buffer-float64-add...\n"
    "      --float-atomic-add      emulate atomic additions of 32-bit floats in buffers too\n"
    "      --lock-address ADDRESS  the device address of a zeroed word for atomics to lock\n"
    "      --double-attribute LOCATION:COMPONENTS[:SECOND_LOCATION]\n"
    "                              convert a vertex attribute of doubles that is read as floats\n"
    "      --audit-address ADDRESS count values outside the precision's range there\n"
    "      --strip                 drop debug information\n"
    "      --canonicalize          number IDs by content, for compression and comparison\n"
    "      --stats                 print sizes, and the cost after inlining, on standard error\n"
    "      --verify                check the module thoroughly after each stage\n"
    "      --trace DIR             save the module after each stage here, and print the times\n"
    "  -h, --help                  show this help\n"
    "\n"
    "These add to what the target says:\n"
    "      --khr-addresses         emulation may add SPV_KHR_physical_storage_buffer\n"
    "      --no-new-unrolling      drop the Unroll hint of loops that constants bound\n"
    "      --avoid-shifts          emulate without shifts\n"
    "      --wrap-arithmetic       put the arithmetic before a barrier into a loop\n"
    "\n"
    "Examples:\n"
    "  vkrefit rewrite --spec TILE=16 --spec 1=true in.spv -o out.spv\n"
    "  vkrefit rewrite --fp64 exact --keep-specs in.spv -o - | spirv-dis\n"
    "  vkrefit rewrite --strip --canonicalize --keep-specs --out-dir small shaders/*.spv\n";

enum {
    OPTION_OUT_DIR = OPTION_FIRST_FREE,
    OPTION_FP64,
    OPTION_INT64,
    OPTION_TARGET,
    OPTION_COMPACT,
    OPTION_TABLE_ADDRESS,
    OPTION_AUDIT_ADDRESS,
    OPTION_TABLE,
    OPTION_DOUBLE_ATTRIBUTE,
    OPTION_ATOMICS64,
    OPTION_DEVICE_ATOMICS,
    OPTION_LOCK_ADDRESS,
    OPTION_STATS,
    OPTION_TRACE,
    OPTION_FLAG = 1 << 16, /* with a vkrefit_rewrite_flag in the low bits */
};

static const struct option options[] = {
    SELECTION_OPTIONS,
    {"output", required_argument, NULL, 'o'},
    {"out-dir", required_argument, NULL, OPTION_OUT_DIR},
    {"keep-specs", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_KEEP_SPECS},
    {"no-optimize", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_NO_OPTIMIZE},
    {"no-new-unrolling", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_NO_NEW_UNROLLING},
    {"strip", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_STRIP},
    {"canonicalize", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_CANONICALIZE},
    {"khr-addresses", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_KHR_ADDRESSES},
    {"avoid-shifts", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_AVOID_SHIFTS},
    {"wrap-arithmetic", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_WRAP_ARITHMETIC},
    {"fp64", required_argument, NULL, OPTION_FP64},
    {"int64", required_argument, NULL, OPTION_INT64},
    {"target", required_argument, NULL, OPTION_TARGET},
    {"compact", required_argument, NULL, OPTION_COMPACT},
    {"table-address", required_argument, NULL, OPTION_TABLE_ADDRESS},
    {"audit-address", required_argument, NULL, OPTION_AUDIT_ADDRESS},
    {"table", required_argument, NULL, OPTION_TABLE},
    {"double-attribute", required_argument, NULL, OPTION_DOUBLE_ATTRIBUTE},
    {"atomics64", required_argument, NULL, OPTION_ATOMICS64},
    {"device-atomics", required_argument, NULL, OPTION_DEVICE_ATOMICS},
    {"float-atomic-add", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_FLOAT_ATOMIC_ADD},
    {"lock-address", required_argument, NULL, OPTION_LOCK_ADDRESS},
    {"verify", no_argument, NULL, OPTION_FLAG | VKREFIT_REWRITE_VERIFY},
    {"trace", required_argument, NULL, OPTION_TRACE},
    {"stats", no_argument, NULL, OPTION_STATS},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static const name fp64_modes[] = {
    {VKREFIT_FP64_KEEP, "keep"},
    {VKREFIT_FP64_EXACT, "exact"},
    {VKREFIT_FP64_FAST, "fast"},
    {VKREFIT_FP64_F32, "f32"},
    {0},
};
static const name int64_modes[] = {
    {VKREFIT_INT64_KEEP, "keep"}, {VKREFIT_INT64_EXACT, "exact"}, {0}};
static const name compact_modes[] = {
    {VKREFIT_COMPACT_AUTO, "auto"},
    {VKREFIT_COMPACT_ALWAYS, "always"},
    {VKREFIT_COMPACT_NEVER, "never"},
    {0},
};

typedef struct sizes {
    uint64_t bytes_in, bytes_out, instructions_in, instructions_out;
} sizes;

typedef struct job {
    selection chosen;
    vkrefit_rewrite_params params;
    const char *output, *out_dir, *trace_dir;
    input_list inputs;
    table_place table;
    atomic_options atomics;
    bool stats;
    sizes total;
} job;

static const vkrefit_target *choose_target(const char *command, const char *text)
{
    enum {
        MOST_TARGETS = 32
    };
    name targets[MOST_TARGETS + 1] = {{0}};
    for (uint32_t i = 0; i < MOST_TARGETS && vkrefit_target_at(i); i++)
        targets[i] = (name){i, vkrefit_target_at(i)->name};
    return vkrefit_target_at(choose_name(command, "--target", targets, text));
}

static void read_options(job *work, int argc, char **argv)
{
    for (int option; (option = getopt_long(argc, argv, "o:h", options, NULL)) != -1;) {
        switch (option) {
        case 'h':
            show_help(help);
        case 'o':
            work->output = optarg;
            break;
        case OPTION_OUT_DIR:
            work->out_dir = optarg;
            break;
        case OPTION_FP64:
            work->params.fp64 = choose_name(argv[0], "--fp64", fp64_modes, optarg);
            break;
        case OPTION_INT64:
            work->params.int64 = choose_name(argv[0], "--int64", int64_modes, optarg);
            break;
        case OPTION_TARGET:
            work->params.target = choose_target(argv[0], optarg);
            break;
        case OPTION_COMPACT:
            work->params.compact = choose_name(argv[0], "--compact", compact_modes, optarg);
            break;
        case OPTION_TABLE_ADDRESS:
            work->table.address = parse_address(argv[0], "--table-address", optarg);
            break;
        case OPTION_AUDIT_ADDRESS:
            work->params.audit_address = parse_address(argv[0], "--audit-address", optarg);
            break;
        case OPTION_TABLE:
            work->table.path = optarg;
            break;
        case OPTION_DOUBLE_ATTRIBUTE:
            add_double_attribute(&work->params, argv[0], optarg);
            break;
        case OPTION_ATOMICS64:
            work->params.atomics64 = parse_atomics64(argv[0], optarg);
            break;
        case OPTION_DEVICE_ATOMICS:
            add_device_atomic(&work->atomics, argv[0], optarg);
            break;
        case OPTION_LOCK_ADDRESS:
            work->atomics.lock_address = parse_address(argv[0], "--lock-address", optarg);
            break;
        case OPTION_TRACE:
            work->trace_dir = optarg;
            break;
        case OPTION_STATS:
            work->stats = true;
            work->params.flags |= VKREFIT_REWRITE_MEASURE;
            break;
        default:
            if (option & OPTION_FLAG)
                work->params.flags |= (uint32_t)(option & ~OPTION_FLAG);
            else
                selection_take_option(&work->chosen, argv[0], option);
        }
    }
    work->params.entry_point = work->chosen.entry_point;
    work->params.stages = work->chosen.stages;
    apply_atomic_options(&work->atomics, &work->params);
}

static void check_usage(const job *work, const char *command, size_t input_count)
{
    if (!input_count)
        fail_usage(command, "no input file");
    if (!work->output == !work->out_dir)
        fail_usage(command, "give either -o FILE or --out-dir DIR");
    if (work->table.path && !work->table.address)
        fail_usage(command, "--table needs --table-address");
    if (work->table.address && work->out_dir)
        fail_usage(command, "--table-address is for one module: use -o");
    if (work->output && input_count > 1)
        fail_usage(command, "-o takes one input: use --out-dir for several");
    if (work->output && is_standard_stream(work->output) && isatty(STDOUT_FILENO))
        fail_usage(command, "SPIR-V is binary: redirect standard output, or name a file");
}

static void report_sizes(const char *subject, sizes of, uint32_t emulated)
{
    report_detail("%s: %" PRIu64 " -> %" PRIu64 " bytes (%.1f%%), %" PRIu64 " -> %" PRIu64
                  " instructions%s%s",
                  subject, of.bytes_in, of.bytes_out,
                  100.0 * (double)of.bytes_out / (double)of.bytes_in, of.instructions_in,
                  of.instructions_out, emulated ? ", emulated " : "",
                  names_of_bits(feature_names, emulated).text);
}

static void report_cost(const char *subject, const vkrefit_output *output)
{
    if (output->cost != output->uncompacted_cost)
        report_detail("%s: %" PRIu64 " instructions after inlining, compacted from %" PRIu64,
                      subject, output->cost, output->uncompacted_cost);
    else if (output->cost)
        report_detail("%s: %" PRIu64 " instructions after inlining", subject, output->cost);
    for (uint32_t i = 0; i < output->costliest_count; i++) {
        const vkrefit_function_cost *function = output->costliest[i];
        report_detail("%12" PRIu64 " in %" PRIu64 " %s of %s", function->cost, function->copies,
                      function->copies == 1 ? "copy" : "copies",
                      function->name ? function->name : "a function without a name");
    }
}

static void count_sizes(job *work, const input *from, const vkrefit_output *output)
{
    sizes these = {from->size, output->code_size, output->instructions_in,
                   output->instructions_out};
    work->total.bytes_in += these.bytes_in;
    work->total.bytes_out += these.bytes_out;
    work->total.instructions_in += these.instructions_in;
    work->total.instructions_out += these.instructions_out;
    if (work->stats) {
        report_sizes(from->name, these, output->emulated);
        report_cost(from->name, output);
    }
}

/* An option that an unchanged module would not satisfy, or NULL. The library itself refuses
 * --fp64 and --int64 where there is something to lower, and --spec has failed by now. */
static const char *option_that_needs_a_rewrite(const vkrefit_rewrite_params *params)
{
    if (params->flags & VKREFIT_REWRITE_STRIP)
        return "--strip";
    if (params->flags & VKREFIT_REWRITE_CANONICALIZE)
        return "--canonicalize";
    if (params->entry_point)
        return "--entry";
    return params->stages ? "--stage" : NULL;
}

static bool save_output(job *work, const input *from, const vkrefit_output *output,
                        const char *path)
{
    const char *unmet = output->passed_through ? option_that_needs_a_rewrite(&work->params) : NULL;
    if (unmet) {
        report("%s: cannot apply %s: %s", from->name, unmet, output->passed_through);
        return false;
    }
    if (!save_file(path, output->code, output->code_size))
        return false;
    if (output->passed_through)
        report("%s: warning: written unchanged: %s", from->name, output->passed_through);
    for (uint32_t i = 0; i < output->warning_count; i++)
        report("%s: warning: %s", from->name, output->warnings[i]);
    count_sizes(work, from, output);
    return true;
}

/* `relative_name` is NULL outside a batch. */
static bool rewrite_file(job *work, const char *in_path, const char *relative_name,
                         const char *out_path)
{
    input from;
    if (!load_module(in_path, &from))
        return false;
    vkrefit_specialization *specialization = selection_specialize(&work->chosen, &from);
    vkrefit_rewrite_params params = work->params;
    params.specialization = specialization;
    trace stages = {.folder = work->trace_dir,
                    .input_name = from.name,
                    .file_name = relative_name ? relative_name : base_name(from.name)};
    const vkrefit_observer observer = trace_observer(&stages);
    params.observer = work->trace_dir ? &observer : NULL;
    const vkrefit_table_memory memory = table_memory_at(&work->table);
    params.table_memory = &memory;
    vkrefit_output *output = NULL;
    vkrefit_error error;
    if (specialization && vkrefit_module_rewrite(from.module, &params, &output, &error))
        report_library_error(&from, &error);
    bool done = output && !work->table.has_failed && save_output(work, &from, output, out_path) &&
                !stages.has_failed;
    vkrefit_output_destroy(output);
    free(specialization);
    vkrefit_module_destroy(from.module);
    return done;
}

static bool rewrite_batch(job *work, const char *command)
{
    inputs_check_names(&work->inputs, command, work->out_dir);
    if (!selection_check_batch(&work->chosen, &work->inputs) || !make_directories(work->out_dir) ||
        !inputs_are_spared(&work->inputs, work->out_dir))
        return false;
    size_t failures = 0;
    for (size_t i = 0; i < work->inputs.count; i++) {
        show_progress(i, work->inputs.count);
        const input_file *file = &work->inputs.files[i];
        char *path = inputs_prepare_output(file, work->out_dir);
        failures += !path || !rewrite_file(work, file->path, inputs_name(file), path);
        free(path);
    }
    clear_progress();
    if (work->stats && work->inputs.count - failures > 1)
        report_sizes("total", work->total, 0);
    if (failures)
        report("%zu of %zu files failed", failures, work->inputs.count);
    return !failures;
}

int command_rewrite(int argc, char **argv)
{
    job work = {.params.struct_size = sizeof work.params};
    read_options(&work, argc, argv);
    size_t count = (size_t)(argc - optind);
    check_usage(&work, argv[0], count);
    bool done = work.output ? rewrite_file(&work, argv[optind], NULL, work.output)
                            : inputs_gather(&work.inputs, argv + optind, count, work.out_dir) &&
                                  rewrite_batch(&work, argv[0]);
    inputs_release(&work.inputs);
    free((void *)work.params.double_attributes);
    selection_release(&work.chosen);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
