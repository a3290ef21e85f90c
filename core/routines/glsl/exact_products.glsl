// Correctly rounded products, quotients, square roots and scaling.

// The upper half of a product of two significands, and a word that is 0 if the lower half is.
struct Product {
    uvec2 high;
    uint sticky;
};

// Of 9, 14, 14 and 16 bits, the lowest first.
uvec4 digitsOf(uvec2 significand)
{
    return uvec4(significand.x >> 6 & 0x3fff, significand.x >> 20 | (significand.y << 12 & 0x3000),
                 significand.y >> 2 & 0x3fff, significand.y >> 16);
}

// The same for normalParts(x).
uvec4 normalDigitsOf(uvec2 x)
{
    return uvec4(x.x << 5 & 0x3fe0, x.x >> 9 & 0x3fff, x.x >> 23 | (x.y << 9 & 0x3e00),
                 (x.y >> 5 & 0x7fff) | 0x8000);
}

// For a device that multiplies 16 or 24 bits at a time. No column of such digits overflows a word.
Product narrowProduct(uvec4 x, uvec4 y)
{
    uint c0 = x.x * y.x;
    uint c1 = x.x * y.y + (x.y * y.x + (c0 >> 14));
    uint c2 = x.x * y.z + (x.y * y.y + (x.z * y.x + (c1 >> 14)));
    uint c3 = x.x * y.w + (x.y * y.z + (x.z * y.y + (x.w * y.x + (c2 >> 14))));
    uint c4 = x.y * y.w + (x.z * y.z + (x.w * y.y + (c3 >> 14)));
    uint c5 = x.z * y.w + (x.w * y.z + (c4 >> 14));
    uint c6 = x.w * y.w + (c5 >> 14);
    return Product(uvec2(c5 << 18 | (c4 & 0x3fff) << 4, c6), (c0 | c1 | c2 | c3) & 0x3fff);
}

Product multiply(Parts a, Parts b, uvec4 digitsOfA, uvec4 digitsOfB)
{
    uvec4 wide = WIDE_PRODUCTS ? multiplyFull(a.significand, b.significand)
                               : multiplyInColumns(a.significand, b.significand);
    return NARROW_WORDS ? narrowProduct(digitsOfA, digitsOfB) : Product(wide.zw, wide.x | wide.y);
}

Rounded product(Parts a, Parts b, uvec4 digitsOfA, uvec4 digitsOfB)
{
    Product p = multiply(a, b, digitsOfA, digitsOfB);
    int excess = WIDE_PRODUCTS ? (p.high.y < TOP_BIT ? 9 : 10) : int(p.high.y >> 31) + 9;
    int exponent = a.exponent + b.exponent + (BIAS - 9 - 2 * PARTS_BIAS);
    Rounded result = rounded(p.high, excess, p.sticky, exponent, a.sign ^ b.sign);
    // With only two places to round at, it is sooner done at both.
    if (TINY_IS_LOST && NARROW_WORDS)
        result.significand = p.high.y < TOP_BIT ? rounded(p.high, 9, p.sticky, 0, 0).significand
                                                : rounded(p.high, 10, p.sticky, 0, 0).significand;
    return result;
}

Rounded product(Parts a, Parts b)
{
    return product(a, b, digitsOf(a.significand), digitsOf(b.significand));
}

// The magnitude of a product with an infinity or a NaN: that of the larger factor.
uvec2 specialProduct(Parts a, Parts b)
{
    uint low = a.exponent < b.exponent ? b.significand.x : a.significand.x;
    low = a.exponent == b.exponent ? max(a.significand.x, b.significand.x) : low;
    bool hasZero = min(a.exponent, b.exponent) == OF_ZERO;
    return ORDINARY_FACTOR ? uvec2(a.significand.x, a.exponent)
                           : uvec2(low, hasZero ? QUIET_NAN : uint(max(a.exponent, b.exponent)));
}

bool hasSpecial(Parts a, Parts b)
{
    return (ORDINARY_FACTOR ? a.exponent : max(a.exponent, b.exponent)) >= int(INFINITE);
}

Open openProduct(Parts a, Parts b)
{
    return open(product(a, b), specialProduct(a, b), hasSpecial(a, b));
}

Parts partsOfProduct(Parts a, Parts b)
{
    return overruled(partsOf(product(a, b)), specialProduct(a, b), hasSpecial(a, b));
}

// For a result that is the operand `x` if that is infinite or NaN.
Open open(Rounded result, Open x)
{
    return open(result, x.size, x.size.y >= INFINITE);
}

// If the larger factor is subnormal too, the product rounds to 0 whatever its significand is.
Open product(Open a, Open b)
{
    Ordered by = orderByHighWord(a.size, b.size);
    Parts large = normalParts(Open(by.large, a.sign)), small = finiteParts(Open(by.small, b.sign));
    Rounded result = product(large, small, normalDigitsOf(by.large), digitsOf(small.significand));
    uint low = by.small.y == by.large.y ? max(a.size.x, b.size.x) : by.large.x;
    uvec2 special = uvec2(low, small.exponent == OF_ZERO ? QUIET_NAN : by.large.y);
    return open(result, special, by.large.y >= INFINITE);
}

Open square(Open x)
{
    uvec4 digits = normalDigitsOf(x.size);
    return open(product(normalParts(x), normalParts(x), digits, digits), x);
}

// `fraction` is normal and below 1 in magnitude, so a subnormal `x` need not be normalized.
Open productWithFraction(Open x, Open fraction)
{
    return open(product(plainParts(x), normalParts(fraction)), x);
}

uvec2 productWithZero(uvec2 x, uvec2 zero)
{
    return withSign(FINITE || isFinite(x) ? uvec2(0) : uvec2(x.x, QUIET_NAN), x.y ^ zero.y);
}

// x * 2^power. If that is a step down, a subnormal `x` need not have been normalized.
Rounded scaled(Parts x, int power, uint sign)
{
    int exponent = x.exponent + power + (BIAS - 10 - PARTS_BIAS);
    return rounded(x.significand, 10, 0, exponent, sign);
}

// Division and square root guess their digits with floats, and keep the remainder in integers.
// Vulkan lets the float operations of a guess be off by under 6 ULP together. This factor takes
// 8 ULP off, so a guess is never too large, and is short by less than 2^-19 of itself, plus 1.
const float UNDERESTIMATE = 1.0 - 1.0 / float(1 << 20);

bool isNan(Parts x)
{
    return x.exponent > int(INFINITE) - int(min(x.significand.x, 1));
}

// Infinities and zeros need no other case: their exponents make the quotient overflow or vanish.
bool isQuotientNan(Parts a, Parts b)
{
    bool areAlike = a.exponent == b.exponent && uint(a.exponent + 4096) >= 8192;
    return areAlike || isNan(a) || isNan(b);
}

// The low 64 bits of a product of a number whose lowest 9 bits are 0, and one below 2^20.
uvec2 timesDigit(uvec2 a, uint digit)
{
    uint bounded = digit & 0xfffff;
    uint carry = (a.x >> 21) * bounded + ((a.x >> 9 & 0xfff) * bounded >> 12) >> 11;
    return NARROW_WORDS ? a * digit + uvec2(0, carry) : multiplyLow(a, uvec2(digit, 0));
}

Rounded quotient(Parts a, Parts b)
{
    uvec2 remainder = shiftRight(a.significand, 2), divisor = shiftRight(b.significand, 2);
    float reciprocal = UNDERESTIMATE * float(1 << 18) / float(int(divisor.y));

    // The remainder stays below twice the divisor, so its low 64 bits are all of it.
    uvec2 digits = uvec2(0);
    for (int i = 0; i < 3; i++) {
        uint digit = uint(int(float(int(remainder.y)) * reciprocal));
        remainder = subtract(shiftLeft(remainder, 18), timesDigit(divisor, digit));
        digits = add(shiftLeft(digits, 18), digit);
    }
    uvec2 reduced = subtract(remainder, divisor);
    bool wasShort = reduced.y < TOP_BIT;
    digits = increment(digits, ~reduced.y >> 31);
    uint sticky = wasShort ? reduced.x | reduced.y : remainder.x | remainder.y;
    int exponent = a.exponent - b.exponent + (BIAS - 1);
    // The mask is for a divisor of 0, which leaves any digits at all.
    return rounded(digits, int(digits.y >> 22 & 1), sticky, exponent, a.sign ^ b.sign);
}

Open openQuotient(Parts a, Parts b)
{
    return open(quotient(a, b), uvec2(0, QUIET_NAN), isQuotientNan(a, b));
}

Parts partsOfQuotient(Parts a, Parts b)
{
    Rounded result = quotient(a, b);
    // A divisor of 0 may leave no leading bit, so that only the exponent tells of the overflow.
    bool isInvalid = isQuotientNan(a, b);
    return overruled(partsOf(result), uvec2(0, isInvalid ? QUIET_NAN : INFINITE),
                     isInvalid || result.exponentBelow > 2045);
}

// radicand - root^2, of which only the low 64 bits are needed.
uvec2 shortfall(uvec2 radicand, uvec2 root)
{
    return subtract(radicand, multiplyLow(root, root));
}

// The root's significand, with 52 bits after the point. It is below 2^53.
uvec2 significandOfRoot(Parts x)
{
    // From 1 to 4, with 52 bits after the point.
    uvec2 radicand = shiftRight(x.significand, uint(x.exponent) & 1 | 10);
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
    uint up = ~shortfall(shiftLeft(radicand, 54), root | uvec2(1, 0)).y >> 31;
    return increment(shiftRight(root, 1), up);
}

bool isNegative(Parts x)
{
    return !NO_SIGNS && x.sign >= SIGN && x.exponent != OF_ZERO;
}

// The root of a negative number is a NaN with that number's low word.
uvec2 specialRoot(Parts x)
{
    uint count = uint(clamp(PARTS_BIAS - BIAS + 12 - x.exponent, 11, 63));
    uint low = NO_SIGNS || isSpecial(x) ? x.significand.x : shiftRight(x.significand, count).x;
    return uvec2(low, isNegative(x) ? QUIET_NAN : uint(x.exponent));
}

uint signOfRoot(Parts x)
{
    return !NO_SIGNS && x.exponent == OF_ZERO ? x.sign : 0;
}

Parts partsOfRoot(Parts x)
{
    int exponent = x.exponent == OF_ZERO ? OF_ZERO : x.exponent + PARTS_BIAS >> 1;
    Parts result = Parts(shiftLeft(significandOfRoot(x), 11), exponent, signOfRoot(x));
    return overruled(result, specialRoot(x), isSpecial(x) || isNegative(x));
}

Open squareRoot(Parts x)
{
    uvec2 size = pack(significandOfRoot(x), uint(x.exponent + 2 * BIAS - PARTS_BIAS - 2) >> 1);
    Open result = Open(x.exponent == OF_ZERO ? uvec2(0) : size, signOfRoot(x));
    return overruled(result, specialRoot(x), isSpecial(x) || isNegative(x));
}
