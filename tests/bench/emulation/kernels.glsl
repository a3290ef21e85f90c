// The benchmark's kernels. The text before this defines one KERNEL_ name and `real`, and, for a
// library of functions, the operations. kernels.c has each kernel's twin on the host.
// A constant is given twice, as such a library knows only its bits.
#ifndef ADD
#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define MUL(a, b) ((a) * (b))
#define LESS(a, b) ((a) < (b))
#define REAL(value, bits) real(value)
#endif

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint size; };
layout(binding = 0) readonly buffer Inputs { real inputs[]; };
layout(binding = 1) writeonly buffer Outputs { real outputs[]; };

void main()
{
    uint at = gl_GlobalInvocationID.x;
#if defined KERNEL_MANDELBROT
    real cx = inputs[2 * at], cy = inputs[2 * at + 1], x = cx, y = cy;
    for (uint i = 0; i < size; i++) {
        real xx = MUL(x, x), yy = MUL(y, y);
        if (LESS(REAL(4, 0x4010000000000000ul), ADD(xx, yy)))
            break;
        y = ADD(MUL(MUL(REAL(2, 0x4000000000000000ul), x), y), cy);
        x = ADD(SUB(xx, yy), cx);
    }
    outputs[at] = x;
#elif defined KERNEL_PRODUCT
    uint row = at / size, column = at % size;
    real sum = REAL(0, 0ul);
    for (uint i = 0; i < size; i++)
        sum = ADD(sum, MUL(inputs[row * size + i], inputs[(size + i) * size + column]));
    outputs[at] = sum;
#elif defined KERNEL_DOT
    // Each invocation has two vectors of its own, whose elements lie between those of the others.
    real sum = REAL(0, 0ul);
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = 0, element = at; i < size; i++, element += 2 * stride)
        sum = ADD(sum, MUL(inputs[element], inputs[element + stride]));
    outputs[at] = sum;
#elif defined KERNEL_AXPY
    outputs[at] = ADD(MUL(inputs[0], inputs[at]), inputs[size + at]);
#elif defined KERNEL_NBODY
    real x = inputs[3 * at], y = inputs[3 * at + 1], z = inputs[3 * at + 2], pull = real(0);
    for (uint i = 0; i < size; i++) {
        real dx = inputs[3 * i] - x, dy = inputs[3 * i + 1] - y, dz = inputs[3 * i + 2] - z;
        real squared = dx * dx + dy * dy + dz * dz + real(0.125);
        pull += dx / (squared * sqrt(squared));
    }
    outputs[at] = pull;
#elif defined KERNEL_POLYNOMIAL
    // The series of exp, to the ninth power.
    real x = inputs[at], y = REAL(1.0lf / 362880, 0x3ec71de3a556c734ul);
    y = ADD(MUL(y, x), REAL(1.0lf / 40320, 0x3efa01a01a01a01aul));
    y = ADD(MUL(y, x), REAL(1.0lf / 5040, 0x3f2a01a01a01a01aul));
    y = ADD(MUL(y, x), REAL(1.0lf / 720, 0x3f56c16c16c16c17ul));
    y = ADD(MUL(y, x), REAL(1.0lf / 120, 0x3f81111111111111ul));
    y = ADD(MUL(y, x), REAL(1.0lf / 24, 0x3fa5555555555555ul));
    y = ADD(MUL(y, x), REAL(1.0lf / 6, 0x3fc5555555555555ul));
    y = ADD(MUL(y, x), REAL(0.5, 0x3fe0000000000000ul));
    y = ADD(MUL(y, x), REAL(1, 0x3ff0000000000000ul));
    outputs[at] = ADD(MUL(y, x), REAL(1, 0x3ff0000000000000ul));
#elif defined KERNEL_TRANSFORM
    // Each invocation has a matrix and a vector of its own.
#define FOUR(from) inputs[20 * at + from], inputs[20 * at + from + 1], inputs[20 * at + from + 2], \
                   inputs[20 * at + from + 3]
#ifdef MATRIX
    VECTOR v = MATRIX(FOUR(0), FOUR(4), FOUR(8), FOUR(12)) * VECTOR(FOUR(16));
#else
    real m[16] = {FOUR(0), FOUR(4), FOUR(8), FOUR(12)}, u[4] = {FOUR(16)};
#define ROW(r) ADD(ADD(ADD(MUL(m[r], u[0]), MUL(m[4 + r], u[1])), MUL(m[8 + r], u[2])), \
                   MUL(m[12 + r], u[3]))
    real v[4] = {ROW(0), ROW(1), ROW(2), ROW(3)};
#endif
    outputs[4 * at] = v[0];
    outputs[4 * at + 1] = v[1];
    outputs[4 * at + 2] = v[2];
    outputs[4 * at + 3] = v[3];
#elif defined KERNEL_INVERSE
    // The trace of inverse(m) * m, for an m that is far from singular.
    dmat4 m = dmat4(4);
    for (int i = 0; i < 16; i++)
        m[i / 4][i % 4] += inputs[16 * at + i];
    dmat4 inverted = inverse(m);
    real trace = 0;
    for (int i = 0; i < 16; i++)
        trace += inverted[i % 4][i / 4] * m[i / 4][i % 4];
    outputs[at] = trace;
#endif
}
