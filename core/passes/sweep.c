#include "passes/state.h"

/* Keeps the entries whose own ID, or whose word `word` if that is not 0, is live. */
static void keep_live(vkr_optimizer *opt, vkr_section section, uint32_t word)
{
    vkr_list *list = &opt->ir.sections[section];
    const vkr_inst *insts = opt->ir.insts;
    const uint8_t *live = opt->live;
    uint32_t *items = list->items, kept = 0;
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        vkr_id id = items[kept] = items[i];
        kept += live[word ? insts[id].words[word] : id];
    }
    list->count = kept;
}

static void sweep_globals(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    if (!ir->has_lines || opt->options.strip) {
        keep_live(opt, VKR_GLOBALS, 0);
        return;
    }
    vkr_list kept = {0};
    vkr_line_filter lines = {0};
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        if (vkr_is_line(ir, id)) {
            lines.pending = id;
        } else if (opt->live[id]) {
            vkr_flush_line(opt, &lines, &kept);
            vkr_list_push(ir->arena, &kept, id);
        }
    }
    ir->sections[VKR_GLOBALS] = kept;
}

static void sweep_interface(vkr_optimizer *opt, vkr_id entry)
{
    vkr_ir *ir = &opt->ir;
    bool is_whole = true;
    VKR_EACH_ID_OPERAND (at, ir, entry)
        is_whole &= opt->live[vkr_value(opt, at.id)];
    if (is_whole)
        return;
    vkr_list *kept = &opt->scratch;
    kept->count = 0;
    for (uint32_t i = 1; i < vkr_word_count(ir, entry); i++)
        if (!vkr_operand(ir, entry, i) || opt->live[vkr_value(opt, vkr_operand(ir, entry, i))])
            vkr_list_push(ir->arena, kept, vkr_words(ir, entry)[i]);
    vkr_define(ir, entry, SpvOpEntryPoint, 0, kept->items, kept->count);
}

static bool mode_applies(const vkr_optimizer *opt, vkr_id mode, bool has_doubles)
{
    const uint32_t *words = vkr_words(&opt->ir, mode);
    if (!vkr_is_entry_point(opt, words[1]))
        return false;
    if (words[2] == VKR_MODE_FAST_MATH_DEFAULT)
        return opt->live[vkr_value(opt, vkr_operand(&opt->ir, mode, 3))];
    bool controls_floats =
        words[2] >= SpvExecutionModeDenormPreserve && words[2] <= SpvExecutionModeRoundingModeRTZ;
    return !controls_floats || vkr_word(&opt->ir, mode, 3) != 64 || has_doubles;
}

static void sweep_modes(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    /* Where the device has doubles, the modes of one width may have to agree with the others'. */
    bool has_doubles = !(opt->options.lowered & VKREFIT_FEATURE_FLOAT64) ||
                       (vkr_features_of_types(ir) & VKREFIT_FEATURE_FLOAT64);
    VKR_EACH_ID (mode, ir->sections[VKR_EXECUTION_MODES])
        opt->live[mode] = mode_applies(opt, mode, has_doubles);
    keep_live(opt, VKR_EXECUTION_MODES, 0);
}

static void sweep_extensions(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    bool has_non_semantic = false;
    VKR_EACH_ID (import, ir->sections[VKR_IMPORTS])
        has_non_semantic |= ir->position[import] == VKR_SET_NON_SEMANTIC ||
                            ir->position[import] == VKR_SET_DEBUG_PRINTF;
    VKR_EACH_ID (extension, ir->sections[VKR_EXTENSIONS]) {
        const char *name = vkr_string(ir, extension, 1);
        opt->live[extension] =
            has_non_semantic || (strcmp(name, "SPV_KHR_non_semantic_info") != 0 &&
                                 strcmp(name, "SPV_KHR_relaxed_extended_instruction") != 0);
    }
    keep_live(opt, VKR_EXTENSIONS, 0);
}

void vkr_sweep(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    sweep_globals(opt);
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS])
        sweep_interface(opt, entry);
    sweep_modes(opt);
    keep_live(opt, VKR_IMPORTS, 0);
    sweep_extensions(opt);
    keep_live(opt, VKR_SOURCES, 0);
    if (opt->options.strip)
        ir->sections[VKR_NAMES].count = ir->sections[VKR_PROCESSES].count = 0;
    keep_live(opt, VKR_NAMES, 1);
    keep_live(opt, VKR_DECORATIONS, 1);
}
