/* What a benchmark prints for run.py: one line of eight tab-separated fields for each figure. */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

typedef struct bench_result {
    const char *table;   /* the heading that the row goes under */
    const char *measure; /* what was measured, on what */
    const char *peer;    /* what it is compared with, or NULL */
    double figure;
    const char *unit;       /* "times as fast" */
    const char *must, *aim; /* ">=3", "<=1.3" or NULL. A row with a `must` is a headline. */
    const char *detail;     /* the figures behind a ratio, or NULL */
} bench_result;

void bench_row(const bench_result *result);

/* Sorts `values`. */
double bench_median(double *values, unsigned count);

#endif
