/* Products, determinants and inverses. Each is a few batches of dot products, which keeps the code
 * for a large matrix short. */
#include "lower/formula.h"

enum {
    MAX_ROW = 2 * VKRL_MAX_COMPONENTS,
    ROW_PAIRS = 6, /* of a matrix of 4 rows */
};

typedef struct square {
    uint32_t size;
    vkrl_numbers entries, negated;
} square;

vkrl_numbers vkrl_product(vkrl_context *c, vkrl_numbers a, vkrl_numbers b, uint32_t inner)
{
    if (!inner || inner > VKRL_MAX_COMPONENTS || a.count % inner || b.count % inner ||
        a.count / inner * (b.count / inner) > VKRL_MAX_SCALARS)
        vkrl_invalid(c, "the operands do not fit together");
    uint32_t height = a.count / inner;
    uint32_t count = height * (b.count / inner);
    vkr_id rows[VKRL_MAX_SCALARS * MAX_ROW];
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < inner; k++) {
            rows[2 * inner * i + k] = a.at[k * height + i % height];
            rows[2 * inner * i + inner + k] = b.at[i / height * inner + k];
        }
    }
    return vkrl_batch(c, VKRL_DOT, rows, count, 2 * inner);
}

vkrl_numbers vkrl_dot(vkrl_context *c, vkrl_numbers a, vkrl_numbers b)
{
    if (a.count != b.count)
        vkrl_invalid(c, "the operands differ in size");
    return vkrl_product(c, a, b, a.count);
}

static square square_of(vkrl_context *c, vkrl_numbers matrix)
{
    for (uint32_t size = 2; size <= VKRL_MAX_COMPONENTS; size++)
        if (size * size == matrix.count)
            return (square){size, matrix, vkrl_unary(c, VKR_F64_NEGATE, matrix)};
    vkrl_invalid(c, "the matrix is not square");
}

/* An entry, negated if `sign` is odd. */
static vkr_id entry(const square *m, uint32_t column, uint32_t row, uint32_t sign)
{
    return (sign % 2 ? &m->negated : &m->entries)->at[column * m->size + row];
}

/* The operands of the dot product that is the determinant of two columns and two rows. */
static void put_minor(const square *m, const uint32_t columns[2], const uint32_t rows[2],
                      vkr_id *operands)
{
    operands[0] = entry(m, columns[0], rows[0], 0);
    operands[1] = entry(m, columns[0], rows[1], 1);
    operands[2] = entry(m, columns[1], rows[1], 0);
    operands[3] = entry(m, columns[1], rows[0], 0);
}

static vkrl_numbers cofactors_of_3(vkrl_context *c, const square *m, uint32_t count)
{
    vkr_id rows[VKRL_MAX_SCALARS * 4];
    /* Counting on from the entry gives each minor its sign. */
    for (uint32_t i = 0; i < count; i++)
        put_minor(m, (uint32_t[]){(i / 3 + 1) % 3, (i / 3 + 2) % 3},
                  (uint32_t[]){(i + 1) % 3, (i + 2) % 3}, rows + (size_t)4 * i);
    return vkrl_batch(c, VKRL_DOT, rows, count, 4);
}

/* Each is expanded along the column beside its own, into minors of the two other columns. */
static vkrl_numbers cofactors_of_4(vkrl_context *c, const square *m, uint32_t count)
{
    static const uint32_t pairs[ROW_PAIRS][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
    /* The index of the pair that has neither of two rows. */
    static const uint8_t pair_without[4][4] = {
        {0, 5, 4, 3}, {5, 0, 2, 1}, {4, 2, 0, 0}, {3, 1, 0, 0}};
    vkr_id rows[VKRL_MAX_SCALARS * 6];
    uint32_t minor_count = count > 8 ? 2 * ROW_PAIRS : ROW_PAIRS;
    for (uint32_t i = 0; i < minor_count; i++)
        put_minor(m, pairs[i < ROW_PAIRS ? ROW_PAIRS - 1 : 0], pairs[i % ROW_PAIRS],
                  rows + (size_t)4 * i);
    vkrl_numbers minors = vkrl_batch(c, VKRL_DOT, rows, minor_count, 4);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i / 4;
        uint32_t row = i % 4;
        for (uint32_t term = 0; term < 3; term++) {
            uint32_t other = term + (term >= row);
            rows[6 * i + term] = entry(m, column ^ 1, other, column + row + term);
            rows[6 * i + 3 + term] = minors.at[column / 2 * ROW_PAIRS + pair_without[row][other]];
        }
    }
    return vkrl_batch(c, VKRL_DOT, rows, count, 6);
}

/* The first `count` cofactors. */
static vkrl_numbers cofactors(vkrl_context *c, const square *m, uint32_t count)
{
    if (m->size > 2)
        return m->size == 3 ? cofactors_of_3(c, m, count) : cofactors_of_4(c, m, count);
    vkrl_numbers result = {.count = count};
    for (uint32_t i = 0; i < count; i++)
        result.at[i] = entry(m, 1 - i / 2, 1 - i % 2, i / 2 + i);
    return result;
}

static vkrl_numbers expand_first_column(vkrl_context *c, const square *m, vkrl_numbers cofactors)
{
    vkrl_numbers column = m->entries;
    column.count = cofactors.count = m->size;
    return vkrl_dot(c, column, cofactors);
}

vkrl_numbers vkrl_determinant(vkrl_context *c, vkrl_numbers matrix)
{
    square m = square_of(c, matrix);
    return expand_first_column(c, &m, cofactors(c, &m, m.size));
}

vkrl_numbers vkrl_inverse(vkrl_context *c, vkrl_numbers matrix)
{
    square m = square_of(c, matrix);
    vkrl_numbers all = cofactors(c, &m, matrix.count);
    vkrl_numbers adjugate = {.count = all.count};
    for (uint32_t i = 0; i < all.count; i++)
        adjugate.at[i] = all.at[i % m.size * m.size + i / m.size];
    return vkrl_binary(c, VKR_F64_DIV, adjugate, expand_first_column(c, &m, all));
}
