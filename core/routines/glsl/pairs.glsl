// Arithmetic on pairs of floats. A pair stands for x - y: its head, less the head's excess.
// Keeping the excess, not the remainder, keeps the sign of a zero: -0 - 0 is -0.
//
// In a tight pair the head is the nearest float. A product leaves a loose one, whose excess may be
// three halves of the head's last place, or five if a factor was loose too.
//
// An infinity turns the corrections into NaN. The result is then the plain float result, and its
// excess may be left as it is: nothing that reads an excess lets a NaN there show.
//
// The driver may not reassociate or contract what is `precise`. Unless FUSED, the product in each
// fma is exact.

#define HUGE uintBitsToFloat(0x7f7ffff0u)

// For a product that is not exact, so that a target gives the same bits whether or not it fuses.
float multiplyAdd(float a, float b, float c)
{
    precise float unfused = a * b + c;
    return FUSED ? fma(a, b, c) : unfused;
}

// a - b exactly, if a is a multiple of b's last place.
vec2 renormalize(float a, float b)
{
    precise float head = a - b, excess = (head - a) + b;
    return vec2(head, excess);
}

vec2 tightened(vec2 a)
{
    return renormalize(a.x, FINITE || abs(a.x) < HUGE ? a.y : 0.0);
}

vec2 exactSum(float a, float b)
{
    bool isFirst = abs(a) > abs(b);
    precise float head = a + b, excess = (head - (isFirst ? a : b)) - (isFirst ? b : a);
    return vec2(head, excess);
}

// The leading 12 bits. Splitting by a multiplication would overflow near the top of the range.
vec2 halves(float a)
{
    precise float upper = uintBitsToFloat(floatBitsToUint(a) & 0xfffff000u), lower = a - upper;
    return vec2(upper, lower);
}

vec2 exactProduct(float a, float b)
{
    precise float head = a * b;
    vec2 x = halves(-a), y = halves(b);
    return vec2(head, FUSED ? fma(-a, b, head)
                            : fma(x.y, y.y, fma(x.y, y.x, fma(x.x, y.y, fma(x.x, y.x, head)))));
}

vec2 exactSquare(float a)
{
    precise float head = a * a;
    vec2 x = halves(a);
    return vec2(head, FUSED ? fma(-a, a, head)
                            : fma(-x.y, x.y, fma(-2.0 * x.x, x.y, fma(-x.x, x.x, head))));
}

// Joldes, Muller and Popescu's accurate sum: its bound holds under cancellation too.
vec2 pairSum(vec2 a, vec2 b)
{
    vec2 heads = exactSum(a.x, b.x), tails = exactSum(a.y, b.y);
    precise float first = heads.y + tails.x;
    vec2 total = renormalize(heads.x, first);
    precise float second = total.y - tails.y;
    total = renormalize(total.x, second);
    return vec2(!FINITE && isFloatNaN(total.x) ? heads.x : total.x, total.y);
}

// Its error is relative to the operands, which may be loose.
vec2 shortSum(vec2 a, vec2 b)
{
    vec2 heads = exactSum(a.x, b.x);
    precise float excess = heads.y + (FLOAT_OPERAND ? a.y : a.y + b.y);
    return tightened(vec2(heads.x, excess));
}

// `a` may be loose, so its term comes last.
vec2 withCrossTerms(vec2 heads, vec2 a, vec2 b)
{
    float excess = FLOAT_OPERAND ? heads.y : multiplyAdd(a.x, b.y, heads.y);
    return vec2(heads.x, multiplyAdd(a.y, b.x, excess));
}

vec2 looseProduct(vec2 a, vec2 b)
{
    return withCrossTerms(exactProduct(a.x, b.x), a, b);
}

vec2 looseSquare(vec2 a)
{
    return withCrossTerms(exactSquare(a.x), a, a);
}

// a * b - c, where the product is within a few last places of `c`.
float overshoot(vec2 product, float a, float b, float c)
{
    precise float unfused = (product.x - c) - product.y;
    return FUSED ? fma(a, b, -c) : unfused;
}

// Where the corrections failed or the result is 0, the plain one is right, and has the right sign.
vec2 orPlainPair(vec2 result, float plain)
{
    return (floatBitsToUint(result.x) << 1) - 1 < 2 * FLOAT_INFINITE ? result : vec2(plain, 0.0);
}

// The device's divide and inverse square root may be off by 2.5 ULP. So these two first correct the
// guess to the nearest float, or nearly, and only then work out its excess.

vec2 pairQuotient(vec2 a, vec2 b)
{
    precise float reciprocal = 1.0 / b.x, plain = a.x * reciprocal;
    float rough = FUSED ? plain : halves(plain).x;
    vec2 divisor = halves(b.x);
    float heads = FUSED ? fma(rough, b.x, -a.x)
                        : fma(rough, divisor.y, fma(rough, divisor.x, -a.x));
    precise float first = heads + multiplyAdd(-plain, b.y, a.y);
    float guess = multiplyAdd(-first, reciprocal, rough);
    heads = overshoot(exactProduct(guess, b.x), guess, b.x, a.x);
    precise float excess = (heads + multiplyAdd(-guess, b.y, a.y)) * reciprocal;
    return orPlainPair(renormalize(guess, excess), plain);
}

float rootOvershoot(float guess, vec2 a)
{
    precise float result = overshoot(exactSquare(guess), guess, guess, a.x) + a.y;
    return result;
}

vec2 pairRoot(vec2 a)
{
    precise float reciprocal = inversesqrt(a.x), slope = 0.5 * reciprocal, rough = a.x * reciprocal;
    float guess = multiplyAdd(-rootOvershoot(rough, a), slope, rough);
    precise float excess = rootOvershoot(guess, a) * slope;
    return orPlainPair(renormalize(guess, excess), a.x == 0.0 || reciprocal == 0.0 ? a.x : rough);
}
