/* Checks what stages promise each other about 64-bit types. */
#include "module/verify.h"

static bool involves_wide(const vkr_ir *ir, const bool *is_wide, vkr_id id)
{
    VKR_EACH_ID_OPERAND (at, ir, id)
        if (is_wide[vkr_alias_of(ir, at.id)])
            return true;
    return false;
}

/* A pointer to a wide type counts too. */
static bool holds_wide(const vkr_ir *ir, const bool *is_wide, vkr_id global)
{
    if (vkr_op(ir, global) == SpvOpTypeArray)
        return is_wide[vkr_alias_of(ir, vkr_words(ir, global)[2])];
    return vkr_is(ir, global, VKR_TYPE) ? involves_wide(ir, is_wide, global)
                                        : is_wide[vkr_alias_of(ir, vkr_type_of(ir, global))];
}

const bool *vkr_find_wide_globals(const vkr_ir *ir, uint32_t wide)
{
    bool *is_wide = VKR_NEW(ir->arena, bool, ir->count);
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        is_wide[id] = (vkr_feature_of_type(ir, id) & wide) || holds_wide(ir, is_wide, id);
    return is_wide;
}

bool vkr_is_wide_specialization(const vkr_ir *ir, const bool *is_wide, vkr_id id)
{
    bool narrows = vkr_op(ir, id) == SpvOpSpecConstantOp && vkr_word(ir, id, 3) == SpvOpFConvert &&
                   is_wide[vkr_alias_of(ir, vkr_operand(ir, id, 4))];
    return narrows || (is_wide[id] && vkr_is(ir, id, VKR_SPEC_CONSTANT));
}

vkr_fault vkr_find_broken_property(const vkr_ir *ir, unsigned properties, uint32_t wide)
{
    const bool *is_wide = vkr_find_wide_globals(ir, wide);
    vkr_id last_wide = 0;
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        last_wide = is_wide[id] ? id : last_wide;
        if ((properties & VKR_WIDE_CONSTANTS_ARE_FROZEN) &&
            vkr_is_wide_specialization(ir, is_wide, id))
            return (vkr_fault){"it is specializable, which a 64-bit type does not allow", id};
    }
    if (!last_wide || !(properties & VKR_TYPES_ARE_NARROW))
        return (vkr_fault){0};
    static const char survives[] = "its 64-bit type cannot be lowered";
    VKR_EACH_ID (id, ir->sections[VKR_BODY])
        if (involves_wide(ir, is_wide, id))
            return (vkr_fault){survives, id};
    return (vkr_fault){survives, last_wide};
}
