#include "module/intern.h"
#include "passes/state.h"

#include <stdlib.h>

typedef struct specializer {
    vkr_optimizer *opt;
    const vkrefit_spec_entry **entries; /* by constant ID, then in the caller's order */
    uint32_t entry_count;
    const bool *must_freeze; /* by ID, or NULL */
    /* The modes that every entry point has and that some has, once a conversion has asked. */
    vkr_float_modes of_every, of_some;
    bool knows_modes;
} specializer;

static int compare_entries(const void *left, const void *right)
{
    const vkrefit_spec_entry *a = *(const vkrefit_spec_entry *const *)left;
    const vkrefit_spec_entry *b = *(const vkrefit_spec_entry *const *)right;
    if (a->constant_id != b->constant_id)
        return a->constant_id < b->constant_id ? -1 : 1;
    return (a > b) - (a < b);
}

static void sort_entries(specializer *s)
{
    const vkrefit_specialization *given = s->opt->options.specialization;
    vkr_arena *arena = s->opt->ir.arena;
    if (!given || !given->entry_count)
        return;
    if (!given->entries || (given->data_size && !given->data))
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0,
                 "the specialization's entries or data are NULL");
    s->entry_count = given->entry_count;
    s->entries = VKR_NEW_RAW(arena, const vkrefit_spec_entry *, s->entry_count);
    for (uint32_t i = 0; i < s->entry_count; i++)
        s->entries[i] = &given->entries[i];
    qsort(s->entries, s->entry_count, sizeof(const vkrefit_spec_entry *), compare_entries);
}

static const vkrefit_spec_entry *find_entry(const specializer *s, vkr_id constant)
{
    vkr_id note = s->entry_count ? vkr_find_decoration(&s->opt->ir, constant, VKR_NO_MEMBER,
                                                       SpvDecorationSpecId)
                                 : 0;
    if (!note)
        return NULL;
    uint32_t wanted = vkr_word(&s->opt->ir, note, 3), low = 0, high = s->entry_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (s->entries[middle]->constant_id < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low < s->entry_count && s->entries[low]->constant_id == wanted ? s->entries[low] : NULL;
}

static uint64_t read_entry(const specializer *s, vkr_id constant, const vkrefit_spec_entry *entry)
{
    const vkr_ir *ir = &s->opt->ir;
    const vkrefit_specialization *given = s->opt->options.specialization;
    bool is_bool = vkr_op(ir, constant) != SpvOpSpecConstant;
    unsigned size = is_bool ? 4 : (vkr_scalar_width(ir, vkr_type_of(ir, constant)) + 7) / 8;
    if (entry->size != size)
        vkr_fail_at(ir, constant, VKREFIT_ERROR_INVALID_ARGUMENT,
                    "the entry for constant %u has the wrong size: %.0f bytes instead of %u",
                    entry->constant_id, (double)entry->size, size);
    if (entry->offset > given->data_size || size > given->data_size - entry->offset)
        vkr_fail_at(ir, constant, VKREFIT_ERROR_INVALID_ARGUMENT,
                    "the entry for constant %u is outside the specialization data",
                    entry->constant_id);
    uint64_t bits = 0;
    memcpy(&bits, (const char *)given->data + entry->offset, size);
    return is_bool ? bits != 0 : bits;
}

static vkr_id freeze_scalar(const specializer *s, vkr_id id)
{
    vkr_ir *ir = &s->opt->ir;
    vkr_id type = ir->alias[vkr_type_of(ir, id)];
    uint32_t width = vkr_scalar_width(ir, type);
    if (vkr_op(ir, id) == SpvOpSpecConstant ? width == 0 || width > 64
                                            : vkr_op(ir, type) != SpvOpTypeBool)
        vkr_fail_at(ir, id, VKREFIT_ERROR_INVALID_MODULE, "it cannot have that type");
    const vkrefit_spec_entry *entry = find_entry(s, id);
    if (entry)
        return vkr_constant(ir, type, read_entry(s, id, entry));
    if (s->opt->options.keep_specs && !(s->must_freeze && s->must_freeze[id]))
        return 0;
    if (s->opt->options.keep_specs)
        vkr_warn_of_freezing(s->opt, id);
    uint64_t bits = vkr_word(ir, id, 3) | (uint64_t)vkr_word(ir, id, 4) << 32;
    return vkr_constant(ir, type, bits | (vkr_op(ir, id) == SpvOpSpecConstantTrue));
}

static void freeze_composite(vkr_optimizer *opt, vkr_id id, uint32_t op)
{
    vkr_ir *ir = &opt->ir;
    const uint32_t *words = vkr_words(ir, id);
    uint32_t count = vkr_word_count(ir, id);
    for (uint32_t i = 3; i < count; i++)
        if (!vkr_is_constant(opt, words[i]) && vkr_op(ir, vkr_value(opt, words[i])) != SpvOpUndef)
            return;
    vkr_define(ir, id, op, words[1], words + 3, count - 3);
}

static void find_modes(specializer *s)
{
    const vkr_ir *ir = &s->opt->ir;
    const vkr_float_modes *modes = vkr_find_float_modes(ir, ir->arena);
    s->of_every = (vkr_float_modes){UINT8_MAX, UINT8_MAX};
    s->knows_modes = true;
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS]) {
        vkr_float_modes own = modes[ir->position[vkr_words(ir, entry)[2]]];
        s->of_every.toward_zero &= own.toward_zero;
        s->of_every.flushed &= own.flushed;
        s->of_some.toward_zero |= own.toward_zero;
        s->of_some.flushed |= own.flushed;
    }
}

/* It stays as it is if the entry points' modes give it different values. */
static vkr_id fold_conversion(specializer *s, vkr_operation operation)
{
    if (!s->knows_modes)
        find_modes(s);
    operation.modes = s->of_every;
    vkr_id value = vkr_fold(s->opt, &operation);
    operation.modes = s->of_some;
    return vkr_fold(s->opt, &operation) == value ? value : 0;
}

static vkr_id fold_spec_op(specializer *s, vkr_id id)
{
    vkr_optimizer *opt = s->opt;
    const uint32_t *words = vkr_words(&opt->ir, id);
    vkr_operation operation = {.op = words[3],
                               .type = vkr_value(opt, words[1]),
                               .operands = words + 4,
                               .count = vkr_word_count(&opt->ir, id) - 4,
                               .is_spec_op = true};
    return operation.op == SpvOpFConvert ? fold_conversion(s, operation)
                                         : vkr_fold(opt, &operation);
}

static void freeze_as(vkr_optimizer *opt, vkr_id id, vkr_id value)
{
    vkr_ir *ir = &opt->ir;
    if (!value)
        return;
    vkr_note_folded(opt, value);
    /* WorkgroupSize means something even if nothing uses it, and must not spread to its equal. */
    if (!vkr_find_decoration(ir, id, VKR_NO_MEMBER, SpvDecorationBuiltIn))
        ir->alias[id] = value;
    else if (vkr_is(ir, value, VKR_CONSTANT))
        ir->insts[id] = ir->insts[value];
}

static void freeze(specializer *s, vkr_id id)
{
    vkr_ir *ir = &s->opt->ir;
    switch ((uint32_t)vkr_op(ir, id)) {
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
        freeze_as(s->opt, id, freeze_scalar(s, id));
        break;
    case SpvOpSpecConstantComposite:
        freeze_composite(s->opt, id, SpvOpConstantComposite);
        break;
    case VKR_OP_SPEC_CONSTANT_REPLICATE:
        freeze_composite(s->opt, id, VKR_OP_CONSTANT_REPLICATE);
        break;
    case SpvOpSpecConstantOp:
        freeze_as(s->opt, id, fold_spec_op(s, id));
        break;
    default:
        if (!s->opt->options.keep_specs || s->entry_count)
            vkr_fail_at(ir, id, VKREFIT_ERROR_UNSUPPORTED,
                        "this kind of constant cannot be frozen");
    }
}

/* Shaders size an array or a vector that a specialization leaves unused as 0, which SPIR-V does not
 * allow. And lowering knows only the usual kind of vector. */
static void settle_length(vkr_optimizer *opt, vkr_id type)
{
    vkr_ir *ir = &opt->ir;
    const uint32_t *words = vkr_words(ir, type), op = vkr_op(ir, type);
    uint64_t length = 0;
    if (!vkr_scalar_bits(ir, ir->alias[words[3]], &length))
        return;
    if (length == 0) {
        vkr_id one = vkr_constant(ir, vkr_type_of(ir, ir->alias[words[3]]), 1);
        vkr_define(ir, type, op, 0, VKR_WORDS(words[2], one));
    } else if (op == VKR_OP_TYPE_VECTOR_ID && opt->options.lowered && length >= 2 && length <= 4 &&
               !opt->has_cooperative_vectors) {
        vkr_define(ir, type, SpvOpTypeVector, 0, VKR_WORDS(words[2], (uint32_t)length));
    }
}

/* Unlike a length, a stride of 0 has no harmless stand-in. */
static void refuse_empty_strides(const vkr_optimizer *opt)
{
    const vkr_ir *ir = &opt->ir;
    VKR_EACH_ID (note, opt->analysis->needy_notes) {
        vkr_id stride = vkr_operand(ir, note, 3);
        uint64_t bytes = 0;
        if (vkr_words(ir, note)[2] == VKR_DECORATION_ARRAY_STRIDE_ID &&
            ir->alias[stride] != stride && vkr_scalar_bits(ir, ir->alias[stride], &bytes) &&
            bytes == 0)
            vkr_fail_at(ir, note, VKREFIT_ERROR_INVALID_ARGUMENT,
                        "ArrayStrideIdEXT would be 0; give its specialization constant a value");
    }
}

static const bool *find_given(const specializer *s)
{
    bool *is_given = VKR_NEW(s->opt->ir.arena, bool, s->opt->ir.count);
    VKR_EACH_ID (id, s->opt->analysis->affected)
        is_given[id] = find_entry(s, id) != NULL;
    return is_given;
}

static void read_capabilities(vkr_optimizer *opt)
{
    opt->int_widths = opt->float_widths = 32 | 64;
    VKR_EACH_ID (id, opt->ir.sections[VKR_CAPABILITIES]) {
        uint32_t capability = vkr_words(&opt->ir, id)[1];
        opt->int_widths |= (capability == SpvCapabilityInt8 ? 8u : 0) |
                           (capability == SpvCapabilityInt16 ? 16u : 0);
        opt->float_widths |= capability == SpvCapabilityFloat16 ? 16u : 0;
        opt->has_cooperative_vectors |= capability == VKR_CAPABILITY_COOPERATIVE_VECTOR;
    }
}

void vkr_specialize(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    specializer s = {.opt = opt};
    sort_entries(&s);
    read_capabilities(opt);
    if (opt->options.keep_specs && opt->options.lowered && opt->analysis->affected.count)
        s.must_freeze = vkr_find_what_must_freeze(opt, find_given(&s));
    /* Structs that only their names kept apart are equal without them. */
    bool starts_over = ir->drops_names && ir->sections[VKR_NAMES].count;
    const vkr_list unsettled = starts_over ? ir->sections[VKR_GLOBALS] : opt->analysis->affected;
    if (starts_over)
        vkr_forget_interned(ir);
    VKR_EACH_ID (id, unsettled) {
        if (vkr_is(ir, id, VKR_SPEC_CONSTANT))
            freeze(&s, id);
        if (vkr_op(ir, id) == SpvOpTypeArray || vkr_op(ir, id) == (SpvOp)VKR_OP_TYPE_VECTOR_ID)
            settle_length(opt, id);
        if (vkr_can_intern(ir, id))
            vkr_intern(ir, id);
    }
    refuse_empty_strides(opt);
}
