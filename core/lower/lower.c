#include "lower/lower.h"

#include "lower/instructions.h"

/* The routines round to nearest even and keep subnormals, which the layer tells applications. */
static void check_float_controls(vkrl_context *c)
{
    VKR_EACH_ID (id, c->source->sections[VKR_EXECUTION_MODES]) {
        uint32_t mode = vkr_word(c->source, id, 2);
        c->at = id;
        if (c->options->fp64 == VKREFIT_FP64_KEEP || vkr_word(c->source, id, 3) != 64)
            continue;
        if (mode == SpvExecutionModeRoundingModeRTZ)
            vkrl_unsupported(c, "RoundingModeRTZ for doubles");
        if (mode == SpvExecutionModeDenormFlushToZero)
            vkrl_unsupported(c, "DenormFlushToZero for doubles");
    }
}

/* Local sizes and the like may be given as 64-bit constants. */
static void narrow_mode_operands(vkrl_context *c)
{
    VKR_EACH_ID (id, c->source->sections[VKR_EXECUTION_MODES]) {
        c->at = id;
        if (vkr_word(c->source, id, 2) != VKR_MODE_FAST_MATH_DEFAULT && vkrl_involves_wide(c, id))
            vkrl_define_draft(c, id, vkrl_draft(c, id), vkr_word_count(c->source, id));
    }
}

static bool is_variable(const vkrl_context *c, vkr_id id)
{
    uint32_t op = vkr_op(c->source, id);
    return op == SpvOpVariable || op == VKR_OP_UNTYPED_VARIABLE;
}

/* A shift that stays specializable may have a 64-bit constant as its count. */
static bool is_shift(uint32_t op)
{
    return op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical;
}

static void lower_globals(vkrl_context *c)
{
    const vkr_list globals = c->source->sections[VKR_GLOBALS];
    VKR_EACH_ID (id, globals) {
        c->at = id;
        if (vkr_op(c->source, id) == (SpvOp)VKR_OP_TYPE_VECTOR_ID &&
            vkrl_is_wide(c, vkr_operand(c->source, id, 2)))
            vkrl_unsupported(c, "a cooperative or long vector of a 64-bit type");
        if (vkrl_has_wide_type(c, id))
            vkrl_lower_constant(c, id);
        else if (vkr_op(c->source, id) == SpvOpSpecConstantOp &&
                 is_shift(vkr_word(c->source, id, 3)))
            vkrl_define_draft(c, id, vkrl_draft(c, id), vkr_word_count(c->source, id));
    }
    vkrl_lower_interfaces(c);
    VKR_EACH_ID (id, globals) {
        c->at = id;
        if (is_variable(c, id) && !c->entries[id].place && vkrl_involves_wide(c, id))
            vkrl_lower_variable(c, id);
    }
    VKR_EACH_ID (id, globals) {
        c->at = id;
        if (vkr_is(c->source, id, VKR_DEBUG_INFO) && vkrl_involves_wide(c, id))
            vkrl_redefine_debug_info(c, id);
    }
}

static bool has_workgroup_blocks(const vkrl_context *c)
{
    VKR_EACH_ID (id, c->source->sections[VKR_GLOBALS]) {
        if (!is_variable(c, id) || vkr_word(c->source, id, 3) != SpvStorageClassWorkgroup)
            continue;
        vkr_id type = vkr_operand(c->source, vkr_type_of(c->source, id), 3);
        if (!type || vkrl_is_decorated(c, vkrl_innermost_type(c, type), SpvDecorationBlock))
            return true;
    }
    return false;
}

static void start(vkrl_context *c)
{
    c->arithmetic = vkr_arithmetic_create(
        c->out, &(vkr_arithmetic_options){c->options->fp64, c->options->target,
                                          c->options->uses_few_kinds});
    c->fast_math = vkrl_default_fast_math(c);
    c->entries = VKR_NEW(c->arena, vkrl_entry, c->source->count);
    for (vkr_id id = 0; id < c->source->count; id++)
        c->entries[id].output = id;
    c->has_explicit_workgroup_layout = has_workgroup_blocks(c);
    c->bool_type = vkr_type_bool(c->out);
    c->uint_type = vkr_type_int(c->out, 32, false);
    c->int_type = vkr_type_int(c->out, 32, true);
    c->float_type = vkr_type_float(c->out, 32);
    c->bits_type = vkr_type_vector(c->out, c->uint_type, 2);
    c->zero = vkrl_u32(c, 0);
    c->one = vkrl_u32(c, 1);
    c->zero_bits = vkrl_bits_constant(c, 0);
}

void vkr_lower(const vkr_ir *source, vkr_ir *out, const vkr_lower_options *options)
{
    vkrl_context context = {.source = source, .out = out, .arena = out->arena, .options = options};
    vkrl_context *c = &context;
    start(c);
    check_float_controls(c);
    vkrl_lower_types(c);
    if (!vkr_numbers_are_bits(c->arithmetic))
        vkrl_find_addressed_variables(c);
    lower_globals(c);
    narrow_mode_operands(c);
    vkrl_update_entry_points(c);
    vkrl_lower_functions(c);
    vkr_arithmetic_link(c->arithmetic);
}
