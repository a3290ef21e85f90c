// The routines of precision=fast: signs, and C's special cases. pow is that of `exact`.

#include "pair_kernels.glsl"

vec2 sizeOf(vec2 x) { return pairWithSignOf(x, x); }
bool isFinite(vec2 x) { return floatExponentField(x.x) < 255; }
bool hasSign(vec2 x) { return floatBitsToUint(x.x) >= SIGN; }
vec2 infinitePair() { return vec2(uintBitsToFloat(FLOAT_INFINITE), 0.0); }

vec2 orNaN(vec2 x, bool isInvalid)
{
    return vec2(isInvalid ? uintBitsToFloat(FLOAT_NAN) : x.x, x.y);
}

// These two are true of NaN too.
bool isAboveOne(vec2 size)
{
    return floatBitsToUint(size.x) + uint(size.y < 0.0) > floatBitsToUint(1.0);
}

bool isBelowOne(vec2 x)
{
    return F64_LESS(x, PAIR_ONE) || isFloatNaN(x.x);
}

// Below 2^-27, the second term of a Taylor series is lost in rounding.
bool isTiny(vec2 x)
{
    return floatExponentField(x.x) < 100;
}

// For an odd function whose slope at 0 is 1.
vec2 odd(vec2 size, vec2 x)
{
    return isTiny(x) ? x : pairWithSignOf(size, x);
}

// The error must not take a sine above 1.
vec2 atMostOne(vec2 size)
{
    return size.x == 1.0 && size.y < 0.0 ? PAIR_ONE : size;
}

// ---- Angles ----

uvec4 turnsOf(vec2 x)
{
    return turns(F64_TO_BITS(x), true);
}

vec2 signedSine(uvec4 angle)
{
    return negatedIf(atMostOne(tight(pairSine(angle))), angle.w >= SIGN);
}

vec2 F64_SIN(vec2 x)
{
    return orNaN(odd(signedSine(turnsOf(x)), x), !isFinite(x));
}

vec2 F64_COS(vec2 x)
{
    return orNaN(isTiny(x) ? PAIR_ONE : signedSine(plusQuarterTurn(turnsOf(x))), !isFinite(x));
}

vec2 F64_TAN(vec2 x)
{
    uvec4 angle = turnsOf(x);
    vec2 size = pairQuotient(tight(pairSine(angle)), tight(pairSine(plusQuarterTurn(angle))));
    return orNaN(odd(negatedIf(size, (angle.w & QUARTER_TURN) != 0), x), !isFinite(x));
}

vec2 F64_ASIN(vec2 x)
{
    vec2 size = sizeOf(x), angle = pairAngle(size, sizeOf(pairOtherLeg(size)), false);
    return orNaN(odd(tight(angle), x), isAboveOne(size));
}

vec2 F64_ACOS(vec2 x)
{
    vec2 size = sizeOf(x);
    return orNaN(tight(pairAngle(sizeOf(pairOtherLeg(size)), size, hasSign(x))), isAboveOne(size));
}

vec2 F64_ATAN(vec2 x)
{
    vec2 angle = pairAngle(limited(sizeOf(x), 1e18), PAIR_ONE, false);
    return orNaN(odd(tight(angle), x), isFloatNaN(x.x));
}

vec2 F64_ATAN2(vec2 y, vec2 x)
{
    // Beside an infinity, a finite number is 0. On the axis, only the sign of x counts.
    bool areFinite = isFinite(x) && isFinite(y);
    vec2 up = areFinite ? sizeOf(y) : vec2(!isFinite(y), 0.0);
    vec2 across = y.x == 0.0 ? PAIR_ONE : areFinite ? sizeOf(x) : vec2(!isFinite(x), 0.0);
    return orNaN(pairWithSignOf(sizeOf(tight(pairAngle(up, across, hasSign(x)))), y),
                 isFloatNaN(x.x) || isFloatNaN(y.x));
}

vec2 F64_RADIANS(vec2 x) { return tightened(looseProduct(x, DEGREE)); }
vec2 F64_DEGREES(vec2 x) { return tightened(looseProduct(x, RADIAN)); }

// ---- Powers ----

vec2 F64_EXP(vec2 x) { return orNaN(valueOf(naturalPower(x)), isFloatNaN(x.x)); }
vec2 F64_EXP2(vec2 x) { return orNaN(valueOf(binaryPower(x)), isFloatNaN(x.x)); }

vec2 logarithm(vec2 x, vec2 value)
{
    bool isZero = floatExponentField(x.x) == 0;
    value = isZero ? -infinitePair() : isFinite(x) ? tight(value) : x;
    return orNaN(value, hasSign(x) && !isZero);
}

vec2 F64_LOG(vec2 x) { return logarithm(x, naturalLog(ratioOf(x, PAIR_ONE))); }
vec2 F64_LOG2(vec2 x) { return logarithm(x, binaryLog(ratioOf(x, PAIR_ONE))); }

// ---- Hyperbolic functions ----

vec2 F64_SINH(vec2 x)
{
    Power p = naturalPower(sizeOf(x));
    return orNaN(odd(timesPowerOfTwo(withInverse(p, -1.0), p.whole - 1), x), isFloatNaN(x.x));
}

vec2 F64_COSH(vec2 x)
{
    Power p = naturalPower(sizeOf(x));
    return orNaN(timesPowerOfTwo(withInverse(p, 1.0), p.whole - 1), isFloatNaN(x.x));
}

vec2 F64_TANH(vec2 x)
{
    Power p = naturalPower(sizeOf(x));
    vec2 size = pairQuotient(tight(withInverse(p, -1.0)), tight(withInverse(p, 1.0)));
    return orNaN(odd(p.whole > 24 ? PAIR_ONE : atMostOne(size), x), isFloatNaN(x.x));
}

// log(sinh + cosh). Near 0, tanh of half of that is sinh / (1 + cosh). One of the two is `x`; if it
// is large, it is both, and its square would overflow.
vec2 area(vec2 sinhOfIt, vec2 coshOfIt, vec2 x)
{
    vec2 mean = x.x > 1e9 ? x : 0.5 * shortSum(sinhOfIt, coshOfIt);
    Ratio ratio = orNearOne(ratioOf(mean, 0.5 * PAIR_ONE), sinhOfIt, shortSum(coshOfIt, PAIR_ONE));
    return isFinite(x) ? tight(naturalLog(ratio)) : x;
}

vec2 F64_ASINH(vec2 x)
{
    vec2 size = sizeOf(x);
    return odd(area(size, pairRoot(shortSum(looseSquare(size), PAIR_ONE)), size), x);
}

vec2 F64_ACOSH(vec2 x)
{
    return orNaN(area(pairOtherLeg(x), x, x), isBelowOne(x));
}

vec2 F64_ATANH(vec2 x)
{
    vec2 size = sizeOf(x), below = shortSum(PAIR_ONE, -size);
    Ratio ratio = orNearOne(ratioOf(shortSum(size, PAIR_ONE), below), size, PAIR_ONE);
    vec2 value = below.x == 0.0 ? infinitePair() : 0.5 * tight(naturalLog(ratio));
    return orNaN(odd(value, x), isAboveOne(size));
}
