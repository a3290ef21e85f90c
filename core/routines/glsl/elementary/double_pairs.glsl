// Sums of two native doubles, good to about 75 bits. Nothing here needs fma to be fused.

// The tail may be as large as 2^-23 of the head.
struct Pair {
    double head, tail;
};

#define Fixed Pair

double valueOf(Pair x)
{
    precise double value = x.head + x.tail;
    return value;
}

// The same number with a head of 26 bits, so that the product of two heads is exact.
Pair halves(Pair x)
{
    precise double head = packDouble2x32(unpackDouble2x32(x.head) & uvec2(0xf8000000u, ~0u));
    precise double tail = (x.head - head) + x.tail;
    return Pair(head, tail);
}

Pair times(Pair a, Pair b)
{
    Pair x = halves(a), y = halves(b);
    precise double head = x.head * y.head, tail = fma(x.head, y.tail, x.tail * valueOf(b));
    return Pair(head, tail);
}

Pair times(Pair x, double powerOfTwo)
{
    precise double head = x.head * powerOfTwo, tail = x.tail * powerOfTwo;
    return Pair(head, tail);
}

Pair exactSum(double a, double b)
{
    precise double head = a + b, part = head - a, tail = (a - (head - part)) + (b - part);
    return Pair(head, tail);
}

Pair plus(Pair a, Pair b)
{
    Pair heads = exactSum(a.head, b.head);
    precise double tail = heads.tail + (a.tail + b.tail);
    return Pair(heads.head, tail);
}

Pair plusSmaller(Pair a, double b)
{
    precise double head = a.head + b, tail = ((a.head - head) + b) + a.tail;
    return Pair(head, tail);
}

Pair plusSmaller(Pair a, Pair b)
{
    Pair sum = plusSmaller(a, b.head);
    precise double tail = sum.tail + b.tail;
    return Pair(sum.head, tail);
}

// a - guess * b, for a guess of 26 bits that is near a / b.
double shortfall(Pair a, double guess, Pair b)
{
    Pair y = halves(b);
    precise double rest = fma(-guess, y.tail, fma(-guess, y.head, a.head) + a.tail);
    return rest;
}

// Vulkan promises a double's division and root no more than a float's precision, so these two start
// from floats. Their operands are well within that range.

Pair over(Pair a, Pair b)
{
    double divisor = valueOf(b), rough = double(1.0 / float(divisor));
    precise double error = fma(-divisor, rough, 1.0lf);
    precise double reciprocal = fma(rough, fma(error, error, error), rough);
    precise double plain = valueOf(a) * reciprocal;
    double guess = halves(Pair(plain, 0.0lf)).head;
    precise double tail = shortfall(a, guess, b) * reciprocal;
    return Pair(guess, tail);
}

// The root of 0 is 0.
Pair root(Pair x)
{
    double radicand = valueOf(x), rough = double(inversesqrt(max(float(radicand), 1e-30)));
    precise double error = fma(-radicand * rough, rough, 1.0lf);
    precise double reciprocal = fma(rough * error, 0.5lf, rough), plain = radicand * reciprocal;
    double guess = halves(Pair(plain, 0.0lf)).head;
    precise double tail = (fma(-guess, guess, x.head) + x.tail) * (0.5lf * reciprocal);
    // The divisor should have been the root plus the guess, not twice the root.
    precise double corrected = fma(tail, tail * (0.5lf * reciprocal), tail);
    return Pair(guess, corrected);
}
