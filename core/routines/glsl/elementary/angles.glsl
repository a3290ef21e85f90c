// Sines and arc tangents, of magnitudes.

#include "turns.glsl"

Real sine(uvec4 angle)
{
    Real f = realOfAllBits(folded(angle));
    return scaled(times(f, real(sineSeries(squareOf(f)))), 1);
}

// 2^15 * log2(x), to within a twelfth of a binade, plus a constant.
int roughLog(Real x)
{
    return (exponentOf(x) << 15) + int(leadOf(x));
}

// The angle of the point (x, y), or of (-x, y) if `isLeft`. It is measured from the nearest axis or
// diagonal, so the tangent of what remains is below 0.44.
Real angleOf(Real y, Real x, bool isLeft)
{
    const int EDGE = 41670; // 2^15 * log2(1 + sqrt(2))
    int slope = roughLog(y) - roughLog(x);
    bool isFlat = slope < -EDGE, isSteep = slope > EDGE;
    Signed gap = plusOrMinus(y, x, true);
    Real t = over(isFlat ? y : isSteep ? x : gap.size, isFlat ? x : isSteep ? y : plus(y, x));
    t = scaled(t, 1);
    Real rest = times(t, real(atanSeries(squareOf(t))));

    uint eighths = isFlat ? 0 : isSteep ? 2 : 1;
    bool goesBack = !isFlat && (isSteep || gap.isNegative);
    Real start = times(real(isLeft ? 4 - eighths : eighths), QUARTER_PI);
    return plusOrMinus(start, rest, goesBack != isLeft).size;
}

// sqrt(|1 - x^2|)
Real otherLeg(Real x)
{
    return root(times(plusOrMinus(x, REAL_ONE, true).size, plus(x, REAL_ONE)));
}
