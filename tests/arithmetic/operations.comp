#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require

#include "../../core/routines/glsl/wide.glsl"
#include "../../core/routines/glsl/binary64.glsl"
#include "../../core/routines/glsl/convert.glsl"
#include "shared.h"

layout(local_size_x = GROUP_SIZE) in;
layout(constant_id = 0) const uint FAMILY = 0;
layout(constant_id = 1) const bool ARE_CONSTANT = false;
layout(constant_id = 2) const uint A_LOW = 0;
layout(constant_id = 3) const uint A_HIGH = 0;
layout(constant_id = 4) const uint B_LOW = 0;
layout(constant_id = 5) const uint B_HIGH = 0;
layout(constant_id = 6) const uint C_LOW = 0;
layout(constant_id = 7) const uint C_HIGH = 0;
layout(binding = 0) readonly buffer Operands { uvec2 operands[][3]; };
layout(binding = 1) writeonly buffer Results { uvec2 results[][BATCH]; };

// Instructions that GLSL has no words for.
struct UnsignedProduct { uint64_t low, high; };
struct SignedProduct { int64_t low, high; };
spirv_instruction(id = 138) int64_t signedRem(int64_t a, int64_t b);
spirv_instruction(id = 140) double rem(double a, double b);
spirv_instruction(id = 151) UnsignedProduct unsignedProduct(uint64_t a, uint64_t b);
spirv_instruction(id = 152) SignedProduct signedProduct(int64_t a, int64_t b);
spirv_instruction(id = 204) uint64_t reversed(uint64_t a);
spirv_instruction(id = 205) uint countOnes(uint64_t a);
spirv_instruction(set = "GLSL.std.450", id = 73) int64_t lowestBit(int64_t a);
spirv_instruction(set = "GLSL.std.450", id = 74) int64_t highestSignedBit(int64_t a);
spirv_instruction(set = "GLSL.std.450", id = 75) int64_t highestBit(int64_t a);

int exponentOf(double a)
{
    int power;
    frexp(a, power);
    return power;
}

#define LITERAL(digits) double(digits)
#define D(x) doubleBitsToUint64(x)
#define F(x) floatBitsToUint(x)
#define IF(condition, value) mix(0ul, uint64_t(value), condition)
#define SIZE(x) abs(x)
#define STEP(x) (x)
#define OPERAND(n, low, high) (ARE_CONSTANT ? uvec2(low, high) : operands[at][n])

void main()
{
    uint at = gl_GlobalInvocationID.x, row = 0;

// Each operation loads its own operands, since how often a value is used selects routines.
#define OPERATION(name, family, measure, device, host)                                         \
    if (family == FAMILY) {                                                                    \
        uvec2 bits = OPERAND(0, A_LOW, A_HIGH), c64 = OPERAND(2, C_LOW, C_HIGH);               \
        uint64_t u = pack64(bits), v = pack64(OPERAND(1, B_LOW, B_HIGH)), w = pack64(c64);     \
        int64_t i = int64_t(u), j = int64_t(v);                                                \
        double a = uint64BitsToDouble(u), b = uint64BitsToDouble(v), c = uint64BitsToDouble(w); \
        double whole, t;                                                                       \
        float f = uintBitsToFloat(bits.x);                                                     \
        uint mode = uint(v) & 3;                                                               \
        int power;                                                                             \
        results[row++][at] = unpack32(uint64_t(device));                                       \
    }
#include "operations.def"
}
