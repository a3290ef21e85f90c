#include "module/float_modes.h"

const vkr_float_modes *vkr_find_float_modes(const vkr_ir *ir, vkr_arena *arena)
{
    vkr_float_modes *modes = VKR_NEW(arena, vkr_float_modes, ir->function_count);
    VKR_EACH_ID (id, ir->sections[VKR_EXECUTION_MODES]) {
        vkr_id function = vkr_operand(ir, id, 1);
        if (vkr_op(ir, function) != SpvOpFunction)
            continue;
        uint8_t width = (uint8_t)vkr_word(ir, id, 3);
        if (vkr_word(ir, id, 2) == SpvExecutionModeRoundingModeRTZ)
            modes[ir->position[function]].toward_zero |= width;
        if (vkr_word(ir, id, 2) == SpvExecutionModeDenormFlushToZero)
            modes[ir->position[function]].flushed |= width;
    }
    return modes;
}
