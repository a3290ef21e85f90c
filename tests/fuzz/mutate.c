#include "mutate.h"

#include <spirv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    BOUND_WORD = 3,
    MOST_INSTRUCTIONS = 1 << 14,
    LONGEST_COPY = 256,
    TRIES = 64,
};

typedef struct subject {
    uint32_t *words;
    size_t count, capacity;
    unsigned random;
    uint32_t starts[MOST_INSTRUCTIONS + 1];
    size_t instructions;
} subject;

static uint32_t below(subject *s, size_t limit)
{
    return (uint32_t)((size_t)rand_r(&s->random) % limit);
}

static uint32_t length_of(const uint32_t *at)
{
    return *at >> SpvWordCountShift;
}

static uint32_t op_of(const uint32_t *at)
{
    return *at & SpvOpCodeMask;
}

static void index_instructions(subject *s)
{
    size_t at = HEADER_WORDS;
    for (s->instructions = 0; at < s->count && s->instructions < MOST_INSTRUCTIONS;) {
        uint32_t length = length_of(s->words + at);
        if (!length || length > s->count - at)
            break;
        s->starts[s->instructions++] = (uint32_t)at;
        at += length;
    }
    s->starts[s->instructions] = (uint32_t)at;
}

static uint32_t *any_instruction(subject *s)
{
    return s->words + s->starts[below(s, s->instructions)];
}

static uint32_t *any_with_op(subject *s, uint32_t first, uint32_t last)
{
    for (int i = 0; i < TRIES; i++) {
        uint32_t *at = any_instruction(s);
        if (op_of(at) >= first && op_of(at) <= last)
            return at;
    }
    return any_instruction(s);
}

/* Mostly a late one, as the first two are often the type and the result. */
static uint32_t *any_operand(subject *s, uint32_t *at)
{
    uint32_t length = length_of(at);
    if (length > 3 && below(s, 4))
        return at + 3 + below(s, length - 3);
    return length > 1 ? at + 1 + below(s, length - 1) : &s->words[BOUND_WORD];
}

static bool splice(subject *s, uint32_t *at, size_t removed, const uint32_t *added, size_t count)
{
    if (s->count - removed + count > s->capacity)
        return false;
    memmove(at + count, at + removed, (size_t)(s->words + s->count - at - removed) * sizeof *at);
    if (count)
        memcpy(at, added, count * sizeof *at);
    s->count += count - removed;
    return true;
}

static void choose_options(subject *s)
{
    s->words[OPTIONS_WORD] ^= below(s, 2) ? 1u << below(s, 32) : below(s, RAND_MAX);
}

static void use_any_id(subject *s)
{
    *any_operand(s, any_instruction(s)) = below(s, (size_t)s->words[BOUND_WORD] + 1);
}

/* Takes an earlier result with the operand's type, or an earlier type or label of its kind. */
static void use_similar_id(subject *s)
{
    uint32_t user = below(s, s->instructions);
    uint32_t *operand = any_operand(s, s->words + s->starts[user]);
    for (size_t i = 0; user && i < s->instructions; i++) {
        const uint32_t *old = s->words + s->starts[i];
        uint32_t op = op_of(old);
        bool untyped = op == SpvOpLabel || (op >= SpvOpTypeVoid && op <= SpvOpTypeFunction);
        uint32_t result = untyped ? 1 : 2;
        if (op == SpvOpDecorate || length_of(old) <= result || old[result] != *operand)
            continue;
        for (int try = 0; try < TRIES; try++) {
            const uint32_t *new = s->words + s->starts[below(s, untyped ? s->instructions : user)];
            if (length_of(new) > result && (untyped ? op_of(new) == op : new[1] == old[1])) {
                *operand = new[result];
                return;
            }
        }
    }
}

static void use_hard_number(subject *s)
{
    static const uint32_t hard[] = {0,  1,   2,      3,       4,         8,          16,  31, 32,
                                    64, 255, 0xffff, 0x10000, INT32_MAX, 0x80000000, ~7u, ~0u};
    uint32_t *at = below(s, 2)   ? any_instruction(s)
                   : below(s, 2) ? any_with_op(s, SpvOpConstant, SpvOpSpecConstantOp)
                                 : any_with_op(s, SpvOpDecorate, SpvOpMemberDecorate);
    at[length_of(at) - 1] = hard[below(s, sizeof hard / sizeof *hard)];
}

static void nudge_operand(subject *s)
{
    *any_operand(s, any_instruction(s)) += below(s, 9) - 4;
}

/* Related opcodes have neighbouring numbers. */
static void change_opcode(subject *s)
{
    uint32_t *at = any_instruction(s);
    uint32_t op = below(s, 4) ? op_of(at) + below(s, 13) - 6 : below(s, SpvOpPtrDiff + 1);
    *at = length_of(at) << SpvWordCountShift | (op & SpvOpCodeMask);
}

/* Gives a number type and its constants the other of the widths 32 and 64. */
static void change_width(subject *s)
{
    uint32_t *type = any_with_op(s, SpvOpTypeInt, SpvOpTypeFloat);
    if (length_of(type) < 3 || type[2] != 32 || op_of(type) > SpvOpTypeFloat)
        return;
    uint32_t id = type[1];
    uint32_t capability[] = {2 << SpvWordCountShift | SpvOpCapability, op_of(type) == SpvOpTypeInt
                                                                           ? SpvCapabilityInt64
                                                                           : SpvCapabilityFloat64};
    type[2] = 64;
    for (size_t i = s->instructions; i--;) {
        uint32_t *at = s->words + s->starts[i];
        bool is_number = op_of(at) == SpvOpConstant || op_of(at) == SpvOpSpecConstant;
        if (is_number && length_of(at) == 4 && at[1] == id &&
            splice(s, at + 4, 0, &(uint32_t){0}, 1))
            *at += 1 << SpvWordCountShift;
    }
    splice(s, s->words + HEADER_WORDS, 0, capability, 2);
}

static void resize_instruction(subject *s)
{
    uint32_t *at = any_instruction(s);
    uint32_t length = length_of(at), step = 1 + below(s, 2);
    uint32_t added[] = {*any_operand(s, at), *any_operand(s, any_instruction(s))};
    if (length > step && below(s, 2)) {
        splice(s, at + length - step, step, NULL, 0);
        *at -= step << SpvWordCountShift;
    } else if (splice(s, at + length, 0, added, step)) {
        *at += step << SpvWordCountShift;
    }
}

static void remove_instruction(subject *s)
{
    uint32_t *at = any_instruction(s);
    splice(s, at, length_of(at), NULL, 0);
}

/* Moves an instruction a little, or copies it with a new ID where its result may be. */
static void repeat_instruction(subject *s)
{
    uint32_t from = below(s, s->instructions), copy[LONGEST_COPY];
    uint32_t to = from + below(s, 9) - 4, *at = s->words + s->starts[from], length = length_of(at);
    if (length > LONGEST_COPY || to > s->instructions)
        return;
    memcpy(copy, at, length * sizeof *at);
    uint32_t how = below(s, 4), start = s->starts[to];
    if (how == 0) {
        splice(s, at, length, NULL, 0);
        start -= to > from ? length : 0;
    } else if (how < 3 && how < length) {
        copy[how] = s->words[BOUND_WORD]++;
    }
    splice(s, s->words + start, 0, copy, length);
}

size_t mutate_module(uint32_t *words, size_t count, size_t capacity, unsigned seed)
{
    static void (*const mutations[])(subject *) = {
        choose_options,     choose_options,     use_any_id,         use_similar_id, use_similar_id,
        use_similar_id,     use_hard_number,    nudge_operand,      change_opcode,  change_width,
        resize_instruction, remove_instruction, repeat_instruction,
    };
    static subject s;
    s.words = words;
    s.count = count;
    s.capacity = capacity;
    s.random = seed;
    do {
        index_instructions(&s);
        if (s.instructions)
            mutations[below(&s, sizeof mutations / sizeof *mutations)](&s);
    } while (below(&s, 3) == 0);
    return s.count;
}
