/* Debug printf, and debug information that refers to wide values or variables. */
#include "lower/formula.h"
#include "lower/instructions.h"

#include "module/globals.h"

#include <string.h>

enum {
    FIRST_OPERAND = 5
};

/* Something of no wide type that a debugger can show, or at least skip. */
static vkr_id stand_in(vkrl_context *c, vkr_id id)
{
    const vkrl_entry *entry = &c->entries[id];
    if (entry->place && entry->place->cells)
        return entry->place->cells->number ? entry->place->cells->number
                                           : entry->place->cells->variable;
    if (entry->place)
        return entry->place->base;
    if (entry->scalars)
        return vkr_is(c->source, id, VKR_CONSTANT) ? vkrl_word(c, entry->scalars->bits, 0)
                                                   : entry->scalars->number;
    return entry->layouts ? entry->layouts[VKRL_LOCAL]->type : entry->output;
}

void vkrl_redefine_debug_info(vkrl_context *c, vkr_id id)
{
    uint32_t count = vkr_word_count(c->source, id);
    uint32_t *words =
        vkr_duplicate(c->arena, vkr_words(c->source, id), count, count, sizeof *words);
    VKR_EACH_ID_OPERAND (at, c->source, id)
        words[at.index] = stand_in(c, at.id);
    vkrl_define_draft(c, id, words, count);
}

/* A variable or value that has been taken apart cannot be shown as what it was. */
static bool describes_parts(const vkrl_context *c, vkr_id id)
{
    const vkr_debug_op op = vkr_debug_op_of(c->source, id);
    const vkrl_place *place = c->entries[vkr_operand(c->source, id, FIRST_OPERAND + 1)].place;
    return op == VKR_DEBUG_VALUE || (op == VKR_DEBUG_DECLARE && place && place->cells);
}

/* A call of printf while its format is rewritten. */
typedef struct message {
    vkr_list text; /* one character in each item */
    vkr_list operands;
} message;

static void write_text(vkrl_context *c, message *m, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        vkr_list_push(c->arena, &m->text, (unsigned char)text[i]);
}

/* A double prints as a float. An integer prints as two words in hexadecimal, to lose no digit. */
static void add_argument(vkrl_context *c, message *m, vkr_id argument, const char *specifier,
                         size_t length)
{
    if (!vkrl_has_wide_type(c, argument) || vkrl_holds_floats(c, argument)) {
        for (size_t i = 0; i < length; i++)
            write_text(c, m, specifier + i,
                       specifier[i] != 'l' || !vkrl_has_wide_type(c, argument));
        vkr_list_push(c->arena, &m->operands, vkrl_narrowed(c, argument));
        return;
    }
    vkrl_numbers integers = vkrl_extended_numbers(c, argument, false);
    for (uint32_t i = 0; i < integers.count; i++) {
        const char *text = i ? ", 0x%x%08x" : "0x%x%08x";
        write_text(c, m, text, strlen(text));
        vkr_list_push(c->arena, &m->operands, vkrl_word(c, integers.at[i], 1));
        vkr_list_push(c->arena, &m->operands, vkrl_word(c, integers.at[i], 0));
    }
}

/* Copies text up to the next conversion, and returns where that starts. */
static const char *copy_literal_text(vkrl_context *c, message *m, const char *format)
{
    size_t length = 0;
    while (format[length] && (format[length] != '%' || format[length + 1] == '%'))
        length += format[length] == '%' ? 2 : 1;
    write_text(c, m, format, length);
    return format + length;
}

static void lower_printf(vkrl_context *c, vkr_id id)
{
    vkr_id string = vkrl_operand(c, id, FIRST_OPERAND);
    if (vkr_op(c->source, string) != SpvOpString)
        vkrl_invalid(c, "the format is not a string");
    const char *format = vkr_string(c->source, string, 2);
    message m = {0};
    for (uint32_t word = 3; word <= FIRST_OPERAND; word++)
        vkr_list_push(c->arena, &m.operands, vkr_word(c->source, id, word));
    for (uint32_t word = FIRST_OPERAND + 1; word < vkr_word_count(c->source, id); word++) {
        format = copy_literal_text(c, &m, format);
        size_t length = strcspn(format, "diouxXaAeEfFgGp");
        length += format[length] != '\0';
        add_argument(c, &m, vkrl_operand(c, id, word), format, length);
        format += length;
    }
    write_text(c, &m, format, strlen(format));
    char *text = VKR_NEW(c->arena, char, (size_t)m.text.count + 1);
    for (uint32_t i = 0; i < m.text.count; i++)
        text[i] = (char)m.text.items[i];
    m.operands.items[2] = vkr_add_string(c->out, VKR_SOURCES, SpvOpString, text);
    vkr_add(c->out, VKR_BODY, SpvOpExtInst, vkr_type_of(c->source, id), m.operands.items,
            m.operands.count);
}

bool vkrl_lower_debug(vkrl_context *c, vkr_id id)
{
    if (vkrl_is_from_set(c, id, "NonSemantic.DebugPrintf")) {
        lower_printf(c, id);
        return true;
    }
    if (!vkr_is(c->source, id, VKR_DEBUG_INFO))
        return false;
    if (!describes_parts(c, id)) {
        vkrl_redefine_debug_info(c, id);
        vkr_append(c->out, VKR_BODY, c->entries[id].output);
    }
    return true;
}
