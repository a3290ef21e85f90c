// What the two precisions that compute in floats have in common.

// The magnitude of a double as a float's bits, with the fraction cut off. It is right from 2^-126
// up to 2^128; a larger one gives at least FLOAT_INFINITE.
uint truncatedFloatBits(uvec2 x)
{
    uint high = min(magnitude(x).y, FLOAT_REBIAS + (255 << 20)) - FLOAT_REBIAS;
    return shiftLeft(uvec2(x.x, high), 3).y;
}

// Completes those bits for the doubles outside that range.
float finishNarrowing(uvec2 x, uint bits)
{
    bits = min(bits, FLOAT_INFINITE);
    bits = magnitude(x).y < FLOAT_REBIAS + UNIT ? 0 : bits;
    return floatWithSign(rank(x) > INFINITE ? FLOAT_NAN : bits, x.y);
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
