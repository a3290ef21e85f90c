/* An entry point with any FPFastMathDefault allows no fast math on the types that have none. So its
 * last default must not go, even if nothing has that type. */
#include "passes/state.h"

void vkr_keep_a_fast_math_default(vkr_optimizer *opt)
{
    enum {
        LOSES_ONE = 1,
        KEEPS_ONE = 2
    };
    vkr_ir *ir = &opt->ir;
    uint8_t *defaults = NULL; /* by function */
    VKR_EACH_ID (mode, ir->sections[VKR_EXECUTION_MODES]) {
        const uint32_t *words = vkr_words(ir, mode);
        if (words[2] != VKR_MODE_FAST_MATH_DEFAULT || !vkr_is_entry_point(opt, words[1]))
            continue;
        defaults = defaults ? defaults : VKR_NEW(ir->arena, uint8_t, ir->function_count);
        defaults[ir->position[words[1]]] |=
            vkr_mode_goes_with_type(opt, mode) ? LOSES_ONE : KEEPS_ONE;
    }
    for (uint32_t i = 0; defaults && i < ir->function_count; i++) {
        if (defaults[i] != LOSES_ONE)
            continue;
        /* This says of floats what was implied. */
        vkr_id type = vkr_type_float(ir, 32);
        vkr_id no_flags = vkr_constant_u32(ir, 0);
        vkr_add(ir, VKR_EXECUTION_MODES, SpvOpExecutionModeId, 0,
                VKR_WORDS(ir->functions[i].id, VKR_MODE_FAST_MATH_DEFAULT, type, no_flags));
    }
}
