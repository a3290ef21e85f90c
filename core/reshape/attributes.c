/* An input of floats whose attribute holds doubles becomes a private variable, which the entry
 * point fills before anything else. New inputs take its place: words where the attribute holds
 * doubles, and floats for those columns or elements that it does not. */
#include "module/code.h"
#include "reshape/reshape.h"
#include "reshape/scalars.h"

enum {
    /* More than any device has. It bounds the work on one variable, and the depth of its type. */
    MAX_LOCATIONS = 256
};

typedef struct converter {
    const vkr_ir *source;
    vkr_ir *out;
    const vkrefit_double_attribute *attributes[MAX_LOCATIONS]; /* by location */
    bool is_occupied[MAX_LOCATIONS];                           /* by one of the shader's inputs */
    vkr_id inputs[MAX_LOCATIONS][4]; /* the new ones, by location and first component */
    bool *is_private;                /* by ID: a converted variable, or a pointer into one */
    vkr_list interface;              /* the operands of the entry point in hand */
} converter;

/* ---- Which inputs ---- */

static bool is_composite(const vkr_ir *ir, vkr_id type)
{
    return vkr_op(ir, type) == SpvOpTypeArray || vkr_op(ir, type) == SpvOpTypeMatrix;
}

static vkr_id scalar_of(const vkr_ir *ir, vkr_id type)
{
    while (is_composite(ir, type) || vkr_op(ir, type) == SpvOpTypeVector)
        type = vkr_part_type(ir, type, 0);
    return type;
}

static uint32_t count_locations(const vkr_ir *ir, vkr_id variable)
{
    uint64_t count = 1;
    vkr_id type = vkr_pointee_of(ir, variable);
    for (uint32_t depth = 0; is_composite(ir, type); depth++, type = vkr_part_type(ir, type, 0)) {
        count *= vkr_part_count(ir, type);
        if (!count || count > MAX_LOCATIONS || depth == MAX_LOCATIONS)
            vkr_fail_at(ir, variable, VKREFIT_ERROR_UNSUPPORTED,
                        "this vertex input needs a constant size of up to %d locations",
                        MAX_LOCATIONS);
    }
    bool is_long = vkr_scalar_width(ir, scalar_of(ir, type)) == 64 && vkr_part_count(ir, type) > 2;
    return (uint32_t)count << is_long;
}

static uint32_t location_of(const vkr_ir *ir, vkr_id variable)
{
    return vkr_decoration_value(ir, variable, VKR_NO_MEMBER, SpvDecorationLocation, MAX_LOCATIONS);
}

static bool survey(converter *c, vkr_id variable)
{
    const vkr_ir *ir = c->source;
    const uint32_t first = location_of(ir, variable);
    const uint32_t end = first < MAX_LOCATIONS ? first + count_locations(ir, variable) : first;
    bool has_doubles = false;
    for (uint32_t location = first; location < end && location < MAX_LOCATIONS; location++) {
        c->is_occupied[location] = true;
        has_doubles |= c->attributes[location] != NULL;
    }
    const vkr_id scalar = scalar_of(ir, vkr_pointee_of(ir, variable));
    if (!has_doubles || vkr_op(ir, scalar) != SpvOpTypeFloat || vkr_scalar_width(ir, scalar) == 64)
        return false;
    if (vkr_scalar_width(ir, scalar) != 32 || end > MAX_LOCATIONS)
        vkr_fail_at(ir, variable, VKREFIT_ERROR_UNSUPPORTED,
                    "an attribute of doubles can be converted only to 32-bit floats, below "
                    "location %d",
                    MAX_LOCATIONS);
    return true;
}

/* ---- Their values ---- */

static vkr_id read_input(converter *c, vkr_id type, uint32_t location, uint32_t component)
{
    vkr_ir *out = c->out;
    vkr_id *input = &c->inputs[location][component];
    if (!*input) {
        vkr_id pointer = vkr_type_pointer(out, SpvStorageClassInput, type);
        *input = vkr_add(out, VKR_GLOBALS, SpvOpVariable, pointer, VKR_WORDS(SpvStorageClassInput));
        vkr_decorate(out, *input, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationLocation, location));
        if (component)
            vkr_decorate(out, *input, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationComponent, component));
        vkr_list_push(out->arena, &c->interface, *input);
    }
    return VKR_EMIT(out, SpvOpLoad, type, *input);
}

static vkr_id read_double(converter *c, const vkrefit_double_attribute *attribute, uint32_t index)
{
    vkr_ir *out = c->out;
    const uint32_t location = index < 2 ? attribute->location : attribute->second_location;
    if (index >= 2 && (location >= MAX_LOCATIONS || c->is_occupied[location]))
        vkr_fail(out->arena, VKREFIT_ERROR_UNSUPPORTED, 0,
                 "the doubles of the vertex attribute at location %u need a second location that "
                 "no input has",
                 (unsigned)attribute->location);
    const vkr_id word = vkr_type_int(out, 32, false), pair = vkr_type_vector(out, word, 2);
    const bool has_partner = (index | 1) < attribute->components;
    vkr_id bits = read_input(c, has_partner ? vkr_type_vector(out, word, 4) : pair, location, 0);
    if (has_partner)
        bits =
            VKR_EMIT(out, SpvOpVectorShuffle, pair, bits, bits, index % 2 * 2, index % 2 * 2 + 1);
    return vkr_bitcast(out, vkr_type_float(out, 64), bits);
}

/* As from any format, components that the attribute lacks are 0, but the fourth is 1. */
static vkr_id read_float(converter *c, const vkrefit_double_attribute *attribute, uint32_t index)
{
    enum {
        ONE = 0x3f800000
    };
    const vkr_id type = vkr_type_float(c->out, 32);
    if (index >= attribute->components)
        return vkr_constant(c->out, type, index == 3 ? ONE : 0);
    const vkr_id wide = read_double(c, attribute, index);
    return VKR_EMIT(c->out, SpvOpFConvert, type, wide);
}

/* Advances `location` past the value. */
static vkr_id read_value(converter *c, vkr_id type, uint32_t *location, uint32_t component)
{
    vkr_ir *out = c->out;
    const uint32_t count = vkr_part_count(out, type);
    vkr_id *parts = VKR_NEW_RAW(out->arena, vkr_id, count);
    if (is_composite(out, type)) {
        for (uint32_t i = 0; i < count; i++)
            parts[i] = read_value(c, vkr_part_type(out, type, i), location, component);
        return vkr_construct(out, type, parts, count);
    }
    const vkrefit_double_attribute *attribute = c->attributes[*location];
    ++*location;
    if (!attribute)
        return read_input(c, type, *location - 1, component);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = read_float(c, attribute, component + i);
    return count ? vkr_construct(out, type, parts, count) : read_float(c, attribute, component);
}

static void fill(converter *c, vkr_id variable)
{
    const vkr_ir *ir = c->source;
    uint32_t location = location_of(ir, variable);
    uint32_t component =
        vkr_decoration_value(ir, variable, VKR_NO_MEMBER, SpvDecorationComponent, 0);
    vkr_id type = vkr_alias_of(c->out, vkr_pointee_of(ir, variable));
    vkr_id value = read_value(c, type, &location, component % 4);
    VKR_EMIT(c->out, SpvOpStore, 0, variable, value);
}

/* ---- The module ---- */

static vkr_id private_pointer(converter *c, vkr_id like)
{
    return vkr_type_pointer(c->out, SpvStorageClassPrivate,
                            vkr_alias_of(c->out, vkr_pointee_of(c->source, like)));
}

static void make_private(converter *c, vkr_id variable)
{
    static const SpvDecoration of_inputs[] = {SpvDecorationLocation, SpvDecorationComponent};
    c->is_private[variable] = true;
    vkr_define(c->out, variable, SpvOpVariable, private_pointer(c, variable),
               VKR_WORDS(SpvStorageClassPrivate));
    for (size_t i = 0; i < VKR_COUNT_OF(of_inputs); i++) {
        vkr_id note = vkr_find_decoration(c->out, variable, VKR_NO_MEMBER, of_inputs[i]);
        if (note)
            vkr_remove(c->out, note);
    }
}

/* Returns the variables to fill, and starts the new interface. */
static vkr_list take_inputs(converter *c, vkr_id entry)
{
    enum {
        LISTS_PRIVATE_SINCE = 0x10400
    };
    const vkr_ir *ir = c->source;
    vkr_list converted = {0};
    for (uint32_t i = 1; i < vkr_word_count(ir, entry); i++) {
        vkr_id id = vkr_operand(ir, entry, i);
        bool is_input =
            vkr_op(ir, id) == SpvOpVariable && vkr_word(ir, id, 3) == SpvStorageClassInput;
        if (is_input && !c->is_private[id] && survey(c, id)) {
            make_private(c, id);
            vkr_list_push(c->out->arena, &converted, id);
        }
        if (!c->is_private[id] || ir->version >= LISTS_PRIVATE_SINCE)
            vkr_list_push(c->out->arena, &c->interface, vkr_words(ir, entry)[i]);
    }
    return converted;
}

static void append_code(converter *c, vkr_id first, vkr_id end)
{
    const vkr_ir *ir = c->source;
    for (vkr_id id = first; id < end; id++) {
        if (vkr_is(ir, id, VKR_DERIVES_POINTER) && c->is_private[vkr_operand(ir, id, 3)]) {
            c->is_private[id] = true;
            vkr_define(c->out, id, vkr_op(ir, id), private_pointer(c, id), vkr_words(ir, id) + 3,
                       vkr_word_count(ir, id) - 3);
        }
        vkr_append(c->out, VKR_BODY, id);
    }
}

bool vkr_convert_attributes(const vkr_ir *source, vkr_ir *out,
                            const vkrefit_double_attribute *attributes, uint32_t count)
{
    const vkr_list entries = source->sections[VKR_ENTRY_POINTS];
    if (entries.count != 1 || vkr_word(source, entries.items[0], 1) != SpvExecutionModelVertex)
        vkr_fail(out->arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0,
                 "attributes of doubles are for one vertex entry point: choose it");
    const vkr_id entry = entries.items[0];
    converter *c = VKR_NEW(out->arena, converter, 1);
    c->source = source;
    c->out = out;
    c->is_private = VKR_NEW(out->arena, bool, source->count);
    for (uint32_t i = 0; i < count; i++)
        if (attributes[i].location < MAX_LOCATIONS)
            c->attributes[attributes[i].location] = &attributes[i];

    const vkr_list converted = take_inputs(c, entry);
    for (uint32_t i = 0; i < source->function_count; i++) {
        const vkr_function *function = &source->functions[i];
        const vkr_id start = vkr_after_variables(source, function);
        append_code(c, vkr_start_of(function), start);
        if (function->id == vkr_operand(source, entry, 2))
            VKR_EACH_ID (variable, converted)
                fill(c, variable);
        append_code(c, start, function->end + 1);
    }
    vkr_define(out, entry, SpvOpEntryPoint, 0, c->interface.items, c->interface.count);
    if (converted.count)
        vkr_require_capability(out, SpvCapabilityFloat64);
    return converted.count != 0;
}
