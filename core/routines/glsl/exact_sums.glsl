// Correctly rounded sums.

// The magnitude of a sum, shifted left by `shift` so that its bit 63 leads.
struct Total {
    uvec2 value;
    uint shift;
    uint scale;    // the biased exponent of bit 62 before the shift
    uint opposite; // all ones if the signs differ
    bool isZero;
};

// Beside a moderate term, it does not matter which tiny number a zero or a subnormal is taken for.
// A sum that is subnormal is exact, so with `stopsAtSubnormal` the shift just ends early.
Total totalOf(Ordered by, uint signs, bool stopsAtSubnormal)
{
    Parts small = MODERATE_TERM ? normalParts(by.small) : plainParts(by.small);
    uint scale = MODERATE_TERM ? exponentField(by.large) : scaleOf(by.large);
    uint distance = scale - (MODERATE_TERM ? exponentField(by.small) : scaleOf(by.small));
    uvec2 aligned = stickily(shiftPast(small.significand, min(distance, 63), distance > 31));
    uvec2 large = shiftLeft(MODERATE_TERM ? normalSignificand(by.large) : significandOf(by.large), 10);
    if (WIDE_PRODUCTS)
        large.y = shiftLeft(by.large, 10).y + (1 - scale << 30);
    // x - y is x + 1 + ~y, and x has room for the 1.
    uint opposite = SAME_SIGNS ? 0 : signMask(signs);
    uvec2 value = add(large - uvec2(opposite, 0), aligned ^ opposite);

    uint leading = value.y == 0 ? value.x : value.y;
    uint shift = NARROW_WORDS ? leadingZeros(leading) | (value.y == 0 ? 32 : 0)
                              : uint(findMSB(leading)) ^ (value.y == 0 ? 63 : 31);
    if (stopsAtSubnormal)
        shift = min(shift, scale);
    uvec2 shifted = WIDE_PRODUCTS ? shiftWithinWord(shift < 32 ? value : uvec2(0, value.x), shift)
                                  : shiftWithinWord(value, shift);
    if (!WIDE_PRODUCTS && shift > 31)
        shifted = uvec2(0, shifted.x);

    Total total = Total(shifted, shift, scale, opposite, leading == 0);
    if (SAME_SIGNS && (stopsAtSubnormal || MODERATE_TERM)) {
        bool carried = value.y >= TOP_BIT;
        total = Total(carried ? value : shiftLeft(value, 1), uint(!carried), scale, 0, false);
    }
    return total;
}

// Whether the 11 bits below the significand round it up.
bool roundsUp(uvec2 value)
{
    return (value.x << 21 | (value.x >> 11 & 1)) > TOP_BIT;
}

uvec2 sum(uvec2 a, uvec2 b)
{
    Ordered by = orderByMagnitude(a, b);
    Total total = totalOf(by, a.y ^ b.y, true);
    uint below = total.scale - total.shift;
    uvec2 result = increment(pack(shiftRight(total.value, 11), below), roundsUp(total.value));
    // A carry from rounding makes an infinity by itself.
    if (!FINITE && !MODERATE_TERM && below > 2045)
        result = uvec2(0, INFINITE);
    bool clash = !MODERATE_TERM && (by.small.y & total.opposite) >= INFINITE;
    if (!FINITE && by.large.y >= INFINITE)
        result = uvec2(by.large.x, clash ? QUIET_NAN : by.large.y);
    return withSign(result, total.isZero ? a.y & b.y : by.swapped ? b.y : a.y);
}

uvec2 difference(uvec2 a, uvec2 b)
{
    return sum(a, negated(b));
}

Parts partsOfSum(uvec2 a, uvec2 b)
{
    Ordered by = orderByMagnitude(a, b);
    Total total = totalOf(by, a.y ^ b.y, false);
    // A carry from rounding leaves 0.
    uvec2 value = add(total.value, (total.value.x >> 11 & 1) + 1023);
    int exponent = int(total.scale - total.shift - (value.y >> 31)) + (PARTS_BIAS - BIAS + 2);
    if (!FINITE && !MODERATE_TERM && exponent >= int(HIGHEST_FIELD) + PARTS_BIAS - BIAS)
        exponent = OF_INFINITY;
    Parts result = Parts(uvec2(value.x & ~2047u, value.y | TOP_BIT), total.isZero ? OF_ZERO : exponent,
                         total.isZero ? a.y & b.y : by.swapped ? b.y : a.y);
    // Two infinities that clash leave zero, and so count as having a low word.
    return classified(result, uvec2(!MODERATE_TERM && total.isZero ? 1 : by.large.x, by.large.y));
}

// The same as sum(x, x).
uvec2 doubled(uvec2 x)
{
    uvec2 size = magnitude(x);
    uvec2 result = size.y < UNIT ? shiftLeft(size, 1) : size + uvec2(0, UNIT);
    if (!FINITE && size.y >= INFINITE - UNIT)
        result = size.y < INFINITE ? uvec2(0, INFINITE) : size;
    return withSign(result, x.y);
}
