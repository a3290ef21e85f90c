/* Rewrite speed on real modules, beside spirv-opt and a peer of the user's choice. */
#include "corpus.h"
#include "peer.h"
#include "rewrite.h"
#include "row.h"
#include "rules.h"
#include "spirv_opt.h"
#include "testbed.h"

#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ROUNDS = 9,
    SLICES = 40
};

static const char table[] = "Rewriting";

static void *our_analyze(const uint32_t *words, size_t size)
{
    vkrefit_parse_params params = {.struct_size = sizeof params, .code = words, .code_size = size};
    vkrefit_module *module;
    vkrefit_module_parse(&params, &module, NULL);
    return module;
}

static size_t size_of(vkrefit_output *output)
{
    size_t size = output ? output->code_size : 0;
    vkrefit_output_destroy(output);
    return size;
}

static size_t our_specialize(const void *module)
{
    vkrefit_rewrite_params params = {.struct_size = sizeof params};
    vkrefit_output *output;
    vkrefit_module_rewrite(module, &params, &output, NULL);
    return size_of(output);
}

static void our_release(void *module)
{
    vkrefit_module_destroy(module);
}

static const bench_peer ours = {"vkrefit", our_analyze, our_specialize, our_release};

static size_t run_whole(const bench_peer *peer, const corpus_module *module)
{
    if (peer == &ours)
        return size_of(
            rewrite_once(module->words, module->size, (vkrefit_rewrite_params){0}, NULL));
    void *analysis = peer->analyze(module->words, module->size);
    if (!analysis)
        return 0;
    size_t size = peer->specialize(analysis);
    peer->release(analysis);
    return size;
}

/* Drops invalid modules, and checks what we make of the others. */
static void check(corpus *modules)
{
    for (size_t i = modules->count; i--;) {
        const corpus_module *module = &modules->modules[i];
        vulkan_rules rules;
        if (rules_find(module->words, module->size, &rules)) {
            corpus_remove(modules, i);
            continue;
        }
        vkrefit_error error;
        vkrefit_output *output =
            rewrite_once(module->words, module->size, (vkrefit_rewrite_params){0}, &error);
        const char *fault = output ? output->passed_through : error.message;
        if (fault || (fault = rules_broken(rules, output->code, output->code_size)))
            errx(1, "%s: %s", module->name, fault);
        vkrefit_output_destroy(output);
    }
    if (!modules->count)
        errx(1, "%s: no module is valid", modules->name);
}

static double time_whole(const bench_peer *peer, const corpus *modules)
{
    double start = test_cpu_seconds();
    for (size_t i = 0; i < modules->count; i++)
        if (!run_whole(peer, &modules->modules[i]))
            errx(1, "%s refused %s", peer->name, modules->modules[i].name);
    return test_cpu_seconds() - start;
}

/* All modules are analyzed first, so that none is still in the processor's cache from that. */
static double time_again(const bench_peer *peer, const corpus *modules)
{
    void **analyses = calloc(modules->count, sizeof *analyses);
    if (!analyses)
        err(1, "%s", modules->name);
    for (size_t i = 0; i < modules->count; i++)
        analyses[i] = peer->analyze(modules->modules[i].words, modules->modules[i].size);
    double start = test_cpu_seconds();
    for (size_t i = 0; i < modules->count; i++)
        if (!analyses[i] || !peer->specialize(analyses[i]))
            errx(1, "%s refused %s", peer->name, modules->modules[i].name);
    double seconds = test_cpu_seconds() - start;
    for (size_t i = 0; i < modules->count; i++)
        peer->release(analyses[i]);
    free(analyses);
    return seconds;
}

/* `row.measure` gets the corpus's name appended. `their_seconds` may be 0. */
static void print_speed(bench_result row, const corpus *modules, double our_seconds,
                        double their_seconds)
{
    char measure[160], detail[160];
    double megabytes = (double)corpus_bytes(modules) / 1e6;
    snprintf(measure, sizeof measure, "%s, %s", row.measure, modules->name);
    int length = snprintf(detail, sizeof detail, "%zu modules, %.1f MB", modules->count, megabytes);
    row.table = table;
    row.measure = measure;
    row.detail = detail;
    row.unit = row.peer ? "times as fast" : "MB/s";
    row.figure = (row.peer ? their_seconds : megabytes) / our_seconds;
    if (row.peer)
        snprintf(detail + length, sizeof detail - (size_t)length, ": %.0f against %.1f MB/s",
                 megabytes / our_seconds, megabytes / their_seconds);
    bench_row(&row);
}

/* The two take turns, so that a slow spell of the machine hits both. */
static void compare(double (*time)(const bench_peer *, const corpus *), const bench_peer *peer,
                    const corpus *modules, bench_result row)
{
    double our_seconds[ROUNDS], their_seconds[ROUNDS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        if (peer)
            their_seconds[round] = time(peer, modules);
        our_seconds[round] = time(&ours, modules);
    }
    row.peer = peer ? peer->name : NULL;
    print_speed(row, modules, bench_median(our_seconds, ROUNDS),
                bench_median(their_seconds, ROUNDS));
}

#if HAVE_SPIRV_OPT
/* spirv-opt makes one pass, in slices, with a whole pass of ours after each. The machine's speed
 * changes within a second, so the slices are short, and both sides count with their mean. */
static void compare_with_passes(spv_binary (*optimize)(const uint32_t *, size_t),
                                const corpus *modules, bench_result row)
{
    double our_seconds = 0, their_seconds = 0;
    for (size_t slice = 0; slice < SLICES; slice++) {
        double start = test_cpu_seconds();
        for (size_t i = slice; i < modules->count; i += SLICES)
            spvBinaryDestroy(optimize(modules->modules[i].words, modules->modules[i].size));
        their_seconds += test_cpu_seconds() - start;
        our_seconds += time_whole(&ours, modules) / SLICES;
    }
    row.measure = "Parse and rewrite";
    print_speed(row, modules, our_seconds, their_seconds);
}
#endif

static void compare_with_spirv_opt(const corpus *modules)
{
#if HAVE_SPIRV_OPT
    compare_with_passes(spirv_opt_specialize, modules,
                        (bench_result){.peer = "spirv-opt", .must = ">=60", .aim = ">=100"});
    compare_with_passes(spirv_opt_forward, modules,
                        (bench_result){.peer = "spirv-opt, forwarding too"});
#else
    warnx("%s: spirv-opt is left out, as this SPIRV-Tools has no C interface to it", modules->name);
#endif
}

/* Silences the peer's complaints about the others. */
static void keep_accepted(const bench_peer *peer, corpus *modules)
{
    int saved = dup(STDERR_FILENO), silent = open("/dev/null", O_WRONLY);
    dup2(silent, STDERR_FILENO);
    for (size_t i = modules->count; i--;)
        if (!run_whole(peer, &modules->modules[i]))
            corpus_remove(modules, i);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(silent);
}

static void compare_with_peer(const bench_peer *peer, corpus *modules)
{
    keep_accepted(peer, modules);
    if (!modules->count) {
        warnx("%s accepts no module of %s", peer->name, modules->name);
        return;
    }
    compare(time_whole, peer, modules,
            (bench_result){.measure = "Parse and rewrite", .must = ">=2", .aim = ">=4"});
    compare(time_again, peer, modules,
            (bench_result){.measure = "Another specialization", .must = ">=1", .aim = ">=2"});
}

static const bench_peer *load_peer(void)
{
    const char *path = getenv("BENCH_PEER");
    if (!path || !*path)
        return NULL;
    void *library = dlopen(path, RTLD_NOW);
    const bench_peer *peer = library ? dlsym(library, "vkrefit_bench_peer") : NULL;
    if (!peer)
        errx(1, "BENCH_PEER: %s", dlerror());
    return peer;
}

int main(int argc, char **argv)
{
    bool alone = argc > 1 && !strcmp(argv[1], "--alone");
    if (argc < 2 + alone)
        errx(77, "no modules to time; name some with ./dev bench --corpus FOLDER\n"
                 "usage: bench_rewrite [--alone] (FOLDER | LIBRARY.so)...\n"
                 "  --alone   for profiling: no validation and no peer");
    const bench_peer *peer = alone ? NULL : load_peer();
    for (int i = 1 + alone; i < argc; i++) {
        corpus modules = corpus_load(argv[i], 1);
        if (!alone) {
            check(&modules);
            compare_with_spirv_opt(&modules);
        }
        compare(time_whole, NULL, &modules, (bench_result){.measure = "Parse and rewrite"});
        compare(time_again, NULL, &modules, (bench_result){.measure = "Another specialization"});
        if (peer)
            compare_with_peer(peer, &modules);
        corpus_free(&modules);
    }
    return 0;
}
