// Takes a double's bits apart, and rounds a result back into them.

// Values of the high word.
const uint SIGN = 0x80000000u;
const uint UNIT = 0x00100000u; // the hidden bit, and one step of the exponent
const uint HALF = 0x3fe00000u;
const uint ONE = 0x3ff00000u;
const uint INFINITE = 0x7ff00000u;
const uint QUIET_NAN = 0x7ff80000u;

const int BIAS = 1023;
// So far below every real exponent that it stays there when one is added.
const int EXPONENT_OF_ZERO = -8192;

uvec2 magnitude(uvec2 x)
{
    return uvec2(x.x, x.y & ~SIGN);
}

uvec2 negated(uvec2 x)
{
    return uvec2(x.x, x.y ^ SIGN);
}

// Gives a magnitude the top bit of `word` as its sign.
uvec2 withSign(uvec2 x, uint word)
{
    return uvec2(x.x, x.y | (word & SIGN));
}

// One word that compares with 0, HALF or INFINITE as the whole magnitude would.
uint rank(uvec2 x)
{
    return magnitude(x).y | min(x.x, 1);
}

bool isFinite(uvec2 x)
{
    return magnitude(x).y < INFINITE;
}

bool isFiniteNonzero(uvec2 x)
{
    return rank(x) - 1 < INFINITE - 1;
}

uint exponentField(uvec2 x)
{
    return magnitude(x).y >> 20;
}

// The exponent of bit 52 of the significand, also for a subnormal.
uint scaleOf(uvec2 x)
{
    return max(exponentField(x), 1);
}

uvec2 normalSignificand(uvec2 x)
{
    return uvec2(x.x, (x.y & (UNIT - 1)) | UNIT);
}

uvec2 significandOf(uvec2 x)
{
    return uvec2(x.x, min(magnitude(x).y, normalSignificand(x).y));
}

// The significand starts at bit 63, also for a subnormal. The exponent is biased.
struct Parts {
    uvec2 significand;
    int exponent;
};

Parts normalizedParts(uvec2 x)
{
    uint shift;
    uvec2 significand = normalize64(significandOf(x), shift);
    return Parts(significand, shift == 64 ? EXPONENT_OF_ZERO : int(scaleOf(x) - shift) + 11);
}

// The larger magnitude, where NaN is the largest, and the smaller.
struct Ordered {
    uvec2 large, small;
    bool swapped;
};

Ordered orderByMagnitude(uvec2 a, uvec2 b)
{
    a = magnitude(a);
    b = magnitude(b);
    bool swapped = a.y < b.y + uint(a.x < b.x);
    return Ordered(uvec2(swapped ? b.x : a.x, max(a.y, b.y)),
                   uvec2(swapped ? a.x : b.x, min(a.y, b.y)), swapped);
}

// The exponent is added, not inserted, so that the hidden bit and a carry from rounding raise it.
uvec2 pack(uvec2 significand, uint exponentBelow)
{
    return uvec2(significand.x, significand.y + (exponentBelow << 20));
}

uvec2 overflowToInfinity(uvec2 x)
{
    return uvec2(x.y < INFINITE ? x.x : 0, min(x.y, INFINITE));
}

// Drops the lowest `bits` bits of a value below 2^63, rounding to nearest even.
uvec2 roundOff(uvec2 value, uint bits)
{
    return shiftRight(add(value, (value.x >> bits & 1) + ((1u << bits - 1) - 1)), bits);
}

// The magnitude nearest to `value`, which is below 2^63. Its bit 53 + `excess` has the biased
// `exponent`, and leads unless the result is subnormal. `sticky` is nonzero if bits were lost.
uvec2 roundToDouble(uvec2 value, uint excess, uint sticky, int exponent)
{
    int normalExponent = max(exponent, 1);
    uint count = min(excess + uint(normalExponent - exponent), 63);
    sticky |= count < 32 ? 0 : value.x;
    value = count < 32 ? value : uvec2(value.y, 0);

    // The shift is by count + 1, so the bit that decides the rounding is always in `rest`.
    uint bits = count & 31;
    uvec2 kept = uvec2(value.x >> 1 >> bits | value.y << (bits ^ 31), value.y >> 1 >> bits);
    uint rest = value.x << (bits ^ 31);
    bool up = (rest | min(sticky | (kept.x & 1), 1)) > TOP_BIT;
    return overflowToInfinity(pack(add(kept, uint(up)), uint(min(normalExponent, 2047)) - 1));
}
