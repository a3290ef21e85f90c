/* Reads and copies the names and decorations of the source. */
#include "lower/context.h"

void vkrl_spend_on_notes(const vkrl_context *c, vkr_id id)
{
    enum {
        NOTES_PER_WORD = 16
    };
    uint32_t count = 0;
    VKR_EACH_NOTE (note, c->source, id)
        count++;
    vkr_spend_words(c->out, count / NOTES_PER_WORD);
}

bool vkrl_is_decorated(const vkrl_context *c, vkr_id id, SpvDecoration decoration)
{
    vkrl_spend_on_notes(c, id);
    return vkr_find_decoration(c->source, id, VKR_NO_MEMBER, decoration) != 0;
}

static bool is_member_note(SpvOp op)
{
    return op != SpvOpName && op != SpvOpDecorate && op != SpvOpDecorateId &&
           op != SpvOpDecorateString;
}

vkrl_note vkrl_read_note(const vkrl_context *c, vkr_id note)
{
    SpvOp op = vkr_op(c->source, note);
    uint32_t at = is_member_note(op) ? 3 : 2;
    bool is_name = op == SpvOpName || op == SpvOpMemberName;
    return (vkrl_note){is_member_note(op) ? vkr_word(c->source, note, 2) : VKR_NO_MEMBER,
                       is_name ? VKRL_NAME : vkr_word(c->source, note, at),
                       vkr_word(c->source, note, at + 1)};
}

void vkrl_copy_note(vkrl_context *c, vkr_id note, vkr_id target, uint32_t member)
{
    SpvOp op = vkr_op(c->source, note);
    uint32_t count = vkr_word_count(c->source, note) - 1;
    uint32_t *operands =
        vkr_duplicate(c->arena, vkr_words(c->source, note) + 1, count, count, sizeof *operands);
    if (is_member_note(op) && member != VKR_NO_MEMBER) {
        operands[1] = member;
    } else if (is_member_note(op)) {
        op = op == SpvOpMemberName       ? SpvOpName
             : op == SpvOpMemberDecorate ? SpvOpDecorate
                                         : SpvOpDecorateString;
        operands++;
        count--;
    }
    operands[0] = target;
    bool is_name = op == SpvOpName || op == SpvOpMemberName;
    vkr_add(c->out, is_name ? VKR_NAMES : VKR_DECORATIONS, op, 0, operands, count);
}
