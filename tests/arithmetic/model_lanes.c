#include "model_lanes.h"

#include <GLSL.std.450.h>
#include <float.h>
#include <math.h>
#include <spirv.h>
#include <string.h>

static bool by_chance(const lane_job *job)
{
    return job->taken->is_wayward && test_random(job->seed) >> 63;
}

static float flushed(const lane_job *job, float x)
{
    return job->taken->flushes && fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

static lane of_float(float x)
{
    lane result = {0};
    memcpy(&result.bits, &x, sizeof x);
    return result;
}

static double operand(const lane_job *job, int index)
{
    float x = 0;
    memcpy(&x, &job->operands[index].bits, sizeof x);
    return flushed(job, x);
}

static double term(const lane_job *job, int index)
{
    bool contracts = !job->is_precise && job->operands[index].is_unrounded && by_chance(job);
    return contracts ? job->operands[index].unrounded : operand(job, index);
}

/* The nearest float, or by chance the one on the other side. */
static float either_neighbour(const lane_job *job, double x)
{
    float nearest = (float)x;
    return nearest != x && by_chance(job) ? nextafterf(nearest, nearest < x ? INFINITY : -INFINITY)
                                          : nearest;
}

/* A double holds a sum, product or quotient of floats well enough to be rounded again. */
static lane rounded(const lane_job *job, double x)
{
    lane result =
        of_float(flushed(job, job->taken->rounds_either_way ? either_neighbour(job, x) : (float)x));
    result.is_unrounded = !job->is_precise;
    result.unrounded = x;
    return result;
}

/* Half the time it is off by as much as it may be. */
static lane approximated(const lane_job *job, double x, float plain, double last_places)
{
    if (!job->taken->is_wayward || !isnormal((float)x))
        return of_float(flushed(job, plain));
    double limit = ldexp(last_places, ilogb(x) - 23);
    double share = by_chance(job) ? 1 : (double)(test_random(job->seed) >> 11) * 0x1p-53;
    float result = (float)(x + (by_chance(job) ? limit : -limit) * share);
    if (fabs(result - x) > limit)
        result = nextafterf(result, (float)x);
    return of_float(flushed(job, result));
}

static lane multiply_add(const lane_job *job, float a, float b, float c)
{
    if (job->taken->always_fuses || by_chance(job))
        return of_float(flushed(job, fmaf(a, b, c)));
    return of_float(flushed(job, flushed(job, a * b) + c));
}

static uint32_t to_integer(const lane_job *job, double x, double lowest, double limit)
{
    if (trunc(x) >= lowest && x < limit)
        return (uint32_t)(int64_t)x;
    return (uint32_t)test_random(job->seed);
}

static lane compute_float(const lane_job *job)
{
    const bool knows_nan = !job->taken->is_wayward;
    const float a = (float)operand(job, 0), b = (float)operand(job, 1);
    const uint32_t bits = job->operands[0].bits;
    /* clang-format off */
    switch (job->op) {
    case SpvOpFAdd:        { double x = term(job, 0); return rounded(job, x + term(job, 1)); }
    case SpvOpFSub:        { double x = term(job, 0); return rounded(job, x - term(job, 1)); }
    case SpvOpFMul:        { double x = term(job, 0); return rounded(job, x * term(job, 1)); }
    case GLSL(Fma):        return multiply_add(job, a, b, (float)operand(job, 2));
    case SpvOpFDiv:        return approximated(job, (double)a / b, a / b, 2.5);
    case GLSL(InverseSqrt):return approximated(job, 1 / sqrt((double)a), 1 / sqrtf(a), 2);
    case GLSL(Sqrt):       return approximated(job, sqrt((double)a), sqrtf(a), 4);
    case SpvOpConvertSToF: return of_float(either_neighbour(job, (int32_t)bits));
    case SpvOpConvertUToF: return of_float(either_neighbour(job, bits));
    case SpvOpConvertFToS: return (lane){.bits = to_integer(job, a, -0x1p31, 0x1p31)};
    case SpvOpConvertFToU: return (lane){.bits = to_integer(job, a, 0, 0x1p32)};
    case SpvOpFNegate:     return of_float(-a);
    case GLSL(FAbs):       return of_float(fabsf(a));
    case GLSL(FSign):      return of_float((float)((a > 0) - (a < 0)));
    case GLSL(Floor):      return of_float(floorf(a));
    case GLSL(Ceil):       return of_float(ceilf(a));
    case GLSL(Trunc):      return of_float(truncf(a));
    case GLSL(RoundEven):  return of_float(nearbyintf(a));
    case GLSL(Fract):      return of_float(a - floorf(a));
    case GLSL(NMin):       return of_float(isnan(b) || a < b || (a == b && signbit(a)) ? a : b);
    case GLSL(FMax):
    case GLSL(NMax):       return of_float(isnan(b) || a > b || (a == b && signbit(b)) ? a : b);
    case SpvOpIsNan:       return (lane){.bits = knows_nan && isnan(a)};
    case SpvOpIsInf:       return (lane){.bits = knows_nan && isinf(a)};
    case SpvOpFOrdEqual:            return (lane){.bits = a == b};
    case SpvOpFOrdLessThan:         return (lane){.bits = a < b};
    case SpvOpFOrdLessThanEqual:    return (lane){.bits = a <= b};
    case SpvOpFOrdGreaterThan:      return (lane){.bits = a > b};
    case SpvOpFOrdGreaterThanEqual: return (lane){.bits = a >= b};
    default: test_fail("the model lacks instruction %#x", job->op);
    }
    /* clang-format on */
}

static uint32_t reversed(uint32_t word)
{
    uint32_t result = 0;
    for (int bit = 0; bit < 32; bit++)
        result |= (word >> bit & 1) << (31 - bit);
    return result;
}

static uint32_t highest_bit(uint32_t word)
{
    return word ? 31 - (uint32_t)__builtin_clz(word) : UINT32_MAX;
}

static uint32_t shift_count(uint32_t count)
{
    if (count > 31)
        test_fail("a shift by %u is undefined", count);
    return count;
}

static uint32_t inserted(uint32_t base, uint32_t field, uint32_t offset, uint32_t count)
{
    uint32_t mask = ((1U << shift_count(count)) - 1) << shift_count(offset);
    return (base & ~mask) | (field << offset & mask);
}

lane compute_lane(const lane_job *job)
{
    const uint32_t a = job->operands[0].bits, b = job->operands[1].bits, c = job->operands[2].bits;
    const int32_t i = (int32_t)a, j = (int32_t)b, k = (int32_t)c;
#define GIVES(op, value)              \
    case op:                          \
        return (lane)                 \
        {                             \
            .bits = (uint32_t)(value) \
        }
    switch (job->op) {
    case SpvOpSelect:
        return job->operands[a ? 1 : 2];
        GIVES(SpvOpBitcast, a);
        GIVES(SpvOpIAdd, a + b);
        GIVES(SpvOpISub, a - b);
        GIVES(SpvOpIMul, a * b);
        GIVES(SpvOpSNegate, 0 - a);
        GIVES(SpvOpNot, ~a);
        GIVES(SpvOpLogicalNot, !a);
    case SpvOpLogicalAnd:
        GIVES(SpvOpBitwiseAnd, a & b);
    case SpvOpLogicalOr:
        GIVES(SpvOpBitwiseOr, a | b);
        GIVES(SpvOpBitwiseXor, a ^ b);
        GIVES(SpvOpShiftLeftLogical, a << shift_count(b));
        GIVES(SpvOpShiftRightLogical, a >> shift_count(b));
        GIVES(SpvOpShiftRightArithmetic, i >> shift_count(b));
        GIVES(SpvOpBitFieldInsert, inserted(a, b, c, job->operands[3].bits));
        GIVES(SpvOpBitReverse, reversed(a));
        GIVES(SpvOpBitCount, __builtin_popcount(a));
    case SpvOpLogicalEqual:
        GIVES(SpvOpIEqual, a == b);
    case SpvOpLogicalNotEqual:
        GIVES(SpvOpINotEqual, a != b);
        GIVES(SpvOpULessThan, a < b);
        GIVES(SpvOpULessThanEqual, a <= b);
        GIVES(SpvOpUGreaterThan, a > b);
        GIVES(SpvOpUGreaterThanEqual, a >= b);
        GIVES(SpvOpSLessThan, i < j);
        GIVES(SpvOpSLessThanEqual, i <= j);
        GIVES(SpvOpSGreaterThan, i > j);
        GIVES(SpvOpSGreaterThanEqual, i >= j);
        GIVES(GLSL(UMin), a < b ? a : b);
        GIVES(GLSL(UMax), a > b ? a : b);
        GIVES(GLSL(SMin), i < j ? a : b);
        GIVES(GLSL(SMax), i > j ? a : b);
        GIVES(GLSL(SClamp), i < j ? b : i > k ? c : a);
        GIVES(GLSL(SAbs), i < 0 ? 0 - a : a);
        GIVES(GLSL(FindILsb), highest_bit(a & (0 - a)));
        GIVES(GLSL(FindUMsb), highest_bit(a));
        GIVES(GLSL(FindSMsb), highest_bit(i < 0 ? ~a : a));
    default:
        return compute_float(job);
    }
}
