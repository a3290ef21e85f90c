/* Decoration groups are expanded and repeats dropped once, so that no pass need know of them. */
#include "module/builder.h"
#include "module/parser.h"

#include <xxhash.h>

static void copy_decoration(vkr_ir *ir, vkr_list *operands, vkr_id note, vkr_id target,
                            uint32_t member)
{
    uint32_t op = vkr_op(ir, note);
    if (op != SpvOpDecorate && op != SpvOpDecorateString && op != SpvOpDecorateId)
        return;
    operands->count = 0;
    vkr_list_push(ir->arena, operands, target);
    if (member != VKR_NO_MEMBER) {
        if (op == SpvOpDecorateId)
            vkr_fail_at(ir, note, VKREFIT_ERROR_INVALID_MODULE, "it cannot apply to a member");
        op = op == SpvOpDecorate ? SpvOpMemberDecorate : SpvOpMemberDecorateString;
        vkr_list_push(ir->arena, operands, member);
    }
    for (uint32_t i = 2; i < vkr_word_count(ir, note); i++)
        vkr_list_push(ir->arena, operands, vkr_words(ir, note)[i]);
    vkr_add(ir, VKR_DECORATIONS, op, 0, operands->items, operands->count);
}

void vkr_expand_groups(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    vkr_list operands = {0};
    VKR_EACH_ID (use, p->group_uses) {
        const uint32_t *words = vkr_words(ir, use);
        bool of_members = vkr_op(ir, use) == SpvOpGroupMemberDecorate;
        for (uint32_t i = 2; i < vkr_word_count(ir, use); i += 1u + of_members) {
            if (vkr_op(ir, words[1]) != SpvOpDecorationGroup ||
                vkr_op(ir, words[i]) == SpvOpDecorationGroup)
                vkr_fail_at(ir, use, VKREFIT_ERROR_INVALID_MODULE,
                            "it must apply a group to things that are not groups");
            VKR_EACH_NOTE (note, ir, words[1]) {
                vkr_spend_words(ir, 1);
                copy_decoration(ir, &operands, note, words[i],
                                of_members ? words[i + 1] : VKR_NO_MEMBER);
            }
        }
    }
}

static bool is_repeat(vkr_ir *ir, vkr_id *table, uint32_t mask, vkr_id note)
{
    const uint32_t *words = vkr_words(ir, note);
    /* The target, and the decoration or the member with its decoration. */
    const uint32_t key[] = {words[1], words[2] << 16 ^ vkr_word(ir, note, 3)};
    for (uint32_t at = (uint32_t)XXH3_64bits(key, sizeof key);; at++) {
        vkr_id *slot = &table[at & mask];
        if (!*slot) {
            *slot = note;
            return false;
        }
        const uint32_t *other = vkr_words(ir, *slot);
        if (other[1] == words[1] && other[0] == words[0] &&
            memcmp(other, words, vkr_word_count(ir, note) * sizeof *words) == 0)
            return true;
        vkr_spend_words(ir, 1);
    }
}

void vkr_drop_repeated_decorations(vkr_ir *ir)
{
    vkr_list *list = &ir->sections[VKR_DECORATIONS];
    uint32_t size = 8, kept = 0;
    while (size < 3 * list->count)
        size *= 2;
    vkr_id *table = VKR_NEW(ir->arena, vkr_id, size);
    VKR_EACH_ID (note, *list)
        if (!is_repeat(ir, table, size - 1, note))
            list->items[kept++] = note;
    list->count = kept;
}
