/* Seeded damage to valid modules: each gives a result or a clear error.
 *
 * usage: test_mutations [MUTANTS_PER_MODULE [FOLDER]] */
#include "constants.h"
#include "corpus.h"
#include "exercise.h"
#include "mutate.h"
#include "rewrite.h"
#include "testbed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static corpus modules;
static unsigned mutants_per_module = 1000;

static void every_truncation_is_refused(void **state)
{
    (void)state;
    const corpus_module *module = &modules.modules[0];
    for (size_t size = 0; size < module->size; size += size < 32 ? 1 : 4) {
        vkrefit_output *output = exercise_rewrite((const uint8_t *)module->words, size);
        if (output)
            fail_msg("%s was accepted when cut to %zu bytes", module->name, size);
    }
}

static void mutants_are_handled(void **state)
{
    (void)state;
    unsigned total = 0, accepted = 0;
    for (const corpus_module *m = modules.modules; m < modules.modules + modules.count; m++) {
        uint32_t *words = test_alloc(2 * m->size);
        for (unsigned seed = 0; seed < mutants_per_module; seed++, total++) {
            uint64_t random = total;
            memcpy(words, m->words, m->size);
            words[OPTIONS_WORD] = (uint32_t)test_random(&random);
            size_t size =
                4 * mutate_module(words, m->size / 4, m->size / 2, (unsigned)test_random(&random));
            vkrefit_output *output = exercise_rewrite((const uint8_t *)words, size);
            accepted += output != NULL;
            vkrefit_output_destroy(output);
            exercise_reflect((const uint8_t *)words, size);
        }
        free(words);
    }
    print_message("%u of %u mutants were accepted\n", accepted, total);
    assert_in_range(accepted, total / 10, total - total / 10);
}

static void misfit_specializations_are_refused(void **state)
{
    (void)state;
    const corpus_module *module = &modules.modules[0];
    spec_constants constants;
    constants_find(&constants, module->words, module->size);
    assert_int_not_equal(constants.count, 0);
    const uint32_t id = constants.items[0].id, size = constants.items[0].size, data[4] = {0};
    const struct {
        vkrefit_spec_entry entry;
        const void *data;
        const char *message;
    } misfits[] = {
        {{id, sizeof data - size + 1, size}, data, "outside the specialization data"},
        {{id, UINT32_MAX, size}, data, "outside the specialization data"},
        {{id, 0, size / 2}, data, "wrong size"},
        {{id, 0, size * 2}, data, "wrong size"},
        {{id, 0, 0}, data, "wrong size"},
        {{id, 1, SIZE_MAX}, data, "the entry for constant"},
        {{id, 0, size}, NULL, "NULL"},
    };
    for (size_t i = 0; i < TEST_COUNT(misfits); i++) {
        vkrefit_specialization values = {1, &misfits[i].entry, sizeof data, misfits[i].data};
        vkrefit_error error;
        assert_null(rewrite_once(module->words, module->size,
                                 (vkrefit_rewrite_params){.specialization = &values}, &error));
        assert_int_equal(error.status, VKREFIT_ERROR_INVALID_ARGUMENT);
        if (!strstr(error.message, misfits[i].message))
            fail_msg("'%s' does not say '%s'", error.message, misfits[i].message);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        mutants_per_module = (unsigned)strtoul(argv[1], NULL, 10);
    modules = corpus_load(argc > 2 ? argv[2] : TEST_BINARY_DIR, 1);
    if (argc > 2)
        cmocka_set_test_filter("mutants*");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(misfit_specializations_are_refused),
        cmocka_unit_test(mutants_are_handled),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    corpus_free(&modules);
    return failed;
}
