#include "row.h"

#include <stdio.h>
#include <stdlib.h>

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

void bench_row(const bench_result *result)
{
    printf("%s\t%s\t%s\t%.6g\t%s\t%s\t%s\t%s\n", result->table, result->measure,
           or_empty(result->peer), result->figure, result->unit, or_empty(result->must),
           or_empty(result->aim), or_empty(result->detail));
    fflush(stdout);
}

static int ascending(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_median(double *values, unsigned count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
