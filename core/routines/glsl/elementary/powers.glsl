// Powers and logarithms, of magnitudes.

Real twoToThe(Exponent t)
{
    return scaled(onePlusProduct(t.fraction, expSeries(t.fraction)), t.whole);
}

Real exponential(Real x, bool isNegative)
{
    return twoToThe(exponentFrom(times(lengthened(x), LOG2_E), isNegative));
}

// exp(x) - 1, without cancellation.
Real exponentialRise(Real x)
{
    Long size = times(lengthened(x), LOG2_E);
    Exponent t = exponentFrom(size, false);
    return t.whole == 0 ? times(shortened(size), real(expSeries(t.fraction)))
                        : plusOrMinus(twoToThe(t), REAL_ONE, true).size;
}

Ratio ratioOf(Real a, Real b)
{
    // 181 / 256 is about sqrt(1 / 2).
    int whole = exponentOf(a) - exponentOf(b) + int(181 * leadOf(a) > 256 * leadOf(b)) -
                int(181 * leadOf(b) > 256 * leadOf(a));
    Signed gap = plusOrMinus(scaled(a, -whole), b, true);
    return Ratio(whole, gap.size, plus(scaled(a, -whole), b), gap.isNegative);
}

// For a ratio of at least 1 that has been rounded. Near 1 its gap has cancelled, so the caller
// gives a better one.
Ratio ratioOf(Real a, Real b, Real gapNearOne, Real sumNearOne)
{
    Ratio x = ratioOf(a, b);
    return x.whole == 0 ? Ratio(0, gapNearOne, sumNearOne, false) : x;
}

Real binaryLog(Ratio x)
{
    Real s = scaled(over(x.gap, x.sum), 2);
    Real part = times(s, real(logSeries(squareOf(s))));
    return plusOrMinus(real(uint(abs(x.whole))), part, x.isBelow != x.whole < 0).size;
}

Real naturalLog(Ratio x)
{
    return times(binaryLog(x), LN_2);
}
