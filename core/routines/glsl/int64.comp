#version 450
#extension GL_GOOGLE_include_directive : require
// 64-bit integers as two words.

#include "wide.glsl"
#include "binary64.glsl"
#include "convert.glsl"

const float WORD = 4294967296.0;

float approximately(uvec2 a)
{
    return float(a.y) * WORD + float(a.x);
}

struct Division {
    uvec2 quotient, remainder;
};

// Each step guesses the rest of the quotient with floats. Vulkan lets a guess be off by under
// 8 ULP; with 16 ULP taken off it is never too large, and gains at least 18 bits.
Division divide(uvec2 a, uvec2 b)
{
    float reciprocal = (1.0 - 1.0 / float(1 << 19)) / approximately(b);
    Division result = Division(uvec2(0), a);
    for (int i = 0; i < 4; i++) {
        float guess = approximately(result.remainder) * reciprocal;
        uvec2 part = uvec2(uint(guess), 0);
        if (i < 2) {
            part.y = uint(guess * (1.0 / WORD));
            // Fused with the guess's product, the difference may fall below 0.
            part.x = uint(max(guess - float(part.y) * WORD, 0.0));
        }
        result.quotient = add(result.quotient, part);
        result.remainder = subtract(result.remainder, multiplyLow(part, b));
    }
    bool wasShort = !isLess(result.remainder, b);
    return Division(add(result.quotient, uint(wasShort)),
                    subtract(result.remainder, wasShort ? b : uvec2(0)));
}

uvec2 I64_ADD(uvec2 a, uvec2 b) { return add(a, b); }
uvec2 I64_SUB(uvec2 a, uvec2 b) { return subtract(a, b); }
uvec2 I64_MUL(uvec2 a, uvec2 b) { return multiplyLow(a, b); }
uvec2 I64_UMUL_HIGH(uvec2 a, uvec2 b) { return multiplyFull(a, b).zw; }
uvec2 I64_NEGATE(uvec2 a) { return subtract(uvec2(0), a); }
uvec2 I64_ABS(uvec2 a) { return negateIf(a, signMask(a.y)); }
uvec2 I64_SIGN(uvec2 a) { return uvec2(min(a.x | a.y, 1), 0) | signMask(a.y); }
uvec2 I64_BIT_REVERSE(uvec2 a) { return bitfieldReverse(a.yx); }
uvec2 I64_UDIV(uvec2 a, uvec2 b) { return divide(a, b).quotient; }
uvec2 I64_UMOD(uvec2 a, uvec2 b) { return divide(a, b).remainder; }

uvec2 I64_SMUL_HIGH(uvec2 a, uvec2 b)
{
    return subtract(I64_UMUL_HIGH(a, b), add(a & signMask(b.y), b & signMask(a.y)));
}

uvec2 I64_SDIV(uvec2 a, uvec2 b)
{
    return negateIf(I64_UDIV(I64_ABS(a), I64_ABS(b)), signMask(a.y ^ b.y));
}

uvec2 I64_SREM(uvec2 a, uvec2 b)
{
    return negateIf(I64_UMOD(I64_ABS(a), I64_ABS(b)), signMask(a.y));
}

uvec2 I64_SMOD(uvec2 a, uvec2 b)
{
    uvec2 remainder = I64_SREM(a, b);
    return add(remainder, b & (isZero(remainder) ? 0 : signMask(a.y ^ b.y)));
}

uvec2 I64_SHIFT_LEFT(uvec2 a, uint count) { return shiftLeft(a, count & 63); }
uvec2 I64_SHIFT_RIGHT_LOGICAL(uvec2 a, uint count) { return shiftRight(a, count & 63); }

uvec2 I64_SHIFT_RIGHT_ARITHMETIC(uvec2 a, uint count)
{
    uint high = uint(int(a.y) >> (count & 31));
    uint low = shiftRight(a, count & 31).x;
    return (count & 63) < 32 ? uvec2(low, high) : uvec2(high, signMask(a.y));
}

bool I64_ULESS(uvec2 a, uvec2 b) { return isLess(a, b); }
bool I64_SLESS(uvec2 a, uvec2 b) { return a.y == b.y ? a.x < b.x : int(a.y) < int(b.y); }

uint I64_BIT_COUNT(uvec2 a) { return uint(bitCount(a.x) + bitCount(a.y)); }
uint I64_FIND_LSB(uvec2 a) { return min(uint(findLSB(a.x)), uint(findLSB(a.y) | 32)); }
uint I64_FIND_UMSB(uvec2 a) { return uint(max(findMSB(a.x), findMSB(a.y) | 32)); }
uint I64_FIND_SMSB(uvec2 a) { return I64_FIND_UMSB(a ^ signMask(a.y)); }

uvec2 I64_FROM_F32(float x) { return doubleToI64(normalFloatToDouble(x)); }
uvec2 U64_FROM_F32(float x) { return doubleToU64(normalFloatToDouble(x)); }
float I64_TO_F32(uvec2 a, uint mode) { return integerToFloat(a, signMask(a.y), SINGLE, mode); }
float U64_TO_F32(uvec2 a, uint mode) { return integerToFloat(a, 0, SINGLE, mode); }
float I64_TO_F16(uvec2 a, uint mode) { return integerToFloat(a, signMask(a.y), HALF_FLOAT, mode); }
float U64_TO_F16(uvec2 a, uint mode) { return integerToFloat(a, 0, HALF_FLOAT, mode); }

void main() {}
