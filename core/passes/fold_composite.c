/* Folds the instructions that build composites and take them apart. */
#include "passes/state.h"

enum {
    /* How far an extract looks back through the instructions that built its composite. */
    MAX_STEPS = 16,
    /* Each insert copies its composite, so in functions only small ones are worth it. */
    MAX_PARTS_IN_CODE = 16,
    MAX_PARTS = UINT16_MAX - 3,
};

static vkr_id type_of(const vkr_optimizer *opt, vkr_id value)
{
    return vkr_value(opt, vkr_type_of(&opt->ir, value));
}

vkr_id vkr_constant_part(vkr_optimizer *opt, vkr_id constant, uint32_t index)
{
    vkr_ir *ir = &opt->ir;
    vkr_id type = type_of(opt, constant);
    uint32_t op = vkr_op(ir, constant);
    if (index >= vkr_part_count(ir, type))
        return 0;
    if (op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite)
        return vkr_value(opt, vkr_operand(ir, constant, 3 + index));
    if (op == VKR_OP_CONSTANT_REPLICATE || op == VKR_OP_SPEC_CONSTANT_REPLICATE)
        return vkr_value(opt, vkr_operand(ir, constant, 3));
    vkr_id part_type = vkr_value(opt, vkr_part_type(ir, type, index));
    if ((op != SpvOpConstantNull && op != SpvOpUndef) || !vkr_may_make_constant(opt, part_type))
        return 0;
    /* A struct index or an array length may not be a null. */
    if (op == SpvOpConstantNull && vkr_scalar_width(ir, part_type))
        return vkr_constant(ir, part_type, 0);
    return vkr_global(ir, op, part_type, NULL, 0);
}

/* Part `*index` of `value`, within the operands of the instruction that made it. */
typedef struct source {
    vkr_id value;
    uint32_t index;
    bool is_whole; /* the part is `value` itself */
} source;

static uint32_t vector_length(const vkr_optimizer *opt, vkr_id value)
{
    vkr_id type = type_of(opt, value);
    return vkr_op(&opt->ir, type) == SpvOpTypeVector ? vkr_words(&opt->ir, type)[3] : 0;
}

static source source_in_construct(const vkr_optimizer *opt, vkr_id construct, uint32_t index)
{
    const vkr_ir *ir = &opt->ir;
    if (!vector_length(opt, construct)) {
        bool has_parts = vkr_part_count(ir, type_of(opt, construct)) > index;
        return (source){has_parts ? vkr_value(opt, vkr_operand(ir, construct, 3 + index)) : 0, 0,
                        true};
    }
    for (uint32_t i = 3; i < vkr_word_count(ir, construct) && i < 3 + MAX_STEPS; i++) {
        vkr_id part = vkr_value(opt, vkr_words(ir, construct)[i]);
        uint32_t length = vector_length(opt, part);
        if (index < (length ? length : 1))
            return (source){part, index, length == 0};
        index -= length ? length : 1;
    }
    return (source){0};
}

static source source_in_shuffle(const vkr_optimizer *opt, const uint32_t *vectors,
                                uint32_t component)
{
    vkr_id first = vkr_value(opt, vectors[0]);
    uint32_t length = vector_length(opt, first);
    if (component == UINT32_MAX || !length)
        return (source){0};
    return component < length ? (source){first, component, false}
                              : (source){vkr_value(opt, vectors[1]), component - length, false};
}

static source source_of_part(vkr_optimizer *opt, vkr_id value, uint32_t index)
{
    vkr_ir *ir = &opt->ir;
    const uint32_t *words = vkr_words(ir, value);
    uint32_t count = vkr_word_count(ir, value);
    switch (vkr_op(ir, value)) {
    case SpvOpCompositeConstruct:
        return source_in_construct(opt, value, index);
    case SpvOpVectorShuffle:
        return index < count - 5 ? source_in_shuffle(opt, words + 3, words[5 + index])
                                 : (source){0};
    case SpvOpCompositeInsert:
        if (count > 5 && words[5] != index)
            return (source){vkr_value(opt, words[4]), index, false};
        return (source){count == 6 ? vkr_value(opt, words[3]) : 0, 0, true};
    default:
        if (!vkr_is(ir, value, VKR_CONSTANT | VKR_SPEC_CONSTANT) && vkr_op(ir, value) != SpvOpUndef)
            return (source){0};
        return (source){vkr_constant_part(opt, value, index), 0, true};
    }
}

static vkr_id part_of(vkr_optimizer *opt, source at)
{
    for (int step = 0; at.value && !at.is_whole && step < MAX_STEPS; step++)
        at = source_of_part(opt, at.value, at.index);
    return at.is_whole ? at.value : 0;
}

static vkr_id extract(vkr_optimizer *opt, vkr_id value, const uint32_t *indices, uint32_t count)
{
    for (uint32_t i = 0; value && i < count; i++)
        value = part_of(opt, (source){value, indices[i], false});
    return value;
}

/* Makes a constant of the parts in `scratch` from `first` on, and takes them off it. */
static vkr_id compose(vkr_optimizer *opt, vkr_id type, uint32_t first)
{
    vkr_ir *ir = &opt->ir;
    uint32_t count = opt->scratch.count - first;
    opt->scratch.count = first;
    if (!count || count != vkr_part_count(ir, type))
        return 0;
    const vkr_id *parts = opt->scratch.items + first;
    for (uint32_t i = 0; i < count; i++) {
        bool is_global_undef = vkr_op(ir, parts[i]) == SpvOpUndef &&
                               (parts[i] < ir->functions[0].id || parts[i] >= ir->parsed_count);
        if (!vkr_is(ir, parts[i], VKR_CONSTANT) && !is_global_undef)
            return 0;
    }
    return vkr_global(ir, SpvOpConstantComposite, type, parts, count);
}

static void push_part(vkr_optimizer *opt, vkr_id part)
{
    vkr_list_push(opt->ir.arena, &opt->scratch, part);
}

/* The value whose parts the operands are, each in its own place; or 0. */
static vkr_id reassembled(const vkr_optimizer *opt, const vkr_operation *operation)
{
    const vkr_ir *ir = &opt->ir;
    vkr_id whole = 0;
    for (uint32_t i = 0; i < operation->count; i++) {
        vkr_id part = vkr_value(opt, operation->operands[i]);
        const uint32_t *words = vkr_words(ir, part);
        if (vkr_op(ir, part) != SpvOpCompositeExtract || vkr_word_count(ir, part) != 5 ||
            words[4] != i || (whole && whole != vkr_value(opt, words[3])))
            return 0;
        whole = vkr_value(opt, words[3]);
    }
    return operation->count == vkr_part_count(ir, operation->type) ? whole : 0;
}

static vkr_id fold_construct(vkr_optimizer *opt, const vkr_operation *operation)
{
    for (uint32_t i = 0; i < operation->count; i++)
        if (!vkr_is_constant(opt, operation->operands[i]))
            return reassembled(opt, operation);
    bool is_vector = vkr_op(&opt->ir, operation->type) == SpvOpTypeVector;
    for (uint32_t i = 0; i < operation->count; i++) {
        vkr_id part = vkr_value(opt, operation->operands[i]);
        uint32_t length = is_vector ? vector_length(opt, part) : 0;
        if (!length || length > MAX_PARTS_IN_CODE)
            push_part(opt, length ? 0 : part);
        for (uint32_t k = 0; k < length && length <= MAX_PARTS_IN_CODE; k++)
            push_part(opt, vkr_constant_part(opt, part, k));
    }
    return compose(opt, operation->type, 0);
}

static vkr_id fold_shuffle(vkr_optimizer *opt, const vkr_operation *operation)
{
    const uint32_t *vectors = operation->operands, *components = vectors + 2;
    uint32_t count = operation->count - 2, in_place = 0;
    while (in_place < count && components[in_place] == in_place)
        in_place++;
    if (in_place == count && type_of(opt, vectors[0]) == operation->type)
        return vkr_value(opt, vectors[0]);
    if (!operation->is_spec_op && !vkr_is_constant(opt, vectors[0]) &&
        !vkr_is_constant(opt, vectors[1]))
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t component =
            components[i] == UINT32_MAX && operation->is_spec_op ? 0 : components[i];
        push_part(opt, part_of(opt, source_in_shuffle(opt, vectors, component)));
    }
    return compose(opt, operation->type, 0);
}

static vkr_id insert(vkr_optimizer *opt, const vkr_operation *operation, vkr_id object,
                     vkr_id composite, const uint32_t *indices, uint32_t count)
{
    vkr_ir *ir = &opt->ir;
    if (!operation->is_spec_op &&
        !(vkr_is_constant(opt, object) && vkr_is_constant(opt, composite)))
        return 0;
    /* Down to the innermost composite, keeping the path in `scratch`; then rebuild outward. */
    for (uint32_t i = 0; i < count; i++) {
        push_part(opt, composite);
        composite = vkr_constant_part(opt, composite, indices[i]);
    }
    if (!composite)
        return 0;
    for (uint32_t level = count; object && level-- > 0;) {
        vkr_id old = opt->scratch.items[level], type = type_of(opt, old);
        uint32_t parts = vkr_part_count(ir, type);
        if (parts > (operation->is_spec_op ? MAX_PARTS : MAX_PARTS_IN_CODE))
            return 0;
        vkr_spend_words(ir, parts);
        for (uint32_t i = 0; i < parts; i++)
            push_part(opt, i == indices[level] ? object : vkr_constant_part(opt, old, i));
        object = compose(opt, type, count);
    }
    return object;
}

static bool constant_index(const vkr_optimizer *opt, vkr_id id, uint32_t *index)
{
    uint64_t bits = 0;
    bool known = vkr_scalar_bits(&opt->ir, vkr_value(opt, id), &bits) && bits <= INT8_MAX;
    *index = (uint32_t)bits;
    return known;
}

static vkr_id fold_any(vkr_optimizer *opt, const vkr_operation *operation)
{
    const uint32_t *operands = operation->operands;
    uint32_t index = 0;
    if (operation->op == SpvOpCompositeConstruct)
        return fold_construct(opt, operation);
    vkr_id first = vkr_value(opt, operands[0]);
    switch (operation->op) {
    case SpvOpCompositeExtract:
        return extract(opt, first, operands + 1, operation->count - 1);
    case SpvOpVectorExtractDynamic:
        return constant_index(opt, operands[1], &index) ? extract(opt, first, &index, 1) : 0;
    case SpvOpCompositeInsert:
        return insert(opt, operation, first, vkr_value(opt, operands[1]), operands + 2,
                      operation->count - 2);
    case SpvOpVectorInsertDynamic:
        if (!constant_index(opt, operands[2], &index))
            return 0;
        return insert(opt, operation, vkr_value(opt, operands[1]), first, &index, 1);
    case SpvOpVectorShuffle:
        return fold_shuffle(opt, operation);
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        /* Unlike its copy, a sampled image may be used only in its own block. */
        return vkr_op(&opt->ir, first) == SpvOpSampledImage ? 0 : first;
    default:
        return 0;
    }
}

vkr_id vkr_fold_composite(vkr_optimizer *opt, const vkr_operation *operation)
{
    opt->scratch.count = 0;
    vkr_id result = fold_any(opt, operation);
    return result && type_of(opt, result) == operation->type ? result : 0;
}
