#include "module/messages.h"

#include "module/parse.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct source_line {
    vkr_id file;
    uint64_t number;
} source_line;

/* Returns whether the instruction starts or ends a line, and if it starts one, which. */
static bool read_line(const vkr_ir *ir, vkr_id id, source_line *line)
{
    const SpvOp op = vkr_op(ir, id);
    if (op == SpvOpLine)
        *line = (source_line){vkr_words(ir, id)[1], vkr_words(ir, id)[2]};
    const vkr_debug_op debug = vkr_debug_op_of(ir, id);
    if (debug == VKR_DEBUG_LINE && vkr_scalar_bits(ir, vkr_operand(ir, id, 6), &line->number))
        line->file = vkr_operand(ir, vkr_operand(ir, id, 5), 5);
    return vkr_is_line(ir, id) || op == SpvOpLabel || debug == VKR_DEBUG_LINE ||
           debug == VKR_DEBUG_NO_LINE;
}

static const char *name_of_function(const vkr_ir *ir, vkr_id function)
{
    const char *name = vkr_name_of(ir, function);
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS])
        if (!*name && vkr_word(ir, entry, 2) == function)
            name = vkr_string(ir, entry, 3);
    return name;
}

/* The end of a long path says most. */
static const char *file_name(const vkr_ir *ir, vkr_id file)
{
    enum {
        LONGEST = 100
    };
    const char *path = vkr_op(ir, file) == SpvOpString ? vkr_string(ir, file, 2) : "";
    size_t length = strlen(path);
    return length > LONGEST ? path + length - LONGEST : path;
}

vkr_location vkr_locate(const vkr_ir *ir, vkr_id id)
{
    enum {
        LONGEST_NAME = 100
    };
    vkr_location where = {""};
    source_line line = {0};
    bool knows_line = false;
    /* The notes come last in parsing: until then, operands may not be IDs yet. */
    if (!ir->notes || id >= ir->parsed_count)
        return where;
    for (; id && vkr_op(ir, id) != SpvOpFunction; id--) {
        if (vkr_op(ir, id - 1) == SpvOpFunctionEnd)
            return where;
        knows_line = knows_line || read_line(ir, id, &line);
    }
    if (!id)
        return where;

    /* glslang appends the types of the parameters. */
    const char *name = name_of_function(ir, id);
    size_t length = strcspn(name, "(");
    char place[128] = "";
    if (line.file)
        (void)snprintf(place, sizeof place, ", at %s:%u", file_name(ir, line.file),
                       (unsigned)line.number);
    (void)snprintf(where.text, sizeof where.text, " (in %s%.*s%s)",
                   length ? "function " : "a function without a name",
                   (int)(length < LONGEST_NAME ? length : LONGEST_NAME), name, place);
    return where;
}

static uint32_t input_offset(const vkr_ir *ir, vkr_id id)
{
    if (ir->arena->hides_offsets || id == 0 || id >= ir->parsed_count)
        return 0;
    uint32_t offset = VKR_HEADER_WORDS;
    while (--id)
        offset += ir->input[offset] >> SpvWordCountShift;
    return offset;
}

void vkr_fail_at(const vkr_ir *ir, vkr_id id, vkrefit_status status, const char *format, ...)
{
    char text[sizeof((vkrefit_error *)0)->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    uint32_t offset = input_offset(ir, id);
    uint32_t result =
        vkr_is(ir, id, VKR_HAS_RESULT) ? vkr_word(ir, id, vkr_first_operand(ir, id) - 1) : 0;
    const char *name = vkr_op_name(vkr_op(ir, id));
    const vkr_location where = vkr_locate(ir, id);
    if (offset && result)
        vkr_fail(ir->arena, status, offset, "%%%u = %s: %s%s", result, name, text, where.text);
    vkr_fail(ir->arena, status, offset, "%s: %s%s", name, text, where.text);
}
