/* Writes the interpreters, and the code that runs a tape in place of its steps. */
#include "compact/control.h"
#include "compact/tape.h"
#include "compact/words.h"

/* ---- Registers ---- */

static vkr_id register_type(const vkrc_survey *s, const vkrc_interpreter *interpreter)
{
    return interpreter->width == 1 ? s->uint_type
                                   : vkr_type_vector(s->ir, s->uint_type, interpreter->width);
}

static vkr_id register_at(const vkrc_survey *s, const vkrc_interpreter *interpreter, vkr_id index)
{
    vkr_ir *ir = s->ir;
    vkrc_registers *registers = interpreter->registers;
    const vkr_id type = register_type(s, interpreter);
    if (!registers->variable) {
        vkr_id length = vkr_constant_u32(ir, registers->count);
        registers->variable =
            vkr_private_variable(ir, vkr_global(ir, SpvOpTypeArray, 0, VKR_WORDS(type, length)), 0);
    }
    return VKR_EMIT(ir, SpvOpAccessChain, vkr_type_pointer(ir, SpvStorageClassPrivate, type),
                    registers->variable, index);
}

static vkr_id as_register(const vkrc_survey *s, const vkrc_interpreter *interpreter,
                          const vkr_id *words)
{
    return interpreter->width == 1
               ? words[0]
               : vkr_construct(s->ir, register_type(s, interpreter), words, interpreter->width);
}

static vkr_id as_content(const vkrc_survey *s, const vkrc_interpreter *interpreter, vkr_id value)
{
    if (vkr_type_of(s->ir, value) == register_type(s, interpreter))
        return value;
    vkr_id words[VKRC_WIDEST_REGISTER];
    for (uint32_t i = vkrc_split(s, value, words); i < interpreter->width; i++)
        words[i] = vkr_constant_u32(s->ir, 0);
    return as_register(s, interpreter, words);
}

static void store_register(const vkrc_survey *s, const vkrc_interpreter *interpreter, vkr_id index,
                           vkr_id value)
{
    const vkr_id content = as_content(s, interpreter, value);
    vkrc_store(s->ir, register_at(s, interpreter, index), content);
}

void vkrc_write_run(const vkrc_survey *survey, const vkrc_tape *tape)
{
    vkr_ir *ir = survey->ir;
    vkrc_interpreter *interpreter = tape->interpreter;
    for (const vkrc_transfer *in = tape->inputs; in < tape->inputs + tape->input_count; in++)
        store_register(survey, interpreter, vkr_constant_u32(ir, in->place), in->value);
    if (!interpreter->function)
        interpreter->function = vkr_reserve(ir);
    vkr_id nothing = vkr_global(ir, SpvOpTypeVoid, 0, NULL, 0);
    VKR_EMIT(ir, SpvOpFunctionCall, nothing, interpreter->function,
             vkr_constant_u32(ir, tape->start));
    for (const vkrc_transfer *out = tape->outputs; out < tape->outputs + tape->output_count;
         out++) {
        const vkr_id type = vkr_type_of(ir, out->value);
        vkr_id pointer = register_at(survey, interpreter, vkr_constant_u32(ir, out->place));
        vkr_id value = vkrc_reinterpret(survey, type, vkrc_load(ir, pointer));
        vkr_define(ir, out->value, SpvOpCopyObject, type, VKR_WORDS(value));
        vkr_append(ir, VKR_BODY, out->value);
    }
}

/* ---- The interpreter ---- */

typedef struct writer {
    const vkrc_survey *survey;
    vkr_ir *ir;
    const vkrc_interpreter *interpreter;
    const vkrc_table *table;
    vkr_id modifier;
    /* Variables: the index in the table at which a round starts, and the last step's result. */
    vkr_id position, last_result;
    vkr_id operand; /* a variable for the one that is being read */
} writer;

/* Where the interpreter is. Within a round these are plain values that no branch decides. They are
 * the same for all invocations, but lavapipe forgets that of what passes through a phi. */
typedef struct cursor {
    vkr_id position, control;
} cursor;

static vkr_id register_field(const writer *w, vkr_id control, uint32_t shift)
{
    vkr_id shifted = vkrc_with_constant(w->ir, SpvOpShiftRightLogical, control, shift);
    return vkrc_with_constant(w->ir, SpvOpBitwiseAnd, shifted, (1 << VKRC_REGISTER_BITS) - 1);
}

static vkr_id kind_at(const writer *w, cursor at)
{
    return vkrc_with_constant(w->ir, SpvOpBitwiseAnd, at.control, VKRC_MOST_KINDS);
}

static cursor cursor_at(const writer *w, vkr_id position)
{
    return (cursor){position, vkrc_read_table(w->ir, w->table, position)};
}

static vkr_id read_constant(const writer *w, vkr_id position, uint32_t index)
{
    const uint32_t width = w->interpreter->width;
    vkr_id words[VKRC_WIDEST_REGISTER];
    for (uint32_t i = 0; i < width; i++)
        words[i] = vkrc_read_table(
            w->ir, w->table, vkrc_with_constant(w->ir, SpvOpIAdd, position, 1 + index * width + i));
    return as_register(w->survey, w->interpreter, words);
}

static vkr_id modify(const writer *w, vkr_id control, uint32_t index, vkr_id value)
{
    vkr_ir *ir = w->ir;
    vkr_id bit =
        vkrc_with_constant(ir, SpvOpBitwiseAnd, control, 1u << (VKRC_MODIFIER_SHIFT + index));
    vkr_id is_set = vkrc_with_constant(ir, SpvOpINotEqual, bit, 0);
    vkr_id modified = VKR_EMIT(ir, SpvOpFunctionCall, vkr_type_of(ir, value), w->modifier, value);
    return vkr_select(ir, is_set, modified, value);
}

static vkr_id compare_field(const writer *w, SpvOp op, vkr_id control, uint32_t shift,
                            uint32_t place)
{
    const uint32_t mask = ((1u << VKRC_REGISTER_BITS) - 1) << shift;
    vkr_id field = vkrc_with_constant(w->ir, SpvOpBitwiseAnd, control, mask);
    return vkrc_with_constant(w->ir, op, field, place << shift);
}

/* A register with a computed index is slow enough to be worth a branch. */
static vkr_id begin_if_in_register(const writer *w, vkr_id control, uint32_t shift)
{
    return vkrc_begin_if(
        w->ir, compare_field(w, SpvOpUGreaterThan, control, shift, VKRC_LAST_RESULT), NULL);
}

/* `otherwise` is what the operand is if it is in no register, or 0 if it always is. */
static vkr_id load_operand(const writer *w, vkr_id control, uint32_t shift, vkr_id otherwise)
{
    vkr_id end = 0;
    if (otherwise) {
        vkrc_store(w->ir, w->operand, otherwise);
        end = begin_if_in_register(w, control, shift);
    }
    vkr_id pointer = register_at(w->survey, w->interpreter, register_field(w, control, shift));
    vkr_id content = vkrc_load(w->ir, pointer);
    if (!end)
        return content;
    vkrc_store(w->ir, w->operand, content);
    vkrc_end_if(w->ir, end);
    return vkrc_load(w->ir, w->operand);
}

static uint32_t shift_of_operand(uint32_t index)
{
    return VKRC_OPERAND_SHIFT + index * VKRC_REGISTER_BITS;
}

/* How many of a step's constants the operand may be. */
static uint32_t constants_for(const vkrc_part *part, uint32_t index)
{
    if (!(part->constant >> index & 1))
        return 0;
    return index < part->constant_count ? index + 1 : part->constant_count;
}

static vkr_id read_operand(const writer *w, const vkrc_part *part, uint32_t index, vkr_id control,
                           const vkr_id *constants)
{
    vkr_ir *ir = w->ir;
    const uint32_t shift = shift_of_operand(index);
    vkr_id content = part->forwarded >> index & 1 ? vkrc_load(ir, w->last_result) : 0;
    for (uint32_t i = 0; i < constants_for(part, index); i++)
        content = content ? vkr_select(ir, compare_field(w, SpvOpIEqual, control, shift, i),
                                       constants[i], content)
                          : constants[i];
    if (part->loaded >> index & 1)
        content = load_operand(w, control, shift, content);
    vkr_id type = vkr_type_of(w->survey->source, part->example.operands[index]);
    return vkrc_reinterpret(w->survey, type, content);
}

/* What the parts of a turn have read and made, by the part and the slot of a vkrc_wire. */
typedef vkr_id turn_values[VKRC_LONGEST_PHRASE][VKRC_MOST_OPERANDS + 1];

static vkr_id operate(const writer *w, const vkrc_kind *kind, uint32_t index, cursor at,
                      turn_values values)
{
    const vkr_ir *source = w->survey->source;
    const vkrc_part *part = &kind->parts[index];
    const vkr_id example = part->example.id;
    const uint32_t count = vkr_word_count(source, example);
    vkr_id constants[VKRC_MOST_CONSTANTS] = {0};
    for (uint32_t i = 0; i < part->constant_count; i++)
        constants[i] = read_constant(w, at.position, i);
    uint32_t *words =
        vkr_duplicate(w->ir->arena, vkr_words(source, example), count, count, sizeof *words);
    for (uint32_t i = 0; i < part->example.operand_count; i++) {
        const vkrc_wire wire = part->wires[i];
        const vkr_id value = values[index][i] =
            wire.exists ? values[wire.part][wire.slot]
                        : read_operand(w, part, i, at.control, constants);
        words[vkrc_operand_word(source, example, i)] =
            part->modified >> i & 1 ? modify(w, at.control, i, value) : value;
    }
    return values[index][VKRC_MOST_OPERANDS] =
               vkr_add(w->ir, VKR_BODY, vkr_op(source, example), words[1], words + 3, count - 3);
}

static void keep_result(const writer *w, const vkrc_part *part, vkr_id control, vkr_id result)
{
    const vkr_id content = as_content(w->survey, w->interpreter, result);
    vkrc_store(w->ir, w->last_result, content);
    if (!part->stores)
        return;
    vkr_id end = begin_if_in_register(w, control, VKRC_RESULT_SHIFT);
    store_register(w->survey, w->interpreter, register_field(w, control, VKRC_RESULT_SHIFT),
                   content);
    vkrc_end_if(w->ir, end);
}

/* In words, with its constants. */
static vkr_id length_of_step(const writer *w, const vkrc_part *part, vkr_id control)
{
    vkr_id length = vkr_constant_u32(w->ir, 1);
    for (uint32_t index = 0; index < part->example.operand_count; index++) {
        for (uint32_t i = 0; i < constants_for(part, index); i++) {
            vkr_id has = compare_field(w, SpvOpIEqual, control, shift_of_operand(index), i);
            vkr_id longer = vkr_constant_u32(w->ir, 1 + (i + 1) * w->interpreter->width);
            length = vkr_select(w->ir, has, longer, length);
        }
    }
    return length;
}

static cursor write_turn(const writer *w, const vkrc_kind *kind, cursor first)
{
    vkr_ir *ir = w->ir;
    const vkr_id is_taken = vkrc_with_constant(ir, SpvOpIEqual, kind_at(w, first), kind->number);
    const vkr_id length =
        kind->part_count > 1
            ? vkr_constant_u32(ir, vkrc_words_before(w->interpreter, kind, kind->part_count))
            : length_of_step(w, kind->parts, first.control);
    const vkr_id behind = VKR_EMIT(ir, SpvOpIAdd, w->survey->uint_type, first.position, length);
    const cursor next = cursor_at(w, vkr_select(ir, is_taken, behind, first.position));

    const vkr_id end = vkrc_begin_if(ir, is_taken, NULL);
    turn_values values = {{0}};
    for (uint32_t index = 0; index < kind->part_count; index++) {
        const uint32_t offset = vkrc_words_before(w->interpreter, kind, index);
        const cursor at =
            index ? cursor_at(w, vkrc_with_constant(ir, SpvOpIAdd, first.position, offset)) : first;
        keep_result(w, &kind->parts[index], at.control, operate(w, kind, index, at, values));
    }
    vkrc_end_if(ir, end);
    return next;
}

/* Gives the kinds from `first` to `last` their turns, and repeats `loop` while the next step is of
 * a kind up to `last`. */
static void write_round(const writer *w, const vkrc_loop *loop, uint32_t first, uint32_t last)
{
    cursor at = cursor_at(w, vkrc_load(w->ir, w->position));
    for (uint32_t number = first; number <= last; number++)
        for (uint32_t i = 0; i < w->interpreter->kind_count; i++)
            if (w->interpreter->kinds[i].number == number)
                at = write_turn(w, &w->interpreter->kinds[i], at);
    vkrc_store(w->ir, w->position, at.position);
    vkr_id from_zero = vkrc_with_constant(w->ir, SpvOpISub, kind_at(w, at), 1);
    vkrc_repeat_while(w->ir, loop, vkrc_with_constant(w->ir, SpvOpULessThan, from_zero, last));
}

void vkrc_write_interpreter(const vkrc_survey *survey, const vkrc_interpreter *interpreter,
                            const vkrc_table *table, vkr_id modifier)
{
    vkr_ir *ir = survey->ir;
    writer w = {survey, ir, interpreter, table, .modifier = modifier};
    vkr_id nothing = vkr_global(ir, SpvOpTypeVoid, 0, NULL, 0);
    vkr_id start =
        vkrc_begin_function(ir, interpreter->function, VKR_WORDS(nothing, survey->uint_type));
    const uint32_t variables_at = ir->sections[VKR_BODY].count;
    vkr_list variables = {0};
    w.position = vkr_local_variable(ir, &variables, survey->uint_type);
    w.last_result = vkr_local_variable(ir, &variables, register_type(survey, interpreter));
    w.operand = vkr_local_variable(ir, &variables, register_type(survey, interpreter));
    const vkr_id passed = vkr_constant_u32(ir, VKRC_LAST_RESULT);
    vkrc_store(ir, w.last_result, vkrc_load(ir, register_at(survey, interpreter, passed)));
    vkrc_store(ir, w.position, start);

    /* No tape is empty. But lavapipe runs a loop's first round even if no invocation is in it, and
     * may then read the table at an address that it never computed. It does skip a branch. */
    const vkr_id has_steps =
        vkrc_with_constant(ir, SpvOpINotEqual, cursor_at(&w, start).control, 0);
    const vkr_id end = vkrc_begin_if(ir, has_steps, NULL);
    const bool has_outer = interpreter->inner_count < interpreter->kind_count;
    const vkrc_loop outer = has_outer ? vkrc_begin_loop(ir) : (vkrc_loop){0};
    const vkrc_loop inner = vkrc_begin_loop(ir);
    write_round(&w, &inner, 1, interpreter->inner_count);
    if (has_outer)
        write_round(&w, &outer, interpreter->inner_count + 1, interpreter->kind_count);
    vkrc_end_if(ir, end);
    store_register(survey, interpreter, passed, vkrc_load(ir, w.last_result));
    vkrc_end_function(ir, 0);
    vkr_insert_variables(ir, &variables, variables_at);
}
