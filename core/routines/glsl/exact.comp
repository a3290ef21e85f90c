#version 450
#extension GL_GOOGLE_include_directive : require
// precision=exact: a number is the bits of an IEEE 754 binary64.

#include "wide.glsl"
#include "binary64.glsl"
#include "convert.glsl"
#include "exact_parts.glsl"
#include "exact_sums.glsl"
#include "exact_products.glsl"
#include "exact_horner.glsl"
#include "exact_fma.glsl"
#include "exact_rounding.glsl"

Parts partsOf(uvec2 x) { return partsOf(open(x)); }

uvec2 F64_ADD(uvec2 a, uvec2 b) { return bitsOf(sum(open(a), open(b))); }
uvec2 F64_MUL(uvec2 a, uvec2 b) { return bitsOf(product(open(a), open(b))); }
uvec2 F64_DIV(uvec2 a, uvec2 b) { return bitsOf(openQuotient(partsOf(a), partsOf(b))); }
uvec2 F64_FMA(uvec2 a, uvec2 b, uvec2 c) { return fusedMultiplyAdd(a, b, c); }
uvec2 F64_SQRT(uvec2 x) { return bitsOf(squareRoot(partsOf(x))); }
uvec2 F64_NEGATE(uvec2 x) { return negated(x); }
uvec2 F64_ABS(uvec2 x) { return magnitude(x); }
uvec2 F64_SIGN(uvec2 x) { return withSign(uvec2(0, rank(x) == 0 ? 0 : ONE), x.y); }

uvec2 F64_LDEXP(uvec2 x, int power)
{
    return bitsOf(open(scaled(finiteParts(open(x)), clamp(power, -4096, 4096), x.y), open(x)));
}

uvec2 F64_SQUARE(uvec2 x) { return bitsOf(square(open(x))); }
uvec2 F64_TWICE(uvec2 x) { return doubled(x); }
uvec2 F64_MUL_ZERO(uvec2 x, uvec2 zero) { return productWithZero(x, zero); }

uvec2 F64_MUL_FRACTION(uvec2 x, uvec2 y) { return bitsOf(productWithFraction(open(x), open(y))); }

uvec2 F64_MUL_POWER_OF_TWO(uvec2 x, uvec2 factor)
{
    int power = int(exponentField(factor)) - BIAS;
    return bitsOf(open(scaled(plainParts(open(x)), power, x.y ^ factor.y), open(x)));
}

uvec4 F64_OPEN(uvec2 x) { return vector(open(x)); }
uvec2 F64_OPEN_TO_BITS(uvec4 x) { return bitsOf(open(x)); }
uvec4 F64_OPEN_TO_PARTS(uvec4 x) { return vector(partsOf(open(x))); }
uvec4 F64_OPEN_NEGATE(uvec4 x) { return vector(Open(open(x).size, ~open(x).sign)); }
uvec4 F64_OPEN_ADD(uvec4 a, uvec4 b) { return vector(sum(open(a), open(b))); }
uvec4 F64_OPEN_MUL(uvec4 a, uvec4 b) { return vector(product(open(a), open(b))); }
uvec4 F64_OPEN_SQUARE(uvec4 x) { return vector(square(open(x))); }
uvec4 F64_FROM_F32_TO_PARTS(float x) { return vector(floatParts(x)); }
uvec4 F64_FROM_I32_TO_PARTS(int x) { return vector(wordParts(uint(abs(x)), 0, uint(x))); }
uvec4 F64_FROM_U32_TO_PARTS(uint x) { return vector(wordParts(x, 0, 0)); }
uvec4 F64_OPEN_ADD_TO_PARTS(uvec4 a, uvec4 b) { return vector(partsOfSum(open(a), open(b))); }
uvec4 F64_PARTS_MUL(uvec4 a, uvec4 b) { return vector(openProduct(parts(a), parts(b))); }
uvec4 F64_PARTS_DIV(uvec4 a, uvec4 b) { return vector(openQuotient(parts(a), parts(b))); }
uvec4 F64_PARTS_SQRT(uvec4 x) { return vector(squareRoot(parts(x))); }
uvec4 F64_PARTS_SQRT_TO_PARTS(uvec4 x) { return vector(partsOfRoot(parts(x))); }

uvec4 F64_OPEN_MUL_FRACTION(uvec4 x, uvec4 fraction)
{
    return vector(productWithFraction(open(x), open(fraction)));
}

uvec4 F64_PARTS_MUL_TO_PARTS(uvec4 a, uvec4 b)
{
    return vector(partsOfProduct(parts(a), parts(b)));
}

uvec4 F64_PARTS_HORNER(uvec4 a, uvec4 b, uvec4 c)
{
    return vector(openHornerStep(parts(a), parts(b), open(c)));
}

uvec4 F64_PARTS_HORNER_TO_PARTS(uvec4 a, uvec4 b, uvec4 c)
{
    return vector(partsOfHornerStep(parts(a), parts(b), open(c)));
}

uvec4 F64_PARTS_DIV_TO_PARTS(uvec4 a, uvec4 b)
{
    return vector(partsOfQuotient(parts(a), parts(b)));
}

uvec2 F64_TRUNC(uvec2 x) { return roundDirected(x, false); }
uvec2 F64_FLOOR(uvec2 x) { return roundDirected(x, x.y >= SIGN); }
uvec2 F64_CEIL(uvec2 x) { return roundDirected(x, x.y < SIGN); }
uvec2 F64_ROUND(uvec2 x) { return roundHalfAway(x); }
uvec2 F64_ROUND_EVEN(uvec2 x) { return roundHalfEven(x); }

uvec2 F64_MODF_FRACTION(uvec2 x)
{
    uvec2 fraction = F64_ADD(magnitude(x), negated(F64_TRUNC(magnitude(x))));
    return withSign(rank(x) == INFINITE ? uvec2(0) : fraction, x.y);
}

uvec2 F64_FREXP_FRACTION(uvec2 x)
{
    uvec2 fraction = pack(shiftRight(finiteParts(open(x)).significand, 11), BIAS - 2);
    return isFiniteNonzero(x) ? withSign(fraction, x.y) : x;
}

int F64_FREXP_EXPONENT(uvec2 x)
{
    return isFiniteNonzero(x) ? finiteParts(open(x)).exponent - (PARTS_BIAS - 1) : 0;
}

bool F64_IS_NAN(uvec2 x) { return rank(x) > INFINITE; }
bool F64_IS_INF(uvec2 x) { return rank(x) == INFINITE; }

// The order in which -0 is below +0. If either is negative, it is the reverse of their bits'.
bool precedes(uvec2 a, uvec2 b)
{
    uint reverse = signMask(a.y | b.y);
    return isLess(a ^ reverse, b ^ reverse);
}

bool F64_EQUAL(uvec2 a, uvec2 b)
{
    return a == b ? !F64_IS_NAN(a) : isZero(magnitude(a | b));
}

bool F64_LESS(uvec2 a, uvec2 b)
{
    // One comparison rules out both a NaN and two zeros.
    return NO_SIGNS ? isLess(a, b) && !F64_IS_NAN(b)
                    : precedes(a, b) && max(rank(a), rank(b)) - 1 < INFINITE;
}

bool F64_LESS_EQUAL(uvec2 a, uvec2 b)
{
    uint highest = max(rank(a), rank(b));
    return NO_SIGNS ? !isLess(b, a) && !F64_IS_NAN(b)
                    : highest == 0 || (!precedes(b, a) && highest <= INFINITE);
}

uvec2 preferNumber(uvec2 a, uvec2 b, bool preferA)
{
    return F64_IS_NAN(b) || (preferA && !F64_IS_NAN(a)) ? a : b;
}

uvec2 F64_MIN(uvec2 a, uvec2 b) { return preferNumber(a, b, precedes(a, b)); }
uvec2 F64_MAX(uvec2 a, uvec2 b) { return preferNumber(a, b, precedes(b, a)); }

uvec2 F64_FROM_F32(float x) { return floatToDouble(x); }
uvec2 F64_FROM_I32(int x) { return withSign(wordToDouble(uint(abs(x)), 0), uint(x)); }
uvec2 F64_FROM_U32(uint x) { return wordToDouble(x, 0); }
uvec2 F64_FROM_I64(uvec2 x) { return integerToDouble(x, signMask(x.y)); }
uvec2 F64_FROM_U64(uvec2 x) { return integerToDouble(x, 0); }
float F64_TO_NEAREST_F32(uvec2 x) { return doubleToFloat(x, SINGLE, TO_NEAREST); }
float F64_TO_F32(uvec2 x, uint mode) { return doubleToFloat(x, SINGLE, mode); }
float F64_TO_F16(uvec2 x, uint mode) { return doubleToFloat(x, HALF_FLOAT, mode); }
int F64_TO_I32(uvec2 x) { return doubleToI32(x); }
uint F64_TO_U32(uvec2 x) { return doubleToU32(x); }
uvec2 F64_TO_I64(uvec2 x) { return doubleToI64(x); }
uvec2 F64_TO_U64(uvec2 x) { return doubleToU64(x); }

void main() {}
