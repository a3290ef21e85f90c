/* Rewrites every valid module of a corpus in several ways, validates each output, and compares
 * sizes with spirv-opt's. */
#include "constants.h"
#include "corpus.h"
#include "rewrite.h"
#include "rules.h"
#include "spirv_opt.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: check_corpus [OPTION]... (FOLDER | FILE.spv | LIBRARY.so)...\n"
    "  --every N      check one module in N\n"
    "  --values N     try N other sets of constant values (default 2)\n"
    "  --defaults     check only the default rewrite\n"
    "  --no-peer      leave out the comparison with spirv-opt\n"
    "  --sizes        print each module's bytes: input, ours, second rewrite, spirv-opt\n";

static struct {
    size_t every;
    uint32_t value_sets;
    int defaults_only, no_peer, print_sizes;
} options = {.every = 1, .value_sets = 2, .no_peer = !HAVE_SPIRV_OPT};

typedef struct sizes {
    size_t input, ours, second, peer;
} sizes;

typedef struct tally {
    size_t valid, rewrites, failures, varied, invalid_values;
    sizes bytes;
} tally;

typedef struct subject {
    const corpus_module *module;
    vulkan_rules rules;
    tally *tally;
} subject;

/* Returns NULL and sets *fault unless the output is a valid rewrite. */
static vkrefit_output *rewrite_valid(const subject *of, const uint32_t *words, size_t size,
                                     vkrefit_rewrite_params params, const char **fault)
{
    static vkrefit_error error;
    vkrefit_output *output = rewrite_once(words, size, params, &error);
    of->tally->rewrites++;
    if (!output) {
        *fault = error.message;
    } else if (output->passed_through) {
        snprintf(error.message, sizeof error.message, "passed through: %s", output->passed_through);
        *fault = error.message;
    } else if (output->code[1] != words[1]) {
        *fault = "the SPIR-V version changed";
    } else if (!(*fault = rules_broken(of->rules, output->code, output->code_size))) {
        return output;
    }
    vkrefit_output_destroy(output);
    return NULL;
}

static void report(const subject *of, const char *how, const char *fault)
{
    printf("FAILED %s, %s: %s\n", of->module->name, how, fault);
    of->tally->failures++;
}

static void check_flags(const subject *of, uint32_t flags, const char *how)
{
    const char *fault;
    vkrefit_output_destroy(rewrite_valid(of, of->module->words, of->module->size,
                                         (vkrefit_rewrite_params){.flags = flags}, &fault));
    if (fault)
        report(of, how, fault);
}

static bool valid_with(const subject *of, const spec_constants *constants)
{
    uint32_t *words = malloc(of->module->size);
    if (!words)
        err(1, "%s", of->module->name);
    constants_patch(constants, memcpy(words, of->module->words, of->module->size));
#if HAVE_SPIRV_OPT
    spv_binary frozen = spirv_opt_freeze(words, of->module->size);
    bool valid = frozen && !rules_broken(of->rules, frozen->code, frozen->wordCount * 4);
    spvBinaryDestroy(frozen);
#else
    bool valid = false; /* nothing here can tell */
#endif
    free(words);
    return valid;
}

static void check_values(const subject *of, const spec_constants *constants)
{
    vkrefit_specialization values = constants_specialization(constants);
    const char *fault;
    vkrefit_output_destroy(rewrite_valid(of, of->module->words, of->module->size,
                                         (vkrefit_rewrite_params){.specialization = &values},
                                         &fault));
    of->tally->varied++;
    if (!fault)
        return;
    char kept_fault[512], how[40 * MOST_CONSTANTS] = "with";
    snprintf(kept_fault, sizeof kept_fault, "%s", fault);
    if (!valid_with(of, constants)) {
        of->tally->invalid_values++;
        return;
    }
    for (uint32_t i = 0; i < values.entry_count; i++)
        sprintf(how + strlen(how), " --spec %u=%#llx", values.entries[i].constant_id,
                (unsigned long long)constants->values[values.entries[i].offset / 8]);
    report(of, how, kept_fault);
}

static size_t peer_size(const corpus_module *module)
{
    size_t size = module->size; /* what a user is left with if it fails */
#if HAVE_SPIRV_OPT
    spv_binary output = spirv_opt_specialize(module->words, module->size);
    if (output)
        size = output->wordCount * 4;
    spvBinaryDestroy(output);
#endif
    return size;
}

static void check_defaults(const subject *of)
{
    const corpus_module *module = of->module;
    const vkrefit_rewrite_params defaults = {0};
    const char *fault;
    vkrefit_output *first = rewrite_valid(of, module->words, module->size, defaults, &fault);
    vkrefit_output *second =
        first ? rewrite_valid(of, first->code, first->code_size, defaults, &fault) : NULL;
    if (second) {
        size_t peer = options.no_peer ? 0 : peer_size(module);
        if (options.print_sizes)
            printf("%zu\t%zu\t%zu\t%zu\t%s\n", module->size, first->code_size, second->code_size,
                   peer, module->name);
        sizes *total = &of->tally->bytes;
        total->input += module->size;
        total->ours += first->code_size;
        total->second += second->code_size;
        total->peer += peer;
    } else {
        report(of, first ? "second rewrite" : "defaults", fault);
    }
    vkrefit_output_destroy(first);
    vkrefit_output_destroy(second);
}

static void check_module(const corpus_module *module, uint32_t seed, tally *tally)
{
    subject of = {.module = module, .tally = tally};
    const char *invalid = rules_find(module->words, module->size, &of.rules);
    if (invalid) {
        printf("left out %s, invalid as it is: %s\n", module->name, invalid);
        return;
    }
    tally->valid++;
    check_defaults(&of);
    if (options.defaults_only)
        return;
    check_flags(&of, VKREFIT_REWRITE_STRIP | VKREFIT_REWRITE_CANONICALIZE,
                "--strip --canonicalize");
    check_flags(&of, VKREFIT_REWRITE_NO_OPTIMIZE, "--no-optimize");
    spec_constants constants;
    constants_find(&constants, module->words, module->size);
    if (!constants.count)
        return;
    check_flags(&of, VKREFIT_REWRITE_KEEP_SPECS, "--keep-specs");
    for (uint32_t set = 0; set < options.value_sets; set++) {
        constants_vary(&constants, seed * 1000 + set);
        check_values(&of, &constants);
    }
}

static const char *verdict(bool holds, bool *all_hold)
{
    *all_hold &= holds;
    return holds ? "ok" : "FAILED";
}

static bool summarize(const corpus *modules, const tally *tally)
{
    const sizes *bytes = &tally->bytes;
    bool passed = true;
    printf("%s: %zu of %zu modules are valid\n", modules->name, tally->valid, modules->count);
    printf("  %-6s %zu rewrites; %zu refused, passed through or invalid\n",
           verdict(tally->valid && !tally->failures, &passed), tally->rewrites, tally->failures);
    printf("         %zu with other constant values, of which %zu make the module itself invalid\n",
           tally->varied, tally->invalid_values);
    if (!bytes->input)
        return false;
    double percent = 100.0 / (double)bytes->input;
    printf("         %zu bytes become %zu (%.1f%%)\n", bytes->input, bytes->ours,
           (double)bytes->ours * percent);
    if (!options.no_peer)
        printf("  %-6s spirv-opt gives %zu (%.1f%%)\n",
               verdict(bytes->ours <= bytes->peer, &passed), bytes->peer,
               (double)bytes->peer * percent);
    double shrink = 100 - 100.0 * (double)bytes->second / (double)bytes->ours;
    printf("  %-6s a second rewrite takes off %.3f%%\n", verdict(shrink < 1, &passed), shrink);
    return passed;
}

static bool check_corpus(const char *path)
{
    corpus modules = corpus_load(path, options.every);
    tally tally = {0};
    for (size_t i = 0; i < modules.count; i++) {
        if (isatty(STDERR_FILENO))
            fprintf(stderr, "%s: %zu of %zu\r", modules.name, i, modules.count);
        check_module(&modules.modules[i], (uint32_t)(i * options.every), &tally);
    }
    bool passed = summarize(&modules, &tally);
    corpus_free(&modules);
    return passed;
}

int main(int argc, char **argv)
{
    const struct option known[] = {
        {"every", required_argument, NULL, 'e'},
        {"values", required_argument, NULL, 'v'},
        {"defaults", no_argument, &options.defaults_only, 1},
        {"no-peer", no_argument, &options.no_peer, 1},
        {"sizes", no_argument, &options.print_sizes, 1},
        {0},
    };
    int option;
    while ((option = getopt_long(argc, argv, "", known, NULL)) != -1 && option != '?') {
        if (option == 'e')
            options.every = strtoul(optarg, NULL, 10);
        if (option == 'v')
            options.value_sets = (uint32_t)strtoul(optarg, NULL, 10);
    }
    if (option == '?' || optind == argc || !options.every) {
        fputs(usage, stderr);
        return 2;
    }
    setlinebuf(stdout);
    if (!HAVE_SPIRV_OPT)
        puts("This SPIRV-Tools has no C interface to spirv-opt: sizes are not compared, and a "
             "failure with other constant values is blamed on the values.");
    bool passed = true;
    for (int i = optind; i < argc; i++)
        passed &= check_corpus(argv[i]);
    return !passed;
}
