/* Compares each operation on the device with the host, and prints the worst errors.
 * Usage: test_arithmetic [CASES_PER_EXACT_OPERATION [TEST_PATTERN]] */
#include "pitfalls.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned long exact_cases = 100000;
static test_code shader;

typedef struct tally {
    double worst;
    unsigned long judged, wrong;
} tally;

static void judge(const operation *op, const precision *in, const operands *inputs,
                  const uint64_t *results, unsigned count, tally *so_far)
{
    double bound = exp2(-in->promised_bits);
    for (unsigned i = 0; i < count; i++) {
        uint64_t wanted = op->on_host(&inputs[i]);
        double error = 0;
        if (in != &exact_precision)
            error = error_of(op, in, &inputs[i], results[i], wanted);
        else if (results[i] != wanted && !is_same_result(op, results[i], wanted))
            error = INFINITY;
        so_far->judged += error >= 0;
        if (error > so_far->worst)
            so_far->worst = error;
        if (!(error <= bound) && so_far->wrong++ < 4)
            print_error("%s %s(%016" PRIx64 ", %016" PRIx64 ", %016" PRIx64 ") gave %016" PRIx64
                        ", not %016" PRIx64 "\n",
                        in->name, op->name, inputs[i].a, inputs[i].b, inputs[i].c, results[i],
                        wanted);
    }
}

/* Gives the number of operations that failed. */
static unsigned check_family(test_device *device, test_code code, unsigned family,
                             const precision *in, unsigned long cases)
{
    machine *m = machine_create(device, code, family);
    tally *tallies = test_alloc(operation_count * sizeof *tallies);
    uint64_t seed = family;
    for (unsigned long done = 0; done < cases; done += BATCH) {
        unsigned count = cases - done < BATCH ? (unsigned)(cases - done) : BATCH;
        for (unsigned i = 0; i < count; i++)
            m->inputs[i] = hard_case(family, in, &seed);
        machine_run(m, count);
        for (unsigned i = 0; i < operation_count; i++) {
            if (operations[i].family == family)
                judge(&operations[i], in, m->inputs, machine_results(m, i), count, &tallies[i]);
        }
    }

    unsigned failed = check_pitfalls(m, family, in);
    for (unsigned i = 0; i < operation_count; i++) {
        const tally *t = &tallies[i];
        if (operations[i].family != family || (operations[i].measure == EXACT_ONLY && !t->judged))
            continue;
        failed += t->wrong || t->judged < cases / 2;
        printf("%-5s %-20s %10lu cases, %lu wrong", in->name, operations[i].name, t->judged,
               t->wrong);
        printf(t->worst > 0 && !t->wrong ? ", at least %.1f correct bits\n" : "\n",
               floor(-10 * log2(t->worst)) / 10);
    }
    (void)fflush(stdout);
    free(tallies);
    machine_destroy(m);
    return failed;
}

static void check_families(const precision *in, unsigned first, unsigned last, unsigned long cases)
{
    test_device *device = open_device_in(in);
    unsigned failed = 0;
    for (unsigned family = first; family <= last; family++)
        failed += check_family(device, shader, family, in, cases);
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

/* Both test drivers round these correctly, and GPUs do not. */
static void a_sloppy_float_divide_does_no_harm(void **state)
{
    (void)state;
    static const struct {
        unsigned family;
        const precision *in;
    } runs[] = {
        {QUOTIENTS, &exact_precision}, {SQUARES, &exact_precision}, {DIVISIONS, &exact_precision},
        {QUOTIENTS, &fast_precision},  {SQUARES, &fast_precision},
    };
    test_device *device = test_device_open(&(test_device_params){.native = true});
    unsigned failed = 0;
    for (unsigned i = 0; i < 2 * TEST_COUNT(runs); i++) {
        float factor = i % 2 ? 1 + 0x1p-22F : 1 - 0x1p-22F;
        test_code code = skewed_code(shader, runs[i / 2].family, runs[i / 2].in, factor);
        failed += check_family(device, code, runs[i / 2].family, runs[i / 2].in, fewer_cases());
        free(code.words);
    }
    test_device_close(device);
    assert_int_equal(failed, 0);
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
        cmocka_unit_test(a_sloppy_float_divide_does_no_harm),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(shader.words);
    return failed;
}
