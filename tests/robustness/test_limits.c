/* Large and deep modules, each in a process with 1 GiB and 5 s, on a thread with a 128 KiB stack.
 */
#include "base/limits.h"
#include "rewrite.h"
#include "shapes.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct trial {
    const char *name;
    shape *make;
    uint32_t count;
    const char *refusal; /* part of the message; NULL if the module must be accepted */
    bool only_reflects;
} trial;

static test_code shape_id_bound(uint32_t bound, uint32_t width)
{
    test_code code = shape_blocks(1, width);
    code.words[3] = bound;
    return code;
}

static test_code shape_zeros(uint32_t size, uint32_t width)
{
    test_code start = shape_blocks(1, width), code = {test_alloc(size), size};
    memcpy(code.words, start.words, start.size);
    free(start.words);
    return code;
}

static const trial trials[] = {
    {"module size", shape_zeros, VKR_MAX_MODULE_BYTES + 4, "module size is over the limit", false},
    {"largest ID bound", shape_id_bound, VKR_MAX_ID_BOUND, NULL, false},
    {"ID bound", shape_id_bound, VKR_MAX_ID_BOUND + 1, "is over the limit", false},
    {"ID bound of 32 bits", shape_id_bound, UINT32_MAX, "ID bound", false},
    /* The number, the vector that it becomes and the pointer are levels too, and so is the struct
     * that lowering puts around each array's element. */
    {"deepest types", shape_nested_types, (VKR_MAX_TYPE_NESTING - 3) / 3 * 2, NULL, false},
    {"type nesting", shape_nested_types, VKR_MAX_TYPE_NESTING + 1, "type nesting is over the limit",
     false},
    {"deepest control flow", shape_nested_control, VKR_MAX_CONTROL_NESTING - 1, NULL, false},
    {"control-flow nesting", shape_nested_control, VKR_MAX_CONTROL_NESTING + 1,
     "control-flow nesting is over the limit", false},
    {"growth by decoration groups", shape_groups, 20000, "growth is over the limit", false},
    {"growth by lowering", shape_doubling_types, 28, "is over the limit", false},
    {"memory", shape_tiny, VKR_MAX_MODULE_BYTES / 4 - 200, "MiB of memory", false},
    {"memory with a reflection", shape_tiny, 9 << 20, "MiB of memory", true},
    {"deep calls", shape_functions, 20000, NULL, false},
    {"a long chain of constants", shape_constant_chain, 20000, NULL, false},
    {"many blocks", shape_blocks, 10000, NULL, false},
    {"many twins of a type with many decorations", shape_twins, 40000, NULL, false},
    {"many types", shape_types, 5000, NULL, false},
};

static vkrefit_status reflect(test_code code, vkrefit_error *error)
{
    vkrefit_parse_params parse = {sizeof parse, code.words, code.size, NULL};
    vkrefit_reflect_params params = {.struct_size = sizeof params};
    vkrefit_module *module;
    vkrefit_reflection *reflection = NULL;
    vkrefit_status status = vkrefit_module_parse(&parse, &module, error);
    if (status == VKREFIT_OK)
        status = vkrefit_module_reflect(module, &params, &reflection, error);
    vkrefit_reflection_destroy(reflection);
    vkrefit_module_destroy(module);
    return status;
}

static bool rewrites(test_code code, uint32_t flags, vkrefit_error *error)
{
    vkrefit_rewrite_params params = {.flags = flags, .fp64 = VKREFIT_FP64_EXACT};
    vkrefit_output *output = rewrite_once(code.words, code.size, params, error);
    bool done = output && !output->passed_through;
    vkrefit_output_destroy(output);
    return done;
}

static void *attempt(void *argument)
{
    const trial *t = argument;
    test_code code = t->make(t->count, 64);
    vkrefit_error error = {0};
    bool accepted =
        (t->only_reflects ||
         (rewrites(code, 0, &error) &&
          rewrites(code, VKREFIT_REWRITE_KEEP_SPECS | VKREFIT_REWRITE_CANONICALIZE, &error))) &&
        reflect(code, &error) == VKREFIT_OK;
    bool as_expected = !t->refusal ? accepted
                                   : !accepted && error.status == VKREFIT_ERROR_LIMIT &&
                                         strstr(error.message, t->refusal);
    if (!as_expected)
        fprintf(stderr, "%s\n", accepted ? "accepted" : error.message);
    _exit(!as_expected);
}

static void run_capped(const trial *t)
{
    /* Sanitizers reserve terabytes, and take several times the time and the stack. */
    const rlim_t seconds = SANITIZED ? 60 : 5, bytes = SANITIZED ? RLIM_INFINITY : 1 << 30;
    pthread_attr_t attributes;
    pthread_t thread;
    signal(SIGSEGV, SIG_DFL);
    if (setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1}) ||
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) || pthread_attr_init(&attributes) ||
        pthread_attr_setstacksize(&attributes, (SANITIZED ? 1024 : 128) << 10) ||
        pthread_create(&thread, &attributes, attempt, (void *)t))
        perror("cannot set the caps");
    else
        pthread_join(thread, NULL);
    _exit(2);
}

static void try_in_a_child(void **state)
{
    fflush(NULL);
    pid_t child = fork();
    if (!child)
        run_capped(*state);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFSIGNALED(status))
        fail_msg("%s", strsignal(WTERMSIG(status)));
    assert_int_equal(status, 0);
}

static void small_shapes_are_valid_and_stay_so(void **state)
{
    (void)state;
    shape *const shapes[] = {shape_blocks,       shape_types,          shape_functions,
                             shape_nested_types, shape_nested_control, shape_constant_chain,
                             shape_tiny,         shape_doubling_types};
    for (size_t i = 0; i < TEST_COUNT(shapes); i++) {
        test_code code = shapes[i](6, 64);
        test_validate(code);
        vkrefit_output *output = rewrite_once(
            code.words, code.size, (vkrefit_rewrite_params){.fp64 = VKREFIT_FP64_EXACT}, NULL);
        assert_non_null(output);
        test_validate((test_code){(uint32_t *)output->code, output->code_size});
        vkrefit_output_destroy(output);
        free(code.words);
    }
}

int main(void)
{
    struct CMUnitTest tests[1 + TEST_COUNT(trials)] = {
        cmocka_unit_test(small_shapes_are_valid_and_stay_so)};
    for (size_t i = 0; i < TEST_COUNT(trials); i++)
        tests[1 + i] = (struct CMUnitTest){.name = trials[i].name,
                                           .test_func = try_in_a_child,
                                           .initial_state = (void *)&trials[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
