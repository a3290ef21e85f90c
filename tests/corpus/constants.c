#include "constants.h"

#include <spirv.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t *find_scalar_type(const uint32_t *words, size_t size, uint32_t id)
{
    EACH_INSTRUCTION(at, words, size)
    {
        uint32_t op = *at & SpvOpCodeMask;
        if (op >= SpvOpTypeBool && op <= SpvOpTypeFloat && at[1] == id)
            return at;
    }
    abort();
}

static spec_constant describe(const uint32_t *words, size_t size, const uint32_t *at, uint32_t id)
{
    const uint32_t *type = find_scalar_type(words, size, at[1]);
    spec_constant constant = {.id = id,
                              .position = (uint32_t)(at - words),
                              .type_op = *type & SpvOpCodeMask,
                              .size = 4,
                              .initially = (*at & SpvOpCodeMask) == SpvOpSpecConstantTrue};
    if (constant.type_op != SpvOpTypeBool) {
        constant.size = type[2] / 8;
        constant.is_signed = constant.type_op == SpvOpTypeInt && type[3];
        memcpy(&constant.initially, &at[3], constant.size);
    }
    return constant;
}

void constants_find(spec_constants *constants, const uint32_t *words, size_t size)
{
    uint32_t targets[MOST_CONSTANTS], ids[MOST_CONSTANTS], decorated = 0;
    constants->count = constants->given_count = 0;
    EACH_INSTRUCTION(at, words, size)
    {
        uint32_t op = *at & SpvOpCodeMask;
        if (op == SpvOpFunction)
            break;
        if (op == SpvOpDecorate && at[2] == SpvDecorationSpecId && decorated < MOST_CONSTANTS) {
            targets[decorated] = at[1];
            ids[decorated++] = at[3];
        }
        if (op < SpvOpSpecConstantTrue || op > SpvOpSpecConstant)
            continue;
        for (uint32_t i = 0; i < decorated; i++) {
            if (targets[i] == at[2]) {
                constants->values[constants->count] = 0;
                constants->items[constants->count++] = describe(words, size, at, ids[i]);
            }
        }
    }
}

static const vkrefit_spec_entry *find_given(const spec_constants *constants, uint32_t id)
{
    for (uint32_t i = 0; i < constants->given_count; i++)
        if (constants->given[i].constant_id == id)
            return &constants->given[i];
    return NULL;
}

bool constants_give(spec_constants *constants, uint32_t id, uint64_t bits)
{
    for (uint32_t i = 0; i < constants->count; i++) {
        if (constants->items[i].id != id)
            continue;
        constants->values[i] = bits;
        if (!find_given(constants, id))
            constants->given[constants->given_count++] =
                (vkrefit_spec_entry){id, i * (uint32_t)sizeof bits, constants->items[i].size};
        return true;
    }
    return false;
}

void constants_vary(spec_constants *constants, uint32_t seed)
{
    static const uint64_t integers[] = {0, 1, 1, 2, 2, 3, 4, 4, 8, 16, 16, 32, 32, 64, 128};
    unsigned state = seed;
    constants->given_count = 0;
    for (uint32_t i = 0; i < constants->count; i++) {
        const spec_constant *constant = &constants->items[i];
        uint64_t bits = integers[(size_t)rand_r(&state) % (sizeof integers / sizeof *integers)];
        if (constant->type_op == SpvOpTypeBool)
            bits = !constant->initially;
        if (constant->type_op == SpvOpTypeFloat) /* another sign and exponent */
            bits = constant->initially ^ (bits & 7) << (constant->size * 8 - 3);
        if (rand_r(&state) % 4)
            constants_give(constants, constant->id, bits);
    }
}

vkrefit_specialization constants_specialization(const spec_constants *constants)
{
    return (vkrefit_specialization){constants->given_count, constants->given,
                                    constants->count * sizeof(uint64_t), constants->values};
}

void constants_patch(const spec_constants *constants, uint32_t *words)
{
    for (uint32_t i = 0; i < constants->count; i++) {
        const spec_constant *constant = &constants->items[i];
        const vkrefit_spec_entry *given = find_given(constants, constant->id);
        if (!given)
            continue;
        uint64_t bits = constants->values[given->offset / sizeof bits];
        uint32_t *at = words + constant->position;
        if (constant->type_op == SpvOpTypeBool) {
            *at = 3 << SpvWordCountShift | (bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
            continue;
        }
        uint32_t unused = 64 - constant->size * 8;
        bits = constant->is_signed ? (uint64_t)((int64_t)(bits << unused) >> unused)
                                   : bits << unused >> unused;
        memcpy(&at[3], &bits, constant->size < 4 ? 4 : constant->size);
    }
}
