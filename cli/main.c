#include "cli.h"
#include "platform.h"
#include "vkrefit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: vkrefit COMMAND [OPTION]...\n"
    "Specialize, prune and deduplicate SPIR-V shaders, and emulate their 64-bit types.\n"
    "\n"
    "Commands:\n"
    "  rewrite   rewrite SPIR-V files as the layer would\n"
    "  reflect   show a module's entry points, constants, resources and layouts\n"
    "  run       run a Vulkan application with the layer turned on\n"
    "  devices   show what each device has and what the layer would emulate\n"
    "\n"
    "  -h, --help      show this help; each command has its own\n"
    "  -V, --version   show the version\n"
    "\n"
    "Examples:\n"
    "  vkrefit run -- ./solver input.dat\n"
    "  vkrefit rewrite --spec TILE=16 --fp64 exact in.spv -o out.spv\n"
    "  vkrefit reflect in.spv\n"
    "\n"
    "Exit status: 0 done, 1 bad input or a failed rewrite, 2 bad usage.\n";

static const struct {
    const char *name;
    char *title;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"rewrite", "vkrefit rewrite", command_rewrite},
    {"reflect", "vkrefit reflect", command_reflect},
    {"run", "vkrefit run", command_run},
    {"devices", "vkrefit devices", command_devices},
};

static int run_command(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!strcmp(argv[0], commands[i].name)) {
            argv[0] = commands[i].title; /* getopt_long starts its messages with it */
            return commands[i].run(argc, argv);
        }
    }
    fail_usage("vkrefit", "'%s' is not a command: use rewrite, reflect, run or devices", argv[0]);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    if (!strcmp(argv[1], "help") && argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
        fputs(help, stdout);
    else if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
        printf("vkrefit %s\n", vkrefit_version());
    else
        return run_command(argc - 1, argv + 1);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    platform_prepare_terminal();
    int status = dispatch(argc, argv);
    if ((fflush(stdout) || ferror(stdout)) && status == EXIT_SUCCESS) {
        report("cannot write to standard output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}
