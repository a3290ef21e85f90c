/* The instructions in each of the main routines, which is the figure that carries over to GPUs. */
#include "routines/library.h"
#include "row.h"

#include <stdio.h>

int main(void)
{
    static const char *const libraries[] = {"exact", "fast", "f32", "int64"};
    static const struct {
        const char *name;
        unsigned routine;
    } shown[] = {
        {"add", VKR_F64_ADD},        {"multiply", VKR_F64_MUL},   {"square", VKR_F64_SQUARE},
        {"divide", VKR_F64_DIV},     {"sqrt", VKR_F64_SQRT},      {"fused fma", VKR_F64_FMA},
        {"less than", VKR_F64_LESS}, {"load", VKR_F64_FROM_BITS}, {"store", VKR_F64_TO_BITS},
        {"add", VKR_I64_ADD},        {"multiply", VKR_I64_MUL},   {"divide", VKR_I64_UDIV},
    };
    for (unsigned library = 0; library < VKR_LIBRARY_COUNT; library++) {
        for (unsigned i = 0; i < VKR_COUNT_OF(shown); i++) {
            char measure[64];
            (void)snprintf(measure, sizeof measure, "%s, %s", libraries[library], shown[i].name);
            unsigned cost = vkr_routines[VKR_PLAIN][library][shown[i].routine].cost;
            if (cost > 1)
                bench_row(&(bench_result){.table = "Instructions per routine",
                                          .measure = measure,
                                          .figure = cost,
                                          .unit = "instructions"});
        }
    }
    return 0;
}
