/* The one walk that touches every instruction. It renumbers each operand that is plainly defined
 * and in scope, which is nearly all, and leaves the others to renumber.c. */
#include "module/scan.h"

#include "module/operands.h"

static _Noreturn void refuse_length(const vkr_parser *p, const uint32_t *words)
{
    uint32_t offset = (uint32_t)(words - p->words), left = p->ir->input_words - offset;
    uint32_t length = words[0] >> SpvWordCountShift;
    const char *name = vkr_op_name(words[0] & SpvOpCodeMask);
    if (length == 0)
        vkr_fail(p->ir->arena, VKREFIT_ERROR_INVALID_MODULE, offset, "%s has a word count of 0",
                 name);
    vkr_fail(p->ir->arena, VKREFIT_ERROR_INVALID_MODULE, offset,
             "truncated: %s has a word count of %u, but only %u words are left", name, length,
             left);
}

/* With ID 0. Refuses a module that does not end with the end of an instruction. */
static uint32_t count_instructions(const vkr_parser *p)
{
    const uint32_t *words = p->words;
    const size_t end = p->ir->input_words;
    size_t at = VKR_HEADER_WORDS, length = 1;
    uint32_t count = 1;
    for (; at < end && (length = words[at] >> SpvWordCountShift); at += length)
        count++;
    if (at != end)
        refuse_length(p, words + at - length);
    return count;
}

/* A walk just to count the instructions would wait for each word count in turn. So the scan starts
 * with room for as many as most modules of that size have, up to a modest number. */
static uint32_t guess_capacity(const vkr_ir *ir)
{
    enum {
        MOST = 1 << 15
    };
    return vkr_roomy_capacity(ir->input_words / 4 < MOST ? ir->input_words / 4 : MOST);
}

static void move_to_capacity(vkr_parser *p, vkr_cursor *at, uint32_t capacity)
{
    vkr_ir *ir = p->ir;
    const uint32_t landmarks = at->id ? (uint32_t)(at->landmark - p->landmarks) : 0;
    ir->insts = vkr_duplicate(ir->arena, ir->insts, at->id, capacity, sizeof *ir->insts);
    ir->position = p->position =
        vkr_duplicate(ir->arena, p->position, at->id, capacity, sizeof *p->position);
    memset(p->position + at->id, 0, (capacity - at->id) * sizeof *p->position);
    p->landmarks = vkr_duplicate(ir->arena, p->landmarks, landmarks, capacity, sizeof(vkr_id));
    at->landmark = p->landmarks + landmarks;
    ir->capacity = at->end_of_room = capacity;
}

static bool has_more(const vkr_parser *p, const vkr_cursor *at)
{
    return at->words < p->words + p->ir->input_words;
}

static SpvOp next_op(const vkr_cursor *at)
{
    return at->words[0] & SpvOpCodeMask;
}

bool vkr_decode(vkr_parser *p, vkr_id id, uint32_t case_words)
{
    vkr_inst *inst = &p->ir->insts[id];
    uint32_t length = vkr_word_count(p->ir, id);
    if (length > 32)
        inst->words = vkr_duplicate(p->ir->arena, inst->words, length,
                                    length + vkr_extra_masks(length), sizeof(uint32_t));
    switch (vkr_decode_operands((uint32_t *)inst->words, case_words, &inst->id_mask)) {
    case VKR_DECODED:
        return true;
    case VKR_TOO_FEW_WORDS:
        VKR_INVALID(p, id, "wrong word count: too few operands");
    case VKR_TOO_MANY_WORDS:
        VKR_INVALID(p, id, "wrong word count: too many operands");
    case VKR_UNTERMINATED_STRING:
        VKR_INVALID(p, id, "a string is not terminated");
    default:
        return vkr_give_up(p, "it has a new kind of operand in opcode", inst->op);
    }
}

static inline void start_instruction(vkr_inst *inst, const uint32_t *words, const vkr_op_info *info,
                                     uint32_t id_mask)
{
    inst->words = words;
    inst->id_mask = id_mask;
    inst->op_and_flags = info->op_and_flags;
}

/* Nearly every module has one. Its IDs are the function, and all that follows the name. */
static bool is_entry_point_main(const uint32_t *words, uint32_t length)
{
    return (words[0] & SpvOpCodeMask) == SpvOpEntryPoint && length >= 5 && length <= 32 &&
           memcmp(&words[3], "main", sizeof "main") == 0;
}

/* Any instruction. It becomes a landmark, with all its operands pending. */
VKR_OUT_OF_LINE static bool scan_slowly(vkr_parser *p, vkr_cursor *at, bool in_code)
{
    vkr_id id = at->id;
    const uint32_t *words = at->words, length = words[0] >> SpvWordCountShift;
    if (length == 0 || length > (size_t)(p->words + p->ir->input_words - words))
        refuse_length(p, words);
    if (id == at->end_of_room)
        move_to_capacity(p, at, vkr_roomy_capacity(count_instructions(p)));
    const vkr_op_info *info = vkr_op_lookup(words[0] & SpvOpCodeMask);
    vkr_inst *inst = &p->ir->insts[id];
    start_instruction(inst, words, info, 0);
    if (!info->min_words)
        return vkr_give_up(p, "it has an instruction with opcode", words[0] & SpvOpCodeMask);
    if (vkr_is_plain(info, words, length))
        inst->id_mask = vkr_plain_mask(info, length);
    else if (inst->op == SpvOpSwitch && length >= info->min_words)
        inst->id_mask = vkr_plain_mask(info, info->min_words); /* the cases come later */
    else if (is_entry_point_main(words, length))
        inst->id_mask = 1u << 2 | ((uint32_t)vkr_low_mask(length) & ~0u << 5);
    else if (!vkr_decode(p, id, 1))
        return false;
    if (info->flags & VKR_HAS_RESULT) {
        uint32_t result = words[1 + (info->flags & VKR_HAS_TYPE)];
        if (result == 0 || result >= p->map.bound)
            VKR_INVALID(p, id, "its result is outside the ID bound %u", p->map.bound);
        uint32_t *entry = vkr_claim_entry(p->ir->arena, &p->map, result);
        if (*entry)
            VKR_INVALID(p, id, "duplicate ID: its result is already defined");
        *entry = id | (in_code                  ? VKR_TAG_LOCAL
                       : info->flags & VKR_TYPE ? VKR_TAG_TYPE
                                                : VKR_TAG_GLOBAL);
    }
    p->position[id] = inst->id_mask;
    *at->landmark++ = id;
    at->words += length;
    at->id++;
    return true;
}

/* Takes a run of the opcode `plain` and the next, which is the same for a member. A note's target
 * comes later, and is left to vkr_link_notes. */
static VKR_INLINE void scan_notes(vkr_parser *p, vkr_cursor *at, SpvOp plain)
{
    const vkr_op_info *first = vkr_op_lookup(plain);
    const vkr_enum *decorations =
        &vkr_enums[vkr_op_lookup(SpvOpDecorate)->tail - VKR_TAIL_FIRST_ENUM];
    uint32_t *words = at->words;
    vkr_inst *insts = p->ir->insts, *inst = insts + at->id;
    for (const vkr_inst *end = insts + at->end_of_room; inst < end; inst++) {
        uint32_t length = words[0] >> SpvWordCountShift;
        uint32_t member_words = (words[0] & SpvOpCodeMask) - plain, tail = 2 + member_words;
        if (member_words > 1 || length <= tail || length > 32)
            break;
        if (plain == SpvOpName ? words[length - 1] >> 24 != 0
                               : !vkr_is_plain_enum(decorations, words[tail], length - tail))
            break;
        start_instruction(inst, words, first + member_words, VKR_FIRST_WORD);
        words += length;
    }
    at->words = words;
    at->id = (vkr_id)(inst - insts);
}

/* A section is nearly always one run of IDs, and then needs no list of its own. */
static void fill_sections(vkr_ir *ir, const vkr_cursor *at)
{
    if (at->is_out_of_order) {
        for (vkr_id id = 1; id < at->id; id++) {
            const vkr_section section = vkr_op_lookup(vkr_op(ir, id))->section;
            if (section != VKR_NO_SECTION)
                vkr_list_push(ir->arena, &ir->sections[section], id);
        }
        return;
    }
    vkr_id *ids = VKR_NEW_RAW(ir->arena, vkr_id, at->id + VKR_SEQUENCE_SLACK);
    vkr_write_sequence(ids, 0, at->id);
    for (vkr_id section = 0, first = 1; section < VKR_BODY; section++) {
        const vkr_id end = at->section_ends[section] > first ? at->section_ends[section] : first;
        ir->sections[section] = (vkr_list){ids + first, end - first, end - first};
        first = end;
    }
}

static bool scan_declarations(vkr_parser *p, vkr_cursor *at)
{
    while (has_more(p, at)) {
        const vkr_section section = vkr_op_lookup(next_op(at))->section;
        const vkr_id first = at->id;
        if (section == VKR_BODY)
            break;
        at->is_out_of_order |= section < at->section;
        at->section = section;
        if (section == VKR_NAMES)
            scan_notes(p, at, SpvOpName);
        else if (section == VKR_DECORATIONS)
            scan_notes(p, at, SpvOpDecorate);
        else if (section != VKR_ENTRY_POINTS)
            vkr_batch_declarations(p, at);
        if (at->id == first && !scan_slowly(p, at, false))
            return false;
        at->section_ends[at->section] = at->id;
    }
    vkr_finish_batch(p, at);
    fill_sections(p->ir, at);
    return true;
}

/* What stands between functions is rare, and goes the slow way, so no batch runs into the next. */
static bool scan_functions(vkr_parser *p, vkr_cursor *at)
{
    while (has_more(p, at)) {
        if (at->lowest == VKR_TAG_GLOBAL && next_op(at) == SpvOpFunction) {
            at->lowest = VKR_TAG_LOCAL | at->id;
            p->function_capacity++;
        }
        if (at->lowest != VKR_TAG_GLOBAL)
            vkr_batch_code(p, at);
        if (!has_more(p, at))
            break;
        if (next_op(at) == SpvOpFunctionEnd) {
            vkr_finish_batch(p, at);
            at->lowest = VKR_TAG_GLOBAL;
        }
        if (!scan_slowly(p, at, true))
            return false;
    }
    if (at->batch.count)
        vkr_finish_batch(p, at);
    return true;
}

static bool scan_all(vkr_parser *p, vkr_cursor *at)
{
    if (!scan_declarations(p, at))
        return false;
    p->first_function = at->id;
    const size_t declaring_landmarks = (size_t)(at->landmark - p->landmarks);
    if (!scan_functions(p, at))
        return false;
    /* The last landmark needs room too. Counting also refuses what ran into the padding. */
    if (at->id == at->end_of_room || at->words != p->words + p->ir->input_words)
        move_to_capacity(p, at, vkr_roomy_capacity(count_instructions(p)));
    p->code_landmarks = p->landmarks + declaring_landmarks;
    *at->landmark = at->id;
    return true;
}

bool vkr_scan(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    vkr_cursor at; /* its batch is too large to clear */
    memset(&at, 0, offsetof(vkr_cursor, batch.places));
    at.batch.words = at.words = p->words + VKR_HEADER_WORDS;
    at.lowest = VKR_TAG_GLOBAL;
    move_to_capacity(p, &at, guess_capacity(ir));
    ir->insts[0] = vkr_nothing;
    at.batch.first = at.id = 1;
    vkr_start_number_map(ir->arena, &p->map, p->words[VKR_BOUND_WORD], ir->input_words);
    ir->parsed_count = UINT32_MAX; /* so that a message finds its offset */
    const bool is_known = scan_all(p, &at);
    ir->count = ir->parsed_count = is_known ? at.id : count_instructions(p);
    if (ir->capacity > vkr_roomy_capacity(ir->count))
        ir->capacity = vkr_roomy_capacity(ir->count);
    return is_known;
}
