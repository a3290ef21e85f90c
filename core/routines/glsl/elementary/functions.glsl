// The routines: signs, and C's special cases. Each takes and gives the bits of doubles.

#include "angles.glsl"
#include "powers.glsl"

const uvec2 ZERO_BITS = uvec2(0), ONE_BITS = uvec2(0, ONE), INFINITE_BITS = uvec2(0, INFINITE);

bool isNaN(uvec2 x) { return rank(x) > INFINITE; }
bool isNegative(uvec2 x) { return x.y >= SIGN; }
Real sizeOf(uvec2 x) { return real(asNormal(x)); }
uvec2 signed(uvec2 size, bool negates) { return size | uvec2(0, negates ? SIGN : 0); }
uvec2 orNaN(uvec2 x, bool isInvalid) { return isInvalid ? uvec2(0, QUIET_NAN) : x; }

// Below 2^-27, the second term of a Taylor series is lost in rounding.
bool isTiny(uvec2 x)
{
    return magnitude(x).y < ONE - 27 * UNIT;
}

// For an odd function whose slope at 0 is 1.
uvec2 odd(uvec2 size, uvec2 x)
{
    return isTiny(x) ? x : withSign(size, x.y);
}

// ---- Angles ----

uvec2 signedSine(uvec4 angle)
{
    return withSign(nearestNormal(result(sine(angle))), angle.w);
}

uvec2 F64_SIN(uvec2 x)
{
    return orNaN(isTiny(x) ? x : signedSine(turns(x, false)) ^ uvec2(0, x.y & SIGN), !isFinite(x));
}

uvec2 F64_COS(uvec2 x)
{
    return orNaN(isTiny(x) ? ONE_BITS : signedSine(plusQuarterTurn(turns(x, false))), !isFinite(x));
}

uvec2 F64_TAN(uvec2 x)
{
    uvec4 angle = turns(x, false);
    uvec2 size = nearestNormal(result(over(sine(angle), sine(plusQuarterTurn(angle)))));
    return orNaN(isTiny(x) ? x : withSign(size, x.y ^ angle.w << 1), !isFinite(x));
}

uvec2 F64_ASIN(uvec2 x)
{
    Real angle = angleOf(sizeOf(x), otherLeg(sizeOf(x)), false);
    return orNaN(odd(nearestNormal(result(angle)), x), rank(x) > ONE);
}

uvec2 F64_ACOS(uvec2 x)
{
    Real angle = angleOf(otherLeg(sizeOf(x)), sizeOf(x), isNegative(x));
    return orNaN(nearestNormalOrZero(result(angle)), rank(x) > ONE);
}

uvec2 F64_ATAN(uvec2 x)
{
    return orNaN(odd(nearestNormal(result(angleOf(sizeOf(x), REAL_ONE, false))), x), isNaN(x));
}

uvec2 F64_ATAN2(uvec2 y, uvec2 x)
{
    // On the axis, only the sign of x counts.
    Real across = real(unpacked(rank(y) == 0 ? ONE_BITS : x));
    Real angle = angleOf(real(unpacked(y)), across, isNegative(x));
    return orNaN(withSign(nearest(result(angle)), y.y), isNaN(x) || isNaN(y));
}

uvec2 converted(uvec2 x, Real factor)
{
    return orNaN(withSign(nearest(result(times(real(unpacked(x)), factor))), x.y), isNaN(x));
}

uvec2 F64_RADIANS(uvec2 x) { return converted(x, DEGREE); }
uvec2 F64_DEGREES(uvec2 x) { return converted(x, RADIAN); }

// ---- Powers ----

uvec2 F64_EXP(uvec2 x)
{
    return orNaN(nearest(result(exponential(sizeOf(x), isNegative(x)))), isNaN(x));
}

uvec2 F64_EXP2(uvec2 x)
{
    Exponent t = exponentFrom(lengthened(sizeOf(x)), isNegative(x));
    return orNaN(nearest(result(twoToThe(t))), isNaN(x));
}

uvec2 logarithm(uvec2 x, Real size)
{
    uvec2 bits = rank(x) - 1 < INFINITE - 1 ? nearestNormalOrZero(result(size)) : INFINITE_BITS;
    return orNaN(signed(bits, rank(x) < ONE), isNaN(x) || (isNegative(x) && rank(x) != 0));
}

uvec2 F64_LOG(uvec2 x) { return logarithm(x, naturalLog(ratioOf(real(unpacked(x)), REAL_ONE))); }
uvec2 F64_LOG2(uvec2 x) { return logarithm(x, binaryLog(ratioOf(real(unpacked(x)), REAL_ONE))); }

uvec2 F64_POW(uvec2 x, uvec2 y)
{
    bool shrinks = rank(x) < ONE != isNegative(y);
    Long product = times(preciseLog2(ratioOf(real(unpacked(x)), REAL_ONE)), lengthened(sizeOf(y)));
    uvec2 size = nearest(result(twoToThe(exponentFrom(product, shrinks))));
    size = isFiniteNonzero(x) ? size : shrinks ? ZERO_BITS : INFINITE_BITS;

    // The units' bit of y is the top one, and its fraction follows.
    uint exponent = exponentField(y) - BIAS;
    uvec2 units = exponent > 52 ? uvec2(0) : shiftLeft(asNormal(y).significand, exponent);
    bool isWhole = rank(y) >= ONE && rank(units) == 0;
    bool isInvalid = isNaN(x) || isNaN(y) || (isNegative(x) && isFiniteNonzero(x) && !isWhole);
    uvec2 power = orNaN(signed(size, isNegative(x & units) && isWhole), isInvalid);
    return rank(y) == 0 || x == ONE_BITS ? ONE_BITS : power;
}

// ---- Hyperbolic functions ----

uvec2 F64_SINH(uvec2 x)
{
    Real rise = exponentialRise(sizeOf(x));
    Real twice = plus(rise, over(rise, plus(rise, REAL_ONE)));
    return orNaN(odd(nearestNormalOrInfinity(result(scaled(twice, -1))), x), isNaN(x));
}

uvec2 F64_COSH(uvec2 x)
{
    Real power = exponential(sizeOf(x), false), twice = plus(power, over(REAL_ONE, power));
    return orNaN(nearestNormalOrInfinity(result(scaled(twice, -1))), isNaN(x));
}

uvec2 F64_TANH(uvec2 x)
{
    Real rise = exponentialRise(scaled(sizeOf(x), 1));
    Real size = over(rise, plus(rise, scaled(REAL_ONE, 1)));
    return orNaN(odd(nearestNormal(result(size)), x), isNaN(x));
}

// log(sinh + cosh). Near 0, tanh of half of that is sinh / (1 + cosh).
uvec2 area(Real sinhOfIt, Real coshOfIt, uvec2 x)
{
    Ratio ratio = ratioOf(plus(sinhOfIt, coshOfIt), REAL_ONE, sinhOfIt, plus(coshOfIt, REAL_ONE));
    return isFinite(x) ? nearestNormalOrZero(result(naturalLog(ratio))) : INFINITE_BITS;
}

uvec2 F64_ASINH(uvec2 x)
{
    Real size = sizeOf(x);
    return orNaN(odd(area(size, root(plus(times(size, size), REAL_ONE)), x), x), isNaN(x));
}

uvec2 F64_ACOSH(uvec2 x)
{
    return orNaN(area(otherLeg(sizeOf(x)), sizeOf(x), x), isNaN(x) || int(x.y) < int(ONE));
}

uvec2 F64_ATANH(uvec2 x)
{
    Real size = sizeOf(x), below = plusOrMinus(size, REAL_ONE, true).size;
    Ratio ratio = ratioOf(plus(size, REAL_ONE), below, size, REAL_ONE);
    uvec2 bits = nearestNormal(result(scaled(naturalLog(ratio), -1)));
    return orNaN(odd(rank(x) == ONE ? INFINITE_BITS : bits, x), rank(x) > ONE);
}
