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
    bool isZero;
};

Parts normalizedParts(uvec2 x)
{
    bool isShort = magnitude(x).y == 0;
    uvec2 significand = isShort ? uvec2(0, x.x) : significandOf(x);
    int top = findMSB(significand.y);
    bool isZero = significand.y == 0;
    int exponent = (isZero ? EXPONENT_OF_ZERO : isShort ? -31 : int(scaleOf(x))) + top;
    return Parts(shiftLeft(significand, uint(top) & 31 ^ 31), exponent - 20, isZero);
}

// The larger magnitude, where NaN is the largest, and the smaller.
struct Ordered {
    uvec2 large, small;
    bool swapped;
};

// `tieBreak` is 1 if `b` is to be the larger when the high words are equal, else 0.
Ordered order(uvec2 a, uvec2 b, uint tieBreak)
{
    a = magnitude(a);
    b = magnitude(b);
    bool swapped = a.y < b.y + tieBreak;
    return Ordered(uvec2(swapped ? b.x : a.x, max(a.y, b.y)),
                   uvec2(swapped ? a.x : b.x, min(a.y, b.y)), swapped);
}

Ordered orderByMagnitude(uvec2 a, uvec2 b)
{
    return order(a, b, uint(a.x < b.x));
}

// Known sooner, as it leaves out the low words.
Ordered orderByHighWord(uvec2 a, uvec2 b)
{
    return order(a, b, 0);
}

// The exponent is added, not inserted, so that the hidden bit and a carry from rounding raise it.
uvec2 pack(uvec2 significand, uint exponentBelow)
{
    return uvec2(significand.x, significand.y + (exponentBelow << 20));
}

// A carry from rounding makes an infinity by itself, so this need not wait for the significand.
uvec2 packOrOverflow(uvec2 significand, uint exponentBelow)
{
    return int(exponentBelow) > 2045 ? uvec2(0, INFINITE) : pack(significand, exponentBelow);
}

// Drops the lowest `bits` bits of a value below 2^63, rounding to nearest even.
uvec2 roundOff(uvec2 value, uint bits)
{
    return shiftRight(add(value, (value.x >> bits & 1) + ((1u << bits - 1) - 1)), bits);
}

// The magnitude nearest to `value`, which is below 2^63. Its bit 53 has the biased `exponent`, and
// bit 53 + `excess` leads unless the result is subnormal. `sticky` is nonzero if bits were lost.
uvec2 roundToDouble(uvec2 value, uint excess, uint sticky, int exponent)
{
    int shortfall = 1 - exponent, count = max(shortfall, int(excess));
    sticky |= shortfall < 32 ? 0 : value.x;
    value = shortfall < 32 ? value : uvec2(value.y, 0);

    // The shift is by count + 1, so the bit that decides the rounding is always in `rest`.
    uint bits = uint(min(count, 63)) & 31;
    uvec2 kept = uvec2(value.x >> 1 >> bits | value.y << (bits ^ 31), value.y >> 1 >> bits);
    uint rest = value.x << (bits ^ 31);
    bool up = (rest | min(sticky, 1) | (kept.x & 1)) > TOP_BIT;
    return packOrOverflow(add(kept, uint(up)), uint(count - shortfall));
}
