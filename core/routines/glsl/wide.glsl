// Unsigned 64-bit integers as two words, the low one first. Shift counts are below 64.

#include "traits.glsl"

const uint TOP_BIT = 0x80000000u;

uvec2 add(uvec2 a, uvec2 b)
{
    uint carry;
    uint low = uaddCarry(a.x, b.x, carry), high = a.y + b.y;
    return uvec2(low, NARROW_WORDS ? (low < b.x ? high + 1 : high) : high + carry);
}

// The same without a comparison.
uvec2 addByBits(uvec2 a, uvec2 b)
{
    uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + (((a.x & b.x) | ((a.x | b.x) & ~low)) >> 31));
}

uvec2 add(uvec2 a, uint b)
{
    return add(a, uvec2(b, 0));
}

// The same for a `bit` that is 0 or 1. Whether it would carry is known before the bit is.
uvec2 increment(uvec2 a, uint bit)
{
    uint carry = (NARROW_WORDS ? a.x + bit == 0 : a.x == ~0u) ? bit : 0;
    return WIDE_PRODUCTS ? add(a, bit) : uvec2(a.x + bit, a.y + carry);
}

uvec2 subtract(uvec2 a, uvec2 b)
{
    uint borrow;
    uint low = usubBorrow(a.x, b.x, borrow);
    return uvec2(low, a.y - b.y - borrow);
}

uvec2 multiply(uint a, uint b)
{
    uvec2 product;
    umulExtended(a, b, product.y, product.x);
    return product;
}

uvec2 multiplyLow(uvec2 a, uvec2 b)
{
    return multiply(a.x, b.x) + uvec2(0, a.x * b.y + a.y * b.x);
}

// All 128 bits, the lowest word first.
uvec4 multiplyFull(uvec2 a, uvec2 b)
{
    uvec2 low = multiply(a.x, b.x);
    uvec2 first = add(multiply(a.x, b.y), low.y);
    uvec2 second = add(multiply(a.y, b.x), first.x);
    return uvec4(low.x, second.x, add(add(multiply(a.y, b.y), first.y), second.y));
}

// The top 62 bits of the same, after two words that are 0 if all other bits are. The lowest four
// bits of both factors must be 0. Each column is summed with room for its carries.
uvec4 multiplyInColumns(uvec2 a, uvec2 b)
{
    uvec2 low = multiply(a.x >> 2, b.x >> 2), high = multiply(a.y, b.y);
    uvec2 first = multiply(a.x >> 2, b.y), second = multiply(a.y, b.x >> 2);
    uint middle = (first.x >> 2) + (second.x >> 2) + ((high.x & 3) << 28) + low.y;
    uint upper = (high.x >> 2) + first.y + second.y + (middle >> 30);
    return uvec4(low.x, middle << 2, upper << 2, high.y + (upper >> 30));
}

bool isZero(uvec2 a)
{
    return (a.x | a.y) == 0;
}

bool isLess(uvec2 a, uvec2 b)
{
    return a.y == b.y ? a.x < b.x : a.y < b.y;
}

// All ones if the top bit is set, else zero.
uint signMask(uint word)
{
    return uint(int(word) >> 31);
}

uvec2 negateIf(uvec2 a, uint mask)
{
    return subtract(a ^ mask, uvec2(mask));
}

// The bits that a shift by `count`, which may be 0, moves out of a word and into its neighbour.
uint spillLeft(uint word, uint count)
{
    return word >> 1 >> (count ^ 31);
}

uint spillRight(uint word, uint count)
{
    return word << 1 << (count ^ 31);
}

uvec2 shiftLeft(uvec2 a, uint count)
{
    uint bits = count & 31;
    uvec2 shifted = uvec2(a.x << bits, a.y << bits | spillLeft(a.x, bits));
    return count < 32 ? shifted : uvec2(0, shifted.x);
}

uvec2 shiftRight(uvec2 a, uint count)
{
    uint bits = count & 31;
    uvec2 shifted = uvec2(a.x >> bits | spillRight(a.y, bits), a.y >> bits);
    return count < 32 ? shifted : uvec2(shifted.y, 0);
}

// What a shift to the right keeps; the 32 bits below those; and a word that is 0 if the rest are.
struct Shifted {
    uvec2 kept;
    uint rest, lost;
};

// The shift is by count + 1, so the bit that decides a rounding is always in `rest`. Of the count,
// only the remainder by 32 is read: `isFar` adds a word.
Shifted shiftPast(uvec2 a, uint count, bool isFar)
{
    uint bits = count & 31, lost = isFar ? a.x : 0;
    a = isFar ? uvec2(a.y, 0) : a;
    uvec2 low = uvec2(a.x << (~count & 31), a.x >> 1 >> bits);
    uvec2 high = uvec2(a.y << (~count & 31), a.y >> 1 >> bits);
    if (WIDE_PRODUCTS) {
        low = multiply(a.x, TOP_BIT >> bits);
        high = multiply(a.y, TOP_BIT >> bits);
    }
    return Shifted(uvec2(low.y | high.x, high.y), low.x, lost);
}

// Sets the lowest bit if any bit that was shifted out was set, which is all that rounding needs.
uvec2 stickily(Shifted a)
{
    return a.kept | uvec2(min(a.rest | a.lost, 1), 0);
}

// A sticky shift that moves the bits before it knows by how many words. From a count of 64 on, it
// gives 0 or 1.
uvec2 shiftRightStickily(uvec2 a, uint count)
{
    uint bits = count & 31, below = ~(~0u << bits);
    uvec2 near = uvec2(a.x >> bits | spillRight(a.y, bits), a.y >> bits);
    uvec2 kept = count > 31 ? uvec2(count > 63 ? 0 : near.y, 0) : near;
    uint lost = count > 31 ? (a.y & below) | a.x : a.x & below;
    return kept | uvec2(min(lost, 1), 0);
}

// Below 32, or for 0 a number that is negative as an int.
uint leadingZeros(uint word)
{
    return NARROW_WORDS ? uint(findLSB(bitfieldReverse(word))) : uint(findMSB(word)) ^ 31;
}

// A shift by the remainder of `count` by 32. One wide product does the work of three shifts.
uvec2 shiftWithinWord(uvec2 a, uint count)
{
    uvec2 shifted = uvec2(a.x << (count & 31), a.y << (count & 31) | a.x >> 1 >> (~count & 31));
    return WIDE_PRODUCTS ? multiplyLow(a, uvec2(1u << (count & 31), 0)) : shifted;
}

// 64 for 0.
uint leadingZeros(uvec2 a)
{
    return (a.y == 0 ? 63 : 31) - uint(findMSB(a.y == 0 ? a.x : a.y));
}

// Shifts left until the top bit is set. For 0, `count` is 64.
uvec2 normalize64(uvec2 a, out uint count)
{
    count = leadingZeros(a);
    return shiftLeft(a.y == 0 ? uvec2(0, a.x) : a, count & 31);
}
