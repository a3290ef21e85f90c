// What the two precisions that compute in floats have in common.

bool isAboveFloats(uint high)
{
    return (high & ~SIGN) >= FLOAT_REBIAS + (255 << 20);
}

// The float for a double's high word, and for `lastPlaces` from its low word, which are at most 8.
// `trace` is below UNIT, and is 0 only if the low word is.
float narrowed(uint high, uint lastPlaces, uint trace)
{
    uint size = high & ~SIGN;
    uint outside = (size | trace) > INFINITE ? FLOAT_NAN : FLOAT_INFINITE;
    uint bits = size < FLOAT_REBIAS + UNIT ? 0 : (high << 3) - (FLOAT_REBIAS << 3) + lastPlaces;
    return floatWithSign(isAboveFloats(high) ? outside : bits, high);
}

uint floatExponentField(float x)
{
    return floatBitsToUint(x) >> 23 & 255;
}

bool isNormalFloat(float x)
{
    return floatExponentField(x) - 1 < 254;
}

// x * 2^power. The built-in is undefined once the power or the product is out of range.
float scaledFloat(float x, int power)
{
    int field = int(floatExponentField(x)) + clamp(power, -512, 512);
    uint bits = floatBitsToUint(x);
    uint size = min((bits & FLOAT_UNIT - 1) | uint(min(field, 255)) << 23, FLOAT_INFINITE);
    return isNormalFloat(x) ? floatWithSign(field < 1 ? 0 : size, bits) : x;
}

// As frexp gives it.
int floatExponent(float x)
{
    return isNormalFloat(x) ? int(floatExponentField(x)) - 126 : 0;
}

float withSignOf(float x, float model)
{
    return floatWithSign(floatBitsToUint(x) & ~SIGN, floatBitsToUint(model));
}
