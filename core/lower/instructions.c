/* Hands an instruction to its family. */
#include "lower/instructions.h"

#include <GLSL.std.450.h>

/* SpvFPFastMathModeMask */
enum {
    FINITE = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask,
    ALLOWS_CONTRACTION = 0x10000,
};

bool vkrl_involves_wide(const vkrl_context *c, vkr_id id)
{
    VKR_EACH_ID_OPERAND (at, c->source, id)
        if (c->entries[at.id].place || vkrl_is_wide(c, at.id) || vkrl_has_wide_type(c, at.id) ||
            vkrl_points_to_wide(c, at.id) || vkrl_points_to_wide(c, vkr_type_of(c->source, at.id)))
            return true;
    return false;
}

/* The flags speak of an instruction's operands and result. The steps of a formula such as
 * smoothstep may overflow on the way to a finite result, but an overflow in a sum of products
 * reaches it. */
static bool is_one_step(const vkrl_context *c, vkr_id id)
{
    const SpvOp op = vkr_op(c->source, id);
    const uint32_t function = vkr_word(c->source, id, 4);
    if (op == SpvOpExtInst)
        return function == GLSLstd450Fma || function == GLSLstd450Sqrt;
    return op != SpvOpFRem && op != SpvOpFMod;
}

static vkr_arithmetic_modes modes_of(const vkrl_context *c, vkr_id id)
{
    bool has_no_contraction = vkrl_is_decorated(c, id, SpvDecorationNoContraction);
    uint32_t flags = vkr_decoration_value(c->source, id, VKR_NO_MEMBER, SpvDecorationFPFastMathMode,
                                          c->fast_math);
    return (vkr_arithmetic_modes){
        .is_precise =
            has_no_contraction || !(flags & (ALLOWS_CONTRACTION | SpvFPFastMathModeFastMask)),
        .is_finite = (flags & FINITE) == FINITE && is_one_step(c, id),
        .fast_math = flags,
        .is_directed = (c->modes.toward_zero & 32) != 0,
    };
}

/* What all entry points allow for doubles. Vulkan would let one that sets no default ignore NaN and
 * infinity too, but few applications expect that. */
uint32_t vkrl_default_fast_math(const vkrl_context *c)
{
    uint32_t flags = UINT32_MAX;
    uint32_t defaults = 0, for_doubles = 0;
    VKR_EACH_ID (id, c->source->sections[VKR_EXECUTION_MODES]) {
        if (vkr_word(c->source, id, 2) != VKR_MODE_FAST_MATH_DEFAULT)
            continue;
        defaults++;
        uint64_t allowed = 0;
        if (vkr_scalar_width(c->source, vkr_operand(c->source, id, 3)) == 64 &&
            vkr_scalar_bits(c->source, vkr_operand(c->source, id, 4), &allowed)) {
            flags &= (uint32_t)allowed;
            for_doubles++;
        }
    }
    if (!defaults)
        return ALLOWS_CONTRACTION;
    return for_doubles == c->source->sections[VKR_ENTRY_POINTS].count ? flags : 0;
}

void vkrl_lower_instruction(vkrl_context *c, vkr_id id)
{
    static bool (*const families[])(vkrl_context *, vkr_id) = {
        vkrl_lower_memory,     vkrl_lower_composite,   vkrl_lower_float,        vkrl_lower_integer,
        vkrl_lower_conversion, vkrl_lower_bitcast,     vkrl_lower_debug,        vkrl_lower_extended,
        vkrl_lower_subgroup,   vkrl_lower_cooperative, vkrl_lower_by_narrowing,
    };
    if (vkrl_involves_wide(c, id)) {
        vkr_arithmetic_set_modes(c->arithmetic, modes_of(c, id));
        for (size_t i = 0; i < VKR_COUNT_OF(families); i++)
            if (families[i](c, id))
                return;
    }
    /* This fails unless all that is involved is pointers. */
    vkrl_copy(c, id);
}
