/* Walks the blocks of each function, and lowers what depends on their shape: phis and branches.
 * Lowering may end a source block in another output block than it began in. */
#include "lower/formula.h"
#include "lower/instance.h"
#include "lower/instructions.h"

#include <string.h>

/* The output phi for one form of one scalar of a wide phi, or for the whole of any other. */
typedef struct phi_part {
    vkr_id source, output;
    uint32_t scalar;
    bool is_bits;
} phi_part;

typedef struct walker {
    vkrl_context *c;
    vkr_id first_label;  /* of the source block's output */
    vkr_id *last_labels; /* by block */
    phi_part *phis;
    uint32_t phi_count, phi_capacity;
} walker;

/* Its operands are filled in when the function ends, as some are yet to be lowered. */
static vkr_id add_phi(walker *w, vkr_id type, phi_part part)
{
    vkrl_context *c = w->c;
    if (w->phi_count == w->phi_capacity) {
        w->phi_capacity = 2 * w->phi_capacity + 16;
        w->phis = vkr_duplicate(c->arena, w->phis, w->phi_count, w->phi_capacity, sizeof *w->phis);
    }
    if (!part.output)
        part.output = vkr_reserve(c->out);
    w->phis[w->phi_count++] = part;
    vkr_define(c->out, part.output, SpvOpPhi, type, NULL, 0);
    vkr_append(c->out, VKR_BODY, part.output);
    return part.output;
}

static void begin_numeric_phi(walker *w, vkr_id id, const vkrl_layout *layout)
{
    vkrl_context *c = w->c;
    vkrl_scalar *scalars = vkrl_new_scalars(c, id);
    for (uint32_t i = 0; i < layout->cells; i++) {
        vkr_id bits = add_phi(w, c->bits_type, (phi_part){id, 0, i, true});
        scalars[i] = (vkrl_scalar){bits, bits, layout->is_dual};
        if (layout->is_dual)
            scalars[i].number =
                add_phi(w, vkr_number_type(c->arithmetic), (phi_part){id, 0, i, false});
    }
}

static void begin_phi(walker *w, vkr_id id)
{
    vkrl_context *c = w->c;
    const vkrl_layout *layout = vkrl_value_layout(c, id);
    if (vkrl_is_numeric(layout)) {
        begin_numeric_phi(w, id, layout);
        return;
    }
    const vkrl_place *unusual = NULL;
    VKR_EACH_ID_OPERAND (at, c->source, id)
        unusual = unusual ? unusual : vkrl_unusual_pointee(c, at.id);
    vkr_id output = add_phi(w, unusual ? vkr_type_of(c->out, unusual->base) : layout->type,
                            (phi_part){.source = id, .output = c->entries[id].output});
    if (unusual || layout->kind != VKRL_PLAIN) {
        vkrl_place place = unusual ? vkrl_memory_place(c, unusual->layout, output)
                                   : vkrl_value_place(layout, output);
        vkrl_set_place(c, id, &place);
    }
}

static vkr_id phi_operand(vkrl_context *c, const phi_part *part, vkr_id value)
{
    const vkrl_layout *layout = vkrl_value_layout(c, part->source);
    if (layout->kind == VKRL_PLAIN)
        return vkrl_pointer_like(c, value, vkrl_unusual_pointee(c, part->source));
    if (!vkrl_is_numeric(layout))
        return vkrl_local(c, value);
    vkrl_scalar scalar = vkrl_scalars_of(c, value, layout->cells)[part->scalar];
    return part->is_bits ? vkrl_carried_bits(c, scalar) : scalar.number;
}

static void finish_phi(const walker *w, const phi_part *part)
{
    vkrl_context *c = w->c;
    c->at = part->source;
    uint32_t words = vkr_word_count(c->source, part->source);
    uint32_t *operands = VKR_NEW_RAW(c->arena, uint32_t, words);
    uint32_t count = 0;
    for (uint32_t word = 3; word + 1 < words; word += 2) {
        vkr_id parent = vkrl_operand(c, part->source, word + 1);
        if (vkr_op(c->source, parent) != SpvOpLabel)
            vkrl_invalid(c, "a parent is not a block");
        if (!c->source->position[parent])
            continue;
        operands[count++] = phi_operand(c, part, vkrl_operand(c, part->source, word));
        operands[count++] = w->last_labels[c->source->position[parent]];
    }
    vkr_define(c->out, part->output, SpvOpPhi, vkr_type_of(c->out, part->output), operands, count);
}

/* Numbers the cases from 1, and returns the operands of the 32-bit OpSwitch. */
static vkr_list number_cases(vkrl_context *c, vkr_id id)
{
    vkr_id bits = vkrl_scalars_of(c, vkrl_operand(c, id, 1), 1)->bits;
    vkr_id selector = c->zero;
    vkr_list operands = {0};
    vkr_list_push(c->arena, &operands, selector);
    vkr_list_push(c->arena, &operands, c->entries[vkrl_operand(c, id, 2)].output);
    for (uint32_t word = 3; word + 2 < vkr_word_count(c->source, id); word += 3) {
        uint64_t value = vkr_word(c->source, id, word) | (uint64_t)vkr_word(c->source, id, word + 1)
                                                             << 32;
        vkr_id is_chosen = vkrl_same_bits(c, bits, vkrl_bits_constant(c, value));
        selector = vkr_select(c->out, is_chosen, vkrl_u32(c, word / 3), selector);
        vkr_list_push(c->arena, &operands, word / 3);
        vkr_list_push(c->arena, &operands, c->entries[vkrl_operand(c, id, word + 2)].output);
    }
    operands.items[0] = selector;
    return operands;
}

/* A loop header may branch two ways within its loop. Any other block needs a merge for that. */
static bool needs_own_merge(const vkrl_context *c, const vkr_block *block)
{
    if (vkr_op(c->source, block->terminator) != SpvOpBranchConditional)
        return false;
    for (uint32_t word = 2; word <= 3; word++) {
        uint32_t target = c->source->position[vkrl_operand(c, block->terminator, word)];
        if (target == block->merge || target == block->continue_target)
            return false;
    }
    return true;
}

static void end_block(walker *w, uint32_t index)
{
    vkrl_context *c = w->c;
    const vkr_block *block = &c->source->blocks[index];
    vkr_id id = c->at = block->terminator;
    SpvOp op = vkr_op(c->source, id);
    vkr_id first = vkr_operand(c->source, id, 1);
    vkr_list operands = {0};
    if (op == SpvOpSwitch && vkrl_has_wide_type(c, first))
        operands = number_cases(c, id);
    if (op == SpvOpReturnValue && vkrl_has_wide_type(c, first))
        vkr_list_push(c->arena, &operands, vkrl_local(c, first));

    vkr_id own_merge = 0;
    if (block->merge && (!block->continue_target || c->loop_merge)) {
        vkrl_copy(c, id - 1);
    } else if (block->merge && needs_own_merge(c, block)) {
        own_merge = vkr_reserve(c->out);
        VKRL_EMIT(c, SpvOpSelectionMerge, 0, own_merge, SpvSelectionControlMaskNone);
    }
    if (operands.count)
        vkr_add(c->out, VKR_BODY, op, 0, operands.items, operands.count);
    else
        vkrl_lower_instruction(c, id);
    w->last_labels[index] = c->label;
    if (own_merge) {
        vkrl_begin_block(c, own_merge);
        vkr_add(c->out, VKR_BODY, SpvOpUnreachable, 0, NULL, 0);
    }
}

/* A sampled image may be used only in the block that makes it. */
static void remake_sampled_images(vkrl_context *c, vkr_id user)
{
    VKR_EACH_ID_OPERAND (at, c->source, user) {
        if (vkr_op(c->source, at.id) != SpvOpSampledImage)
            continue;
        vkr_id output = c->entries[at.id].output = vkr_reserve(c->out);
        vkrl_copy(c, at.id);
        if (vkrl_is_decorated(c, at.id, SpvDecorationNonUniform))
            vkr_decorate(c->out, output, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationNonUniform));
    }
}

static void lower_within_block(walker *w, vkr_id id)
{
    vkrl_context *c = w->c;
    SpvOp op = vkr_op(c->source, id);
    c->at = id;
    if (c->label != w->first_label)
        remake_sampled_images(c, id);
    if (op == SpvOpPhi)
        begin_phi(w, id);
    else if (op == SpvOpFunctionCall)
        vkrl_lower_call(c, id);
    else
        vkrl_lower_instruction(c, id);
    if (!vkr_is(c->source, id, VKR_PURE | VKR_DEBUG_INFO) && op != SpvOpLoad && op != SpvOpLine &&
        op != SpvOpNoLine)
        c->epoch++;
}

/* Lowers from `id` through the next barrier, or up to `end`. Returns what follows. */
static vkr_id lower_to_barrier(walker *w, vkr_id id, vkr_id end)
{
    vkrl_context *c = w->c;
    vkr_id barrier = id;
    while (barrier < end && vkr_op(c->source, barrier) != SpvOpControlBarrier)
        barrier++;
    vkr_id wrapped = barrier < end ? vkrl_start_of_wrapping(c, id, barrier) : end;
    for (; id < wrapped; id++)
        lower_within_block(w, id);
    if (id < barrier) {
        vkrl_loop loop = vkrl_begin_loop(c, c->one);
        for (; id < barrier; id++)
            lower_within_block(w, id);
        vkrl_end_loop(c, &loop);
    }
    if (id < end)
        lower_within_block(w, id++);
    return id;
}

static void lower_block(walker *w, uint32_t index, bool is_first)
{
    vkrl_context *c = w->c;
    const vkr_block *block = &c->source->blocks[index];
    vkr_id end = block->terminator - (block->merge != 0);
    vkr_id id = block->label + 1;
    vkrl_begin_block(c, c->entries[block->label].output);
    w->first_label = c->label;
    c->loop_merge = block->continue_target ? end : 0;
    c->epoch++;
    if (is_first) {
        vkr_id variables_end = end;
        while (variables_end > id && vkr_op(c->source, variables_end - 1) != SpvOpVariable)
            variables_end--;
        for (; id < variables_end; id++)
            lower_within_block(w, id);
        vkrl_unpack_parameters(c);
    }
    while (id < end)
        id = lower_to_barrier(w, id, end);
    end_block(w, index);
}

static void insert_temporaries(vkrl_context *c, uint32_t position)
{
    vkr_list *body = &c->out->sections[VKR_BODY];
    uint32_t count = c->temporaries.count;
    if (!count)
        return;
    vkr_list_reserve(c->arena, body, count);
    vkr_id *at = body->items + position;
    memmove(at + count, at, (body->count - position) * sizeof *at);
    memcpy(at, c->temporaries.items, count * sizeof *at);
    body->count += count;
    c->temporaries.count = 0;
}

static void mark_phi_operands(vkrl_context *c, const vkr_function *function)
{
    for (vkr_id id = function->id; id < function->end; id++)
        if (vkr_op(c->source, id) == SpvOpPhi)
            VKR_EACH_ID_OPERAND (at, c->source, id)
                c->entries[at.id].feeds_phi = true;
}

static void lower_instance(walker *w)
{
    vkrl_context *c = w->c;
    const vkr_function *function =
        &c->source->functions[c->source->position[c->instance->function]];
    mark_phi_operands(c, function);
    vkrl_begin_instance(c);
    uint32_t after_first_label = c->out->sections[VKR_BODY].count + 1;
    w->phi_count = 0;
    for (uint32_t block = function->first_block; block < function->end_block; block++)
        lower_block(w, block, block == function->first_block);
    for (uint32_t i = 0; i < w->phi_count; i++)
        finish_phi(w, &w->phis[i]);
    insert_temporaries(c, after_first_label);
    vkrl_copy(c, function->end);
}

static void lower_queue(walker *w)
{
    vkrl_context *c = w->c;
    while (c->instance->next) {
        c->instance = c->instance->next;
        lower_instance(w);
    }
}

void vkrl_lower_functions(vkrl_context *c)
{
    const vkr_ir *source = c->source;
    walker w = {.c = c, .last_labels = VKR_NEW(c->arena, vkr_id, source->block_count + 1)};
    c->instance = c->last_instance = VKR_NEW(c->arena, vkrl_instance, 1);
    vkrl_request_entry_points(c);
    lower_queue(&w);
    /* Some functions are operands of other instructions than calls. */
    for (uint32_t i = 0; i < source->function_count; i++) {
        vkrl_request_function(c, source->functions[i].id);
        lower_queue(&w);
    }
}
