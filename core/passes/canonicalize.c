/* Numbers IDs by content. A declaration gets the same number in every module that has it, as far
 * as collisions allow. Values with the same opcode and type count up from a shared start, so a
 * difference early in a function shifts few of the numbers after it. */
#include "passes/optimize.h"

#include <xxhash.h>

/* Fewer numbers collide more and compress worse; more would only cost drivers memory. */
enum {
    MIN_RANGE = 4093
};

typedef struct canonicalizer {
    vkr_ir *ir;
    uint32_t *hashes; /* by ID; 0 until known */
    uint32_t *numbers;
    uint32_t *skip; /* by slot: 0 if it is free, else how many from here on are known to be taken */
    uint32_t range;
    vkr_list words;
} canonicalizer;

static uint32_t hash_words(const uint32_t *words, uint32_t count)
{
    return (uint32_t)XXH3_64bits(words, count * sizeof *words);
}

static uint32_t hash_instruction(canonicalizer *c, vkr_id id)
{
    const vkr_ir *ir = c->ir;
    uint32_t count = vkr_word_count(ir, id);
    vkr_list_reserve(ir->arena, &c->words, count);
    uint32_t *words = memcpy(c->words.items, vkr_words(ir, id), count * sizeof *words);
    VKR_EACH_ID_OPERAND (at, ir, id)
        words[at.index] = c->hashes[ir->alias[at.id]];
    if (vkr_is(ir, id, VKR_HAS_RESULT))
        words[vkr_first_operand(ir, id) - 1] = 0;
    return hash_words(words, count);
}

static uint32_t hash_declaration(canonicalizer *c, vkr_id id)
{
    uint32_t hash = hash_instruction(c, id);
    VKR_EACH_NOTE (note, c->ir, id)
        if (vkr_op(c->ir, note) != SpvOpName && vkr_op(c->ir, note) != SpvOpMemberName)
            hash += hash_instruction(c, note);
    return hash;
}

/* Takes the first free slot from the hash's on, and shortens the way there for the next one. */
static void assign(canonicalizer *c, vkr_id id, uint32_t hash)
{
    uint32_t slot = hash % c->range;
    while (c->skip[slot]) {
        uint32_t next = (slot + c->skip[slot]) % c->range;
        c->skip[slot] += c->skip[next];
        slot = next;
    }
    c->skip[slot] = 1;
    c->numbers[id] = 1 + slot;
    c->hashes[id] = hash;
}

void vkr_canonicalize(vkr_ir *ir, vkr_numbering *numbering)
{
    canonicalizer c = {.ir = ir, .numbers = numbering->numbers, .range = MIN_RANGE};
    uint32_t results = numbering->bound - 1;
    /* So that the bound stays within SPIR-V's limit wherever the count of results does. */
    enum {
        MAX_RANGE = (1 << 22) - 2
    };
    while (c.range < results + results / 2 && c.range < MAX_RANGE)
        c.range = 2 * c.range;
    if (c.range > MAX_RANGE)
        c.range = results > MAX_RANGE ? results : MAX_RANGE;
    c.hashes = VKR_NEW(ir->arena, uint32_t, ir->count);
    c.skip = VKR_NEW(ir->arena, uint32_t, c.range);

    for (vkr_section section = 0; section < VKR_BODY; section++)
        VKR_EACH_ID (id, ir->sections[section])
            if (vkr_is(ir, id, VKR_HAS_RESULT))
                assign(&c, id, hash_declaration(&c, id));
    VKR_EACH_ID (id, ir->sections[VKR_BODY]) {
        const uint32_t kind[] = {vkr_op(ir, id), c.hashes[ir->alias[vkr_type_of(ir, id)]]};
        if (vkr_is(ir, id, VKR_HAS_RESULT))
            assign(&c, id, hash_words(kind, VKR_COUNT_OF(kind)));
    }
    numbering->bound = 1 + c.range;
}
