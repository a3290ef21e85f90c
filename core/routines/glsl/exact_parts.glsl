// A double taken apart, which is how products, quotients and roots want their operands, and the
// rounding of their results.

// Bit 63 of the significand leads, also for a subnormal. Only the top bit of `sign` counts.
struct Parts {
    uvec2 significand;
    int exponent;
    uint sign;
};

// With this bias, the exponent is a sum of the exponent field and the place of the leading bit.
const int PARTS_BIAS = BIAS + 20;
// The other classes are exponents too, with any significand. They are such that the sum of two gives
// the class of the product: it is huge if an infinity took part, and has NAN_BIT if a zero did too.
const int OF_ZERO = -(1 << 18), OF_INFINITY = (1 << 22) + (1 << 14), OF_NAN = OF_INFINITY + OF_ZERO;
const int NAN_BIT = 1 << 19;

// Parts pass between routines as a vector.
Parts parts(uvec4 x)
{
    return Parts(x.xy, int(x.z), x.w);
}

uvec4 vector(Parts x)
{
    return uvec4(x.significand, x.exponent, x.sign);
}

// Takes a zero or a subnormal for a normal number just below the smallest, and an infinity or a NaN
// for one just above the largest.
Parts normalParts(uvec2 x)
{
    return Parts(shiftLeft(x, 11) | uvec2(0, TOP_BIT), int(exponentField(x)) + PARTS_BIAS - BIAS, x.y);
}

// The same, but a zero or a subnormal keeps its value, and has no leading bit.
Parts plainParts(uvec2 x)
{
    uvec2 raised = shiftLeft(x, 11);
    raised.y = exponentField(x) == 0 ? raised.y : raised.y | TOP_BIT;
    return Parts(raised, int(scaleOf(x)) + PARTS_BIAS - BIAS, x.y);
}

// Bit 52 of `value` has the biased exponent `scale`, which is 1 if the high word is 0.
Parts normalized(uvec2 value, int scale, uint sign)
{
    bool isShort = value.y == 0;
    value = isShort ? uvec2(0, value.x) : value;
    int top = NARROW_WORDS ? 31 - int(leadingZeros(value.y)) : findMSB(value.y);
    uvec2 raised = WIDE_PRODUCTS ? multiplyLow(value, uvec2(TOP_BIT >> (top & 31), 0))
                                 : shiftWithinWord(value, leadingZeros(value.y));
    return Parts(raised, value.y == 0 ? OF_ZERO : (isShort ? -31 : scale) + top, sign);
}

Parts finiteParts(uvec2 x)
{
    return normalized(significandOf(x), int(scaleOf(x)), x.y);
}

// Gives `parts` the class of `x` if that is infinite or NaN.
Parts classified(Parts parts, uvec2 x)
{
    if (!FINITE && !isFinite(x))
        parts.exponent = magnitude(x).y > (x.x == 0 ? INFINITE : 0) ? OF_NAN : OF_INFINITY;
    return parts;
}

Parts partsOf(uvec2 x)
{
    return classified(finiteParts(x), x);
}

// word * 2^power
Parts wordParts(uint word, int power, uint sign)
{
    uint zeros = leadingZeros(word);
    int exponent = word == 0 ? OF_ZERO : power + PARTS_BIAS + 31 - int(zeros);
    return Parts(uvec2(0, word << (zeros & 31)), exponent, sign);
}

Parts floatParts(float value)
{
    uint bits = floatBitsToUint(value), size = bits & ~SIGN;
    uint word = min(size, (size & FLOAT_UNIT - 1) | FLOAT_UNIT);
    Parts result = wordParts(word, int(max(size >> 23, 1)) - 150, bits);
    if (!FINITE && size >= FLOAT_INFINITE)
        result.exponent = size > FLOAT_INFINITE ? OF_NAN : OF_INFINITY;
    return result;
}

// A significand of at most 2^53, and one less than the biased exponent of its bit 52.
struct Rounded {
    uvec2 significand;
    int exponentBelow;
    bool overflows, isNaN; // a NaN overflows too
    uint sign;
};

// Rounds `value` to nearest even. Without `excess` further bits, its bit 53 would lead, unless the
// result is subnormal, and has the biased `exponent`. `sticky` is nonzero if bits were lost.
Rounded rounded(uvec2 value, int excess, uint sticky, int exponent, uint sign)
{
    int shortfall = 1 - exponent, count = max(shortfall, excess);
    if (!TINY_IS_LOST && shortfall > 63)
        value.y = 0;
    Shifted shifted = shiftPast(value, TINY_IS_LOST ? excess : count, !TINY_IS_LOST && shortfall > 31);
    uint breaksTie = sticky | shifted.lost | (shifted.kept.x & 1);
    bool up = WIDE_PRODUCTS ? shifted.rest > (breaksTie == 0 ? TOP_BIT : TOP_BIT - 1)
                            : (shifted.rest | min(breaksTie, 1)) > TOP_BIT;
    // A carry from rounding makes an infinity by itself, so this need not wait for the significand.
    int below = count - shortfall;
    return Rounded(increment(shifted.kept, up), below, !FINITE && below > 2045, false, sign);
}

// The same if `exponent` is a sum of two that may be classes.
Rounded roundedInClass(uvec2 value, int excess, uint sticky, int exponent, uint sign)
{
    Rounded result = rounded(value, excess, sticky, exponent, sign);
    result.isNaN = !FINITE && (exponent & (int(SIGN) | NAN_BIT)) > 0;
    return result;
}

uvec2 bitsOf(Rounded x)
{
    uvec2 size = x.overflows ? uvec2(0, INFINITE) : pack(x.significand, uint(x.exponentBelow));
    return uvec2(size.x, x.isNaN ? QUIET_NAN : withSign(size, x.sign).y);
}

Parts partsOf(Rounded x)
{
    Parts result = normalized(x.significand, x.exponentBelow + 1, x.sign);
    if (!FINITE && max(result.exponent - (PARTS_BIAS - BIAS), x.exponentBelow) >= int(HIGHEST_FIELD))
        result.exponent = x.isNaN ? OF_NAN : OF_INFINITY;
    return result;
}
