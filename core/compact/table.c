/* Where the tapes' words are: in the caller's device memory, or else in a Private array, which
 * every invocation has to fill on some drivers, and which they compile in more than linear time. */
#include "compact/control.h"
#include "compact/tape.h"

enum {
    /* A table of up to so many words costs less than a dependence on an address. */
    SHORT_TABLE = 96,
    /* An instruction has at most 65,535 words. */
    LONGEST_ROW = 1 << 15,
};

static vkr_id array_of(vkr_ir *ir, const vkr_id *elements, uint32_t count)
{
    vkr_id length = vkr_constant_u32(ir, count);
    vkr_id type =
        vkr_global(ir, SpvOpTypeArray, 0, VKR_WORDS(vkr_type_of(ir, elements[0]), length));
    return vkr_construct(ir, type, elements, count);
}

static vkrc_table embed(vkr_ir *ir, vkr_list words)
{
    const uint32_t row_count = (words.count + LONGEST_ROW - 1) / LONGEST_ROW;
    const uint32_t length = (words.count + row_count - 1) / row_count;
    vkr_id *rows = VKR_NEW_RAW(ir->arena, vkr_id, row_count);
    vkr_id *elements = VKR_NEW_RAW(ir->arena, vkr_id, length);
    for (uint32_t row = 0, at = 0; row < row_count; row++) {
        for (uint32_t i = 0; i < length; i++, at++)
            elements[i] = vkr_constant_u32(ir, at < words.count ? words.items[at] : 0);
        rows[row] = array_of(ir, elements, length);
    }
    vkr_id all = row_count > 1 ? array_of(ir, rows, row_count) : rows[0];
    return (vkrc_table){.variable = vkr_private_variable(ir, vkr_type_of(ir, all), all),
                        .row_length = row_count > 1 ? length : 0};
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
    if (!table->row_length)
        return vkrc_load(ir, VKR_EMIT(ir, SpvOpAccessChain, type, table->variable, index));
    vkr_id row = vkrc_with_constant(ir, SpvOpUDiv, index, table->row_length);
    vkr_id column = vkrc_with_constant(ir, SpvOpUMod, index, table->row_length);
    return vkrc_load(ir, VKR_EMIT(ir, SpvOpAccessChain, type, table->variable, row, column));
}
