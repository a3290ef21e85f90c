/* Compares each operation on the device with the host, and prints the worst errors.
 * Usage: test_arithmetic [CASES_PER_EXACT_OPERATION [TEST_PATTERN]] */
#include "judge.h"

#include <stdlib.h>

static unsigned long exact_cases = 100000;
static test_code shader;

static void check_families(const precision *in, unsigned first, unsigned last, unsigned long cases)
{
    test_device *device = open_device_in(in);
    unsigned failed = 0;
    for (unsigned family = first; family <= last; family++)
        failed += check_family(machine_on_device(device, shader, family), family, in, cases);
    assert_true(test_check_dumps(device, NULL) > last - first);
    test_device_close(device);
    assert_int_equal(failed, 0);
}

/* What is not a basic exact operation gets fewer cases. */
static unsigned long fewer_cases(void)
{
    return 20000 + exact_cases / 50;
}

static void exact_equals_the_host(void **state)
{
    (void)state;
    check_families(&exact_precision, SUMS, WORDS, exact_cases);
}

static void narrowing_obeys_the_rounding_mode(void **state)
{
    (void)state;
    check_families(&exact_precision, MODES, MODES, fewer_cases());
}

static void integers_equal_the_host(void **state)
{
    (void)state;
    check_families(&exact_precision, INTEGERS, DIVISIONS, fewer_cases());
}

static void fast_keeps_44_bits(void **state)
{
    (void)state;
    check_families(&fast_precision, SUMS, WORDS, fewer_cases());
}

static void f32_is_as_good_as_floats(void **state)
{
    (void)state;
    check_families(&f32_precision, SUMS, WORDS, fewer_cases());
}

int main(int argc, char **argv)
{
    if (argc > 1)
        exact_cases = strtoul(argv[1], NULL, 10);
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    shader = test_load(TEST_BINARY_DIR "/operations.comp.spv");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_equals_the_host),
        cmocka_unit_test(narrowing_obeys_the_rounding_mode),
        cmocka_unit_test(integers_equal_the_host),
        cmocka_unit_test(fast_keeps_44_bits),
        cmocka_unit_test(f32_is_as_good_as_floats),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(shader.words);
    return failed;
}
