/* GLSL.std.450, each instruction by the formula that defines it, and AMD's minima and maxima. */
#include "lower/formula.h"
#include "lower/instructions.h"
#include "routines/elementary.h"

#include <GLSL.std.450.h>

/* The word of an extended instruction's first operand. */
enum {
    FIRST = 5
};

typedef struct arguments {
    vkrl_numbers x, y, z;
} arguments;

static vkrl_numbers clamp(vkrl_context *c, const arguments *in, uint32_t min, uint32_t max)
{
    return vkrl_binary(c, min, vkrl_binary(c, max, in->x, in->y), in->z);
}

static vkrl_numbers mix(vkrl_context *c, const arguments *in)
{
    vkrl_numbers rest = vkrl_binary(c, VKR_F64_SUB, vkrl_real(c, 1), in->z);
    vkrl_numbers first = vkrl_binary(c, VKR_F64_MUL, in->x, rest);
    return vkrl_binary(c, VKR_F64_ADD, first, vkrl_binary(c, VKR_F64_MUL, in->y, in->z));
}

static vkrl_numbers step(vkrl_context *c, const arguments *in)
{
    vkrl_numbers zero = vkrl_real(c, 0);
    vkrl_numbers one = vkrl_real(c, 1);
    return vkrl_choose(c, vkrl_binary(c, VKR_F64_LESS, in->y, in->x), zero, one);
}

static vkrl_numbers smooth_step(vkrl_context *c, const arguments *in)
{
    vkrl_numbers span = vkrl_binary(c, VKR_F64_SUB, in->y, in->x);
    vkrl_numbers t = vkrl_binary(c, VKR_F64_DIV, vkrl_binary(c, VKR_F64_SUB, in->z, in->x), span);
    t = vkrl_binary(c, VKR_F64_MAX, t, vkrl_real(c, 0));
    t = vkrl_binary(c, VKR_F64_MIN, t, vkrl_real(c, 1));
    vkrl_numbers twice = vkrl_binary(c, VKR_F64_MUL, vkrl_real(c, 2), t);
    vkrl_numbers slope = vkrl_binary(c, VKR_F64_SUB, vkrl_real(c, 3), twice);
    return vkrl_binary(c, VKR_F64_MUL, vkrl_binary(c, VKR_F64_MUL, t, t), slope);
}

static vkrl_numbers length(vkrl_context *c, vkrl_numbers x)
{
    if (x.count == 1)
        return vkrl_unary(c, VKR_F64_ABS, x);
    return vkrl_unary(c, VKR_F64_SQRT, vkrl_dot(c, x, x));
}

static vkrl_numbers rotate(vkrl_context *c, const vkrl_numbers *x, uint32_t places)
{
    vkrl_numbers result = {.count = 3};
    for (uint32_t i = 0; i < 3; i++)
        result.at[i] = vkrl_number(c, x, (i + places) % 3);
    return result;
}

static vkrl_numbers cross(vkrl_context *c, const arguments *in)
{
    vkrl_numbers first = vkrl_binary(c, VKR_F64_MUL, rotate(c, &in->x, 1), rotate(c, &in->y, 2));
    vkrl_numbers second = vkrl_binary(c, VKR_F64_MUL, rotate(c, &in->y, 1), rotate(c, &in->x, 2));
    return vkrl_binary(c, VKR_F64_SUB, first, second);
}

static vkrl_numbers face_forward(vkrl_context *c, const arguments *in)
{
    vkrl_numbers cosine = vkrl_dot(c, in->z, in->y);
    vkrl_numbers faces = vkrl_binary(c, VKR_F64_LESS, cosine, vkrl_real(c, 0));
    return vkrl_choose(c, faces, in->x, vkrl_unary(c, VKR_F64_NEGATE, in->x));
}

static vkrl_numbers reflect(vkrl_context *c, const arguments *in)
{
    vkrl_numbers cosine = vkrl_dot(c, in->y, in->x);
    vkrl_numbers twice = vkrl_binary(c, VKR_F64_MUL, vkrl_real(c, 2), cosine);
    return vkrl_binary(c, VKR_F64_SUB, in->x, vkrl_binary(c, VKR_F64_MUL, twice, in->y));
}

static vkrl_numbers refract(vkrl_context *c, const arguments *in)
{
    vkrl_numbers zero = vkrl_real(c, 0);
    vkrl_numbers one = vkrl_real(c, 1);
    vkrl_numbers cosine = vkrl_dot(c, in->y, in->x);
    vkrl_numbers k = vkrl_binary(c, VKR_F64_SUB, one, vkrl_binary(c, VKR_F64_MUL, cosine, cosine));
    k = vkrl_binary(c, VKR_F64_MUL, vkrl_binary(c, VKR_F64_MUL, in->z, in->z), k);
    k = vkrl_binary(c, VKR_F64_SUB, one, k);
    vkrl_numbers scale = vkrl_binary(c, VKR_F64_MUL, in->z, cosine);
    scale = vkrl_binary(c, VKR_F64_ADD, scale, vkrl_unary(c, VKR_F64_SQRT, k));
    vkrl_numbers ray = vkrl_binary(c, VKR_F64_MUL, in->z, in->x);
    ray = vkrl_binary(c, VKR_F64_SUB, ray, vkrl_binary(c, VKR_F64_MUL, scale, in->y));
    vkrl_numbers passes = vkrl_unary(c, VKRL_NOT, vkrl_binary(c, VKR_F64_LESS, k, zero));
    return vkrl_choose(c, passes, ray, zero);
}

static vkrl_numbers scale_by_power(vkrl_context *c, vkr_id id, const arguments *in)
{
    vkrl_numbers exponents = vkrl_words_at(c, id, FIRST + 1, true);
    for (uint32_t i = 0; i < exponents.count; i++)
        exponents.at[i] = vkr_bitcast(c->out, c->int_type, exponents.at[i]);
    return vkrl_binary(c, VKR_F64_LDEXP, in->x, exponents);
}

/* Numbers that are ints, for a result of the source type `type`. */
static vkrl_numbers fit_ints(vkrl_context *c, vkrl_numbers ints, vkr_id type)
{
    if (vkr_scalar_width(c->source, vkrl_scalar_type(c, type)) == 64)
        for (uint32_t i = 0; i < ints.count; i++)
            ints.at[i] = vkrl_extend(c, ints.at[i], true);
    return ints;
}

static vkrl_numbers find_bit(vkrl_context *c, vkr_id id, const arguments *in, vkr_scalar_op op)
{
    return fit_ints(c, vkrl_unary(c, op, in->x), vkr_type_of(c->source, id));
}

static arguments read_arguments(vkrl_context *c, vkr_id id)
{
    arguments in = {.x = vkrl_numbers_at(c, id, FIRST)};
    in.y = vkr_operand(c->source, id, FIRST + 1) ? vkrl_numbers_at(c, id, FIRST + 1) : in.x;
    /* The ratio that Refract takes may be a narrower float. */
    in.z = vkr_operand(c->source, id, FIRST + 2) ? vkrl_doubles_at(c, id, FIRST + 2) : in.x;
    return in;
}

static vkrl_numbers compute(vkrl_context *c, vkr_id id, uint32_t instruction)
{
    arguments in = read_arguments(c, id);
    switch (instruction) {
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
        return clamp(c, &in, VKR_F64_MIN, VKR_F64_MAX);
    case GLSLstd450UClamp:
        return clamp(c, &in, VKRL_UMIN, VKRL_UMAX);
    case GLSLstd450SClamp:
        return clamp(c, &in, VKRL_SMIN, VKRL_SMAX);
    case GLSLstd450FMix:
        return mix(c, &in);
    case GLSLstd450Step:
        return step(c, &in);
    case GLSLstd450SmoothStep:
        return smooth_step(c, &in);
    case GLSLstd450Length:
        return length(c, in.x);
    case GLSLstd450Distance:
        return length(c, vkrl_binary(c, VKR_F64_SUB, in.x, in.y));
    case GLSLstd450Normalize:
        return vkrl_binary(c, VKR_F64_DIV, in.x, length(c, in.x));
    case GLSLstd450Cross:
        return cross(c, &in);
    case GLSLstd450FaceForward:
        return face_forward(c, &in);
    case GLSLstd450Reflect:
        return reflect(c, &in);
    case GLSLstd450Refract:
        return refract(c, &in);
    case GLSLstd450Determinant:
        return vkrl_determinant(c, in.x);
    case GLSLstd450MatrixInverse:
        return vkrl_inverse(c, in.x);
    case GLSLstd450Ldexp:
        return scale_by_power(c, id, &in);
    case GLSLstd450FindILsb:
        return find_bit(c, id, &in, VKR_I64_FIND_LSB);
    case GLSLstd450FindUMsb:
        return find_bit(c, id, &in, VKR_I64_FIND_UMSB);
    case GLSLstd450FindSMsb:
        return find_bit(c, id, &in, VKR_I64_FIND_SMSB);
    default:
        vkrl_unsupported(c, "this GLSL.std.450 instruction for a 64-bit type");
    }
}

/* Modf and Frexp give their second result in a struct, or through a pointer. */
static void lower_split(vkrl_context *c, vkr_id id, bool is_modf, bool gives_struct)
{
    vkrl_numbers x = vkrl_numbers_at(c, id, FIRST);
    vkrl_numbers first = vkrl_unary(c, is_modf ? VKR_F64_MODF_FRACTION : VKR_F64_FREXP_FRACTION, x);
    vkrl_numbers second = vkrl_unary(c, is_modf ? VKR_F64_TRUNC : VKR_F64_FREXP_EXPONENT, x);
    if (gives_struct) {
        if (!is_modf)
            second = fit_ints(c, second, vkr_part_type(c->source, vkr_type_of(c->source, id), 1));
        vkrl_set_pair(c, id, &first, &second);
        return;
    }
    vkrl_place to = vkrl_pointee(c, vkrl_operand(c, id, FIRST + 1), 0);
    vkr_id type = to.layout->source;
    if (!is_modf)
        second = fit_ints(c, second, type);
    if (to.storage == SpvStorageClassPhysicalStorageBuffer)
        to.access =
            (vkrl_access){.mask = SpvMemoryAccessAlignedMask,
                          .alignment = vkr_scalar_width(c->source, vkrl_scalar_type(c, type)) / 8};
    vkrl_place from =
        vkrl_value_place(vkrl_layout_of(c, type, VKRL_LOCAL), vkrl_assemble(c, type, &second));
    vkrl_transfer(c, &from, &to);
    vkrl_set_numbers(c, id, &first);
}

/* An input or output that shares an array with doubles, and is indexed at run time, is no one
 * pointer. It is argument 0 or 1 of at most two. */
static bool lower_with_pointer(vkrl_context *c, vkr_id id, uint32_t argument)
{
    const vkrl_place *place = c->entries[vkrl_operand(c, id, FIRST + argument)].place;
    if (!place || place->layout->kind != VKRL_PLAIN)
        return false;
    uint32_t operands[4] = {vkrl_operand(c, id, 3), vkr_word(c->source, id, 4)};
    vkr_id other = vkr_operand(c->source, id, FIRST + 1 - argument);
    if (other)
        operands[3 - argument] = vkrl_plain(c, other);
    vkrl_set_plain(c, id,
                   vkrl_access_plain(c, place, SpvOpExtInst, vkr_type_of(c->source, id), operands,
                                     other ? 4 : 3, 2 + argument));
    return true;
}

static bool lower_glsl(vkrl_context *c, vkr_id id, uint32_t instruction)
{
    static const vkrl_operation operations[] = {
        {GLSLstd450Round, VKR_F64_ROUND, 1}, {GLSLstd450RoundEven, VKR_F64_ROUND_EVEN, 1},
        {GLSLstd450Trunc, VKR_F64_TRUNC, 1}, {GLSLstd450Floor, VKR_F64_FLOOR, 1},
        {GLSLstd450Ceil, VKR_F64_CEIL, 1},   {GLSLstd450Fract, VKR_F64_FRACT, 1},
        {GLSLstd450FAbs, VKR_F64_ABS, 1},    {GLSLstd450FSign, VKR_F64_SIGN, 1},
        {GLSLstd450Sqrt, VKR_F64_SQRT, 1},   {GLSLstd450InverseSqrt, VKR_F64_INVERSE_SQRT, 1},
        {GLSLstd450FMin, VKR_F64_MIN, 2},    {GLSLstd450NMin, VKR_F64_MIN, 2},
        {GLSLstd450FMax, VKR_F64_MAX, 2},    {GLSLstd450NMax, VKR_F64_MAX, 2},
        {GLSLstd450Fma, VKR_F64_FMA, 3},     {GLSLstd450SAbs, VKR_I64_ABS, 1},
        {GLSLstd450SSign, VKR_I64_SIGN, 1},  {GLSLstd450UMin, VKRL_UMIN, 2},
        {GLSLstd450UMax, VKRL_UMAX, 2},      {GLSLstd450SMin, VKRL_SMIN, 2},
        {GLSLstd450SMax, VKRL_SMAX, 2},
    };
    const vkr_elementary function = vkr_elementary_of(instruction);
    if (instruction == GLSLstd450PackDouble2x32 || instruction == GLSLstd450UnpackDouble2x32) {
        vkrl_reinterpret(c, id, vkrl_operand(c, id, FIRST));
    } else if (instruction >= GLSLstd450InterpolateAtCentroid &&
               instruction <= GLSLstd450InterpolateAtOffset) {
        return lower_with_pointer(c, id, 0);
    } else if (!vkrl_has_wide_type(c, vkrl_operand(c, id, FIRST))) {
        return (instruction == GLSLstd450Modf || instruction == GLSLstd450Frexp) &&
               lower_with_pointer(c, id, 1);
    } else if (instruction == GLSLstd450Modf || instruction == GLSLstd450ModfStruct) {
        lower_split(c, id, true, instruction == GLSLstd450ModfStruct);
    } else if (instruction == GLSLstd450Frexp || instruction == GLSLstd450FrexpStruct) {
        lower_split(c, id, false, instruction == GLSLstd450FrexpStruct);
    } else if (function.arity) {
        const vkrl_operation row = {(uint16_t)instruction, function.op, (uint8_t)function.arity};
        vkrl_lower_listed(c, id, instruction, FIRST, &row, 1);
    } else if (!vkrl_lower_listed(c, id, instruction, FIRST, operations,
                                  VKR_COUNT_OF(operations))) {
        vkrl_numbers result = compute(c, id, instruction);
        vkrl_set_numbers(c, id, &result);
    }
    return true;
}

/* The instructions are FMin3, UMin3 and SMin3, then the maxima, then the medians. */
static bool lower_trinary(vkrl_context *c, vkr_id id, uint32_t instruction)
{
    static const uint8_t minima[] = {VKR_F64_MIN, VKRL_UMIN, VKRL_SMIN};
    static const uint8_t maxima[] = {VKR_F64_MAX, VKRL_UMAX, VKRL_SMAX};
    if (instruction < 1 || instruction > 9)
        return false;
    uint32_t min = minima[(instruction - 1) % 3];
    uint32_t max = maxima[(instruction - 1) % 3];
    arguments in = read_arguments(c, id);
    vkrl_numbers least = vkrl_binary(c, min, in.x, in.y);
    vkrl_numbers most = vkrl_binary(c, max, in.x, in.y);
    vkrl_numbers result = instruction <= 3   ? vkrl_binary(c, min, least, in.z)
                          : instruction <= 6 ? vkrl_binary(c, max, most, in.z)
                                             : clamp(c, &(arguments){in.z, least, most}, min, max);
    vkrl_set_numbers(c, id, &result);
    return true;
}

bool vkrl_lower_extended(vkrl_context *c, vkr_id id)
{
    uint32_t instruction = vkr_word(c->source, id, 4);
    if (vkrl_is_from_set(c, id, "GLSL.std.450"))
        return lower_glsl(c, id, instruction);
    return vkrl_is_from_set(c, id, "SPV_AMD_shader_trinary_minmax") &&
           lower_trinary(c, id, instruction);
}
