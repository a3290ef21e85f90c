#include "module/builder.h"

#include "base/limits.h"
#include "module/intern.h"
#include "module/operands.h"

#include <string.h>

static void move_to_capacity(vkr_ir *ir, uint32_t capacity)
{
    ir->insts = vkr_duplicate(ir->arena, ir->insts, ir->count, capacity, sizeof *ir->insts);
    ir->notes = vkr_duplicate(ir->arena, ir->notes, ir->count, capacity, sizeof *ir->notes);
    if (ir->alias)
        ir->alias = vkr_duplicate(ir->arena, ir->alias, ir->count, capacity, sizeof *ir->alias);
    ir->capacity = capacity;
}

void vkr_start_aliases(vkr_ir *ir)
{
    ir->alias = VKR_NEW_RAW(ir->arena, vkr_id, ir->capacity + VKR_SEQUENCE_SLACK);
    vkr_write_sequence(ir->alias, 0, ir->count);
}

void vkr_clone(vkr_arena *arena, const vkr_ir *source, vkr_ir *copy)
{
    *copy = *source;
    copy->arena = arena;
    copy->interned = vkr_copy_interned(arena, source->interned);
    move_to_capacity(copy, vkr_roomy_capacity(source->count));
    if (!copy->alias)
        vkr_start_aliases(copy);
    for (vkr_list *list = copy->sections; list < copy->sections + VKR_SECTION_COUNT; list++) {
        const vkr_id *items = list->items;
        list->capacity = list->count + list->count / 4;
        list->items = VKR_NEW_RAW(arena, vkr_id, list->capacity);
        if (list->count)
            memcpy(list->items, items, list->count * sizeof *items);
    }
}

void vkr_spend_words(vkr_ir *ir, uint32_t count)
{
    if (count > ir->word_budget)
        vkr_fail(
            ir->arena, VKREFIT_ERROR_LIMIT, 0,
            "the work or the output growth is over the limit of %d MiB plus %d times the input",
            VKR_GROWTH_ALLOWANCE_WORDS >> 18, VKR_GROWTH_FACTOR);
    ir->word_budget -= count;
}

vkr_id vkr_reserve(vkr_ir *ir)
{
    vkr_spend_words(ir, 1);
    if (ir->count == ir->capacity)
        move_to_capacity(ir, 2 * ir->capacity);
    vkr_id id = ir->count++;
    ir->insts[id] = vkr_nothing;
    ir->notes[id] = 0;
    if (ir->alias)
        ir->alias[id] = id;
    return id;
}

vkr_inst vkr_encode(const vkr_ir *ir, uint32_t *words, uint32_t op, vkr_id type,
                    const uint32_t *operands, uint32_t count)
{
    const vkr_op_info *info = vkr_op_lookup(op);
    uint32_t length = 1;
    if (info->flags & VKR_HAS_TYPE)
        words[length++] = type;
    if (info->flags & VKR_HAS_RESULT)
        words[length++] = 0;
    for (uint32_t i = 0; i < count; i++)
        words[length++] = operands[i];
    if (length > UINT16_MAX)
        vkr_fail(ir->arena, VKREFIT_ERROR_LIMIT, 0, "%s would be over the limit of %d words",
                 vkr_op_name(op), UINT16_MAX);
    words[0] = length << SpvWordCountShift | op;

    vkr_inst inst = {.words = words, .op = (uint16_t)op, .flags = info->flags};
    bool valid = vkr_is_plain(info, words, length);
    if (valid) {
        inst.id_mask = vkr_plain_mask(info, length);
    } else if (info->min_words && length >= info->min_words) {
        uint32_t case_words =
            op == SpvOpSwitch && words[1] < ir->count ? vkr_case_words(ir, words[1]) : 1;
        valid = vkr_decode_operands(words, case_words, &inst.id_mask) == VKR_DECODED;
    }
    for (vkr_operand_cursor at = vkr_operands(&inst); valid && vkr_next_operand(&at);)
        valid = at.id != 0 && at.id < ir->count;
    if (!valid)
        vkr_fail(ir->arena, VKREFIT_ERROR_INVALID_MODULE, 0,
                 "the operands of %s do not fit together; is the module valid?", vkr_op_name(op));
    return inst;
}

void vkr_define(vkr_ir *ir, vkr_id id, uint32_t op, vkr_id type, const uint32_t *operands,
                uint32_t count)
{
    vkr_spend_words(ir, count + 2);
    uint32_t *words = VKR_NEW_RAW(ir->arena, uint32_t, vkr_encoded_room(count));
    if (id == 0)
        vkr_fail(ir->arena, VKREFIT_ERROR_INVALID_MODULE, 0, "%s would define no ID",
                 vkr_op_name(op));
    ir->insts[id] = vkr_encode(ir, words, op, type, operands, count);
}

void vkr_append(vkr_ir *ir, vkr_section section, vkr_id id)
{
    vkr_list_push(ir->arena, &ir->sections[section], id);
    if (vkr_is(ir, id, VKR_NOTE)) {
        vkr_id target = vkr_words(ir, id)[1];
        ir->notes[id] = ir->notes[target];
        ir->notes[target] = id;
    }
}

vkr_id vkr_add(vkr_ir *ir, vkr_section section, uint32_t op, vkr_id type, const uint32_t *operands,
               uint32_t count)
{
    vkr_id id = vkr_reserve(ir);
    vkr_define(ir, id, op, type, operands, count);
    vkr_append(ir, section, id);
    return id;
}

void vkr_remove(vkr_ir *ir, vkr_id id)
{
    if (vkr_is(ir, id, VKR_NOTE)) {
        vkr_id before = vkr_words(ir, id)[1];
        while (before && ir->notes[before] != id)
            before = ir->notes[before];
        if (before)
            ir->notes[before] = ir->notes[id];
    }
    ir->insts[id] = vkr_nothing;
}

void vkr_decorate(vkr_ir *ir, vkr_id target, uint32_t member, const uint32_t *operands,
                  uint32_t count)
{
    uint32_t start = member == VKR_NO_MEMBER ? 1 : 2;
    uint32_t *words = VKR_NEW_RAW(ir->arena, uint32_t, count + 2);
    words[0] = target;
    words[1] = member;
    memcpy(words + start, operands, count * sizeof *operands);
    vkr_add(ir, VKR_DECORATIONS, start == 1 ? SpvOpDecorate : SpvOpMemberDecorate, 0, words,
            start + count);
}

void vkr_require_capability(vkr_ir *ir, SpvCapability capability)
{
    if (!vkr_has_capability(ir, capability))
        vkr_add(ir, VKR_CAPABILITIES, SpvOpCapability, 0, VKR_WORDS(capability));
}

vkr_id vkr_import_glsl(vkr_ir *ir)
{
    VKR_EACH_ID (import, ir->sections[VKR_IMPORTS])
        if (vkr_set_of_import(ir, import) == VKR_SET_GLSL)
            return import;
    static const union {
        char text[16];
        uint32_t words[4];
    } name = {"GLSL.std.450"};
    return vkr_add(ir, VKR_IMPORTS, SpvOpExtInstImport, 0, name.words, VKR_COUNT_OF(name.words));
}
