#include "pitfalls.h"

#include <math.h>

static const precision *const exact = &exact_precision, *const fast = &fast_precision;

unsigned check_pitfalls(machine *m, unsigned family, const precision *in)
{
    const struct {
        const precision *in;
        const char *operation;
        double a, b, wanted; /* an integer or a float is given as the double with its bits */
    } rows[] = {
        {exact, "roundEven", 2.5, 0, 2},
        {exact, "roundEven", -0.75, 0, -1},
        {exact, "roundEven", 2.5 + 0x1p-40, 0, 3},
        {exact, "roundEven", 0x1p20 + 0.5, 0, 0x1p20},
        {exact, "trunc", -0.5, 0, -0.0},
        {exact, "min", 0.0, -0.0, -0.0},
        {exact, "min", -0.0, 0.0, -0.0},
        {exact, "divide", 1, NAN, NAN},
        {exact, "divide", 1, 3, 0x1.5555555555555p-2},
        {exact, "int_to_float", double_of(1 << 25), 0, double_of(0x4c000000)},
        {exact, "to_float", double_of(0x380fffffe0000000), 0, double_of(0x00800000)},
        /* Lost if the driver simplifies (a + b) - a. */
        {fast, "add", 1, 0x1p-40, 1 + 0x1p-40},
        /* Lost if a product's error is left to an fma that is not fused. */
        {fast, "multiply", 1 + 0x1p-20, 1 + 0x1p-21, 1 + 0x1p-20 + 0x1p-21 + 0x1p-41},
        /* Splitting by a multiplication overflows. */
        {fast, "multiply", 0x1.00001p124, 0x1.00001p0, 0x1.0000200001p124},
        {fast, "multiply", 0x1.00001p-37, 0x1.00001p-37, 0x1.0000200001p-74},
        {fast, "add", INFINITY, 1, INFINITY},
        {fast, "multiply", -INFINITY, 3, -INFINITY},
        {fast, "subtract", INFINITY, INFINITY, NAN},
        /* The excess is subnormal, and must not stay behind as the head shrinks by 2^-16. */
        {fast, "ldexp", 0x1.0000004p-106, double_of(0xfffffff0), 0x1p-122},
        /* The heads cancel, and the short sum of the tails would round 2^-52 away. */
        {fast, "add", 1 + 0x1.000002p-25, -1 - 0x1p-52, 0x1.000002p-25 - 0x1p-52},
    };
    unsigned failed = 0;
    for (size_t i = 0; i < TEST_COUNT(rows); i++) {
        unsigned index = operation_named(rows[i].operation);
        if (rows[i].in != in || operations[index].family != family)
            continue;
        m->inputs[0] = (operands){bits_of(rows[i].a), bits_of(rows[i].b), 0};
        machine_run(m, 1);
        uint64_t got = *machine_results(m, index);
        if (!is_same_result(&operations[index], got, bits_of(rows[i].wanted))) {
            print_error("%s %s(%a, %a) gave %a, not %a\n", in->name, rows[i].operation, rows[i].a,
                        rows[i].b, double_of(got), rows[i].wanted);
            failed++;
        }
    }
    return failed;
}
