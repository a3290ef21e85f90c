/* The promises of vkrefit.h. Needs only cmocka and threads, so that it also runs in cross builds.
 * Its argument is particles.comp, compiled. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkrefit.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static unsigned char code[1 << 16];
static size_t code_size;

static const vkrefit_spec_entry entries[] = {{1, 0, 4}, {3, 4, 4}, {0, 8, 4}, {99, 0, 1}};
static const uint32_t values[] = {false, 16, 32};
static const vkrefit_specialization without_drag = {COUNT_OF(entries), entries, sizeof values,
                                                    values};

#define VARIANT(...)                                               \
    {                                                              \
        .struct_size = sizeof(vkrefit_rewrite_params), __VA_ARGS__ \
    }
static const vkrefit_rewrite_params variants[] = {
    VARIANT(.flags = 0),
    VARIANT(.specialization = &without_drag, .entry_point = "main"),
    VARIANT(.flags = VKREFIT_REWRITE_STRIP | VKREFIT_REWRITE_CANONICALIZE),
    VARIANT(.flags = VKREFIT_REWRITE_NO_OPTIMIZE),
    VARIANT(.fp64 = VKREFIT_FP64_EXACT, .int64 = VKREFIT_INT64_EXACT),
    VARIANT(.fp64 = VKREFIT_FP64_FAST, .flags = VKREFIT_REWRITE_KEEP_SPECS),
    VARIANT(.fp64 = VKREFIT_FP64_F32, .specialization = &without_drag),
};
static const vkrefit_reflect_params reflect_params = {.struct_size = sizeof reflect_params,
                                                      .specialization = &without_drag};

/* Made once, with malloc, from a module that is gone by the time that they are read. */
static vkrefit_output *expected[COUNT_OF(variants)];

static vkrefit_status try_parse(const void *bytes, const vkrefit_allocator *allocator,
                                vkrefit_module **module)
{
    vkrefit_parse_params params = {sizeof params, bytes, code_size, allocator};
    return vkrefit_module_parse(&params, module, NULL);
}

static vkrefit_module *parse(const void *bytes, const vkrefit_allocator *allocator)
{
    vkrefit_module *module;
    assert_int_equal(try_parse(bytes, allocator, &module), VKREFIT_OK);
    return module;
}

/* Destroys the output. */
static bool is_expected(vkrefit_output *output, size_t variant)
{
    bool same = output && output->code_size == expected[variant]->code_size &&
                !memcmp(output->code, expected[variant]->code, output->code_size);
    vkrefit_output_destroy(output);
    return same;
}

static bool rewrites_as_expected(const vkrefit_module *module, size_t variant)
{
    vkrefit_output *output;
    vkrefit_module_rewrite(module, &variants[variant], &output, NULL);
    return is_expected(output, variant);
}

static const vkrefit_variable *find_variable(const vkrefit_reflection *in, const char *type_name,
                                             const char *name)
{
    for (uint32_t i = 0; i < in->variable_count; i++)
        if (!strcmp(in->variables[i]->type->name, type_name) &&
            !strcmp(in->variables[i]->name, name))
            return in->variables[i];
    return NULL;
}

/* Destroys the reflection. */
static bool is_without_drag(vkrefit_reflection *of)
{
    const uint32_t compute = 0x20;
    bool right = of && of->entry_point_count == 1 && of->entry_points[0]->local_size[0] == 32 &&
                 find_variable(of, "", "masses")->type->count == 32 &&
                 find_variable(of, "Particles", "")->used_stages == compute &&
                 find_variable(of, "Particles", "")->type->members[0]->type->stride == 64 &&
                 find_variable(of, "Medium", "")->used_stages == 0;
    vkrefit_reflection_destroy(of);
    return right;
}

/* ---- Results ---- */

static void test_variants_differ_and_say_what_they_did(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        bool lowers = variants[i].fp64 != VKREFIT_FP64_KEEP;
        assert_int_equal(expected[i]->emulated, lowers ? VKREFIT_FEATURE_FLOAT64 : 0);
        assert_int_equal(vkrefit_code_features(expected[i]->code, expected[i]->code_size),
                         lowers ? 0 : VKREFIT_FEATURE_FLOAT64);
        assert_null(expected[i]->passed_through);
        for (size_t j = 0; j < i; j++)
            assert_true(expected[i]->code_size != expected[j]->code_size ||
                        memcmp(expected[i]->code, expected[j]->code, expected[i]->code_size));
    }
}

static vkrefit_output *rewrite_with(vkrefit_rewrite_params params)
{
    vkrefit_output *output;
    params.struct_size = sizeof params;
    assert_int_equal(vkrefit_code_rewrite(code, code_size, &params, &output, NULL), VKREFIT_OK);
    return output;
}

static void test_warnings_name_a_frozen_constant(void **state)
{
    (void)state;
    assert_int_equal(expected[4]->warning_count, 0);
    vkrefit_output *output = rewrite_with(variants[5]);
    assert_int_equal(output->warning_count, 1);
    assert_non_null(strstr(output->warnings[0], "constant 2 (STEP) is frozen"));
    vkrefit_output_destroy(output);
}

/* ---- Targets and stages ---- */

static void test_each_driver_has_its_target(void **state)
{
    (void)state;
    enum {
        MESA = 0x10005,
        V22 = 22 << 22 | 3 << 12,
        V26 = 26 << 22 | 2 << 12
    };
    static const struct {
        vkrefit_driver driver;
        const char *target;
    } known[] = {
        {{0, "SwiftShader Device (Subzero)", 0x1ae0, 0, 10}, "swiftshader"},
        {{0, "SwiftShader Device (LLVM 10.0.0)", 0x1ae0, 0, 0}, "swiftshader-llvm"},
        {{0, "llvmpipe (LLVM 21)", MESA, V26, 13}, "lavapipe"},
        {{0, "llvmpipe (LLVM 15)", MESA, V22, 0}, "lavapipe-old"},
        {{0, "Apple M1 (G13G B1)", MESA, V26, 26}, "apple"},
        {{0, "Apple M1", 0x106b, 0, 0}, "moltenvk"},
        {{0, "AMD Radeon Pro 5500M", 0x1002, 0, 14}, "moltenvk"},
        {{0, "Turnip Adreno (TM) 740", 0x5143, V26, 18}, "adreno"},
        {{0, NULL, 0x10de, 0, 4}, "portable"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        vkrefit_driver driver = known[i].driver;
        driver.struct_size = sizeof driver;
        assert_string_equal(vkrefit_target_for(&driver)->name, known[i].target);
    }
    assert_ptr_equal(vkrefit_target_for(NULL), vkrefit_target_at(0));
    assert_null(vkrefit_target_at(UINT32_MAX));
}

static void test_a_flag_equals_its_bit_of_the_target(void **state)
{
    (void)state;
    vkrefit_target target = {.struct_size = sizeof target, .weaknesses = VKREFIT_BAD_AT_SHIFTS};
    vkrefit_rewrite_params params = variants[4];
    params.target = &target;
    vkrefit_output *by_target = rewrite_with(params);
    params.target = NULL;
    params.flags = VKREFIT_REWRITE_AVOID_SHIFTS;
    vkrefit_output *by_flag = rewrite_with(params);
    assert_int_equal(by_flag->code_size, by_target->code_size);
    assert_memory_equal(by_flag->code, by_target->code, by_flag->code_size);
    assert_false(is_expected(by_flag, 4));
    vkrefit_output_destroy(by_target);

    params.target = &target;
    target.weaknesses = 1u << 31;
    assert_int_equal(vkrefit_code_rewrite(code, code_size, &params, &by_target, NULL),
                     VKREFIT_ERROR_UNSUPPORTED);
}

typedef struct observations {
    uint64_t clock;
    char names[256];
    bool last_is_output;
} observations;

static uint64_t tick(void *user)
{
    return ((observations *)user)->clock += 3;
}

static void observe(void *user, const vkrefit_stage_report *report)
{
    observations *seen = user;
    size_t length = strlen(seen->names);
    snprintf(seen->names + length, sizeof seen->names - length, "%s ", report->name);
    assert_int_equal(report->duration, 3);
    seen->last_is_output = report->code_size == expected[4]->code_size &&
                           !memcmp(report->code, expected[4]->code, report->code_size);
}

static void test_an_observer_sees_each_stage(void **state)
{
    (void)state;
    observations seen = {0};
    const vkrefit_observer observer = {sizeof observer, &seen, tick, observe};
    vkrefit_rewrite_params params = variants[4];
    params.observer = &observer;
    params.flags = VKREFIT_REWRITE_VERIFY;
    assert_true(is_expected(rewrite_with(params), 4));
    assert_ptr_equal(strstr(seen.names, "specialize "), seen.names);
    assert_non_null(strstr(seen.names, " lower "));
    assert_true(seen.last_is_output);
}

/* ---- Input, errors and growth ---- */

static void test_input_may_be_swapped_unaligned_and_short_lived(void **state)
{
    (void)state;
    unsigned char *copy = malloc(code_size + 1);
    for (size_t i = 0; i < code_size; i++)
        copy[1 + i] = code[i ^ 3];
    assert_int_equal(vkrefit_code_features(copy + 1, code_size), VKREFIT_FEATURE_FLOAT64);
    vkrefit_module *module = parse(copy + 1, NULL);
    memset(copy, 0xFF, code_size + 1);
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        assert_true(rewrites_as_expected(module, i));
    vkrefit_module_destroy(module);
    free(copy);
}

static void test_errors_have_status_offset_and_message(void **state)
{
    (void)state;
    enum {
        FIRST_INSTRUCTION = 5,
        SECOND_INSTRUCTION = FIRST_INSTRUCTION + 2
    };
    vkrefit_parse_params cut = {sizeof cut, code, (SECOND_INSTRUCTION + 1) * sizeof(uint32_t),
                                NULL};
    vkrefit_error error;
    vkrefit_module *module = (vkrefit_module *)&error;
    assert_int_equal(vkrefit_module_parse(&cut, &module, &error), VKREFIT_ERROR_INVALID_MODULE);
    assert_null(module);
    assert_int_equal(error.status, VKREFIT_ERROR_INVALID_MODULE);
    assert_int_equal(error.word_offset, SECOND_INSTRUCTION);
    assert_true(*error.message);

    vkrefit_output *output = (vkrefit_output *)&error;
    assert_int_equal(vkrefit_code_rewrite(code, cut.code_size, &variants[0], &output, &error),
                     VKREFIT_ERROR_INVALID_MODULE);
    assert_null(output);
    assert_int_equal(error.word_offset, SECOND_INSTRUCTION);
    assert_int_equal(vkrefit_code_rewrite(NULL, code_size, &variants[0], &output, NULL),
                     VKREFIT_ERROR_INVALID_ARGUMENT);
    assert_int_equal(vkrefit_code_rewrite(code, code_size, NULL, &output, NULL),
                     VKREFIT_ERROR_INVALID_ARGUMENT);

    module = parse(code, NULL);
    vkrefit_reflect_params params = {.struct_size = sizeof params, .entry_point = "no\nsuch"};
    vkrefit_reflection *reflection = (vkrefit_reflection *)&error;
    assert_int_equal(vkrefit_module_reflect(module, &params, &reflection, &error),
                     VKREFIT_ERROR_INVALID_ARGUMENT);
    assert_null(reflection);
    assert_non_null(strstr(error.message, "no?such"));
    assert_int_equal(vkrefit_module_reflect(NULL, &params, &reflection, NULL),
                     VKREFIT_ERROR_INVALID_ARGUMENT);
    params = (vkrefit_reflect_params){.struct_size = sizeof params, .flags = 1u << 31};
    assert_int_equal(vkrefit_module_reflect(module, &params, &reflection, NULL),
                     VKREFIT_ERROR_INVALID_ARGUMENT);
    vkrefit_module_destroy(module);
}

/* ---- Parameter structures of other versions ---- */

typedef enum entry {
    PARSE,
    REWRITE,
    REFLECT,
    ENTRY_COUNT
} entry;

/* Calls with a heap copy of exactly `size` bytes, so that a sanitizer sees a read beyond them. */
static vkrefit_status call_with_size(entry function, size_t size, unsigned char last_byte)
{
    vkrefit_parse_params parsing = {size, code, code_size, NULL};
    void *params = calloc(1, size < sizeof size ? sizeof size : size);
    if (function == PARSE)
        memcpy(params, &parsing, size < sizeof parsing ? size : sizeof parsing);
    if (last_byte)
        ((unsigned char *)params)[size - 1] = last_byte;
    memcpy(params, &size, sizeof size);

    vkrefit_module *module = function == PARSE ? NULL : parse(code, NULL);
    vkrefit_output *output = NULL;
    vkrefit_reflection *reflection = NULL;
    vkrefit_status status = function == PARSE ? vkrefit_module_parse(params, &module, NULL)
                            : function == REWRITE
                                ? vkrefit_module_rewrite(module, params, &output, NULL)
                                : vkrefit_module_reflect(module, params, &reflection, NULL);
    assert_true(!output || is_expected(output, 0));
    vkrefit_reflection_destroy(reflection);
    vkrefit_module_destroy(module);
    free(params);
    return status;
}

static void test_parameter_structures_can_grow(void **state)
{
    (void)state;
    const size_t shortest[] = {offsetof(vkrefit_parse_params, allocator), sizeof(size_t),
                               sizeof(size_t)};
    const size_t newer = 256;
    for (entry function = PARSE; function < ENTRY_COUNT; function++) {
        assert_int_equal(call_with_size(function, shortest[function], 0), VKREFIT_OK);
        assert_int_equal(call_with_size(function, newer, 0), VKREFIT_OK);
        assert_int_equal(call_with_size(function, newer, 1), VKREFIT_ERROR_UNSUPPORTED);
        assert_int_equal(call_with_size(function, 0, 0), VKREFIT_ERROR_INVALID_ARGUMENT);
    }
}

/* ---- Allocators ---- */

typedef struct heap {
    vkrefit_allocator allocator;
    unsigned calls, live;
    unsigned failing_call; /* counted from 1 */
    size_t bytes;
} heap;

static void *heap_allocate(void *user, size_t size)
{
    heap *from = user;
    if (++from->calls == from->failing_call)
        return NULL;
    from->live++;
    from->bytes += size;
    /* Other rubbish in each run: no result may depend on it. */
    return memset(malloc(size), (int)(0x9D * (from->calls + from->failing_call)), size);
}

static void heap_release(void *user, void *memory)
{
    assert_non_null(memory);
    ((heap *)user)->live--;
    free(memory);
}

static const vkrefit_allocator *open_heap(heap *opened, unsigned failing_call)
{
    *opened = (heap){{opened, heap_allocate, heap_release}, .failing_call = failing_call};
    return &opened->allocator;
}

/* A parse and then a rewrite or, past the variants, a reflection. */
static vkrefit_status run_in_two_calls(const vkrefit_allocator *allocator, size_t variant)
{
    vkrefit_module *module;
    vkrefit_output *output = NULL;
    vkrefit_reflection *reflection = NULL;
    vkrefit_status status = try_parse(code, allocator, &module);
    if (status == VKREFIT_OK && variant < COUNT_OF(variants))
        status = vkrefit_module_rewrite(module, &variants[variant], &output, NULL);
    else if (status == VKREFIT_OK)
        status = vkrefit_module_reflect(module, &reflect_params, &reflection, NULL);
    vkrefit_module_destroy(module);
    assert_int_equal(status == VKREFIT_OK, output || reflection);
    assert_true(!output || is_expected(output, variant));
    assert_true(!reflection || is_without_drag(reflection));
    return status;
}

static vkrefit_status run_in_one_call(const vkrefit_allocator *allocator, size_t variant)
{
    vkrefit_rewrite_params params = variants[variant];
    params.allocator = allocator;
    vkrefit_output *output;
    vkrefit_status status = vkrefit_code_rewrite(code, code_size, &params, &output, NULL);
    assert_int_equal(status == VKREFIT_OK, is_expected(output, variant));
    return status;
}

static void fail_each_allocation(vkrefit_status (*run)(const vkrefit_allocator *, size_t),
                                 size_t variant)
{
    heap counted;
    for (unsigned failing = 1;; failing++) {
        vkrefit_status status = run(open_heap(&counted, failing), variant);
        assert_int_equal(counted.live, 0);
        assert_int_equal(status,
                         counted.calls < failing ? VKREFIT_OK : VKREFIT_ERROR_OUT_OF_MEMORY);
        if (status == VKREFIT_OK)
            break;
    }
    assert_true(counted.calls > 1);
}

static void test_each_allocation_can_fail(void **state)
{
    (void)state;
    for (size_t variant = 0; variant < COUNT_OF(variants); variant++) {
        fail_each_allocation(run_in_two_calls, variant);
        fail_each_allocation(run_in_one_call, variant);
    }
    fail_each_allocation(run_in_two_calls, COUNT_OF(variants));
}

static void test_a_call_may_have_its_own_allocator(void **state)
{
    (void)state;
    heap modules, calls;
    vkrefit_module *module = parse(code, open_heap(&modules, 0));
    assert_in_range(vkrefit_module_footprint(module), code_size, modules.bytes);
    unsigned calls_to_parse = modules.calls;

    vkrefit_rewrite_params rewriting = variants[0];
    vkrefit_reflect_params reflecting = reflect_params;
    rewriting.allocator = reflecting.allocator = open_heap(&calls, 0);
    vkrefit_output *output;
    vkrefit_reflection *reflection;
    vkrefit_module_rewrite(module, &rewriting, &output, NULL);
    vkrefit_module_reflect(module, &reflecting, &reflection, NULL);
    vkrefit_module_destroy(module);
    assert_int_equal(modules.calls, calls_to_parse);
    assert_int_equal(modules.live, 0);
    assert_true(calls.live >= 2);

    /* The library may not rely on the caller's copy of the allocator. */
    calls.allocator = (vkrefit_allocator){0};
    assert_true(is_expected(output, 0));
    assert_true(is_without_drag(reflection));
    assert_int_equal(calls.live, 0);
}

/* ---- Threads ---- */

enum {
    THREADS = 4,
    ROUNDS = 8,
    STACK_SIZE = 128 << 10
};

/* Returns NULL on a wrong result. */
static void *use_shared_module(void *module)
{
    bool right = true;
    for (size_t i = 0; i < ROUNDS * COUNT_OF(variants); i++) {
        vkrefit_reflection *reflection;
        vkrefit_module_reflect(module, &reflect_params, &reflection, NULL);
        right &= is_without_drag(reflection);
        right &= rewrites_as_expected(module, i % COUNT_OF(variants));
    }
    return right ? module : NULL;
}

static void test_threads_share_a_module(void **state)
{
    (void)state;
    vkrefit_module *module = parse(code, NULL);
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    assert_int_equal(pthread_attr_setstacksize(&small_stack, STACK_SIZE), 0);
    pthread_t threads[THREADS];
    void *results[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], &small_stack, use_shared_module, module), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], &results[i]);
    for (size_t i = 0; i < THREADS; i++)
        assert_non_null(results[i]);
    pthread_attr_destroy(&small_stack);
    vkrefit_module_destroy(module);
}

static int make_expected(void **state)
{
    (void)state;
    vkrefit_module *module = parse(code, NULL);
    vkrefit_error error;
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (vkrefit_module_rewrite(module, &variants[i], &expected[i], &error))
            fail_msg("variant %u: %s", (unsigned)i, error.message);
    vkrefit_module_destroy(module);
    return 0;
}

static int destroy_expected(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        vkrefit_output_destroy(expected[i]);
    return 0;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("Usage: test_api particles.comp.spv\n", stderr);
        return EXIT_FAILURE;
    }
    code_size = fread(code, 1, sizeof code, file);
    fclose(file);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_variants_differ_and_say_what_they_did),
        cmocka_unit_test(test_input_may_be_swapped_unaligned_and_short_lived),
        cmocka_unit_test(test_errors_have_status_offset_and_message),
        cmocka_unit_test(test_warnings_name_a_frozen_constant),
        cmocka_unit_test(test_each_driver_has_its_target),
        cmocka_unit_test(test_a_flag_equals_its_bit_of_the_target),
        cmocka_unit_test(test_an_observer_sees_each_stage),
        cmocka_unit_test(test_parameter_structures_can_grow),
        cmocka_unit_test(test_each_allocation_can_fail),
        cmocka_unit_test(test_a_call_may_have_its_own_allocator),
        cmocka_unit_test(test_threads_share_a_module),
    };
    return cmocka_run_group_tests(tests, make_expected, destroy_expected);
}
