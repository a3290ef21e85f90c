// What the two precisions that compute in floats have in common.

// A driver may take isnan and isinf to be false, so these look at the bits.
bool isFloatNaN(float x)
{
    return floatBitsToUint(x) << 1 > 2 * FLOAT_INFINITE;
}

bool isFloatInfinite(float x)
{
    return floatBitsToUint(x) << 1 == 2 * FLOAT_INFINITE;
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
