/* Runs each operation, as it is lowered for each target, on the host's model of a device.
 * Usage: test_liberties [CASES_PER_OPERATION [TEST_PATTERN]] */
#include "judge.h"

#include <inttypes.h>
#include <math.h>
#include <spirv.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned long cases = 600;
static test_code shader;

static const char *const targets[] = {"portable", "swiftshader", "lavapipe",
                                      "apple",    "moltenvk",    "adreno"};

static void check_targets(const precision *in, unsigned last_family, liberties taken)
{
    unsigned failed = 0;
    for (size_t i = 0; i < TEST_COUNT(targets); i++) {
        printf("For the target %s:\n", targets[i]);
        const model_params params = {.in = in, .target = targets[i], .taken = taken};
        for (unsigned family = 0; family <= last_family; family++)
            failed += check_family(machine_on_model(shader, family, &params), family, in, cases);
    }
    assert_int_equal(failed, 0);
}

static void exact_and_integers_equal_the_host(void **state)
{
    (void)state;
    check_targets(&exact_precision, DIVISIONS,
                  (liberties){.is_wayward = true, .flushes = true, .rounds_either_way = true});
}

static void fast_keeps_44_bits(void **state)
{
    (void)state;
    check_targets(&fast_precision, WORDS, (liberties){.is_wayward = true});
    check_targets(&fast_precision, WORDS, (liberties){.is_wayward = true, .flushes = true});
}

static bool is_power_of_two(uint64_t bits)
{
    return bits << 12 == 0 && isnormal(double_of(bits));
}

/* Dividing by a constant power of two is a product, which gives another NaN than a quotient. */
static bool may_fold_to_another_nan(const operands *of, uint64_t from_a_run)
{
    const bool has_the_quiet_word = (from_a_run >> 32 & 0x7fffffff) == 0x7ff80000;
    return has_the_quiet_word &&
           (is_power_of_two(of->a) || is_power_of_two(of->b) || is_power_of_two(of->c));
}

/* Gives the number of operations whose results differ. */
static unsigned compare_with_constants(const machine *plain, unsigned family, model_params params)
{
    params.constants = plain->inputs;
    machine *folded = machine_on_model(shader, family, &params);
    machine_run(folded, 1);
    unsigned failed = 0;
    for (unsigned i = 0; i < operation_count; i++) {
        if (operations[i].family != family)
            continue;
        uint64_t got = *machine_results(folded, i), wanted = *machine_results(plain, i);
        if (params.in == &exact_precision && !may_fold_to_another_nan(params.constants, wanted)
                ? got == wanted
                : is_same_result(&operations[i], got, wanted))
            continue;
        print_error("%s %s(%016" PRIx64 ", %016" PRIx64 ", %016" PRIx64 ") folds to %016" PRIx64
                    ", not %016" PRIx64 "\n",
                    params.in->name, operations[i].name, params.constants->a, params.constants->b,
                    params.constants->c, got, wanted);
        failed++;
    }
    if (params.in == &exact_precision && family != MODES)
        assert_int_equal(model_count(folded->model, SpvOpIAddCarry) +
                             model_count(folded->model, SpvOpUMulExtended),
                         0);
    machine_destroy(folded);
    return failed;
}

static void constants_fold_to_the_bits_of_a_run(void **state)
{
    (void)state;
    const precision *const precisions[] = {&exact_precision, &fast_precision, &f32_precision};
    unsigned failed = 0;
    uint64_t seed = 1;
    for (unsigned run = 0; run < 9 * (DIVISIONS + 1); run++) {
        static const char *const unlike[] = {"swiftshader", "moltenvk", "adreno"};
        unsigned family = run / 9;
        const model_params params = {.in = precisions[run % 3], .target = unlike[run / 3 % 3]};
        machine *plain = machine_on_model(shader, family, &params);
        for (unsigned long i = 0; i < cases / 100; i++) {
            plain->inputs[0] = hard_case(family, i % 4 ? params.in : &exact_precision, &seed);
            machine_run(plain, 1);
            failed += compare_with_constants(plain, family, params);
        }
        machine_destroy(plain);
    }
    assert_int_equal(failed, 0);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cases = strtoul(argv[1], NULL, 10);
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    shader = test_load(TEST_BINARY_DIR "/operations.comp.spv");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_and_integers_equal_the_host),
        cmocka_unit_test(fast_keeps_44_bits),
        cmocka_unit_test(constants_fold_to_the_bits_of_a_run),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(shader.words);
    return failed;
}
