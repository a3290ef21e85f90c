// Arithmetic on pairs of floats. A pair stands for x - y: x is the nearest float, and y is its
// excess. Keeping the excess, not the remainder, keeps the sign of a zero: -0 - 0 is -0.
//
// An infinity turns the corrections into NaN. The result is then the plain float result, and its
// excess may be left as it is: nothing that reads an excess lets a NaN there show.
//
// The linker forbids the driver to reassociate or contract any of this. Each fma is right whether
// or not the device fuses it.

// a - b exactly, if a is 0 or has the larger exponent.
vec2 renormalize(float a, float b)
{
    float head = a - b;
    return vec2(head, (head - a) + b);
}

vec2 exactSum(float a, float b)
{
    float head = a + b, partOfB = head - a;
    return vec2(head, ((head - partOfB) - a) + (partOfB - b));
}

// The leading 12 bits. Splitting by a multiplication would overflow near the top of the range.
float upperHalf(float a)
{
    return uintBitsToFloat(floatBitsToUint(a) & 0xfffff000u);
}

vec2 exactProduct(float a, float b)
{
    float head = a * b;
    float a1 = upperHalf(-a), b1 = upperHalf(b), a2 = -a - a1, b2 = b - b1;
    return vec2(head, fma(a2, b2, fma(a2, b1, fma(a1, b2, fma(a1, b1, head)))));
}

vec2 orPlainResult(vec2 result, float plain)
{
    return vec2(isnan(result.x) ? plain : result.x, result.y);
}

// Joldes, Muller and Popescu's accurate sum: its bound holds under cancellation too.
vec2 pairSum(vec2 a, vec2 b)
{
    vec2 heads = exactSum(a.x, b.x), tails = exactSum(a.y, b.y);
    vec2 total = renormalize(heads.x, heads.y + tails.x);
    return orPlainResult(renormalize(total.x, total.y - tails.y), heads.x);
}

vec2 pairProduct(vec2 a, vec2 b)
{
    vec2 heads = exactProduct(a.x, b.x);
    return orPlainResult(renormalize(heads.x, heads.y + fma(a.x, b.y, a.y * b.x)), heads.x);
}

vec2 pairSquare(vec2 a)
{
    float head = a.x * a.x, a1 = upperHalf(a.x), a2 = a.x - a1;
    float excess = fma(-a2, a2, fma(-2.0 * a1, a2, fma(-a1, a1, head)));
    return orPlainResult(renormalize(head, fma(a.x + a.x, a.y, excess)), head);
}

// guess * b - a, which is small.
float overshoot(float guess, vec2 b, vec2 a)
{
    vec2 product = exactProduct(guess, b.x);
    return ((product.x - a.x) - product.y) + fma(-guess, b.y, a.y);
}

// Where the corrections failed or the result is 0, the plain one is right, and has the right sign.
vec2 orPlainPair(vec2 result, float plain)
{
    return abs(result.x) > 0.0 ? result : vec2(plain, 0.0);
}

// The device's divide and inverse square root may be off by 2.5 ULP. So these two first correct the
// guess to the nearest float, or nearly, and only then work out its excess.

vec2 pairQuotient(vec2 a, vec2 b)
{
    float reciprocal = 1.0 / b.x, plain = a.x * reciprocal;
    float rough = upperHalf(plain), b1 = upperHalf(b.x);
    float roughOvershoot = fma(rough, b.x - b1, fma(rough, b1, -a.x)) + fma(-plain, b.y, a.y);
    float guess = rough - roughOvershoot * reciprocal;
    return orPlainPair(renormalize(guess, overshoot(guess, b, a) * reciprocal), plain);
}

float rootOvershoot(float guess, vec2 a)
{
    vec2 square = exactProduct(guess, guess);
    return ((square.x - a.x) - square.y) + a.y;
}

vec2 pairRoot(vec2 a)
{
    float reciprocal = inversesqrt(a.x), slope = 0.5 * reciprocal, rough = a.x * reciprocal;
    float guess = rough - rootOvershoot(rough, a) * slope;
    float plain = a.x == 0.0 || reciprocal == 0.0 ? a.x : rough;
    return orPlainPair(renormalize(guess, rootOvershoot(guess, a) * slope), plain);
}
