/* Measures the error of each elementary function against MPFR: through the layer, or with no driver
 * on the host's model of a device that takes every liberty.
 * Usage: test_functions [ARGUMENTS_PER_FUNCTION [NAME]] */
#include "oracle.h"
#include "ways.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FAST_BITS = 40
};

static size_t count = 2048;
static const char *only;
static way *ways;
static size_t way_count;

static double error_of(const way *w, double got, truth wanted)
{
    double error = (w->is_fast ? error_of_a_pair : error_in_last_places)(got, wanted);
    assert_false(isnan(error));
    return error;
}

static double bound_of(const way *w, const function *f)
{
    return w->is_fast ? ldexp(1, -FAST_BITS) : f->bound;
}

/* The last bits of a pair depend on whether the device fuses, which a fold cannot always know. */
static bool constants_agree(const way *w, const function *f, arguments value, double wanted)
{
    double got = way_compute_constant(w, f->number, value);
    if (w->is_fast ? error_of(w, got, truth_of(f, value)) < bound_of(w, f) : got == wanted)
        return true;
    printf("    got %a for constants, but %a otherwise\n", got, wanted);
    return false;
}

static bool is_within_bound(const way *w, const function *f, const arguments *all,
                            const truth *truths)
{
    double *got = way_compute(w, f->number, all, count);
    double worst = -1;
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        double error = error_of(w, got[i], truths[i]);
        if (error > worst) {
            worst = error;
            at = i;
        }
    }
    printf("%-8s%-18s%7.*f %-4s at (%a, %a)\n", f->name, w->name, w->is_fast ? 1 : 3,
           w->is_fast ? -log2(worst) : worst, w->is_fast ? "bits" : "ULP", all[at].x, all[at].y);
    bool passes = worst < bound_of(w, f);
    if (!passes)
        printf("    got %a for %a\n", got[at], ldexp(truths[at].head, truths[at].exponent));
    passes = passes && constants_agree(w, f, all[at], got[at]);
    free(got);
    return passes;
}

static unsigned check_function(const function *f)
{
    arguments *all = test_alloc(count * sizeof *all);
    truth *truths = test_alloc(count * sizeof *truths);
    unsigned failed = 0;
    for (const way *w = ways; w < ways + way_count; w++) {
        if (w == ways || w->is_fast != w[-1].is_fast) {
            fill_arguments(all, count, f->domain, w->is_fast, f->number);
            for (size_t i = 0; i < count; i++)
                truths[i] = truth_of(f, all[i]);
        }
        failed += !is_within_bound(w, f, all, truths);
    }
    (void)fflush(stdout);
    free(all);
    free(truths);
    return failed;
}

static void each_function_meets_its_bound(void **state)
{
    (void)state;
    unsigned failed = 0, tried = 0;
    ways = ways_open(&way_count);
    for (const function *f = functions; f < functions + FUNCTION_COUNT; f++) {
        if (!only || !strcmp(only, f->name)) {
            failed += check_function(f);
            tried++;
        }
    }
    ways_close(ways, way_count);
    assert_int_not_equal(tried, 0);
    assert_int_equal(failed, 0);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        count = (strtoul(argv[1], NULL, 10) + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE;
    only = argc > 2 ? argv[2] : NULL;
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_function_meets_its_bound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
