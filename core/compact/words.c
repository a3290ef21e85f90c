#include "compact/words.h"

#include "module/globals.h"

enum {
    /* It bounds the recursion below. */
    DEEPEST = 12,
    LONGEST_REMAKING = 32,
};

static bool can_bitcast_addresses(const vkr_ir *source)
{
    return source->version >= VKR_SPIRV_1_5 ||
           vkr_has_extension(source, "SPV_KHR_physical_storage_buffer");
}

const vkrc_size *vkrc_find_sizes(const vkr_ir *source)
{
    vkrc_size *sizes = VKR_NEW(source->arena, vkrc_size, source->count);
    uint8_t *depths = VKR_NEW(source->arena, uint8_t, source->count);
    if (can_bitcast_addresses(source))
        VKR_EACH_ID (type, source->sections[VKR_GLOBALS])
            if (vkr_is_address_type(source, type))
                sizes[type] = (vkrc_size){2, 1};
    VKR_EACH_ID (type, source->sections[VKR_GLOBALS]) {
        const uint32_t width = vkr_scalar_width(source, type), parts = vkr_part_count(source, type);
        const bool is_vector = vkr_op(source, type) == SpvOpTypeVector;
        if (vkr_op(source, type) == SpvOpTypeBool || width == 32 || width == 64)
            sizes[type] = (vkrc_size){width == 64 ? 2 : 1, 1};
        uint32_t words = 0, cells = 0;
        for (uint32_t i = 0; i < parts && words <= VKRC_MOST_WORDS; i++) {
            vkr_id part = vkr_part_type(source, type, i);
            words += sizes[part].words ? sizes[part].words : VKRC_MOST_WORDS + 1;
            cells += sizes[part].cells;
            depths[type] = depths[part] < depths[type] ? depths[type] : depths[part] + 1;
        }
        if (parts && words <= VKRC_MOST_WORDS && depths[type] <= DEEPEST &&
            !(is_vector && parts > 4))
            sizes[type] =
                (vkrc_size){(uint16_t)words, is_vector && words <= 2 ? 1 : (uint16_t)cells};
    }
    return sizes;
}

static bool has_two_words(const vkr_ir *ir, vkr_id type)
{
    return vkr_scalar_width(ir, type) == 64 || vkr_is_address_type(ir, type);
}

uint32_t vkrc_split(const vkrc_survey *survey, vkr_id value, vkr_id *words)
{
    vkr_ir *ir = survey->ir;
    if (has_two_words(ir, vkr_type_of(ir, value)))
        value = vkr_bitcast(ir, survey->cell_type, value);
    const vkr_id type = vkr_type_of(ir, value);
    uint32_t count = 0;
    for (uint32_t i = 0; i < vkr_part_count(ir, type); i++)
        count += vkrc_split(survey, vkr_extract(ir, value, i), words + count);
    if (count)
        return count;
    if (vkr_op(ir, type) == SpvOpTypeBool) {
        vkr_id one = vkr_constant_u32(ir, 1);
        words[0] = vkr_select(ir, value, one, vkr_constant_u32(ir, 0));
    } else {
        words[0] = vkr_bitcast(ir, survey->uint_type, value);
    }
    return 1;
}

/* Returns the number of words that it took. */
static uint32_t join(const vkrc_survey *survey, vkr_id type, const vkr_id *words, vkr_id *value)
{
    vkr_ir *ir = survey->ir;
    const uint32_t part_count = vkr_part_count(ir, type);
    if (part_count) {
        vkr_id parts[4];
        uint32_t count = 0;
        for (uint32_t i = 0; i < part_count; i++)
            count += join(survey, vkr_part_type(ir, type, i), words + count, &parts[i]);
        *value = vkr_construct(ir, type, parts, part_count);
        return count;
    }
    if (has_two_words(ir, type)) {
        vkr_id pair = vkr_construct(ir, survey->cell_type, words, 2);
        *value = vkr_bitcast(ir, type, pair);
        return 2;
    }
    *value = vkr_op(ir, type) == SpvOpTypeBool
                 ? VKR_EMIT(ir, SpvOpINotEqual, type, words[0], vkr_constant_u32(ir, 0))
                 : vkr_bitcast(ir, type, words[0]);
    return 1;
}

vkr_id vkrc_reinterpret(const vkrc_survey *survey, vkr_id type, vkr_id words)
{
    vkr_id parts[4], value = words;
    if (vkr_type_of(survey->ir, words) != type) {
        vkrc_split(survey, words, parts);
        join(survey, type, parts, &value);
    }
    return value;
}

uint32_t vkrc_constant_bits(const vkrc_survey *survey, vkr_id value, uint32_t *bits)
{
    const vkr_ir *source = survey->source;
    const uint32_t count = vkrc_words_of(survey, value);
    uint64_t scalar = 0;
    if (count == 1 && vkr_scalar_bits(source, value, &scalar)) {
        bits[0] = (uint32_t)scalar;
        return 1;
    }
    if (!count || vkr_op(source, value) != SpvOpConstantComposite)
        return 0;
    for (uint32_t word = 3, done = 0; word < vkr_word_count(source, value); word++) {
        uint32_t more = vkrc_constant_bits(survey, vkr_words(source, value)[word], bits + done);
        if (!more)
            return 0;
        done += more;
    }
    return count;
}

bool vkrc_is_one_cell(const vkrc_survey *survey, vkr_id type)
{
    const SpvOp op = vkr_op(survey->source, type);
    return survey->sizes[type].cells == 1 && op != SpvOpTypeStruct && op != SpvOpTypeArray;
}

void vkrc_append_cells(const vkrc_survey *survey, vkr_list *cells, vkr_id value)
{
    vkr_ir *ir = survey->ir;
    const vkr_id type = vkr_type_of(ir, value);
    if (!vkrc_is_one_cell(survey, type)) {
        for (uint32_t i = 0; i < vkr_part_count(ir, type); i++)
            vkrc_append_cells(survey, cells, vkr_extract(ir, value, i));
        return;
    }
    if (type != survey->cell_type) {
        vkr_id words[2];
        if (vkrc_split(survey, value, words) == 1)
            words[1] = vkr_constant_u32(ir, 0);
        value = vkr_construct(ir, survey->cell_type, words, 2);
    }
    vkr_list_push(survey->arena, cells, value);
}

vkr_id vkrc_join_cells(const vkrc_survey *survey, vkr_id type, const vkr_id *cells)
{
    vkr_ir *ir = survey->ir;
    if (vkrc_is_one_cell(survey, type))
        return vkrc_reinterpret(survey, type, cells[0]);
    const uint32_t count = vkr_part_count(ir, type);
    vkr_id *parts = VKR_NEW_RAW(survey->arena, vkr_id, count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = vkrc_join_cells(survey, vkr_part_type(ir, type, i), cells);
        cells += survey->sizes[vkr_part_type(ir, type, i)].cells;
    }
    return vkr_construct(ir, type, parts, count);
}

bool vkrc_can_remake(const vkrc_survey *survey, vkr_id value)
{
    const vkr_ir *source = survey->source;
    switch (vkr_op(source, value)) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
        /* An address has words, but a chain also says how the matrix at its end is laid out. */
        return true;
    case SpvOpCopyObject:
    case SpvOpConvertUToPtr:
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpImageTexelPointer:
        return !vkrc_words_of(survey, value);
    case SpvOpLoad:
        return vkr_word(source, vkr_type_of(source, vkr_operand(source, value, 3)), 2) ==
               SpvStorageClassUniformConstant;
    default:
        return false;
    }
}

const bool *vkrc_find_portable(const vkrc_survey *survey)
{
    const vkr_ir *source = survey->source;
    bool *is_portable = VKR_NEW_RAW(survey->arena, bool, source->count);
    uint8_t *steps = VKR_NEW(survey->arena, uint8_t, source->count);
    for (vkr_id id = 0; id < source->count; id++)
        is_portable[id] = !survey->values[id].block || !vkr_is(source, id, VKR_HAS_TYPE) ||
                          vkr_op(source, id) == SpvOpVariable ||
                          (vkrc_words_of(survey, id) && !vkrc_can_remake(survey, id));
    VKR_EACH_ID (id, survey->code) {
        if (!vkrc_can_remake(survey, id))
            continue;
        bool has_portable_operands = true;
        VKR_EACH_ID_OPERAND (at, source, id) {
            has_portable_operands &= is_portable[at.id];
            steps[id] = steps[at.id] < steps[id] ? steps[id] : steps[at.id] + 1;
        }
        is_portable[id] = has_portable_operands && steps[id] <= LONGEST_REMAKING;
    }
    return is_portable;
}
