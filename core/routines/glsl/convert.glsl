// Conversions between a double's bits, integers and narrower floats, each rounded once.

// SpvFPRoundingMode
const uint TO_NEAREST = 0, TOWARD_POSITIVE = 2, TOWARD_NEGATIVE = 3;

const uint FLOAT_UNIT = 0x00800000u;
const uint FLOAT_INFINITE = 0x7f800000u;
const uint FLOAT_NAN = 0x7fc00000u;
const uint FLOAT_REBIAS = uint(BIAS - 127) << 20;

struct Format {
    uint fractionBits;
    int bias;
};

const Format SINGLE = Format(23, 127), HALF_FLOAT = Format(10, 15);

// The bits of a magnitude in `format`. Bit 63 of the significand has the unbiased `exponent`.
uint roundToFormat(uvec2 significand, int exponent, Format format, uint sign, uint mode)
{
    // From bit 29, so that a shift by 31 leaves less than a half.
    uint value = significand.y >> 2 | min(significand.x | (significand.y & 3), 1);
    int biased = exponent + format.bias, normal = max(biased, 1);
    uint count = min(29 - format.fractionBits + uint(normal - biased), 31);
    uint mask = (1u << count) - 1;

    bool away = mode == (sign >= SIGN ? TOWARD_NEGATIVE : TOWARD_POSITIVE);
    uint increment = mode == TO_NEAREST ? (mask >> 1) + (value >> count & 1) : away ? mask : 0;
    uint highest = uint(2 * format.bias + 1);
    uint exponentBelow = min(uint(normal), highest) - 1;
    uint bits = (exponentBelow << format.fractionBits) + (value + increment >> count);
    return min(bits, (highest << format.fractionBits) - uint(mode != TO_NEAREST && !away));
}

// The same as a float's bits. A half is widened again, which is exact.
uint roundToFloat(uvec2 significand, int exponent, Format format, uint sign, uint mode)
{
    uint bits = roundToFormat(significand, exponent, format, sign, mode);
    if (format.bias == HALF_FLOAT.bias) {
        uint subnormal = floatBitsToUint(float(int(bits)) * (1.0 / float(1 << 24)));
        uint normal = (bits << 13) + uint(SINGLE.bias - HALF_FLOAT.bias << 23);
        bits = bits < 0x400 ? subnormal : bits < 0x7c00 ? normal : FLOAT_INFINITE;
    }
    return bits;
}

float floatWithSign(uint bits, uint sign)
{
    return uintBitsToFloat(bits | (sign & SIGN));
}

float doubleToFloat(uvec2 x, Format format, uint mode)
{
    uint bits = roundToFloat(shiftLeft(significandOf(x), 11), int(exponentField(x)) - BIAS, format,
                             x.y, mode);
    if (!isFinite(x))
        bits = rank(x) > INFINITE ? FLOAT_NAN : FLOAT_INFINITE;
    return floatWithSign(bits, x.y);
}

// `negative` is a mask, here and below.
float integerToFloat(uvec2 value, uint negative, Format format, uint mode)
{
    uint shift;
    uvec2 significand = normalize64(negateIf(value, negative), shift);
    uint bits = roundToFloat(significand, 63 - int(shift), format, negative, mode);
    return floatWithSign(shift == 64 ? 0 : bits, negative);
}

// Treats a subnormal float as 0.
uvec2 normalFloatToDouble(float value)
{
    uint bits = floatBitsToUint(value), size = bits & ~SIGN;
    uint high = (size >> 3) + (size < FLOAT_INFINITE ? FLOAT_REBIAS : 2 * FLOAT_REBIAS);
    return withSign(size < FLOAT_UNIT ? uvec2(0) : uvec2(bits << 29, high), bits);
}

// word * 2^power
uvec2 wordToDouble(uint word, int power)
{
    uint shift = leadingZeros(word);
    uvec2 significand = shiftLeft(uvec2(word << (shift & 31), 0), 21);
    return pack(significand, word == 0 ? 0 : uint(BIAS + 30 + power) - shift);
}

uvec2 floatToDouble(float value)
{
    uint bits = floatBitsToUint(value), size = bits & ~SIGN;
    uvec2 subnormal = withSign(wordToDouble(size, -149), bits);
    return size < FLOAT_UNIT ? subnormal : normalFloatToDouble(value);
}

uvec2 integerToDouble(uvec2 value, uint negative)
{
    uint shift;
    uvec2 normalized = normalize64(negateIf(value, negative), shift);
    uvec2 significand = roundOff(stickily(shiftPast(normalized, 0, false)), 10);
    return withSign(pack(significand, shift == 64 ? 0 : BIAS + 62 - shift), negative);
}

// The conversions to integers saturate, as GPUs do; SPIR-V leaves that case undefined.

uint truncatedWord(uvec2 x)
{
    int count = BIAS + 31 - int(exponentField(x));
    uint whole = shiftLeft(normalSignificand(x), 11).y >> (uint(count) & 31);
    return count < 0 ? ~0u : count > 31 ? 0 : whole;
}

uvec2 truncatedWide(uvec2 x)
{
    int count = BIAS + 63 - int(exponentField(x));
    uvec2 whole = shiftRight(shiftLeft(normalSignificand(x), 11), uint(count) & 63);
    return count < 0 ? uvec2(~0u) : count > 63 ? uvec2(0) : whole;
}

uint doubleToU32(uvec2 x)
{
    return truncatedWord(x) & ~signMask(x.y);
}

int doubleToI32(uvec2 x)
{
    uint negative = signMask(x.y);
    return int((min(truncatedWord(x), ~SIGN - negative) ^ negative) - negative);
}

uvec2 doubleToU64(uvec2 x)
{
    return truncatedWide(x) & ~signMask(x.y);
}

uvec2 doubleToI64(uvec2 x)
{
    uint negative = signMask(x.y);
    uvec2 whole = truncatedWide(x);
    return whole.y < TOP_BIT ? negateIf(whole, negative) : uvec2(~0u, ~SIGN) ^ negative;
}
