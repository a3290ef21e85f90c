#version 450
// One pixel is drawn, so its neighbors are helper invocations. Each takes a path of its own to the
// derivatives. test_derivatives.c has the same arithmetic.

layout(binding = 0) buffer Data { double scale; vec2 slopes[2]; };

#define TWICE(statement) statement statement

double stir(double x)
{
    return (x * 1.01lf + 0.1lf - scale) / (x + scale) - x;
}

double walk(double x, uint steps)
{
    if (steps > 0)
        x = stir(x);
    if (steps > 1)
        x = stir(-x) / scale;
    return stir(x * scale);
}

void main()
{
    uint place = uint(gl_FragCoord.x) + 2 * uint(gl_FragCoord.y);
    double x = place;
    TWICE(TWICE(TWICE(TWICE(x = x * 1.01lf + 0.1lf;))))
    for (uint i = 0; i < 2; i++) {
        x = walk(x, place + i);
        if (place == 1)
            x = walk(x, 1);
        slopes[i] = vec2(dFdxFine(float(x)), dFdyFine(float(x)));
    }
}
