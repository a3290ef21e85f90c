// The elementary functions of precision=fast, for ordinary arguments. Results may be loose.

// a's head is the larger, or 0.
vec2 plusSmaller(vec2 a, float b)
{
    precise float head = a.x + b, excess = ((head - a.x) - b) + a.y;
    return vec2(head, excess);
}

vec2 plusSmaller(vec2 a, vec2 b)
{
    vec2 sum = plusSmaller(a, b.x);
    precise float excess = sum.y + b.y;
    return vec2(sum.x, excess);
}

#include "pair_constants.glsl"
#include "unpacked.glsl"
#include "turns.glsl"

const vec2 PAIR_ONE = vec2(1.0, 0.0);

vec2 tight(vec2 x) { return renormalize(x.x, x.y); }
vec2 negatedIf(vec2 x, bool negates) { return negates ? -x : x; }

// For exponents from -127, which gives 0, to 127.
float powerOfTwo(int exponent)
{
    return intBitsToFloat(exponent + 127 << 23);
}

// x * series(x^2)
#define ODD_SERIES(series, x) looseProduct(series(looseSquare(x)), x)

// ---- Angles ----

vec2 pairSine(uvec4 angle)
{
    Unpacked f = folded(angle);
    uvec2 bits = f.significand;
    precise vec2 words = vec2(int(bits.y >> 8), -int(shiftLeft(bits, 16).y & 0xffffff)) *
                         vec2(1.0 / (1 << 23), 1.0 / (1 << 23) / (1 << 24));
    vec2 quarters = tight(words) * powerOfTwo(f.exponent);
    return ODD_SERIES(sineSeries, quarters);
}

// As angleOf() in angles.glsl. The bits of a float are a rough logarithm of it.
vec2 pairAngle(vec2 y, vec2 x, bool isLeft)
{
    const int EDGE = 41670 << 8;
    int slope = floatBitsToInt(y.x) - floatBitsToInt(x.x);
    bool isFlat = slope < -EDGE, isSteep = slope > EDGE;
    vec2 t = pairQuotient(isFlat ? y : isSteep ? -x : shortSum(y, -x),
                          isFlat ? x : isSteep ? y : shortSum(y, x));
    float eighths = isFlat ? 0.0 : isSteep ? 2.0 : 1.0;
    vec2 start = looseProduct(QUARTER_PI, vec2(isLeft ? 4.0 - eighths : eighths, 0.0));
    return plusSmaller(start, negatedIf(ODD_SERIES(atanSeries, t), isLeft));
}

// sqrt(|1 - x^2|)
vec2 pairOtherLeg(vec2 x)
{
    return pairRoot(tight(looseProduct(F64_ABS(shortSum(x, -PAIR_ONE)), shortSum(x, PAIR_ONE))));
}

// ---- Powers ----

// 2^whole * (even + odd), where these two are the cosh and sinh of what is left of the exponent.
struct Power {
    int whole;
    vec2 even, odd;
};

// Adding it leaves the nearest whole number in the lowest bits.
const float ROUNDER = 3 << 22;

// Beyond this, every power is out of range.
vec2 limited(vec2 x, float limit)
{
    return abs(x.x) < limit ? x : vec2(withSignOf(limit, x.x), 0.0);
}

Power powerOf(float roundedWhole, vec2 rest)
{
    return Power(floatBitsToInt(roundedWhole) - floatBitsToInt(ROUNDER),
                 coshSeries(looseSquare(rest)), ODD_SERIES(sinhSeries, rest));
}

Power naturalPower(vec2 x)
{
    x = limited(x, 100.0);
    precise float rounded = x.x * LOG2_E.x + ROUNDER, whole = rounded - ROUNDER;
    precise vec3 parts = LN_2_PARTS * whole;
    precise float nearer = x.x - parts.x;
    vec2 rest = exactSum(nearer, -parts.y);
    precise float excess = (rest.y + parts.z) + x.y;
    return powerOf(rounded, renormalize(rest.x, excess));
}

Power binaryPower(vec2 x)
{
    x = limited(x, 150.0);
    precise float rounded = x.x + ROUNDER, fraction = x.x - (rounded - ROUNDER);
    return powerOf(rounded, tight(looseProduct(renormalize(fraction, x.y), LN_2)));
}

// In two steps, as 2^exponent itself may be out of range.
vec2 timesPowerOfTwo(vec2 x, int exponent)
{
    precise vec2 result = tight(x) * powerOfTwo(exponent >> 1) * powerOfTwo(exponent + 1 >> 1);
    return result;
}

vec2 valueOf(Power p)
{
    return timesPowerOfTwo(plusSmaller(p.even, p.odd), p.whole);
}

// (p + sign / p) / 2^whole, for a `p` of at least 1.
vec2 withInverse(Power p, float sign)
{
    precise vec2 inverse = plusSmaller(p.even, -p.odd) * (sign * powerOfTwo(-2 * min(p.whole, 30)));
    vec2 sum = plusSmaller(plusSmaller(p.even, p.odd), inverse);
    return sign < 0.0 && p.whole == 0 ? 2.0 * p.odd : sum;
}

// ---- Logarithms ----

// 2^whole * (sum + gap) / (sum - gap), where |gap / sum| is at most a fifth.
struct Ratio {
    float whole;
    vec2 gap, sum;
};

Ratio ratioOf(vec2 a, vec2 b)
{
    int whole = floatBitsToInt(a.x) - floatBitsToInt(b.x) + (1 << 22) >> 23;
    precise float head = intBitsToFloat(floatBitsToInt(a.x) - (whole << 23)), gap = head - b.x;
    precise float excess = a.y * powerOfTwo(-min(whole, 127)), gapExcess = excess - b.y;
    return Ratio(float(whole), renormalize(gap, gapExcess), shortSum(vec2(head, excess), b));
}

// Where a ratio has been rounded, its gap near 1 has cancelled, and the caller gives a better one.
Ratio orNearOne(Ratio x, vec2 gap, vec2 sum)
{
    return x.whole == 0.0 ? Ratio(0.0, gap, sum) : x;
}

vec2 logOfRest(Ratio x)
{
    vec2 s = pairQuotient(x.gap, x.sum);
    return ODD_SERIES(twiceAtanhSeries, s);
}

vec2 naturalLog(Ratio x)
{
    return plusSmaller(looseProduct(LN_2, vec2(x.whole, 0.0)), logOfRest(x));
}

vec2 binaryLog(Ratio x)
{
    return plusSmaller(vec2(x.whole, 0.0), looseProduct(logOfRest(x), LOG2_E));
}
