// Takes a double's bits apart, and rounds a result back into them.

// Values of the high word.
const uint SIGN = 0x80000000u;
const uint UNIT = 0x00100000u; // the hidden bit, and one step of the exponent
const uint HALF = 0x3fe00000u;
const uint ONE = 0x3ff00000u;
const uint INFINITE = 0x7ff00000u;
const uint QUIET_NAN = 0x7ff80000u;

const int BIAS = 1023;
const uint HIGHEST_FIELD = 2047; // the exponent of an infinity or a NaN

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
    return x.y >> 20 & HIGHEST_FIELD;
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

// The exponent is added, not inserted, so that the hidden bit and a carry from rounding raise it.
uvec2 pack(uvec2 significand, uint exponentBelow)
{
    return uvec2(significand.x, significand.y + (exponentBelow << 20));
}

// Drops the lowest `bits` bits of a value below 2^63, rounding to nearest even.
uvec2 roundOff(uvec2 value, uint bits)
{
    return shiftRight(add(value, (value.x >> bits & 1) + ((1u << bits - 1) - 1)), bits);
}
