/* Where the tapes' words are: in the caller's device memory, or else in a Private array, which
 * every invocation has to fill on some drivers, and which they compile in more than linear time. */
#include "compact/control.h"
#include "compact/tape.h"

enum {
    /* A table of up to so many words costs less than a dependence on an address. */
    SHORT_TABLE = 96,
    /* An instruction has at most 65,535 words. */
    LONGEST_ARRAY = 65000,
};

/* Compilers take an initializer element by element, so vectors make it a quarter as long. */
static vkr_id vector_at(vkr_ir *ir, vkr_list words, uint32_t first)
{
    vkr_id parts[4];
    for (uint32_t i = 0; i < 4; i++)
        parts[i] = vkr_constant_u32(ir, first + i < words.count ? words.items[first + i] : 0);
    return vkr_construct(ir, vkr_type_vector(ir, vkr_type_of(ir, parts[0]), 4), parts, 4);
}

static vkrc_table embed(vkr_ir *ir, vkr_list words)
{
    const uint32_t count = (words.count + 3) / 4;
    if (count > LONGEST_ARRAY)
        vkr_fail(ir->arena, VKREFIT_ERROR_LIMIT, 0,
                 "without device memory, a table of operations is over the limit of %d words; "
                 "split the shader",
                 4 * LONGEST_ARRAY);
    vkr_id *vectors = VKR_NEW_RAW(ir->arena, vkr_id, count);
    for (uint32_t i = 0; i < count; i++)
        vectors[i] = vector_at(ir, words, 4 * i);
    vkr_id length = vkr_constant_u32(ir, count);
    vkr_id type = vkr_global(ir, SpvOpTypeArray, 0, VKR_WORDS(vkr_type_of(ir, vectors[0]), length));
    vkr_id all = vkr_construct(ir, type, vectors, count);
    return (vkrc_table){.variable = vkr_private_variable(ir, type, all)};
}

vkrc_table vkrc_place_table(vkr_ir *ir, vkr_list words, const vkrefit_table_memory *memory)
{
    uint64_t address = 0;
    if (memory && memory->place && words.count > SHORT_TABLE)
        address = memory->place(memory->user, words.items, words.count * sizeof *words.items);
    if (!address)
        return embed(ir, words);
    return (vkrc_table){address, .words = vkr_words_at_address(ir, address, false)};
}

vkr_id vkrc_read_table(vkr_ir *ir, const vkrc_table *table, vkr_id index)
{
    const vkr_id word = vkr_type_of(ir, index);
    if (table->address)
        return VKR_EMIT(ir, SpvOpLoad, word, vkr_addressed_word(ir, table->words, index),
                        SpvMemoryAccessAlignedMask, sizeof(uint32_t));
    vkr_id type = vkr_type_pointer(ir, SpvStorageClassPrivate, word);
    vkr_id element = vkrc_with_constant(ir, SpvOpShiftRightLogical, index, 2);
    vkr_id component = vkrc_with_constant(ir, SpvOpBitwiseAnd, index, 3);
    return vkrc_load(ir, VKR_EMIT(ir, SpvOpAccessChain, type, table->variable, element, component));
}
