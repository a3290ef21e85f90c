#include "audit/audit.h"
#include "audit/range.h"
#include "module/messages.h"

typedef struct inspector {
    const vkr_ir *ir;
    vkr_range range;
    vkr_id *misfit; /* by ID: a double in the constant that is out of range, or 0 */
    bool *is_told;  /* by ID */
} inspector;

/* False for what is no constant double, and for zero, infinity and NaN. */
static bool size_of(const vkr_ir *ir, vkr_id id, int32_t *size)
{
    uint64_t bits = 0;
    if (vkr_feature_of_type(ir, vkr_type_of(ir, id)) != VKREFIT_FEATURE_FLOAT64 ||
        !vkr_scalar_bits(ir, id, &bits))
        return false;
    const uint32_t high = bits >> 32 & INT32_MAX;
    *size = (int32_t)(high >> VKR_SIZE_SHIFT) - VKR_SIZE_BIAS;
    return bits << 1 && high < VKR_INFINITE_HIGH_WORD;
}

static double value_of(const vkr_ir *ir, vkr_id constant)
{
    uint64_t bits = 0;
    double value = 0;
    vkr_scalar_bits(ir, constant, &bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool fits(const inspector *in, int32_t size)
{
    return size >= in->range.least && size < in->range.end;
}

static void tell_of_constant(inspector *in, vkr_id user, vkr_id constant)
{
    if (!constant || in->is_told[constant])
        return;
    in->is_told[constant] = true;
    vkr_warn(in->ir->arena, "the constant %g is outside the range of precision %s, %s%s",
             value_of(in->ir, constant), in->range.name, in->range.in_words,
             vkr_locate(in->ir, user).text);
}

/* Lowering folds these, so the audit at run time is not needed to see them. */
static void tell_of_result(inspector *in, vkr_id id, vkr_double_use use)
{
    const vkr_ir *ir = in->ir;
    const bool divides = use.growth == VKR_DIVIDES;
    const vkr_id a = vkr_operand(ir, id, 3), b = vkr_operand(ir, id, 4);
    int32_t first = 0, second = 0;
    if ((divides || use.growth == VKR_MULTIPLIES) && size_of(ir, a, &first) &&
        size_of(ir, b, &second) && fits(in, first) && fits(in, second) &&
        !fits(in, divides ? first - second : first + second))
        vkr_warn(ir->arena, "the constant %g %c %g is outside the range of precision %s, %s%s",
                 value_of(ir, a), divides ? '/' : '*', value_of(ir, b), in->range.name,
                 in->range.in_words, vkr_locate(ir, id).text);
}

/* A double that is only written out keeps its bits. */
static bool only_writes_out(const vkr_ir *ir, vkr_id id)
{
    if (vkr_op(ir, id) != SpvOpStore)
        return vkr_op(ir, id) == SpvOpBitcast || vkr_is(ir, id, VKR_DEBUG_INFO);
    uint32_t storage = vkr_word(ir, vkr_type_of(ir, vkr_words(ir, id)[1]), 2);
    return storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate &&
           storage != SpvStorageClassWorkgroup;
}

void vkr_warn_of_constants(const vkr_ir *source, vkrefit_fp64 precision)
{
    vkr_arena *arena = source->arena;
    inspector in = {source, vkr_range_of(precision), VKR_NEW(arena, vkr_id, source->count), NULL};
    in.is_told = VKR_NEW(arena, bool, source->count);
    for (vkr_id id = 1; id < source->count && !vkr_warnings_are_full(arena); id++) {
        int32_t size = 0;
        if (size_of(source, id, &size) && !fits(&in, size))
            in.misfit[id] = id;
        if (vkr_is(source, id, VKR_NOTE) || only_writes_out(source, id))
            continue;
        VKR_EACH_ID_OPERAND (at, source, id) {
            if (!vkr_is(source, id, VKR_CONSTANT | VKR_SPEC_CONSTANT))
                tell_of_constant(&in, id, in.misfit[at.id]);
            else if (!in.misfit[id])
                in.misfit[id] = in.misfit[at.id];
        }
        tell_of_result(&in, id, vkr_use_of(source, id));
    }
}
