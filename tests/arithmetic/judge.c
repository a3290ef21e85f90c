#include "judge.h"

#include "pitfalls.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct tally {
    double worst;
    unsigned long judged, wrong;
} tally;

static void judge(const operation *op, const precision *in, const operands *inputs,
                  const uint64_t *results, unsigned count, tally *so_far)
{
    double bound = exp2(-in->promised_bits);
    for (unsigned i = 0; i < count; i++) {
        expectation wanted = op->on_host(&inputs[i]);
        double error = 0;
        if (in != &exact_precision)
            error = error_of(op, in, &inputs[i], results[i], wanted);
        else if (!is_same_result(op, results[i], wanted.bits))
            error = INFINITY;
        so_far->judged += error >= 0;
        if (error > so_far->worst)
            so_far->worst = error;
        if (!(error <= bound) && so_far->wrong++ < 4)
            print_error("%s %s(%016" PRIx64 ", %016" PRIx64 ", %016" PRIx64 ") gave %016" PRIx64
                        ", not %016" PRIx64 "\n",
                        in->name, op->name, inputs[i].a, inputs[i].b, inputs[i].c, results[i],
                        wanted.bits);
    }
}

unsigned check_family(machine *m, unsigned family, const precision *in, unsigned long cases)
{
    tally *tallies = test_alloc(operation_count * sizeof *tallies);
    static uint64_t seed;
    unsigned edges = in == &exact_precision && family <= PRODUCT_CHAINS ? EDGE_CASES : 0;
    cases += edges;
    for (unsigned long done = 0; done < cases; done += BATCH) {
        unsigned count = cases - done < BATCH ? (unsigned)(cases - done) : BATCH;
        for (unsigned i = 0; i < count; i++)
            m->inputs[i] = done + i < edges ? edge_case(i, &seed) : hard_case(family, in, &seed);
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
        failed += t->wrong || t->judged < cases / 10;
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
