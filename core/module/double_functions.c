#include "module/double_functions.h"

#include "module/parse.h"

bool vkr_is_double_function(const vkr_ir *ir, vkr_id id)
{
    if (vkr_op(ir, id) != SpvOpExtInst || !vkr_is_only_for_floats(vkr_word(ir, id, 4)))
        return false;
    vkr_id type = vkr_type_of(ir, id), set = vkr_operand(ir, id, 3);
    if (vkr_op(ir, type) == SpvOpTypeVector)
        type = vkr_operand(ir, type, 2);
    return vkr_feature_of_type(ir, type) == VKREFIT_FEATURE_FLOAT64 &&
           vkr_op(ir, set) == SpvOpExtInstImport && vkr_set_of_import(ir, set) == VKR_SET_GLSL;
}

bool vkr_has_double_functions(const vkr_ir *ir)
{
    if (ir->opaque)
        return vkr_code_has_double_functions(ir->input, ir->input_words);
    if (!(ir->features & VKREFIT_FEATURE_FLOAT64))
        return false;
    for (vkr_id id = 1; id < ir->count; id++)
        if (vkr_is_double_function(ir, id))
            return true;
    return false;
}

/* ---- In words that have not been parsed ---- */

/* A module declares each of these types once, and imports a set once or twice. */
enum {
    MAX_IDS = 16
};

typedef struct few_ids {
    uint32_t ids[MAX_IDS], count;
} few_ids;

static void remember(few_ids *set, uint32_t id)
{
    if (set->count < MAX_IDS)
        set->ids[set->count++] = id;
}

static bool holds(const few_ids *set, uint32_t id)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (set->ids[i] == id)
            return true;
    return false;
}

bool vkr_code_has_double_functions(const void *code, size_t word_count)
{
    static const uint32_t glsl[] = {0x4c534c47, 0x6474732e, 0x3035342e}; /* "GLSL.std.450" */
    const bool swapped = vkr_read_word(code, 0, false) != SpvMagicNumber;
    few_ids imports = {0}, types = {0};
    for (size_t at = VKR_HEADER_WORDS, length = 1; length && at < word_count; at += length) {
        uint32_t words[5] = {vkr_read_word(code, at, swapped)};
        const uint32_t op = words[0] & SpvOpCodeMask;
        length = words[0] >> SpvWordCountShift;
        if (op != SpvOpExtInst && op != SpvOpExtInstImport && op != SpvOpTypeFloat &&
            op != SpvOpTypeVector)
            continue;
        for (size_t i = 1; i < VKR_COUNT_OF(words) && i < length && at + i < word_count; i++)
            words[i] = vkr_read_word(code, at + i, swapped);
        if (op == SpvOpExtInstImport && !memcmp(&words[2], glsl, sizeof glsl))
            remember(&imports, words[1]);
        if (op == SpvOpTypeFloat ? words[2] == 64
                                 : op == SpvOpTypeVector && holds(&types, words[2]))
            remember(&types, words[1]);
        if (op == SpvOpExtInst && vkr_is_only_for_floats(words[4]) && holds(&types, words[1]) &&
            holds(&imports, words[3]))
            return true;
    }
    return false;
}
