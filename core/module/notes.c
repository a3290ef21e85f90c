/* Links the names and decorations to their targets. Groups are expanded and repeats dropped, so
 * that no pass need know of them. */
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

static void expand_groups(vkr_parser *p)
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

static void drop_repeats(vkr_ir *ir)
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

/* One bit stands for many decorations. While it is clear, none of them has been seen. */
typedef struct filter {
    uint64_t bits[64];
} filter;

static inline uint32_t decoration_in(const uint32_t *words)
{
    return words[2 + ((uint16_t)words[0] == SpvOpMemberDecorate)];
}

/* Returns whether its bit was set before. */
static inline bool add_to_filter(filter *seen, const uint32_t *words)
{
    const uint32_t of_member = (uint16_t)words[0] == SpvOpMemberDecorate;
    const uint32_t decoration = decoration_in(words), member = words[2] * of_member;
    uint64_t *row = &seen->bits[(words[1] + 7 * member) % VKR_COUNT_OF(seen->bits)];
    const uint64_t before = *row;
    *row |= UINT64_C(1) << (decoration + member) % 64;
    return *row == before;
}

/* Whether `words` may repeat a decoration in the chain. */
static bool may_repeat(const vkr_ir *ir, const uint32_t *words, vkr_id chain)
{
    enum {
        MAX_STEPS = 64
    };
    const bool of_member = (uint16_t)words[0] == SpvOpMemberDecorate;
    /* The names come last. */
    for (int step = 0; vkr_op(ir, chain) > SpvOpMemberName; chain = ir->notes[chain]) {
        const uint32_t *other = vkr_words(ir, chain);
        if (++step == MAX_STEPS ||
            (other[0] == words[0] && other[2] == words[2] && (!of_member || other[3] == words[3])))
            return true;
    }
    return false;
}

/* Returns its target. */
VKR_OUT_OF_LINE static vkr_id renumber_note(vkr_parser *p, vkr_id note)
{
    const vkr_id target = vkr_id_of_number(&p->map, vkr_words(p->ir, note)[1]);
    if (target && !p->position[note])
        return target;
    p->ir->decorations.take_ids |= p->ir->insts[note].id_mask > VKR_FIRST_WORD;
    p->position[note] = p->ir->insts[note].id_mask;
    vkr_renumber_pending(p, note, (vkr_scope){0});
    return vkr_words(p->ir, note)[1];
}

/* Returns whether a decoration may be repeated. */
static VKR_INLINE bool link_section(vkr_parser *p, vkr_section section, bool renumbers)
{
    vkr_ir *ir = p->ir;
    const vkr_list list = ir->sections[section];
    /* With a sparse map, every note takes the slow way. */
    const uint32_t *entries = p->map.entries, bound = entries ? p->map.bound : 0;
    const uint32_t *position = p->position;
    const vkr_inst *insts = ir->insts;
    vkr_id *notes = ir->notes;
    filter seen = {0};
    bool in_doubt = false;
    uint64_t kinds = 0;
    unsigned target_flags = 0;
    for (uint32_t i = list.count; i-- > 0;) {
        const vkr_id note = list.items[i];
        uint32_t *words = (uint32_t *)insts[note].words;
        vkr_id target = words[1];
        if (renumbers) {
            target = target < bound ? entries[target] & VKR_ID_BITS : 0;
            if (VKR_UNLIKELY(!target || position[note]))
                target = renumber_note(p, note);
            words[1] = target;
        }
        const vkr_id chain = notes[target];
        if (section == VKR_DECORATIONS) {
            kinds |= UINT64_C(1) << decoration_in(words) % 64;
            target_flags |= insts[target].flags;
            if (VKR_UNLIKELY(add_to_filter(&seen, words)) && !in_doubt)
                in_doubt = may_repeat(ir, words, chain);
        }
        notes[note] = chain;
        notes[target] = note;
    }
    ir->decorations.kinds |= kinds;
    ir->decorations.target_flags |= target_flags;
    return in_doubt;
}

VKR_RARE static void link_again(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    drop_repeats(ir);
    memset(ir->notes, 0, ir->count * sizeof *ir->notes);
    link_section(p, VKR_NAMES, false);
    link_section(p, VKR_DECORATIONS, false);
}

void vkr_link_notes(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    /* The landmarks have served, and their list has room for every ID. */
    ir->notes = memset(p->landmarks, 0, ir->count * sizeof *ir->notes);
    link_section(p, VKR_NAMES, true);
    if (link_section(p, VKR_DECORATIONS, true))
        link_again(p);
    if (p->group_uses.count) {
        expand_groups(p);
        link_again(p);
    }
}
