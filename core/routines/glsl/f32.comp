#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
// precision=f32: a number is a float.

#include "wide.glsl"
#include "binary64.glsl"
#include "convert.glsl"
#include "floats.glsl"

spirv_instruction(set = "GLSL.std.450", id = 79) float nMin(float a, float b);
spirv_instruction(set = "GLSL.std.450", id = 80) float nMax(float a, float b);

float F64_FROM_BITS(uvec2 x)
{
    // Bit 28 is the half. It carries if the bit above it is set, or any below.
    uint halves = (x.x >> 28) + min(x.x & 0x2fffffffu, 1), size = x.y & ~SIGN;
    uint outside = (size | halves) > INFINITE ? FLOAT_NAN : FLOAT_INFINITE;
    uint bits = size < FLOAT_REBIAS + UNIT ? 0 : (x.y << 3) - (FLOAT_REBIAS << 3) + (halves >> 1);
    return floatWithSign(size >= FLOAT_REBIAS + (255 << 20) ? outside : bits, x.y);
}

uvec2 F64_TO_BITS(float x) { return normalFloatToDouble(x); }

// The linker lifts `precise` unless the shader asks for it.
#define PRECISELY(expression) { precise float result = expression; return result; }
float F64_ADD(float a, float b) PRECISELY(a + b)
float F64_SUB(float a, float b) PRECISELY(a - b)
float F64_MUL(float a, float b) PRECISELY(a * b)
float F64_DIV(float a, float b) PRECISELY(a / b)
float F64_FMA(float a, float b, float c) { return fma(a, b, c); }
float F64_SQRT(float x) { return sqrt(x); }
float F64_INVERSE_SQRT(float x) { return inversesqrt(x); }
float F64_NEGATE(float x) { return -x; }
float F64_ABS(float x) { return abs(x); }
float F64_SIGN(float x) { return sign(x); }
float F64_MIN(float a, float b) { return nMin(a, b); }
float F64_MAX(float a, float b) { return nMax(a, b); }

float F64_TRUNC(float x) { return trunc(x); }
float F64_FLOOR(float x) { return floor(x); }
float F64_CEIL(float x) { return ceil(x); }
float F64_ROUND_EVEN(float x) { return roundEven(x); }
float F64_ROUND(float x) { return withSignOf(floor(abs(x)) + float(fract(abs(x)) >= 0.5), x); }
float F64_MODF_FRACTION(float x) { return withSignOf(isinf(x) ? 0.0 : F64_SUB(x, trunc(x)), x); }
float F64_FREXP_FRACTION(float x) { return scaledFloat(x, -floatExponent(x)); }
int F64_FREXP_EXPONENT(float x) { return floatExponent(x); }
float F64_LDEXP(float x, int power) { return scaledFloat(x, power); }

bool F64_EQUAL(float a, float b) { return a == b; }
bool F64_LESS(float a, float b) { return a < b; }
bool F64_LESS_EQUAL(float a, float b) { return a <= b; }
bool F64_IS_NAN(float x) { return isnan(x); }
bool F64_IS_INF(float x) { return isinf(x); }

float F64_FROM_F32(float x) { return x; }
float F64_FROM_I32(int x) { return float(x); }
float F64_FROM_U32(uint x) { return float(x); }
float F64_FROM_I64(uvec2 x) { return integerToFloat(x, signMask(x.y), SINGLE, TO_NEAREST); }
float F64_FROM_U64(uvec2 x) { return integerToFloat(x, 0, SINGLE, TO_NEAREST); }
float F64_TO_F32(float x, uint mode) { return x; }
float F64_TO_F16(float x, uint mode) { return doubleToFloat(F64_TO_BITS(x), HALF_FLOAT, mode); }
int F64_TO_I32(float x) { return int(x); }
uint F64_TO_U32(float x) { return uint(x); }
uvec2 F64_TO_I64(float x) { return doubleToI64(F64_TO_BITS(x)); }
uvec2 F64_TO_U64(float x) { return doubleToU64(F64_TO_BITS(x)); }

void main() {}
