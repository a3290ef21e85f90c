// Fractions of 64 and 96 bits. Every operation errs downward, by a few last places at most.

// From 0 to 1, with 64 bits after the point.
#define Fixed uvec2

uint highWord(uint a, uint b)
{
    return multiply(a, b).y;
}

// Of a 64-bit by a 32-bit number, without the lowest word.
uvec2 highWords(uvec2 a, uint b)
{
    return add(multiply(a.y, b), highWord(a.x, b));
}

uvec2 highHalf(uvec2 a, uvec2 b)
{
    return add(highWords(a, b.y), highWord(a.y, b.x));
}

// 2^63 / word, short by less than 2^-26 of it: three of Newton's steps from a straight line. Floats
// would be quicker, but would make the last bits of a result depend on the device.
uint reciprocalOf(uint word)
{
    uint upper = (word >> 16) + 1, guess = 92521 - (upper * 61681 >> 16);
    for (int i = 0; i < 2; i++)
        guess = guess * (-(upper * guess) >> 16) >> 15;
    guess = guess - 1 << 16;
    return guess + highWord(guess, TOP_BIT - 3 - highWord(word, guess) << 1);
}

// 2^47 / sqrt(word) for a word of at least 2^30, short by less than 2^-21 of it. The same way.
uint inverseRootOf(uint word)
{
    uint upper = (word >> 16) + 1, guess = 69861 - (upper * 39911 >> 16);
    for (int i = 0; i < 2; i++)
        guess = guess * ((3u << 30) - (upper * guess >> 16) * guess >> 16) >> 15;
    guess = guess - 4 << 16;
    return guess + highWord(guess, (1u << 30) - 4 - highWord(highWord(word, guess), guess) << 1);
}

uvec3 add(uvec3 a, uvec3 b)
{
    uint carry;
    uint low = uaddCarry(a.x, b.x, carry);
    return uvec3(low, add(add(a.yz, b.yz), carry));
}

uvec3 negateIf(uvec3 a, bool negates)
{
    return add(a ^ (negates ? ~0u : 0), uvec3(negates, 0, 0));
}

// `count` is below 128.
uvec3 shiftRight(uvec3 a, uint count)
{
    uint bits = count & 31;
    a = (count & 64) != 0 ? uvec3(a.z, 0, 0) : a;
    a = (count & 32) != 0 ? uvec3(a.yz, 0) : a;
    return uvec3(a.x >> bits | spillRight(a.y, bits), a.y >> bits | spillRight(a.z, bits),
                 a.z >> bits);
}

uvec3 highHalf(uvec3 a, uvec3 b)
{
    uvec2 first = add(multiply(a.z, b.y), highWord(a.z, b.x));
    uvec2 second = add(add(multiply(a.y, b.z), highWord(a.x, b.z)), highWord(a.y, b.y));
    uint carry;
    uint low = uaddCarry(first.x, second.x, carry);
    return uvec3(low, add(add(add(multiply(a.z, b.z), first.y), second.y), carry));
}
