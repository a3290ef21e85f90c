/* Checks what stages promise each other about 64-bit types. */
#include "module/verify.h"

static bool involves_wide(const vkr_ir *ir, const bool *is_wide, vkr_id id)
{
    VKR_EACH_ID_OPERAND (at, ir, id)
        if (is_wide[ir->alias[at.id]])
            return true;
    return false;
}

/* A pointer to a wide type counts too. */
static bool holds_wide(const vkr_ir *ir, const bool *is_wide, vkr_id global)
{
    if (vkr_op(ir, global) == SpvOpTypeArray)
        return is_wide[ir->alias[vkr_words(ir, global)[2]]];
    return vkr_is(ir, global, VKR_TYPE) ? involves_wide(ir, is_wide, global)
                                        : is_wide[ir->alias[vkr_type_of(ir, global)]];
}

static bool is_specializable(const vkr_ir *ir, vkr_id id)
{
    vkr_id subject = vkr_op(ir, id) == SpvOpTypeArray ? ir->alias[vkr_words(ir, id)[3]] : id;
    return vkr_is(ir, subject, VKR_SPEC_CONSTANT);
}

vkr_fault vkr_find_broken_property(const vkr_ir *ir, unsigned properties, uint32_t wide)
{
    bool *is_wide = VKR_NEW(ir->arena, bool, ir->count);
    vkr_id last_wide = 0;
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        is_wide[id] = (vkr_feature_of_type(ir, id) & wide) || holds_wide(ir, is_wide, id);
        last_wide = is_wide[id] ? id : last_wide;
        if ((properties & VKR_WIDE_CONSTANTS_ARE_FROZEN) && is_wide[id] && is_specializable(ir, id))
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
