#include "base/limits.h"
#include "module/parser.h"

#include <stdio.h>

static void copy_input(vkr_parser *p, const void *code, size_t size)
{
    vkr_arena *arena = p->ir->arena;
    const vkrefit_status invalid = VKREFIT_ERROR_INVALID_MODULE;
    uint32_t magic = 0;
    if (size == 0)
        vkr_fail(arena, invalid, 0, "not SPIR-V: the input is empty");
    if (size >= sizeof magic)
        memcpy(&magic, code, sizeof magic);
    if (magic != SpvMagicNumber && magic != __builtin_bswap32(SpvMagicNumber))
        vkr_fail(arena, invalid, 0, "not SPIR-V: it does not start with the magic number");
    if (size > VKR_MAX_MODULE_BYTES)
        vkr_fail(arena, VKREFIT_ERROR_LIMIT, 0, "the module size is over the limit of %d MiB",
                 VKR_MAX_MODULE_BYTES >> 20);
    uint32_t count = (uint32_t)(size / sizeof(uint32_t));
    if (size % sizeof(uint32_t))
        vkr_fail(arena, invalid, count, "truncated: %u bytes are not a whole number of words",
                 (unsigned)size);
    if (count < VKR_HEADER_WORDS)
        vkr_fail(arena, invalid, count, "truncated: the header is incomplete");

    p->words = vkr_duplicate(arena, code, count, count + VKR_PADDING_WORDS, sizeof(uint32_t));
    memset(p->words + count, 0, VKR_PADDING_WORDS * sizeof(uint32_t));
    if (magic != SpvMagicNumber)
        for (uint32_t i = 0; i < count; i++)
            p->words[i] = __builtin_bswap32(p->words[i]);
    p->ir->input = p->words;
    p->ir->input_words = count;
    p->ir->version = p->words[1];
    p->ir->generator = p->words[2];
    uint32_t bound = p->words[VKR_BOUND_WORD];
    if (bound > VKR_MAX_ID_BOUND)
        vkr_fail(arena, VKREFIT_ERROR_LIMIT, VKR_BOUND_WORD,
                 "the ID bound %u is over the limit of %d", bound, VKR_MAX_ID_BOUND);
    if (p->ir->version >> 16 != 1 || (p->ir->version & 0xff))
        vkr_fail(arena, invalid, 1, "0x%08x is not a SPIR-V version", p->ir->version);
}

bool vkr_give_up(vkr_parser *p, const char *what, uint32_t number)
{
    enum {
        SIZE = 128
    };
    char *reason = VKR_NEW_RAW(p->ir->arena, char, SIZE);
    (void)snprintf(reason, SIZE, "%s %u, which this build does not support", what, number);
    p->ir->opaque = reason;
    return false;
}

static void check_entry_points(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    if (!ir->sections[VKR_MEMORY_MODEL].count || !ir->sections[VKR_ENTRY_POINTS].count)
        vkr_fail(ir->arena, VKREFIT_ERROR_INVALID_MODULE, 0,
                 "the module has no memory model or no entry point (is it truncated?)");
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS])
        if (vkr_op(ir, vkr_words(ir, entry)[2]) != SpvOpFunction)
            VKR_INVALID(p, entry, "it does not name a function");
}

static bool index_module(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    if (!vkr_scan(p))
        return false;
    ir->word_budget = VKR_GROWTH_ALLOWANCE_WORDS + VKR_GROWTH_FACTOR * ir->input_words;
    if (!vkr_read_structure(p))
        return false;
    check_entry_points(p);
    vkr_order_blocks(p);
    vkr_link_notes(p);
    return true;
}

void vkr_parse(vkr_arena *arena, const void *code, size_t size, vkr_ir *ir)
{
    *ir = (vkr_ir){.arena = arena};
    vkr_parser p = {.ir = ir};
    copy_input(&p, code, size);
    bool is_known = ir->version <= SPV_VERSION ||
                    vkr_give_up(&p, "it is SPIR-V 1, minor version", ir->version >> 8 & 0xff);
    if (!is_known || !index_module(&p)) {
        *ir =
            (vkr_ir){.arena = arena, .opaque = ir->opaque, .parsed_count = ir->count + !ir->count};
        copy_input(&p, code, size);
    }
}
