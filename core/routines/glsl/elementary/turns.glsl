// Angles as fractions of a turn, in 128 bits.

const uint QUARTER_TURN = 1u << 30;

// 192 bits of 1 / (2 * pi), from the one that x's last place makes half a turn. The highest word is
// first. The table starts with enough zeros for x = 2^-32.
uint[6] windowFor(uvec2 x, bool isFloatSized)
{
    uint offset = exponentField(x) - (BIAS - 32), bits = offset & 31;
    uint table[] = TURNS_PER_RADIAN, window[6];
    // An index that is not constant would put the table into memory. Floats need only its start.
    for (uint stride = 32; stride != 0; stride >>= 1) {
        bool skips = (offset & stride << 5) != 0 && !(isFloatSized && stride >= 8);
        for (uint i = 0; i < min(stride + 6, uint(table.length()) - stride); i++)
            table[i] = skips ? table[i + stride] : table[i];
    }
    for (int i = 0; i < 6; i++)
        window[i] = table[i] << bits | spillLeft(table[i + 1], bits);
    return window;
}

// The fraction of |x| / (2 * pi), in 128 bits: Payne and Hanek's reduction. No double is nearer to
// a multiple of a quarter turn than 2^-63.6 turns, so 62 bits of that distance are right.
uvec4 turns(uvec2 x, bool isFloatSized)
{
    uint window[] = windowFor(x, isFloatSized);
    uvec2 significand = normalSignificand(x);
    uvec2 low = multiply(significand.x, window[4]), high = multiply(significand.y, window[5]);
    uvec4 fraction;
    for (int i = 0; i < 4; i++) {
        low = add(multiply(significand.x, window[3 - i]), low.y);
        high = add(add(multiply(significand.y, window[4 - i]), high.y), low.x);
        fraction[i] = high.x;
    }
    return fraction;
}

uvec4 plusQuarterTurn(uvec4 angle)
{
    return angle + uvec4(0, 0, 0, QUARTER_TURN);
}

// The distance to the nearest half turn, in quarter turns.
Unpacked folded(uvec4 angle)
{
    angle ^= signMask(angle.w << 1);
    angle.w &= QUARTER_TURN - 1;
    uvec3 words = angle.w == 0 ? angle.xyz : angle.yzw;
    uint zeros = leadingZeros(words.z) & 31;
    return Unpacked(uvec2(words.y << zeros | spillLeft(words.x, zeros),
                          words.z << zeros | spillLeft(words.y, zeros)),
                    (angle.w == 0 ? -31 : 1) - int(zeros));
}
