// The arithmetic that the functions are written in, from 32-bit integers. It is good to about 60
// bits, and neither rounds nor looks for special values.
//
// As errors are downward, a significand may be a few last places short of having its top bit set.

#define Real Unpacked

// significand * 2^(exponent - 95). It may have 15 leading zeros.
struct Long {
    uvec3 significand;
    int exponent;
};

#include "fixed_constants.glsl"
#include "types.glsl"

const Real REAL_ONE = Real(uvec2(0, TOP_BIT), 0);

Real real(Unpacked x) { return x; }
Real realOfAllBits(Unpacked x) { return x; }
Unpacked result(Real x) { return x; }
Real scaled(Real x, int power) { return Real(x.significand, x.exponent + power); }
int exponentOf(Real x) { return x.exponent; }
uint leadOf(Real x) { return x.significand.y >> 16; }

// One of the two top bits of `value` leads.
Real nearlyNormal(uvec2 value, int exponent)
{
    bool isNormal = value.y >= TOP_BIT;
    return Real(isNormal ? value : add(value, value), isNormal ? exponent : exponent - 1);
}

Real real(Fixed x)
{
    return nearlyNormal(x, -1);
}

Real real(uint whole)
{
    int top = findMSB(whole);
    return Real(uvec2(0, whole << (~top & 31)), whole == 0 ? EXPONENT_OF_ZERO : top);
}

Fixed squareOf(Real x)
{
    Fixed fraction = shiftRight(x.significand, min(uint(-1 - x.exponent), 63));
    return highHalf(fraction, fraction);
}

Real onePlusProduct(Fixed a, Fixed b)
{
    return Real(shiftRight(highHalf(a, b), 1) | uvec2(0, TOP_BIT), 0);
}

Real times(Real a, Real b)
{
    return nearlyNormal(highHalf(a.significand, b.significand), a.exponent + b.exponent + 1);
}

// If b * r = 1 - e, then a / b = a * r * (1 + e + e^2 + ...).
Real over(Real a, Real b)
{
    uint reciprocal = reciprocalOf(b.significand.y);
    uvec2 guess = highWords(a.significand, reciprocal);
    Fixed error = shiftLeft(~highWords(b.significand, reciprocal), 1);
    uint leading = shiftRight(error, 7).x;
    error = add(error, highWord(leading, leading) >> 18);
    return nearlyNormal(add(guess, highHalf(guess, error)), a.exponent - b.exponent);
}

// If x * r^2 = 1 - e, then sqrt(x) = x * r * (1 + e / 2 + 3 * e^2 / 8 + ...).
Real root(Real x)
{
    Fixed radicand = (x.exponent & 1) != 0 ? x.significand : shiftRight(x.significand, 1);
    uint reciprocal = inverseRootOf(radicand.y);
    uvec2 guess = highWords(radicand, reciprocal);
    Fixed halfError = shiftLeft(subtract(uvec2(0, 1u << 30), highWords(guess, reciprocal)), 1);
    uint leading = shiftRight(halfError, 12).x;
    Fixed rise = add(halfError, 3 * (highWord(leading, leading) >> 9));
    return nearlyNormal(add(guess, highHalf(guess, rise)), (x.exponent >> 1) + 1);
}

// Two significands with the same exponent and a spare top bit.
struct Aligned {
    uvec2 large, small;
    int exponent;
    bool isSwapped;
};

Aligned aligned(Real a, Real b)
{
    bool swaps = a.exponent < b.exponent;
    uint count = min(uint(abs(a.exponent - b.exponent)) + 1, 63);
    return Aligned(shiftRight(swaps ? b.significand : a.significand, 1),
                   shiftRight(swaps ? a.significand : b.significand, count),
                   max(a.exponent, b.exponent) + 1, swaps);
}

Real plus(Real a, Real b)
{
    Aligned both = aligned(a, b);
    return nearlyNormal(add(both.large, both.small), both.exponent);
}

Signed plusOrMinus(Real a, Real b, bool subtracts)
{
    Aligned both = aligned(a, b);
    uvec2 total = add(both.large, negateIf(both.small, subtracts ? ~0u : 0));
    uint reversed = subtracts ? signMask(total.y) : 0, zeros;
    uvec2 size = normalize64(negateIf(total, reversed), zeros);
    return Signed(Real(size, zeros == 64 ? EXPONENT_OF_ZERO : both.exponent - int(zeros)),
                  subtracts && both.isSwapped != (reversed != 0));
}

// ---- Exponents, which need 11 bits more than the power does ----

Long lengthened(Real x)
{
    return Long(uvec3(0, x.significand), x.exponent);
}

// Only for a product of two full significands.
Real shortened(Long x)
{
    return nearlyNormal(x.significand.yz, x.exponent);
}

Long times(Long a, Long b)
{
    return Long(highHalf(a.significand, b.significand), a.exponent + b.exponent + 1);
}

Exponent exponentFrom(Long size, bool isNegative)
{
    uvec3 value = shiftRight(size.significand, uint(clamp(31 - size.exponent, 0, 127)));
    value = negateIf(uvec3(value.xy, min(value.z, HUGE_EXPONENT)), isNegative);
    return Exponent(int(value.z), value.xy);
}

// atanh(gap / sum) to 66 bits, for a gap of 53 bits and a sum of 55.
Long preciseAtanh(Real gap, Real sum)
{
    // Of the quotient's remainder, only the product reaches into the lowest 64 bits.
    Real s = over(gap, sum);
    uint remainder = ~multiplyLow(s.significand, shiftRight(sum.significand, 9)).y;
    remainder = isZero(gap.significand) ? 0 : remainder;
    uint missing = highWord(remainder, reciprocalOf(sum.significand.y));
    s.significand = add(s.significand, missing >> 22);

    // What follows s in the series, in 32nds of its last place.
    Fixed z = squareOf(scaled(s, 2));
    uvec2 rest = add(highHalf(s.significand, highHalf(z, logTailSeries(z))), missing >> 17 & 31);
    return Long(add(shiftRight(uvec3(0, s.significand), 1), shiftRight(uvec3(0, rest), 6)),
                s.exponent + 1);
}

// The magnitude of the logarithm.
Long preciseLog2(Ratio x)
{
    Long part = times(preciseAtanh(x.gap, x.sum), LOG2_E);
    part.exponent += 1;
    uvec3 fraction = shiftRight(part.significand, min(uint(11 - part.exponent), 127));
    uvec3 total = negateIf(fraction, x.isBelow != x.whole < 0);
    total.z += uint(abs(x.whole)) << 20;
    return x.whole == 0 ? part : Long(total, 11);
}
