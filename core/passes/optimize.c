#include "passes/optimize.h"

#include "module/order.h"
#include "passes/state.h"

bool vkr_optimize(vkr_arena *arena, const vkr_analysis *analysis,
                  const vkr_optimize_options *options, vkr_ir *out)
{
    const vkr_ir *source = &analysis->ir;
    vkr_optimizer opt = {.analysis = analysis, .locals = &analysis->locals, .options = *options};
    if (options->consumes)
        opt.ir = *source;
    else
        vkr_clone(arena, source, &opt.ir);
    opt.ir.arena = arena;
    opt.ir.drops_names = options->strip;
    opt.flow = VKR_NEW(arena, vkr_flow, source->block_count);
    opt.needs_count = opt.ir.capacity;
    opt.needs = VKR_NEW(arena, vkr_needs, opt.needs_count);
    opt.functions = VKR_NEW(arena, vkr_function_state, source->function_count);
    opt.reached = vkr_make_list(arena, source->function_count);
    opt.roots = vkr_make_list(arena, source->block_count + source->count / 8 + 16);
    opt.scratch = vkr_make_list(arena, 32);
    opt.exits = vkr_make_list(arena, 32);
    opt.loops = vkr_make_list(arena, 8);

    vkr_select_entry_points(&opt);
    if ((options->weaknesses & VKREFIT_BAD_AT_UNROLLING) && analysis->affected.count)
        vkr_prevent_new_unrolling(&opt);
    vkr_specialize(&opt);
    vkr_merge_recursive_types(&opt);
    vkr_fold_functions(&opt);
    if (options->lowered)
        vkr_keep_a_fast_math_default(&opt);
    vkr_mark(&opt);
    vkr_lay_out_functions(&opt);
    vkr_sweep(&opt);
    if (options->weaknesses & VKREFIT_BAD_AT_PRECISE_FUNCTIONS)
        vkr_relax_precise_functions(&opt);
    vkr_hide_negative_indices(&opt);
    vkr_trim_capabilities(&opt);
    if (source->has_forward_pointers || analysis->affected.count)
        vkr_sort_globals(&opt.ir);
    if (analysis->debug_globals.count)
        vkr_put_trailers_last(&opt.ir);
    *out = opt.ir;
    return opt.passes_constant_flag;
}
