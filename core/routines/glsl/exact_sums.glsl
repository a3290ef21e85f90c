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
uvec2 significandOfTerm(uvec2 size)
{
    return MODERATE_TERM ? normalSignificand(size) : significandOfSize(size);
}

// A term with its leading bit at 63, moved to its place beside one that leads at 62.
uvec2 aligned(uvec2 significand, uint distance)
{
    return SHORT_CHAINS ? shiftRightStickily(significand, distance + 1)
                        : stickily(shiftPast(significand, min(distance, 63), distance > 31));
}

// Before the shift.
Total totalOf(uvec2 large, uvec2 small, uint scale, uint signs)
{
    // x - y is x + 1 + ~y, and x has room for the 1.
    uint opposite = NO_SIGNS ? 0 : signMask(signs);
    large.x -= opposite;
    small ^= opposite;
    uvec2 value = SHORT_CHAINS ? addByBits(large, small) : add(large, small);
    return Total(value, 0, scale, opposite, false);
}

Total alignedTotal(Ordered by, uint signs)
{
    uvec2 fields = uvec2(fieldOf(by.large), fieldOf(by.small));
    uvec2 scales = MODERATE_TERM ? fields : max(fields, uvec2(1));
    uint distance = scales.x - scales.y;
    Parts parts = MODERATE_TERM ? normalParts(Open(by.small, 0)) : plainParts(Open(by.small, 0));
    uvec2 small = SHORT_CHAINS
                      ? shiftRightStickily(shiftLeft(significandOfTerm(by.small), 10), distance)
                      : aligned(parts.significand, distance);

    uvec2 large = shiftLeft(significandOfTerm(by.large), 10);
    // One multiply-add takes off what is left of the exponent, but for the hidden bit.
    if (WIDE_PRODUCTS && !MODERATE_TERM)
        large.y = shiftLeft(by.large, 10).y + (1 << 30) + scales.x * (3u << 30);
    return totalOf(large, small, scales.x, signs);
}

// Finds the leading word, and then shifts.
Total normalizedInTurn(Total total, bool stopsAtSubnormal)
{
    uvec2 value = total.value;
    uint leading = value.y == 0 ? value.x : value.y;
    uint shift = NARROW_WORDS ? min(leadingZeros(value.y), leadingZeros(value.x) | 32)
                              : uint(findMSB(leading)) ^ (value.y == 0 ? 63 : 31);
    total.shift = stopsAtSubnormal ? min(shift, total.scale) : shift;
    total.isZero = leading == 0;

    bool isFar = total.shift > 31;
    uvec2 near = shiftWithinWord(value, total.shift);
    total.value = WIDE_PRODUCTS ? shiftWithinWord(isFar ? uvec2(0, value.x) : value, total.shift)
                                : isFar ? uvec2(0, near.x) : near;
    return total;
}

// Shifts both words before it knows which one leads.
Total normalizedAbreast(Total total, bool stopsAtSubnormal)
{
    uvec2 value = total.value;
    uint near = uint(31 - findMSB(value.y)), far = uint(findMSB(value.x)) ^ 63;
    near = stopsAtSubnormal ? min(near, total.scale) : near;
    far = stopsAtSubnormal ? min(far, total.scale) : far;
    bool isFar = value.y == 0 && (!stopsAtSubnormal || total.scale > 31);
    value = isFar ? uvec2(0, value.x << (far & 31)) : shiftWithinWord(value, near);
    return Total(value, isFar ? far : near, total.scale, total.opposite, isZero(total.value));
}

// A sum that is subnormal is exact, so with `stopsAtSubnormal` the shift just ends early. So it
// does for 0, in which the search finds a huge count.
Total normalized(Total total, bool stopsAtSubnormal)
{
    // Nothing cancels, so only a subnormal has further to go.
    bool onlyCarries = NO_SIGNS && (stopsAtSubnormal || MODERATE_TERM);
    bool carried = total.value.y >= TOP_BIT;
    uvec2 value = carried ? total.value : shiftLeft(total.value, 1);
    return onlyCarries    ? Total(value, uint(!carried), total.scale, 0, false)
           : SHORT_CHAINS ? normalizedAbreast(total, stopsAtSubnormal)
                          : normalizedInTurn(total, stopsAtSubnormal);
}

// 1 if the 11 bits below the significand round it up.
uint roundingStep(uvec2 value)
{
    return min(value.x & 0xbff, value.x >> 10 & 1);
}

uint signOfSum(Open a, Open b, Ordered by, Total total)
{
    uint ifZero = MODERATE_TERM ? 0 : a.sign & b.sign;
    return NO_SIGNS ? 0 : total.isZero ? ifZero : by.swapped ? b.sign : a.sign;
}

// The magnitude of a sum whose larger term is infinite or NaN.
uvec2 specialSum(Ordered by, Total total)
{
    bool clash = !MODERATE_TERM && (by.small.y & total.opposite) >= INFINITE;
    return uvec2(by.large.x, clash ? QUIET_NAN : by.large.y);
}

// Rounds a total that was normalized no further than to a subnormal.
Open open(Total total, uint sign, uvec2 special, bool takesSpecial)
{
    uint below = total.scale - total.shift;
    uvec2 size = increment(pack(shiftRight(total.value, 11), below), roundingStep(total.value));
    // A carry from rounding makes an infinity by itself.
    return overruled(Open(size, sign), !MODERATE_TERM && below > 2045, special, takesSpecial);
}

// Rounds a total that was normalized all the way.
Parts partsOf(Total total, uint sign, uvec2 special, bool takesSpecial)
{
    // A low word that carries is odd, so a tie does too. A carry out of the high word leaves 0.
    uvec2 value = total.value + uvec2((total.value.x >> 11 & 1) + 1023, total.value.x >= ~1023u);
    int exponent = int(total.scale - total.shift - (value.y >> 31)) + (PARTS_BIAS - BIAS + 2);
    exponent = total.isZero ? OF_ZERO : exponent;
    Parts result = Parts(uvec2(value.x & ~2047u, value.y | TOP_BIT), exponent, sign);
    bool overflows = !MODERATE_TERM && exponent >= int(HIGHEST_FIELD) + PARTS_BIAS - BIAS;
    result = overruled(overruled(result, uvec2(0, INFINITE), overflows), special, takesSpecial);
    // The same low word, sooner: a carry leaves it 0, so the test for overflow need not await one.
    if (SHORT_CHAINS && !FINITE) {
        bool isBeyond = !MODERATE_TERM && int(total.scale - total.shift) > 2045;
        uint kept = takesSpecial || isBeyond ? 0 : ~2047u;
        result.significand.x = (value.x & kept) | (takesSpecial ? special.x : 0);
    }
    return result;
}

Open sum(Open a, Open b)
{
    Ordered by = orderBySize(a.size, b.size);
    Total total = normalized(alignedTotal(by, a.sign ^ b.sign), true);
    return open(total, signOfSum(a, b, by, total), specialSum(by, total), by.large.y >= INFINITE);
}

Parts partsOfSum(Open a, Open b)
{
    Ordered by = orderBySize(a.size, b.size);
    Total total = normalized(alignedTotal(by, a.sign ^ b.sign), false);
    return partsOf(total, signOfSum(a, b, by, total), specialSum(by, total),
                   by.large.y >= INFINITE);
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
