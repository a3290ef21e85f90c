/* Products, quotients and roots of `exact` start by taking their operands apart. Where all uses of
 * a result would do that, it is never packed; where several would, they share the work. */
#include "module/builder.h"
#include "routines/state.h"

/* The routines that give the same number, by whether they take parts and whether they give them.
 * 0 stands for none. */
typedef struct family {
    uint16_t routines[2][2];
    uint32_t operand_count;
} family;

static const family families[] = {
    {{{VKR_F64_ADD, VKR_F64_ADD_TO_PARTS}}, 2},
    {{{VKR_F64_FROM_F32, VKR_F64_FROM_F32_TO_PARTS}}, 1},
    {{{VKR_F64_FROM_I32, VKR_F64_FROM_I32_TO_PARTS}}, 1},
    {{{VKR_F64_FROM_U32, VKR_F64_FROM_U32_TO_PARTS}}, 1},
    {{{VKR_F64_MUL}, {VKR_F64_PARTS_MUL, VKR_F64_PARTS_MUL_TO_PARTS}}, 2},
    {{{VKR_F64_MUL_FRACTION}, {VKR_F64_PARTS_MUL, VKR_F64_PARTS_MUL_TO_PARTS}}, 2},
    {{{VKR_F64_SQUARE}, {VKR_F64_PARTS_MUL, VKR_F64_PARTS_MUL_TO_PARTS}}, 1},
    {{{VKR_F64_DIV}, {VKR_F64_PARTS_DIV, VKR_F64_PARTS_DIV_TO_PARTS}}, 2},
    {{{VKR_F64_SQRT}, {VKR_F64_PARTS_SQRT, VKR_F64_PARTS_SQRT_TO_PARTS}}, 1},
};

typedef struct value {
    uint32_t uses;
    uint32_t uses_of_parts;    /* by routines that can take its parts */
    uint32_t uses_with_a_term; /* in sums with a moderate term */
    vkr_id parts, parts_label; /* its parts, and the block that has them; 0 for any */
} value;

typedef struct unpacker {
    vkr_arithmetic *arithmetic;
    vkr_linker *linker;
    value *values;
    vkr_id label;
} unpacker;

static const vkr_use to_parts = {
    .library = VKR_LIBRARY_EXACT, .routine = VKR_F64_TO_PARTS, .folding = VKR_FOLD_ALL};

static const family *family_of(const unpacker *u, vkr_id id)
{
    vkr_facts facts = vkr_facts_of(u->arithmetic, id);
    for (size_t i = 0; facts.is_call && i < VKR_COUNT_OF(families); i++)
        if (families[i].routines[0][0] == facts.use.routine)
            return &families[i];
    return NULL;
}

static void count_uses(unpacker *u, vkr_id id)
{
    const family *of = family_of(u, id);
    uint32_t traits = vkr_facts_of(u->arithmetic, id).use.traits;
    VKR_EACH_ID_OPERAND (at, u->linker->ir, id) {
        value *operand = &u->values[at.id];
        operand->uses++;
        operand->uses_of_parts += of && of->routines[1][0];
        operand->uses_with_a_term += (traits & VKR_TRAIT_MODERATE_TERM) != 0;
    }
}

static bool has_parts(const unpacker *u, vkr_id id)
{
    const value *of = &u->values[id];
    return of->parts && (!of->parts_label || of->parts_label == u->label);
}

static vkr_id parts_of(unpacker *u, vkr_id id)
{
    value *of = &u->values[id];
    if (!has_parts(u, id)) {
        of->parts = vkr_linker_use(u->linker, to_parts, (const vkr_id[VKR_MAX_ARGUMENTS]){id});
        of->parts_label = u->label;
    }
    return of->parts;
}

static uint32_t cost_as(unpacker *u, vkr_use use, uint16_t routine)
{
    use.routine = routine;
    return vkr_linker_cost(u->linker, use);
}

static bool takes_parts(unpacker *u, const family *of, vkr_use use, const vkr_id *operands,
                        bool gives_parts)
{
    if (!of->routines[1][0])
        return false;
    uint32_t unpacking = vkr_linker_cost(u->linker, to_parts);
    uint32_t with_bits = cost_as(u, use, use.routine) + (gives_parts ? unpacking : 0);
    uint32_t with_parts = cost_as(u, use, of->routines[1][gives_parts]);
    for (uint32_t i = 0; i < of->operand_count; i++) {
        if (u->values[operands[i]].parts == operands[i])
            return true; /* it has no bits */
        if (!has_parts(u, operands[i]) && !vkr_is(u->linker->ir, operands[i], VKR_CONSTANT))
            with_parts += unpacking / u->values[operands[i]].uses_of_parts;
    }
    return with_parts <= with_bits;
}

static void choose_again(unpacker *u, vkr_id id, const family *of)
{
    value *result = &u->values[id];
    vkr_use use = vkr_facts_of(u->arithmetic, id).use;
    vkr_id operands[VKR_MAX_ARGUMENTS] = {vkr_operand(u->linker->ir, id, 4)};
    operands[1] = of->operand_count > 1 ? vkr_operand(u->linker->ir, id, 5) : operands[0];
    if (result->uses == result->uses_with_a_term)
        use.traits |= VKR_TRAIT_TINY_IS_LOST;

    bool wants_parts = result->uses == result->uses_of_parts;
    bool of_parts = takes_parts(u, of, use, operands, wants_parts);
    bool gives_parts = wants_parts && of->routines[of_parts][1];
    for (uint32_t i = 0; of_parts && i < 2; i++)
        operands[i] = parts_of(u, operands[i]);
    use.routine = of->routines[of_parts][gives_parts];
    vkr_linker_call(u->linker, id, use, operands);
    if (gives_parts)
        result->parts = id;
}

void vkr_keep_unpacked(vkr_arithmetic *arithmetic)
{
    vkr_ir *ir = arithmetic->linker.ir;
    unpacker u = {arithmetic, &arithmetic->linker, VKR_NEW(ir->arena, value, ir->count), 0};
    const vkr_list body = ir->sections[VKR_BODY];
    VKR_EACH_ID (id, body)
        count_uses(&u, id);
    ir->sections[VKR_BODY] = (vkr_list){0};
    VKR_EACH_ID (id, body) {
        const family *of = family_of(&u, id);
        if (vkr_op(ir, id) == SpvOpLabel)
            u.label = id;
        if (of)
            choose_again(&u, id, of);
        vkr_list_push(ir->arena, &ir->sections[VKR_BODY], id);
    }
}
