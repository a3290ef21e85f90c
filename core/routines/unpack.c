/* Keeps the numbers of `exact` unpacked between operations. A result is made open, and packed for
 * whatever needs its bits; the optimizer drops the packing if nothing does. Products, quotients and
 * roots want parts: where all uses of a result would take it apart, it is made as parts instead. */
#include "module/builder.h"
#include "routines/state.h"

typedef enum form {
    OPEN,
    PARTS,
    FORM_COUNT
} form;

/* The routines that do what `packed` does, by the form that they take and the one that they give. 0
 * stands for none. */
typedef struct family {
    uint16_t packed;
    uint16_t number_count; /* of its operands */
    uint16_t routines[FORM_COUNT][FORM_COUNT];
} family;

static const family families[] = {
    {VKR_F64_FROM_F32, 0, {{0, VKR_F64_FROM_F32_TO_PARTS}}},
    {VKR_F64_FROM_I32, 0, {{0, VKR_F64_FROM_I32_TO_PARTS}}},
    {VKR_F64_FROM_U32, 0, {{0, VKR_F64_FROM_U32_TO_PARTS}}},
    {VKR_F64_ADD, 2, {{VKR_F64_OPEN_ADD, VKR_F64_OPEN_ADD_TO_PARTS}}},
    {VKR_F64_MUL, 2, {{VKR_F64_OPEN_MUL}, {VKR_F64_PARTS_MUL, VKR_F64_PARTS_MUL_TO_PARTS}}},
    {VKR_F64_MUL_FRACTION,
     2,
     {{VKR_F64_OPEN_MUL_FRACTION}, {VKR_F64_PARTS_MUL, VKR_F64_PARTS_MUL_TO_PARTS}}},
    {VKR_F64_SQUARE, 1, {{VKR_F64_OPEN_SQUARE}, {VKR_F64_PARTS_MUL, VKR_F64_PARTS_MUL_TO_PARTS}}},
    {VKR_F64_DIV, 2, {{0}, {VKR_F64_PARTS_DIV, VKR_F64_PARTS_DIV_TO_PARTS}}},
    {VKR_F64_SQRT, 1, {{0}, {VKR_F64_PARTS_SQRT, VKR_F64_PARTS_SQRT_TO_PARTS}}},
};

typedef struct value {
    uint32_t uses;
    uint32_t uses_of_parts;     /* by routines that can take its parts */
    uint32_t uses_with_a_term;  /* in sums with a moderate term */
    vkr_id factors[2], made_in; /* of a product that was made from parts: those, and its block */
    vkr_id forms[FORM_COUNT];
    vkr_id labels[FORM_COUNT]; /* the block that each may be used in; 0 for any */
} value;

typedef struct unpacker {
    vkr_arithmetic *arithmetic;
    vkr_linker *linker;
    value *values;
    vkr_id label;
} unpacker;

static vkr_use use_of(uint16_t routine)
{
    return (vkr_use){.library = VKR_LIBRARY_EXACT, .routine = routine, .folding = VKR_FOLD_ALL};
}

static vkr_id convert(unpacker *u, uint16_t routine, vkr_id id)
{
    return vkr_linker_use(u->linker, use_of(routine), (const vkr_id[VKR_MAX_ARGUMENTS]){id});
}

static const family *family_of(const unpacker *u, vkr_id id)
{
    vkr_facts facts = vkr_facts_of(u->arithmetic, id);
    for (size_t i = 0; facts.is_call && i < VKR_COUNT_OF(families); i++)
        if (families[i].packed == facts.use.routine)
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
        operand->uses_of_parts += of && of->routines[PARTS][OPEN];
        operand->uses_with_a_term += (traits & VKR_TRAIT_MODERATE_TERM) != 0;
    }
}

static bool has_form(const unpacker *u, vkr_id id, form wanted)
{
    const value *of = &u->values[id];
    return of->forms[wanted] && (!of->labels[wanted] || of->labels[wanted] == u->label);
}

static vkr_id remember(unpacker *u, vkr_id id, form wanted, vkr_id made)
{
    u->values[id].labels[wanted] = u->label;
    return u->values[id].forms[wanted] = made;
}

static vkr_id open_form(unpacker *u, vkr_id id)
{
    if (has_form(u, id, OPEN))
        return u->values[id].forms[OPEN];
    vkr_id positive = vkr_facts_of(u->arithmetic, id).negation_of;
    if (positive && has_form(u, positive, OPEN))
        return remember(u, id, OPEN,
                        convert(u, VKR_F64_OPEN_NEGATE, u->values[positive].forms[OPEN]));
    return remember(u, id, OPEN, convert(u, VKR_F64_OPEN, id));
}

static vkr_id parts_form(unpacker *u, vkr_id id)
{
    if (has_form(u, id, PARTS))
        return u->values[id].forms[PARTS];
    return remember(u, id, PARTS, convert(u, VKR_F64_OPEN_TO_PARTS, open_form(u, id)));
}

static uint32_t cost_as(unpacker *u, vkr_use use, uint16_t routine)
{
    use.routine = routine;
    return vkr_linker_cost(u->linker, use);
}

/* An operand's share of taking it apart is less, the more routines may use its parts. */
static form cheaper_form(unpacker *u, const family *of, vkr_use use, const vkr_id *operands,
                         form wanted)
{
    if (!of->routines[PARTS][OPEN] || !of->routines[OPEN][OPEN])
        return of->routines[PARTS][OPEN] ? PARTS : OPEN;
    uint32_t unpacking = vkr_linker_cost(u->linker, use_of(VKR_F64_OPEN_TO_PARTS));
    uint32_t if_open =
        cost_as(u, use, of->routines[OPEN][OPEN]) + (wanted == PARTS ? unpacking : 0);
    uint32_t if_parts = cost_as(u, use, of->routines[PARTS][wanted]);
    for (uint32_t i = 0; i < of->number_count; i++) {
        if (u->values[operands[i]].forms[PARTS] == operands[i])
            return PARTS; /* it has no other form */
        if (!has_form(u, operands[i], PARTS) && !vkr_is(u->linker->ir, operands[i], VKR_CONSTANT))
            if_parts += unpacking / u->values[operands[i]].uses_of_parts;
    }
    return if_parts <= if_open ? PARTS : OPEN;
}

static void define(unpacker *u, vkr_id id, form given, vkr_use use, const vkr_id *operands)
{
    vkr_ir *ir = u->linker->ir;
    vkr_id call = u->values[id].forms[given] = given == PARTS ? id : vkr_reserve(ir);
    vkr_linker_call(u->linker, call, use, operands);
    if (given == OPEN) {
        vkr_append(ir, VKR_BODY, call);
        vkr_id bits = convert(u, VKR_F64_OPEN_TO_BITS, call);
        vkr_define(ir, id, SpvOpCopyObject, vkr_type_of(ir, bits), &bits, 1);
    }
}

/* A sum with a moderate term takes over a product that has no other use, which then goes unused. */
static bool join_with_product(unpacker *u, vkr_id id, form given, vkr_use use, const vkr_id *terms)
{
    const value *product = &u->values[terms[0]];
    if (!(use.traits & VKR_TRAIT_MODERATE_TERM) || !product->factors[0] || product->uses != 1 ||
        product->made_in != u->label)
        return false;
    const uint16_t of_product = vkr_facts_of(u->arithmetic, terms[0]).use.traits;
    use.traits =
        (of_product & VKR_TRAIT_ORDINARY_FACTOR) | (of_product & use.traits & VKR_TRAIT_FINITE);
    use.routine = given == PARTS ? VKR_F64_PARTS_HORNER_TO_PARTS : VKR_F64_PARTS_HORNER;
    const vkr_id operands[] = {product->factors[0], product->factors[1], open_form(u, terms[1])};
    define(u, id, given, use, operands);
    return true;
}

static void choose_again(unpacker *u, vkr_id id, const family *of)
{
    vkr_ir *ir = u->linker->ir;
    value *result = &u->values[id];
    vkr_use use = vkr_facts_of(u->arithmetic, id).use;
    vkr_id operands[VKR_MAX_ARGUMENTS] = {vkr_operand(ir, id, 4)};
    operands[1] = of->number_count > 1 ? vkr_operand(ir, id, 5) : operands[0];
    if (result->uses == result->uses_with_a_term)
        use.traits |= VKR_TRAIT_TINY_IS_LOST;

    form given = result->uses == result->uses_of_parts ? PARTS : OPEN;
    if (join_with_product(u, id, given, use, operands))
        return;
    form taken = cheaper_form(u, of, use, operands, given);
    given = of->routines[taken][given] ? given : OPEN;
    use.routine = of->routines[taken][given];
    if (!use.routine)
        return;
    for (uint32_t i = 0; of->number_count && i < 2; i++)
        operands[i] = taken == PARTS ? parts_form(u, operands[i]) : open_form(u, operands[i]);
    if (use.routine == VKR_F64_PARTS_MUL) {
        memcpy(result->factors, operands, sizeof result->factors);
        result->made_in = u->label;
    }
    define(u, id, given, use, operands);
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
