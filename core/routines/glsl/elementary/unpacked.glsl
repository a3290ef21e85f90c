// A magnitude with 64 bits and a wide exponent: how arguments come in and results go out.

// significand * 2^(exponent - 63). The top bit leads, except in a zero.
struct Unpacked {
    uvec2 significand;
    int exponent;
};

// With these, a zero is negligible beside any double, and any double beside an infinity.
const int EXPONENT_OF_ZERO = -8192, EXPONENT_OF_INFINITY = 8192;

// Takes a zero or a subnormal for about 2^-1023, and an infinity for 2^1024.
Unpacked asNormal(uvec2 x)
{
    return Unpacked(shiftLeft(x, 11) | uvec2(0, TOP_BIT), int(exponentField(x)) - BIAS);
}

Unpacked unpacked(uvec2 x)
{
    uint zeros;
    uvec2 significand = normalize64(significandOf(x), zeros);
    int exponent = rank(x) == 0 ? EXPONENT_OF_ZERO : int(scaleOf(x) - zeros) + 11 - BIAS;
    return Unpacked(significand, isFinite(x) ? exponent : EXPONENT_OF_INFINITY);
}

// For a result that is known to be normal.
uvec2 nearestNormal(Unpacked x)
{
    uvec2 significand = add(shiftRight(x.significand, 11), x.significand.x >> 10 & 1);
    return pack(significand, uint(x.exponent + BIAS - 1));
}

uvec2 nearestNormalOrZero(Unpacked x)
{
    return x.exponent <= -BIAS ? uvec2(0) : nearestNormal(x);
}

uvec2 nearestNormalOrInfinity(Unpacked x)
{
    return x.exponent > BIAS ? uvec2(0, INFINITE) : nearestNormal(x);
}

// Halves go down, as the one result that is exactly a half must: 2^-1075.
uvec2 nearest(Unpacked x)
{
    uint missing = uint(max(1 - BIAS - x.exponent, 0));
    uvec2 halves = shiftRight(subtract(x.significand, uvec2(1, 0)), min(missing + 10, 63));
    uvec2 size = pack(shiftRight(add(halves, 1), 1), uint(x.exponent + BIAS - 1) + missing);
    return x.exponent > BIAS ? uvec2(0, INFINITE) : missing > 53 ? uvec2(0) : size;
}
