// The arithmetic that the functions are written in, from a device's own doubles. The exponent is
// kept apart, so nothing overflows, and it does not matter whether the device flushes subnormals.

// value * 2^scale. The value is 0, or from about 2^-110 to 2^20.
struct Real {
    Pair value;
    int scale;
};

#define Long Real

#include "native_constants.glsl"
#include "types.glsl"

const Real REAL_ONE = Real(Pair(1.0lf, 0.0lf), 0);

// Beyond these limits, only how tiny or huge it is matters.
double powerOfTwo(int exponent)
{
    return packDouble2x32(uvec2(0, clamp(exponent, -300, 300) + BIAS << 20));
}

Real real(Unpacked x)
{
    uvec2 bits = x.significand.y == 0 ? uvec2(0) : pack(shiftRight(x.significand, 11), BIAS - 1);
    return Real(Pair(packDouble2x32(bits), 0.0lf), x.exponent);
}

Real realOfAllBits(Unpacked x)
{
    precise double tail = double(int(x.significand.x & 0x7ff)) * powerOfTwo(-63);
    return Real(Pair(real(x).value.head, tail), x.exponent);
}

Unpacked result(Real x)
{
    uvec2 bits = unpackDouble2x32(valueOf(x.value));
    int exponent = exponentField(bits) == 0 ? EXPONENT_OF_ZERO : asNormal(bits).exponent + x.scale;
    return Unpacked(asNormal(bits).significand, exponent);
}

Real real(Fixed x) { return Real(x, 0); }
Real real(uint whole) { return Real(Pair(int(whole), 0.0lf), whole == 0 ? EXPONENT_OF_ZERO : 0); }
Real scaled(Real x, int power) { return Real(x.value, x.scale + power); }
int exponentOf(Real x) { return result(x).exponent; }
uint leadOf(Real x) { return result(x).significand.y >> 16; }

// The value, if the scale were `scale`.
Pair at(Real x, int scale)
{
    return times(x.value, powerOfTwo(x.scale - scale));
}

Fixed squareOf(Real x)
{
    return times(at(x, 0), at(x, 0));
}

Real onePlusProduct(Fixed a, Fixed b)
{
    return Real(plusSmaller(REAL_ONE.value, times(a, b)), 0);
}

Real times(Real a, Real b) { return Real(times(a.value, b.value), a.scale + b.scale); }
Real over(Real a, Real b) { return Real(over(a.value, b.value), a.scale - b.scale); }
Real root(Real x) { return Real(root(at(x, x.scale & ~1)), x.scale >> 1); }

Real plus(Real a, Real b)
{
    int scale = max(a.scale, b.scale);
    return Real(plus(at(a, scale), at(b, scale)), scale);
}

Pair negateIf(Pair x, bool negates)
{
    uvec2 flip = uvec2(0, negates ? SIGN : 0);
    return Pair(packDouble2x32(unpackDouble2x32(x.head) ^ flip),
                packDouble2x32(unpackDouble2x32(x.tail) ^ flip));
}

Signed plusOrMinus(Real a, Real b, bool subtracts)
{
    Real total = plus(a, Real(negateIf(b.value, subtracts), b.scale));
    // The heads may have cancelled.
    Pair value = exactSum(total.value.head, total.value.tail);
    bool isNegative = unpackDouble2x32(value.head).y > SIGN;
    return Signed(Real(negateIf(value, isNegative), total.scale), isNegative);
}

// ---- Exponents, which need 11 bits more than the power does ----

Long lengthened(Real x) { return x; }
Real shortened(Long x) { return x; }

Exponent exponentFrom(Long size, bool isNegative)
{
    const double HUGE = HUGE_EXPONENT;
    Pair value = at(size, 0);
    value = negateIf(value.head < HUGE ? value : Pair(HUGE, 0.0lf), isNegative);
    precise double raised = valueOf(value) + 2.0lf * HUGE;
    int whole = int(raised) - int(2 * HUGE_EXPONENT);
    Pair fraction = exactSum(value.head, double(-whole));
    precise double tail = fraction.tail + value.tail;
    return Exponent(whole, Pair(fraction.head, tail));
}

// The magnitude of the logarithm.
Long preciseLog2(Ratio x)
{
    Real s = scaled(over(x.gap, x.sum), 2);
    Real part = times(s, real(preciseLogSeries(squareOf(s))));
    return plusOrMinus(real(uint(abs(x.whole))), part, x.isBelow != x.whole < 0).size;
}
