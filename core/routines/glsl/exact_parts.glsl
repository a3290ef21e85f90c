// The forms that a double has between operations, and the rounding of results.

// The bits of its magnitude, and its sign apart. Only the top bit of `sign` counts.
struct Open {
    uvec2 size;
    uint sign;
};

Open open(uvec2 bits)
{
    return Open(magnitude(bits), bits.y);
}

uvec2 bitsOf(Open x)
{
    return withSign(x.size, x.sign);
}

uint fieldOf(uvec2 size)
{
    return size.y >> 20;
}

// The larger magnitude and the smaller.
struct Ordered {
    uvec2 large, small;
    bool swapped;
};

Ordered ordered(uvec2 a, uvec2 b, bool swapped)
{
    return Ordered(uvec2(swapped ? b.x : a.x, max(a.y, b.y)),
                   uvec2(swapped ? a.x : b.x, min(a.y, b.y)), swapped);
}

// NaN is the largest.
Ordered orderBySize(uvec2 a, uvec2 b)
{
    uvec2 deciding = a.y == b.y ? uvec2(a.x, b.x) : uvec2(a.y, b.y);
    bool swapped = NARROW_WORDS ? deciding.x < deciding.y : isLess(a, b);
    Ordered by = ordered(a, b, WIDE_PRODUCTS ? a.y < b.y + uint(a.x < b.x) : swapped);
    if (SHORT_CHAINS) {
        Ordered byHigh = ordered(a, b, a.y < b.y);
        by.large.x = a.y == b.y ? max(a.x, b.x) : byHigh.large.x;
        by.small.x = a.y == b.y ? min(a.x, b.x) : byHigh.small.x;
        by.swapped = by.large != a;
    }
    return by;
}

// Known sooner, as it leaves out the low words.
Ordered orderByHighWord(uvec2 a, uvec2 b)
{
    return ordered(a, b, a.y < b.y);
}

// A double taken apart, which is how products, quotients and roots want their operands.
// Bit 63 of the significand leads, also for a subnormal.
struct Parts {
    uvec2 significand;
    int exponent;
    uint sign;
};

// With this bias, the exponent is a sum of the exponent field and the place of the leading bit.
const int PARTS_BIAS = BIAS + 20;
// A zero has this exponent and any significand. An infinity or a NaN has the high word of its
// magnitude as the exponent, and keeps its low word in the significand's.
const int OF_ZERO = -(1 << 18);

bool isSpecial(Parts x)
{
    return !FINITE && x.exponent >= int(INFINITE);
}

// Puts the infinity or NaN of that `size` in the place of `x`, if that `applies`.
Open overruled(Open x, uvec2 size, bool applies)
{
    return Open(!FINITE && applies ? size : x.size, x.sign);
}

// The same for a result that may also overflow. The M1 compares as it selects, so there it is
// shorter to select twice.
Open overruled(Open x, bool overflows, uvec2 size, bool applies)
{
    const uvec2 infinity = uvec2(0, INFINITE);
    return WIDE_PRODUCTS ? overruled(overruled(x, infinity, overflows), size, applies)
                         : overruled(x, applies ? size : infinity, applies || overflows);
}

Parts overruled(Parts x, uvec2 size, bool applies)
{
    return !FINITE && applies ? Parts(uvec2(size.x, x.significand.y), int(size.y), x.sign) : x;
}

// Both forms pass between routines as vectors.
Open open(uvec4 x) { return Open(x.xy, x.w); }
Parts parts(uvec4 x) { return Parts(x.xy, int(x.z), x.w); }
uvec4 vector(Open x) { return uvec4(x.size, 0, x.sign); }
uvec4 vector(Parts x) { return uvec4(x.significand, x.exponent, x.sign); }

// Takes a zero or a subnormal for a normal number just below the smallest, and an infinity or a NaN
// for one just above the largest.
Parts normalParts(Open x)
{
    uvec2 raised = shiftLeft(x.size | uvec2(0, UNIT), 11);
    return Parts(raised, int(fieldOf(x.size)) + PARTS_BIAS - BIAS, x.sign);
}

// The same, but a zero or a subnormal keeps its value, and has no leading bit.
Parts plainParts(Open x)
{
    uvec2 raised = shiftLeft(x.size, 11);
    raised.y = fieldOf(x.size) == 0 ? raised.y : raised.y | TOP_BIT;
    return Parts(raised, int(max(fieldOf(x.size), 1)) + PARTS_BIAS - BIAS, x.sign);
}

uvec2 significandOfSize(uvec2 size)
{
    return uvec2(size.x, min(size.y, normalSignificand(size).y));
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

Parts finiteParts(Open x)
{
    return normalized(significandOfSize(x.size), int(max(fieldOf(x.size), 1)), x.sign);
}

Parts partsOf(Open x)
{
    return overruled(finiteParts(x), x.size, x.size.y >= INFINITE);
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
    return overruled(result, uvec2(bits << 29, size >> 3 | INFINITE), size >= FLOAT_INFINITE);
}

// A significand of at most 2^53, and one less than the biased exponent of its bit 52.
struct Rounded {
    uvec2 significand;
    int exponentBelow;
    uint sign;
};

// Rounds `value` to nearest even. Without `excess` further bits, its bit 53 would lead, unless the
// result is subnormal, and has the biased `exponent`. `sticky` is nonzero if bits were lost.
Rounded rounded(uvec2 value, int excess, uint sticky, int exponent, uint sign)
{
    int shortfall = 1 - exponent, count = max(shortfall, excess);
    if (!TINY_IS_LOST && shortfall > 63)
        value.y = 0;
    bool isFar = !TINY_IS_LOST && shortfall > 31;
    Shifted shifted = shiftPast(value, TINY_IS_LOST ? excess : count, isFar);
    uint breaksTie = sticky | shifted.lost | (shifted.kept.x & 1);
    uint up = WIDE_PRODUCTS ? uint(shifted.rest > (breaksTie == 0 ? TOP_BIT : TOP_BIT - 1))
                            : min(shifted.rest << 1 | breaksTie, shifted.rest >> 31);
    return Rounded(increment(shifted.kept, up), count - shortfall, sign);
}

// A carry from rounding makes an infinity by itself, so the test need not wait for the significand.
Open open(Rounded x, uvec2 size, bool applies)
{
    Open result = Open(pack(x.significand, uint(x.exponentBelow)), x.sign);
    return overruled(result, x.exponentBelow > 2045, size, applies);
}

Parts partsOf(Rounded x)
{
    Parts result = normalized(x.significand, x.exponentBelow + 1, x.sign);
    int field = result.exponent - (PARTS_BIAS - BIAS);
    return overruled(result, uvec2(0, INFINITE), field >= int(HIGHEST_FIELD));
}
