/* The one walk that touches every instruction. It renumbers each operand that is plainly defined
 * and in scope, which is nearly all, and leaves the others to renumber.c. */
#include "module/operands.h"
#include "module/parser.h"

typedef struct cursor {
    uint32_t *words;
    vkr_id id;
    vkr_id end_of_room; /* in the arrays that the scan fills */
    vkr_id *landmark;
    uint32_t lowest; /* no entry below it is in scope */
} cursor;

/* The commonest masks. Spelling these out beats stepping through the bits. */
enum {
    TYPE_AND_ONE = 0xa,
    TYPE_AND_TWO = 0x1a,
};

/* These are constants wherever speed matters. */
typedef struct context {
    bool in_code, is_sparse;
} context;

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

static void move_to_capacity(vkr_parser *p, cursor *at, uint32_t capacity)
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

static bool has_more(const vkr_parser *p, const cursor *at)
{
    return at->words < p->words + p->ir->input_words;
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

static inline uint32_t tag_of(unsigned flags, bool in_code)
{
    return in_code ? VKR_TAG_LOCAL : flags & VKR_TYPE ? VKR_TAG_TYPE : VKR_TAG_GLOBAL;
}

static inline void pass_landmark(vkr_parser *p, cursor *at, uint32_t op, uint32_t pending)
{
    p->position[at->id] = pending;
    *at->landmark++ = at->id;
    if (op == SpvOpFunction) {
        at->lowest = VKR_TAG_LOCAL | at->id;
        p->function_capacity++;
    } else if (op == SpvOpFunctionEnd) {
        at->lowest = VKR_TAG_GLOBAL;
    }
}

/* Any instruction. It becomes a landmark, with all its operands pending. */
VKR_OUT_OF_LINE static bool scan_slowly(vkr_parser *p, cursor *at, bool in_code)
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
    else if (!vkr_decode(p, id, 1))
        return false;
    if (info->flags & VKR_HAS_RESULT) {
        uint32_t result = words[1 + (info->flags & VKR_HAS_TYPE)];
        if (result == 0 || result >= p->map.bound)
            VKR_INVALID(p, id, "its result is outside the ID bound %u", p->map.bound);
        uint32_t *entry = vkr_claim_entry(p->ir->arena, &p->map, result);
        if (*entry)
            VKR_INVALID(p, id, "duplicate ID: its result is already defined");
        *entry = tag_of(info->flags, in_code) | id;
    }
    pass_landmark(p, at, info->op, inst->id_mask);
    at->words += length;
    at->id++;
    return true;
}

static VKR_INLINE bool renumber(const vkr_number_map *map, context in, uint32_t *word,
                                uint32_t lowest)
{
    if (VKR_UNLIKELY(*word >= map->bound))
        return false;
    uint32_t entry = *vkr_entry_at(map, *word, in.is_sparse);
    if (VKR_UNLIKELY(entry < lowest))
        return false;
    *word = entry & VKR_ID_BITS;
    return true;
}

/* Returns the mask of those that are still pending. */
static VKR_INLINE uint32_t renumber_operands(const vkr_number_map *map, context in, uint32_t *words,
                                             uint32_t mask, uint32_t lowest)
{
    while (mask && renumber(map, in, &words[vkr_lowest_bit(mask)], lowest))
        mask &= mask - 1;
    return mask;
}

/* The same, for an instruction whose type is done. */
static VKR_INLINE uint32_t renumber_after_type(const vkr_number_map *map, context in,
                                               uint32_t *words, uint32_t mask, uint32_t lowest)
{
    if (mask != TYPE_AND_ONE && mask != TYPE_AND_TWO)
        return renumber_operands(map, in, words, mask - VKR_FIRST_WORD, lowest);
    if (!renumber(map, in, &words[3], lowest))
        return mask - VKR_FIRST_WORD;
    return mask == TYPE_AND_TWO && !renumber(map, in, &words[4], lowest) ? 1u << 4 : 0;
}

/* NULL if the result needs a closer look. */
static VKR_INLINE uint32_t *free_entry(const vkr_number_map *map, context in, uint32_t result)
{
    if (VKR_UNLIKELY(result >= map->bound))
        return NULL;
    uint32_t *entry = vkr_entry_at(map, result, in.is_sparse);
    return VKR_UNLIKELY(*entry) ? NULL : entry;
}

/* Stops where `section` ends, or at what needs scan_slowly. It makes no call, so that its state
 * stays in registers. */
static VKR_INLINE void scan_quickly(vkr_parser *p, cursor *start, vkr_section section, context in)
{
    const vkr_number_map map = p->map;
    const unsigned landmark = in.in_code ? VKR_LANDMARK_IN_CODE : VKR_LANDMARK_OUTSIDE;
    cursor at = *start;
    for (vkr_inst *inst = &p->ir->insts[at.id]; at.id < at.end_of_room; at.id++, inst++) {
        uint32_t *words = at.words, length = words[0] >> SpvWordCountShift;
        const vkr_op_info *info = vkr_op_lookup(words[0] & SpvOpCodeMask);
        if ((!in.in_code && info->section != section) || !vkr_is_plain(info, words, length))
            break;
        uint32_t pending = vkr_plain_mask(info, length), *entry = NULL;
        start_instruction(inst, words, info, pending);
        const uint32_t lowest = in.in_code ? at.lowest : VKR_TAG_GLOBAL;
        if (info->flags & VKR_HAS_TYPE) {
            entry = free_entry(&map, in, words[2]);
            if (!entry || !renumber(&map, in, &words[1], VKR_TAG_TYPE))
                break;
            pending = renumber_after_type(&map, in, words, pending, lowest);
            *entry = tag_of(0, in.in_code) | at.id;
        } else if (info->flags & VKR_HAS_RESULT) {
            entry = free_entry(&map, in, words[1]);
            if (!entry)
                break;
            pending = renumber_operands(&map, in, words, pending, lowest);
            *entry = tag_of(info->flags, in.in_code) | at.id;
        } else {
            pending = renumber_operands(&map, in, words, pending, lowest);
        }
        if (pending || (info->landmark & landmark))
            pass_landmark(p, &at, in.in_code ? info->op : SpvOpNop, pending);
        at.words += length;
    }
    *start = at;
}

/* Takes a run of the opcode `plain` and the next, which is the same for a member. A note's target
 * comes later, and is left to vkr_link_notes. */
static VKR_INLINE void scan_notes(vkr_parser *p, cursor *at, SpvOp plain)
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

static VKR_INLINE void scan_section(vkr_parser *p, cursor *at, vkr_section section)
{
    if (section == VKR_NAMES)
        scan_notes(p, at, SpvOpName);
    else if (section == VKR_DECORATIONS)
        scan_notes(p, at, SpvOpDecorate);
    else if (p->map.entries)
        scan_quickly(p, at, section, (context){.in_code = false});
    else
        scan_quickly(p, at, section, (context){.is_sparse = true});
}

VKR_OUT_OF_LINE static void scan_code(vkr_parser *p, cursor *at)
{
    if (p->map.entries)
        scan_quickly(p, at, VKR_BODY, (context){.in_code = true});
    else
        scan_quickly(p, at, VKR_BODY, (context){.in_code = true, .is_sparse = true});
}

static vkr_section section_at(const vkr_parser *p, const cursor *at)
{
    return has_more(p, at) ? vkr_op_lookup(at->words[0] & SpvOpCodeMask)->section : VKR_BODY;
}

/* `runs` has the first ID of each. A section is nearly always one run, and then needs no list of
 * its own. */
static void fill_sections(vkr_ir *ir, const vkr_list *runs, vkr_id end)
{
    vkr_id *ids = VKR_NEW_RAW(ir->arena, vkr_id, end + VKR_SEQUENCE_SLACK);
    vkr_write_sequence(ids, 0, end);
    for (uint32_t run = 0; run < runs->count; run++) {
        vkr_id first = runs->items[run], next = run + 1 < runs->count ? runs->items[run + 1] : end;
        vkr_section section = vkr_op_lookup(vkr_op(ir, first))->section;
        if (section == VKR_NO_SECTION)
            continue;
        vkr_list *list = &ir->sections[section];
        if (!list->count)
            *list = (vkr_list){ids + first, next - first, next - first};
        else
            for (vkr_id id = first; id < next; id++)
                vkr_list_push(ir->arena, list, id);
    }
}

static bool scan_declarations(vkr_parser *p, cursor *at)
{
    vkr_list runs = {0};
    for (vkr_section section = section_at(p, at), next; section != VKR_BODY; section = next) {
        vkr_list_push(p->ir->arena, &runs, at->id);
        for (;;) {
            if (section != VKR_NO_SECTION)
                scan_section(p, at, section);
            if ((next = section_at(p, at)) != section)
                break;
            if (!scan_slowly(p, at, false))
                return false;
        }
    }
    fill_sections(p->ir, &runs, at->id);
    return true;
}

static bool scan_all(vkr_parser *p, cursor *at)
{
    if (!scan_declarations(p, at))
        return false;
    p->first_function = at->id;
    const size_t declaring_landmarks = (size_t)(at->landmark - p->landmarks);
    while (scan_code(p, at), has_more(p, at))
        if (!scan_slowly(p, at, true))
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
    cursor at = {.words = p->words + VKR_HEADER_WORDS, .lowest = VKR_TAG_GLOBAL};
    move_to_capacity(p, &at, guess_capacity(ir));
    ir->insts[at.id++] = vkr_nothing;
    p->map = vkr_make_number_map(ir->arena, p->words[VKR_BOUND_WORD], ir->input_words);
    ir->parsed_count = UINT32_MAX; /* so that a message finds its offset */
    const bool is_known = scan_all(p, &at);
    ir->count = ir->parsed_count = is_known ? at.id : count_instructions(p);
    if (ir->capacity > vkr_roomy_capacity(ir->count))
        ir->capacity = vkr_roomy_capacity(ir->count);
    return is_known;
}
