// A fused multiply-add, on 128-bit integers: uvec4, the lowest word first.

uvec4 add128(uvec4 a, uvec4 b)
{
    uvec2 low = add(a.xy, b.xy);
    return uvec4(low, add(add(a.zw, b.zw), uint(isLess(low, a.xy))));
}

uvec4 shiftRightSticky128(uvec4 a, uint count)
{
    uint lost = 0;
    if ((count & 64) != 0) {
        lost = a.x | a.y;
        a = uvec4(a.zw, 0, 0);
    }
    if ((count & 32) != 0) {
        lost |= a.x;
        a = uvec4(a.yzw, 0);
    }
    uint bits = count & 31;
    lost |= spillRight(a.x, bits);
    return uvec4(shiftRight(a.xy, bits).x | min(lost, 1), shiftRight(a.yz, bits).x,
                 shiftRight(a.zw, bits));
}

// Shifts left until the top bit is set, but only as exactly as rounding needs: the two low words
// just say whether any of their bits is set.
uvec4 normalize128(uvec4 a, out uint count)
{
    count = isZero(a.zw) ? 64 : 0;
    a = isZero(a.zw) ? uvec4(0, 0, a.xy) : a;
    count |= a.w == 0 ? 32 : 0;
    a = a.w == 0 ? uvec4(0, a.xyz) : a;
    uint bits = leadingZeros(a.w) & 31;
    count |= bits;
    return uvec4(a.x, shiftLeft(a.yz, bits), shiftLeft(a.zw, bits).y);
}

// The result if an operand is infinite or NaN.
uvec2 nonfiniteFma(uvec2 a, uvec2 b, uvec2 c)
{
    uint highest = max(rank(a), rank(b)), lowest = min(rank(a), rank(b));
    uint infinity = INFINITE | ((a.y ^ b.y) & SIGN);
    bool invalid = max(highest, rank(c)) > INFINITE || lowest == 0 || c.y == (infinity ^ SIGN);
    return highest < INFINITE ? c : uvec2(0, invalid ? QUIET_NAN : infinity);
}

uvec2 fusedMultiplyAdd(uvec2 a, uvec2 b, uvec2 c)
{
    // Both terms have the exponent of their bit 125. As with a product, only the smaller factor is
    // normalized: were both subnormal, only the product's sign and being nonzero would count.
    Ordered by = orderBySize(magnitude(a), magnitude(b));
    Parts factor = finiteParts(Open(by.small, 0)), addend = finiteParts(open(c));
    uvec4 first = multiplyFull(shiftLeft(normalSignificand(by.large), 9), factor.significand);
    uvec4 second = uvec4(0, 0, shiftRight(addend.significand, 2));
    int firstExponent = int(fieldOf(by.large)) + factor.exponent - (BIAS - 1);

    // Bits are lost only in a shift so long that at most two can cancel.
    bool swapped = firstExponent < addend.exponent;
    uint distance = min(uint(abs(firstExponent - addend.exponent)), 127);
    uvec4 large = swapped ? second : first;
    uvec4 small = shiftRightSticky128(swapped ? first : second, distance);

    // ~x + y is y - x - 1, or, complemented, x - y.
    uint productSign = a.y ^ b.y, opposite = signMask(productSign ^ c.y);
    uvec4 total = add128(large ^ opposite, small);
    uint keepsSign = signMask(total.w), changesSign = opposite & ~keepsSign;
    total = add128(total ^ keepsSign, uvec4(changesSign & 1, 0, 0, 0));

    uint shift;
    total = normalize128(total, shift);
    int exponent = max(firstExponent, addend.exponent) + (BIAS - PARTS_BIAS - 7) - int(shift);
    uint sticky = total.x | total.y | (total.z & 1);
    uint sign = (swapped ? c.y : productSign) ^ changesSign;
    Rounded finite = rounded(shiftRight(total.zw, 1), 9, sticky, exponent, sign);
    uvec2 result = bitsOf(open(finite, uvec2(0), false));
    result.y = total.w == 0 ? productSign & c.y & SIGN : result.y;
    bool areFinite = FINITE || max(by.large.y, magnitude(c).y) < INFINITE;
    return areFinite ? result : nonfiniteFma(a, b, c);
}
