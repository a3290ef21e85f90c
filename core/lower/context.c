#include "lower/context.h"

#include "module/code.h"

enum {
    SPIRV_1_5 = 0x10500
};

_Noreturn void vkrl_invalid(const vkrl_context *c, const char *why)
{
    vkr_fail_at(c->source, c->at, VKREFIT_ERROR_INVALID_MODULE, "%s", why);
}

_Noreturn void vkrl_unsupported(const vkrl_context *c, const char *why)
{
    vkr_fail_at(c->source, c->at, VKREFIT_ERROR_UNSUPPORTED, "cannot emulate %s", why);
}

vkr_id vkrl_operand(const vkrl_context *c, vkr_id id, uint32_t word)
{
    vkr_id operand = vkr_operand(c->source, id, word);
    if (!operand)
        vkrl_invalid(c, "an operand is missing");
    return operand;
}

bool vkrl_is_from_set(const vkrl_context *c, vkr_id id, const char *name)
{
    vkr_id import = vkr_operand(c->source, id, 3);
    return vkr_op(c->source, id) == SpvOpExtInst &&
           vkr_op(c->source, import) == SpvOpExtInstImport &&
           strcmp(vkr_string(c->source, import, 2), name) == 0;
}

vkr_id vkrl_add_string(vkrl_context *c, vkr_section section, SpvOp op, const char *text)
{
    size_t length = strlen(text);
    uint32_t count = (uint32_t)(length / sizeof(uint32_t) + 1);
    uint32_t *words = VKR_NEW(c->arena, uint32_t, count);
    memcpy(words, text, length + 1);
    return vkr_add(c->out, section, op, 0, words, count);
}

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

bool vkrl_try_pointer_bitcasts(vkrl_context *c)
{
    static const char name[] = "SPV_KHR_physical_storage_buffer";
    if (c->source->version >= SPIRV_1_5 || c->allows_pointer_bitcasts)
        return true;
    vkr_spend_words(c->out, c->out->sections[VKR_EXTENSIONS].count);
    VKR_EACH_ID (id, c->out->sections[VKR_EXTENSIONS])
        c->allows_pointer_bitcasts |= strcmp(vkr_string(c->out, id, 1), name) == 0;
    if (!c->allows_pointer_bitcasts &&
        (c->options->target->abilities & VKREFIT_HAS_KHR_ADDRESSES)) {
        vkrl_add_string(c, VKR_EXTENSIONS, SpvOpExtension, name);
        c->allows_pointer_bitcasts = true;
    }
    return c->allows_pointer_bitcasts;
}

/* The older EXT extension cannot reach an address without 64-bit integers. */
void vkrl_allow_pointer_bitcasts(vkrl_context *c)
{
    if (!vkrl_try_pointer_bitcasts(c))
        vkrl_unsupported(c, "an address as an integer, unless the device is known to have "
                            "SPV_KHR_physical_storage_buffer");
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

vkr_id vkrl_u32(vkrl_context *c, uint32_t value)
{
    return vkr_constant(c->out, c->uint_type, value);
}

vkr_id vkrl_bits_constant(vkrl_context *c, uint64_t value)
{
    vkr_id low = vkrl_u32(c, (uint32_t)value);
    return vkrl_pair(c, low, vkrl_u32(c, (uint32_t)(value >> 32)));
}

vkr_id vkrl_vector_type(vkrl_context *c, vkr_id component, uint32_t count)
{
    return count == 1 ? component : vkr_type_vector(c->out, component, count);
}

vkr_id vkrl_construct(vkrl_context *c, vkr_id type, const vkr_id *parts, uint32_t count)
{
    return vkr_construct(c->out, type, parts, count);
}

vkr_id vkrl_pair(vkrl_context *c, vkr_id low, vkr_id high)
{
    return vkrl_construct(c, c->bits_type, VKR_WORDS(low, high));
}

vkr_id vkrl_word(vkrl_context *c, vkr_id bits, uint32_t index)
{
    if (vkr_op(c->out, bits) == SpvOpConstantComposite)
        return vkr_operand(c->out, bits, 3 + index);
    return VKRL_EMIT(c, SpvOpCompositeExtract, c->uint_type, bits, index);
}

vkr_id vkrl_bitcast(vkrl_context *c, vkr_id type, vkr_id value)
{
    return vkr_bitcast(c->out, type, value);
}

vkr_id vkrl_select(vkrl_context *c, vkr_id condition, vkr_id if_true, vkr_id if_false)
{
    return vkr_select(c->out, condition, if_true, if_false);
}

vkr_id vkrl_equals(vkrl_context *c, vkr_id integer, uint32_t value)
{
    vkr_id type = vkr_type_of(c->out, integer);
    if (vkr_op(c->out, type) != SpvOpTypeInt)
        vkrl_invalid(c, "an index is not an integer");
    return VKRL_EMIT(c, SpvOpIEqual, c->bool_type, integer, vkr_constant(c->out, type, value));
}

vkr_id vkrl_same_bits(vkrl_context *c, vkr_id a, vkr_id b)
{
    vkr_id words = VKRL_EMIT(c, SpvOpIEqual, vkrl_vector_type(c, c->bool_type, 2), a, b);
    return VKRL_EMIT(c, SpvOpAll, c->bool_type, words);
}

vkr_id vkrl_temporary(vkrl_context *c, vkr_id type)
{
    return vkr_local_variable(c->out, &c->temporaries, type);
}

void vkrl_begin_block(vkrl_context *c, vkr_id label)
{
    vkr_begin_block(c->out, label);
    c->label = label;
}

static void continue_in(vkrl_context *c, vkr_id label)
{
    VKRL_EMIT(c, SpvOpBranch, 0, label);
    vkrl_begin_block(c, label);
}

/* A loop's merge instruction must stay in the block that the back edge leads to. */
static void leave_loop_header(vkrl_context *c)
{
    if (!c->loop_merge)
        return;
    uint32_t count = vkr_word_count(c->source, c->loop_merge) - 1;
    uint32_t *operands = vkr_duplicate(c->arena, vkr_words(c->source, c->loop_merge) + 1, count,
                                       count, sizeof *operands);
    vkr_id rest = vkr_reserve(c->out);
    operands[0] = c->entries[operands[0]].output;
    operands[1] = c->entries[operands[1]].output;
    if (operands[1] == c->label)
        operands[1] = rest;
    vkr_add(c->out, VKR_BODY, SpvOpLoopMerge, 0, operands, count);
    c->loop_merge = 0;
    continue_in(c, rest);
}

vkrl_loop vkrl_begin_loop(vkrl_context *c, vkr_id count)
{
    leave_loop_header(c);
    vkr_id entry = c->label;
    vkrl_loop loop = {.count = count};
    loop.next = vkr_reserve(c->out);
    loop.header = vkr_reserve(c->out);
    loop.continue_target = vkr_reserve(c->out);
    loop.merge = vkr_reserve(c->out);
    continue_in(c, loop.header);
    loop.index =
        VKRL_EMIT(c, SpvOpPhi, c->uint_type, c->zero, entry, loop.next, loop.continue_target);
    VKRL_EMIT(c, SpvOpLoopMerge, 0, loop.merge, loop.continue_target, SpvLoopControlDontUnrollMask);
    continue_in(c, vkr_reserve(c->out));
    return loop;
}

void vkrl_end_loop(vkrl_context *c, const vkrl_loop *loop)
{
    continue_in(c, loop->continue_target);
    vkr_define(c->out, loop->next, SpvOpIAdd, c->uint_type, VKR_WORDS(loop->index, c->one));
    vkr_append(c->out, VKR_BODY, loop->next);
    vkr_id has_more = VKRL_EMIT(c, SpvOpULessThan, c->bool_type, loop->next, loop->count);
    VKRL_EMIT(c, SpvOpBranchConditional, 0, has_more, loop->header, loop->merge);
    vkrl_begin_block(c, loop->merge);
}

vkr_id vkrl_begin_if(vkrl_context *c, vkr_id condition)
{
    if (!condition)
        return 0;
    leave_loop_header(c);
    vkr_id body = vkr_reserve(c->out);
    vkr_id merge = vkr_reserve(c->out);
    VKRL_EMIT(c, SpvOpSelectionMerge, 0, merge, SpvSelectionControlMaskNone);
    VKRL_EMIT(c, SpvOpBranchConditional, 0, condition, body, merge);
    vkrl_begin_block(c, body);
    return merge;
}

void vkrl_end_if(vkrl_context *c, vkr_id merge)
{
    if (merge)
        continue_in(c, merge);
}
