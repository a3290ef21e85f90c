/* For a driver whose constant propagation takes a function that it may not fold for one that it has
 * not reached yet, and so leaves its value out of a phi. Only Fma has anything to contract. */
#include "passes/state.h"

#include <GLSL.std.450.h>

void vkr_relax_precise_functions(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    vkr_list *decorations = &ir->sections[VKR_DECORATIONS];
    uint32_t kept = 0;
    VKR_EACH_ID (note, *decorations) {
        const uint32_t *words = vkr_words(ir, note);
        if (vkr_op(ir, note) == SpvOpDecorate && words[2] == SpvDecorationNoContraction &&
            vkr_op(ir, words[1]) == SpvOpExtInst && vkr_words(ir, words[1])[4] != GLSLstd450Fma)
            vkr_remove(ir, note);
        else
            decorations->items[kept++] = note;
    }
    decorations->count = kept;
}
