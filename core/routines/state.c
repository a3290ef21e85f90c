#include "routines/state.h"

#include "module/builder.h"

vkr_facts vkr_facts_of(const vkr_arithmetic *arithmetic, vkr_id id)
{
    return id < arithmetic->fact_count ? arithmetic->facts[id] : (vkr_facts){0};
}

vkr_id vkr_with_facts(vkr_arithmetic *arithmetic, vkr_id id, vkr_facts facts)
{
    vkr_ir *ir = arithmetic->linker.ir;
    if (vkr_is(ir, id, VKR_CONSTANT))
        id = vkr_add(ir, VKR_BODY, SpvOpCopyObject, vkr_type_of(ir, id), VKR_WORDS(id));
    if (id >= arithmetic->fact_count) {
        vkr_facts *more = VKR_NEW(ir->arena, vkr_facts, ir->capacity);
        if (arithmetic->fact_count)
            memcpy(more, arithmetic->facts, arithmetic->fact_count * sizeof *more);
        arithmetic->facts = more;
        arithmetic->fact_count = ir->capacity;
    }
    arithmetic->facts[id] = facts;
    return id;
}

bool vkr_has_routine(const vkr_arithmetic *arithmetic, unsigned routine)
{
    return vkr_routines[VKR_PLAIN][arithmetic->library][routine].step_count != 0;
}

vkr_id vkr_apply(vkr_arithmetic *arithmetic, unsigned routine, uint32_t traits,
                 const vkr_id arguments[VKR_MAX_ARGUMENTS])
{
    const vkr_arithmetic_modes modes = arithmetic->modes;
    vkr_library library =
        vkr_has_routine(arithmetic, routine) ? arithmetic->library : VKR_LIBRARY_INT64;
    bool is_exact = library == VKR_LIBRARY_EXACT || library == VKR_LIBRARY_INT64;
    if (modes.is_finite && !arithmetic->uses_few_kinds)
        traits |= VKR_TRAIT_FINITE;
    const vkr_use use = {
        .library = (uint16_t)library,
        .routine = (uint16_t)routine,
        .traits = (uint16_t)traits,
        .folding = is_exact            ? VKR_FOLD_ALL
                   : modes.is_directed ? VKR_FOLD_UNROUNDED
                                       : VKR_FOLD_ROUNDED,
        .is_relaxed = library == VKR_LIBRARY_F32 && !modes.is_precise,
        .fast_math = modes.fast_math,
    };
    vkr_id first_new = arithmetic->linker.ir->count;
    vkr_id result = vkr_linker_use(&arithmetic->linker, use, arguments);
    if (library == VKR_LIBRARY_EXACT && result >= first_new &&
        vkr_op(arithmetic->linker.ir, result) == SpvOpFunctionCall)
        vkr_with_facts(arithmetic, result, (vkr_facts){.use = use, .is_call = true});
    return result;
}
