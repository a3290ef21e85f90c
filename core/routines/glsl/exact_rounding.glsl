// Rounds a double's bits to a whole number.

// The bits below the point, for a magnitude of at least 1.
uvec2 fractionMask(uvec2 x)
{
    uint whole = exponentField(x) - BIAS;
    uint low = ~0u >> (max(whole, 20) - 20 & 31);
    return uvec2(whole < 52 ? low : 0, UNIT - 1 >> min(whole, 31));
}

// Adds `increment` to the magnitude and drops the fraction. A magnitude below 1 becomes 1 or 0.
uvec2 dropFraction(uvec2 x, uvec2 increment, bool smallBecomesOne)
{
    return magnitude(x).y < ONE ? withSign(uvec2(0, smallBecomesOne ? ONE : 0), x.y)
                                : add(x, increment) & ~fractionMask(x);
}

uvec2 roundDirected(uvec2 x, bool awayFromZero)
{
    return dropFraction(x, awayFromZero ? fractionMask(x) : uvec2(0), awayFromZero && rank(x) != 0);
}

uvec2 roundHalfAway(uvec2 x)
{
    uvec2 mask = fractionMask(x);
    return dropFraction(x, mask ^ shiftRight(mask, 1), magnitude(x).y >= HALF);
}

uvec2 roundHalfEven(uvec2 x)
{
    uvec2 mask = fractionMask(x), belowHalf = shiftRight(mask, 1);
    bool odd = !isZero(shiftRight(x, 1) & (mask ^ belowHalf));
    return dropFraction(x, add(belowHalf, uint(odd)), rank(x) > HALF);
}
