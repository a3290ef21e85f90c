#version 450
#extension GL_GOOGLE_include_directive : require
// precision=fast: a number is a pair of floats.

#include "wide.glsl"
#include "binary64.glsl"
#include "convert.glsl"
#include "exact_rounding.glsl"
#include "floats.glsl"
#include "pairs.glsl"

const float TWO_TO_52 = 4503599627370496.0;

// Works on the significand, from 1 to 2, and scales at the end, which also gives the values outside
// the range. Both conversions are exact, so a device loads the pair that a constant is folded to.
vec2 F64_FROM_BITS(uvec2 x)
{
    float leading = uintBitsToFloat(floatBitsToUint(1.0) | (shiftLeft(x, 3).y & FLOAT_UNIT - 1));
    precise float rest = float(int(x.x & 0x1fffe000u)) + float(int(x.x & 0x1fffu));
    precise float head = fma(rest, 1.0 / TWO_TO_52, leading), rise = head - leading;
    float excess = fma(rest, -1.0 / TWO_TO_52, rise);

    uint field = min(max(exponentField(x), BIAS - 127), BIAS + 128) - (BIAS - 127);
    uint scale = (x.y << 1) + min(x.x, 1) > 2 * INFINITE ? FLOAT_NAN : field << 23;
    precise vec2 result = vec2(head, excess) * floatWithSign(scale, x.y);
    return result;
}

// int(roundEven(x)) for |x| up to 3 * 2^28. Where conversions are slow, this adds two constants
// instead, whose last places are 256 and 1, and whose own bits cancel in the result.
uint nearestWhole(float x)
{
    const float COARSE = uintBitsToFloat(0x4f34c000u), FINE = uintBitsToFloat(0xcb400000u);
    precise float coarse = x + COARSE, fine = ((coarse - COARSE) - x) + FINE;
    return SLOW_CONVERSIONS ? (floatBitsToUint(coarse) << 8) + floatBitsToUint(fine)
                            : uint(int(roundEven(x)));
}

uvec2 F64_TO_BITS(vec2 a)
{
    // The excess in units of the double's last place, which halves just below a power of two.
    uint head = floatBitsToUint(a.x), excess = floatBitsToUint(a.y);
    uint below = head + ((head ^ excess) >> 31) - 1;
    float inverseScale = uintBitsToFloat(below & (SIGN | FLOAT_INFINITE) ^ FLOAT_INFINITE);
    precise float units = a.y * inverseScale * (TWO_TO_52 / 2.0);
    // No excess is left beside the least normal heads, and none counts beside an infinite one.
    uint places = floatExponentField(a.x) - 2 < 253 ? nearestWhole(units) : 0;
    return subtract(normalFloatToDouble(a.x), uvec2(places, signMask(places)));
}

vec2 F64_ADD(vec2 a, vec2 b) { return pairSum(a, b); }
vec2 F64_SHORT_ADD(vec2 a, vec2 b) { return shortSum(a, b); }
vec2 F64_MUL(vec2 a, vec2 b) { return looseProduct(a, b); }
vec2 F64_TIGHTEN(vec2 a) { return tightened(a); }
vec2 F64_DIV(vec2 a, vec2 b) { return pairQuotient(a, b); }
vec2 F64_SQRT(vec2 a) { return pairRoot(a); }
vec2 F64_NEGATE(vec2 a) { return -a; }
vec2 F64_ABS(vec2 a) { return vec2(abs(a.x), a.x < 0.0 ? -a.y : a.y); }
vec2 F64_SIGN(vec2 a) { return vec2(sign(a.x), 0.0); }

vec2 F64_SQUARE(vec2 a) { return looseSquare(a); }
vec2 F64_MUL_POWER_OF_TWO(vec2 a, vec2 factor) { return a * factor.x; }

bool F64_IS_NAN(vec2 a) { return isFloatNaN(a.x); }
bool F64_IS_INF(vec2 a) { return isFloatInfinite(a.x); }

// Whether the excess puts `a` below `b`, given equal heads.
bool isJustBelow(vec2 a, vec2 b)
{
    return a.y > b.y && !isFloatInfinite(a.x);
}

bool F64_EQUAL(vec2 a, vec2 b) { return a.x == b.x && !isJustBelow(a, b) && !isJustBelow(b, a); }
bool F64_LESS(vec2 a, vec2 b) { return a.x == b.x ? isJustBelow(a, b) : a.x < b.x; }
bool F64_LESS_EQUAL(vec2 a, vec2 b) { return a.x == b.x ? !isJustBelow(b, a) : a.x < b.x; }

// The order in which -0 is below +0.
bool precedes(vec2 a, vec2 b)
{
    return F64_LESS(a, b) || (a.x == b.x && floatBitsToInt(a.x) < floatBitsToInt(b.x));
}

vec2 F64_MIN(vec2 a, vec2 b) { return precedes(a, b) || isFloatNaN(b.x) ? a : b; }
vec2 F64_MAX(vec2 a, vec2 b) { return precedes(b, a) || isFloatNaN(b.x) ? a : b; }

vec2 F64_FLOOR(vec2 a)
{
    float head = floor(a.x);
    vec2 whole = renormalize(head, head == a.x ? ceil(a.y) : 0.0);
    return vec2(a.x == 0.0 || isFloatNaN(whole.x) ? head : whole.x, whole.y);
}

// `size` is not negative.
vec2 pairWithSignOf(vec2 size, vec2 model)
{
    return uintBitsToFloat(floatBitsToUint(size) ^ (floatBitsToUint(model.x) & SIGN));
}

vec2 F64_CEIL(vec2 a) { return pairWithSignOf(F64_ABS(F64_FLOOR(-a)), a); }
vec2 F64_TRUNC(vec2 a) { return pairWithSignOf(F64_FLOOR(F64_ABS(a)), a); }
vec2 F64_ROUND(vec2 a) { return F64_FROM_BITS(roundHalfAway(F64_TO_BITS(a))); }
vec2 F64_ROUND_EVEN(vec2 a) { return F64_FROM_BITS(roundHalfEven(F64_TO_BITS(a))); }

vec2 F64_MODF_FRACTION(vec2 a)
{
    vec2 size = F64_ABS(a);
    return pairWithSignOf(isFloatInfinite(a.x) ? vec2(0.0) : pairSum(size, -F64_FLOOR(size)), a);
}

// A subnormal excess would not be scaled, and could then outweigh the head.
vec2 F64_LDEXP(vec2 a, int power)
{
    return vec2(scaledFloat(a.x, power), isNormalFloat(a.y) ? scaledFloat(a.y, power) : 0.0);
}

int F64_FREXP_EXPONENT(vec2 a)
{
    bool belowPowerOfTwo = floatBitsToUint(a.x) << 9 == 0 && F64_ABS(a).y > 0.0;
    return floatExponent(a.x) - int(belowPowerOfTwo && isNormalFloat(a.x));
}

vec2 F64_FREXP_FRACTION(vec2 a) { return F64_LDEXP(a, -F64_FREXP_EXPONENT(a)); }

vec2 F64_FROM_F32(float x) { return vec2(x, 0.0); }
vec2 F64_FROM_I32(int x) { return renormalize(float(x & ~255), float(-(x & 255))); }
vec2 F64_FROM_U32(uint x) { return renormalize(float(x & ~255u), float(-int(x & 255))); }
vec2 F64_FROM_I64(uvec2 x) { return F64_FROM_BITS(integerToDouble(x, signMask(x.y))); }
vec2 F64_FROM_U64(uvec2 x) { return F64_FROM_BITS(integerToDouble(x, 0)); }
float F64_TO_NEAREST_F32(vec2 a) { return a.x; }
float F64_TO_F32(vec2 a, uint mode) { return doubleToFloat(F64_TO_BITS(a), SINGLE, mode); }
float F64_TO_F16(vec2 a, uint mode) { return doubleToFloat(F64_TO_BITS(a), HALF_FLOAT, mode); }
int F64_TO_I32(vec2 a) { return doubleToI32(F64_TO_BITS(F64_TRUNC(a))); }
uint F64_TO_U32(vec2 a) { return doubleToU32(F64_TO_BITS(F64_TRUNC(a))); }
uvec2 F64_TO_I64(vec2 a) { return doubleToI64(F64_TO_BITS(F64_TRUNC(a))); }
uvec2 F64_TO_U64(vec2 a) { return doubleToU64(F64_TO_BITS(F64_TRUNC(a))); }

#include "elementary/pair_functions.glsl"

void main() {}
