/* Decoration groups are expanded once, so that no pass need know of them. */
#include "module/builder.h"
#include "module/parser.h"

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
