/* Failing, small utilities, and the shader tools. */
#include "testbed.h"

#include <spawn.h>
#include <spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void test_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    fail();
    abort();
}

void test_expect_success(VkResult result, const char *call)
{
    if (result != VK_SUCCESS)
        test_fail("%s gave %d", call, result);
}

uint64_t test_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return bits ^ bits >> 31;
}

double test_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void *test_alloc(size_t size)
{
    void *memory = calloc(size ? size : 1, 1);
    if (!memory)
        test_fail("out of memory");
    return memory;
}

char *test_format(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        test_fail("out of memory");
    return text;
}

test_code test_load(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        test_fail("cannot open %s", path);
    test_code code = {test_alloc((size_t)status.st_size + 1), (size_t)status.st_size};
    if (fread(code.words, 1, code.size, file) != code.size)
        test_fail("cannot read %s", path);
    fclose(file);
    return code;
}

static char *scratch_file(const void *data, size_t size)
{
    const char *folder = getenv("TMPDIR");
    char *path = test_format("%s/tool.XXXXXX", folder ? folder : P_tmpdir);
    int file = mkstemp(path);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        test_fail("cannot write %s", path);
    close(file);
    return path;
}

/* Runs `command` with a file of `input`, and `-o FILE` if there is an `output` to receive. */
static void run_tool(const char *const *command, const void *input, size_t size, test_code *output)
{
    char *input_path = scratch_file(input, size), *output_path = scratch_file("", 0);
    const char *argv[16] = {0};
    size_t count = 0;
    for (; command[count]; count++)
        argv[count] = command[count];
    argv[count++] = input_path;
    if (output) {
        argv[count++] = "-o";
        argv[count] = output_path;
    }

    pid_t child;
    int status;
    if (posix_spawnp(&child, argv[0], NULL, NULL, (char *const *)argv, environ) != 0 ||
        waitpid(child, &status, 0) < 0 || status != 0)
        test_fail("%s failed on %s (TEST_KEEP=1 keeps it)", argv[0], input_path);
    if (output)
        *output = test_load(output_path);
    unlink(input_path);
    unlink(output_path);
    free(input_path);
    free(output_path);
}

/* The fuzzers and the GPU compilers get the tests' shaders this way. */
static test_code offered(test_code code)
{
    static atomic_uint count;
    const char *folder = getenv("TEST_SAVE_SHADERS");
    if (folder) {
        char *path = test_format("%s/%d-%u.spv", folder, (int)getpid(), count++);
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(code.words, 1, code.size, file) != code.size || fclose(file) != 0)
            test_fail("cannot write %s", path);
        free(path);
    }
    return code;
}

test_code test_compile(const char *glsl, const char *stage, const char *env)
{
    test_code code;
    run_tool((const char *[]){"glslangValidator", "--quiet", "-w", "-S", stage, "--target-env",
                              env ? env : "vulkan1.1", NULL},
             glsl, strlen(glsl), &code);
    return offered(code);
}

test_code test_assemble(const char *assembly, const char *env)
{
    test_code code;
    run_tool((const char *[]){"spirv-as", "--target-env", env ? env : "vulkan1.1", NULL}, assembly,
             strlen(assembly), &code);
    return offered(code);
}

test_code test_optimize(test_code code)
{
    test_code optimized;
    run_tool((const char *[]){"spirv-opt", "-O", NULL}, code.words, code.size, &optimized);
    return optimized;
}

char *test_disassemble(test_code code)
{
    test_code text;
    run_tool((const char *[]){"spirv-dis", "--no-indent", NULL}, code.words, code.size, &text);
    return (char *)text.words;
}

void test_validate(test_code code)
{
    /* Vulkan 1.0's layout rules are stricter than those of any device that the tests open. */
    uint32_t minor = code.size >= 8 ? code.words[1] >> 8 & 0xff : 0;
    const char *env = minor <= 3 ? "vulkan1.1" : minor <= 5 ? "vulkan1.2" : "vulkan1.3";
    run_tool((const char *[]){"spirv-val", "--target-env", env, "--scalar-block-layout",
                              "--workgroup-scalar-block-layout", "--allow-localsizeid", NULL},
             code.words, code.size, NULL);
}

bool test_has_capability(test_code code, uint32_t capability)
{
    const uint32_t declaration = 2 << SpvWordCountShift | SpvOpCapability;
    for (size_t at = 5; at + 1 < code.size / 4 && code.words[at] == declaration; at += 2) {
        if (code.words[at + 1] == capability)
            return true;
    }
    return false;
}
