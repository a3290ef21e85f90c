// Correctly rounded + - * / sqrt and scaling.

uvec2 sum(uvec2 a, uvec2 b)
{
    Ordered by = orderByMagnitude(a, b);
    uint scale = scaleOf(by.large);
    uvec2 large = shiftLeft(significandOf(by.large), 9);
    uvec2 small = shiftRightSticky(shiftLeft(significandOf(by.small), 9),
                                   min(scale - scaleOf(by.small), 63));
    // x - y is ~(~x + y).
    uint opposite = signMask(a.y ^ b.y);
    uvec2 total = add(large ^ opposite, small) ^ opposite;

    // A sum that is subnormal is exact, so the shift just stops at the lowest exponent. So does
    // that of 0, for which the search gives all ones.
    uint leading = total.y == 0 ? total.x : total.y;
    uint shift = min((uint(findMSB(leading)) ^ 31) + (total.y == 0 ? 31 : ~0u), scale);
    uvec2 result = packOrOverflow(roundOff(shiftLeft(total, shift), 10), scale - shift);

    if (by.large.y >= INFINITE)
        result = uvec2(by.large.x, (by.small.y & opposite) >= INFINITE ? QUIET_NAN : by.large.y);
    return withSign(result, leading == 0 ? a.y & b.y : by.swapped ? b.y : a.y);
}

uvec2 difference(uvec2 a, uvec2 b)
{
    return sum(a, negated(b));
}

// The magnitude of a product. `x` is taken to be normal.
uvec2 roundedProduct(uvec2 x, Parts y)
{
    uvec4 product = multiplyShort(shiftLeft(normalSignificand(x), 2), y.significand);
    return roundToDouble(product.zw, product.w >> 22, product.x | product.y,
                         y.exponent - BIAS + int(exponentField(x)));
}

uvec2 product(uvec2 a, uvec2 b)
{
    // If the larger factor is subnormal too, the product rounds to 0 whatever its significand is.
    Ordered by = orderByHighWord(a, b);
    Parts small = normalizedParts(by.small);
    uvec2 result = roundedProduct(by.large, small);
    // A NaN may differ from an infinity only in its low word.
    uint largestLow = by.large.y == by.small.y ? max(a.x, b.x) : by.large.x;
    if (by.large.y >= INFINITE)
        result = uvec2(largestLow, small.isZero ? QUIET_NAN : by.large.y);
    return withSign(result, a.y ^ b.y);
}

uvec2 square(uvec2 x)
{
    Parts parts = Parts(shiftLeft(normalSignificand(x), 11), int(exponentField(x)), false);
    return isFinite(x) ? roundedProduct(x, parts) : magnitude(x);
}

// `fraction` is normal and below 1 in magnitude, so a subnormal `x` need not be normalized.
uvec2 productWithFraction(uvec2 x, uvec2 fraction)
{
    Parts parts = Parts(shiftLeft(significandOf(x), 11), int(scaleOf(x)), false);
    return withSign(isFinite(x) ? roundedProduct(fraction, parts) : magnitude(x), x.y ^ fraction.y);
}

uvec2 productWithZero(uvec2 x, uvec2 zero)
{
    return withSign(isFinite(x) ? uvec2(0) : uvec2(x.x, QUIET_NAN), x.y ^ zero.y);
}

uvec2 doubled(uvec2 x)
{
    uvec2 size = magnitude(x);
    uvec2 result = size.y < UNIT ? shiftLeft(size, 1) : size + uvec2(0, UNIT);
    result = size.y < INFINITE - UNIT ? result : uvec2(0, INFINITE);
    return isFinite(x) ? withSign(result, x.y) : x;
}

// x * 2^power, for a power from -1074 to 0.
uvec2 scaledDown(uvec2 x, int power)
{
    uvec2 result = roundToDouble(shiftLeft(significandOf(x), 1), 0, 0, int(scaleOf(x)) + power);
    return isFinite(x) ? withSign(result, x.y) : x;
}

uvec2 scaled(uvec2 x, int power)
{
    Parts parts = normalizedParts(x);
    int exponent = parts.exponent - 9 + clamp(power, -4096, 4096);
    uvec2 result = roundToDouble(shiftRight(parts.significand, 1), 9, 0, exponent);
    return isFinite(x) ? withSign(result, x.y) : x;
}

// Division and square root guess their digits with floats, and keep the remainder in integers.
// Vulkan lets the float operations of a guess be off by under 6 ULP together. This factor takes
// 8 ULP off, so a guess is never too large, and is short by less than 2^-19 of itself, plus 1.
const float UNDERESTIMATE = 1.0 - 1.0 / float(1 << 20);

uvec2 quotient(uvec2 a, uvec2 b)
{
    Parts top = normalizedParts(a), bottom = normalizedParts(b);
    uvec2 remainder = shiftRight(top.significand, 2), divisor = shiftRight(bottom.significand, 2);
    float reciprocal = UNDERESTIMATE * float(1 << 18) / float(int(divisor.y));

    // The remainder stays below twice the divisor, so its low 64 bits are all of it.
    uvec2 digits = uvec2(0);
    for (int i = 0; i < 3; i++) {
        uint digit = uint(int(float(int(remainder.y)) * reciprocal));
        remainder = subtract(shiftLeft(remainder, 18), multiplyLow(divisor, uvec2(digit, 0)));
        digits = add(shiftLeft(digits, 18), digit);
    }
    uvec2 reduced = subtract(remainder, divisor);
    bool wasShort = reduced.y < TOP_BIT;
    digits = add(digits, uint(wasShort));
    uint sticky = wasShort ? reduced.x | reduced.y : remainder.x | remainder.y;

    int exponent = top.exponent - bottom.exponent + (BIAS - 1);
    uvec2 result = roundToDouble(digits, digits.y >> 22, sticky, exponent);

    // A dividend of 0 needs no case of its own: its exponent has made the result 0.
    uint rankA = rank(a), rankB = rank(b), highest = max(rankA, rankB);
    if (highest >= INFINITE || rankB == 0) {
        bool invalid = highest > INFINITE || rankA == rankB;
        result = uvec2(0, invalid ? QUIET_NAN : rankA > rankB ? INFINITE : 0);
    }
    return withSign(result, a.y ^ b.y);
}

// radicand - root^2, of which only the low 64 bits are needed.
uvec2 shortfall(uvec2 radicand, uvec2 root)
{
    return subtract(radicand, multiplyLow(root, root));
}

uvec2 squareRoot(uvec2 x)
{
    // From 1 to 4, with 52 bits after the point.
    Parts parts = normalizedParts(x);
    uvec2 radicand = shiftRight(parts.significand, uint(parts.exponent) & 1 | 10);
    float estimate = float(int(shiftRight(radicand, 24).x));
    float reciprocal = inversesqrt(estimate) * UNDERESTIMATE; // 2^-14 / root

    // The root with 19, 36 and then 53 bits after the point, short by less than 3, 3 and 2.
    uint first = uint(int(estimate * reciprocal * 32.0));
    uvec2 rest = shortfall(radicand, uvec2(first << 7, 0));
    uint second = uint(int(float(int(shiftRight(rest, 7).x)) * (reciprocal * 16.0)));
    uvec2 root = add(shiftLeft(uvec2(first, 0), 17), second);
    rest = shortfall(shiftLeft(radicand, 20), root);
    uint third = uint(int(float(int(shiftRight(rest, 10).x)) * (reciprocal * 16.0)));
    root = add(shiftLeft(root, 17), third);

    // A root is never halfway between two doubles: see on which side of that point it lies.
    bool up = shortfall(shiftLeft(radicand, 54), root | uvec2(1, 0)).y < TOP_BIT;
    uvec2 result = pack(add(shiftRight(root, 1), uint(up)), uint(parts.exponent + BIAS - 2) >> 1);
    if (x.y >= INFINITE || parts.isZero)
        result = uvec2(x.x, x.y >= SIGN && !parts.isZero ? QUIET_NAN : x.y);
    return result;
}
