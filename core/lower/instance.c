#include "lower/instance.h"

#include "lower/instructions.h"

enum {
    MAX_INSTANCES = 256
};

static const vkr_function *function_of(const vkrl_context *c, vkr_id id)
{
    if (vkr_op(c->source, id) != SpvOpFunction)
        vkrl_invalid(c, "an operand is not a function");
    return &c->source->functions[c->source->position[id]];
}

/* Line information may lie between parameters. */
static vkr_list parameters_of(const vkrl_context *c, vkr_id function)
{
    vkr_list parameters = {0};
    vkr_id end = function_of(c, function)->end;
    for (vkr_id id = function + 1; id < end && vkr_op(c->source, id) != SpvOpLabel; id++)
        if (vkr_op(c->source, id) == SpvOpFunctionParameter)
            vkr_list_push(c->arena, &parameters, id);
    return parameters;
}

static bool same_argument(const vkrl_context *c, const vkrl_place *a, const vkrl_place *b)
{
    if (!a || !b)
        return a == b;
    return vkrl_same_layout(a->layout, b->layout) && vkrl_same_layout(a->held, b->held) &&
           vkr_type_of(c->out, a->base) == vkr_type_of(c->out, b->base);
}

static vkrl_instance *request(vkrl_context *c, vkr_id function, const vkrl_place **arguments,
                              uint32_t count)
{
    vkrl_instance **first = &c->entries[function].instances;
    uint32_t instances = 0;
    for (vkrl_instance *known = *first; known; known = known->sibling, instances++) {
        uint32_t i = 0;
        while (i < count && same_argument(c, known->arguments[i], arguments[i]))
            i++;
        if (i == count && known->modes.toward_zero == c->modes.toward_zero &&
            known->modes.flushed == c->modes.flushed)
            return known;
    }
    if (instances == MAX_INSTANCES)
        vkr_fail_at(c->source, c->at, VKREFIT_ERROR_LIMIT,
                    "a function's arguments are over the limit of %d layouts", MAX_INSTANCES);
    vkrl_instance *instance = VKR_NEW(c->arena, vkrl_instance, 1);
    *instance = (vkrl_instance){
        .sibling = *first,
        .function = function,
        .output = *first ? vkr_reserve(c->out) : function,
        .modes = c->modes,
        .arguments = arguments,
    };
    c->last_instance = c->last_instance->next = *first = instance;
    return instance;
}

void vkrl_request_function(vkrl_context *c, vkr_id function)
{
    if (c->entries[function].instances)
        return;
    uint32_t count = parameters_of(c, function).count;
    request(c, function, VKR_NEW(c->arena, const vkrl_place *, count), count);
}

void vkrl_request_entry_points(vkrl_context *c)
{
    const vkr_float_modes *modes = vkr_find_float_modes(c->source, c->arena);
    VKR_EACH_ID (entry, c->source->sections[VKR_ENTRY_POINTS]) {
        c->at = entry;
        vkr_id function = vkrl_operand(c, entry, 2);
        c->modes = modes[function_of(c, function) - c->source->functions];
        vkrl_request_function(c, function);
    }
}

/* The column of a row-major matrix is passed as the matrix and an index. */
static void add_argument(vkrl_context *c, vkr_list *operands, vkr_id id, const vkrl_place *unusual)
{
    if (!unusual) {
        vkr_list_push(c->arena, operands, vkrl_local(c, id));
        return;
    }
    vkr_list_push(c->arena, operands, unusual->base);
    if (vkrl_is_whole(unusual))
        return;
    if (unusual->layout->form == VKRL_FLAT)
        vkrl_unsupported(c, "an argument that points into a uniform block");
    vkr_id column = vkrl_index_id(c, unusual->column);
    if (vkr_scalar_width(c->out, vkr_type_of(c->out, column)) != 32)
        column = VKRL_EMIT(c, SpvOpUConvert, c->uint_type, column);
    vkr_list_push(c->arena, operands, vkr_bitcast(c->out, c->uint_type, column));
}

void vkrl_lower_call(vkrl_context *c, vkr_id id)
{
    vkr_id function = vkrl_operand(c, id, 3);
    uint32_t count = vkr_word_count(c->source, id) - 4;
    if (count != parameters_of(c, function).count)
        vkrl_invalid(c, "the arguments do not match the parameters");
    const vkrl_place **arguments = VKR_NEW(c->arena, const vkrl_place *, count);
    vkr_list operands = {0};
    vkr_list_push(c->arena, &operands, function);
    for (uint32_t i = 0; i < count; i++) {
        vkr_id argument = vkrl_operand(c, id, 4 + i);
        arguments[i] = vkrl_unusual_pointee(c, argument);
        add_argument(c, &operands, argument, arguments[i]);
    }
    operands.items[0] = request(c, function, arguments, count)->output;
    vkr_id result = c->entries[id].output;
    vkr_define(c->out, result, SpvOpFunctionCall, vkrl_value_layout(c, id)->type, operands.items,
               operands.count);
    vkr_append(c->out, VKR_BODY, result);
    if (vkrl_has_wide_type(c, id))
        vkrl_set_local(c, id, result);
}

static void renumber(vkrl_context *c, const vkr_function *function)
{
    for (vkr_id id = function->id; id <= function->end; id++) {
        vkrl_entry *entry = &c->entries[id];
        vkr_id output = id == function->id ? c->instance->output : vkr_reserve(c->out);
        VKR_EACH_NOTE (note, c->source, id)
            vkrl_copy_note(c, note, output, VKR_NO_MEMBER);
        entry->scalars = NULL;
        entry->place = NULL;
        if (id != function->id)
            entry->output = output;
    }
}

/* Defines the parameter, and adds the one or two that it becomes to `outputs`. */
static void lower_parameter(vkrl_context *c, vkr_id id, const vkrl_place *argument,
                            vkr_list *outputs)
{
    vkr_id output = c->entries[id].output;
    vkr_id type = argument ? vkr_type_of(c->out, argument->base) : vkrl_value_layout(c, id)->type;
    vkr_define(c->out, output, SpvOpFunctionParameter, type, NULL, 0);
    vkr_list_push(c->arena, outputs, output);
    if (!argument)
        return;
    vkrl_place place = vkrl_memory_place(c, argument->held, output);
    place.layout = argument->layout;
    if (!vkrl_is_whole(&place)) {
        place.column.id = vkr_reserve(c->out);
        vkr_define(c->out, place.column.id, SpvOpFunctionParameter, c->uint_type, NULL, 0);
        vkr_list_push(c->arena, outputs, place.column.id);
    }
    vkrl_set_place(c, id, &place);
}

void vkrl_begin_instance(vkrl_context *c)
{
    const vkrl_instance *instance = c->instance;
    const vkr_function *function = function_of(c, instance->function);
    c->at = function->id;
    c->modes = instance->modes;
    if (instance->output != function->id)
        renumber(c, function);
    else if (function->line)
        vkr_append(c->out, VKR_BODY, function->line);

    vkr_list parameters = parameters_of(c, function->id);
    vkr_list outputs = {0};
    for (uint32_t i = 0; i < parameters.count; i++)
        lower_parameter(c, parameters.items[i], instance->arguments[i], &outputs);
    vkr_id *types = VKR_NEW_RAW(c->arena, vkr_id, outputs.count + 1);
    types[0] = vkrl_value_layout(c, function->id)->type;
    for (uint32_t i = 0; i < outputs.count; i++)
        types[i + 1] = vkr_type_of(c->out, outputs.items[i]);
    vkr_id type = vkr_global(c->out, SpvOpTypeFunction, 0, types, outputs.count + 1);
    vkr_define(c->out, instance->output, SpvOpFunction, types[0],
               VKR_WORDS(vkr_word(c->source, function->id, 3), type));
    vkr_append(c->out, VKR_BODY, instance->output);
    VKR_EACH_ID (output, outputs)
        vkr_append(c->out, VKR_BODY, output);
}

void vkrl_unpack_parameters(vkrl_context *c)
{
    vkr_list parameters = parameters_of(c, c->instance->function);
    VKR_EACH_ID (id, parameters)
        if (vkrl_has_wide_type(c, id))
            vkrl_set_local(c, id, c->entries[id].output);
}
