// The benchmark's kernels. The text before this defines one KERNEL_ name and `real`, and, for a
// library of functions, the operations. kernels.c has each kernel's twin on the host.
#ifndef ADD
#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define MUL(a, b) ((a) * (b))
#define LESS(a, b) ((a) < (b))
#define REAL(whole) real(whole)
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
        if (LESS(REAL(4), ADD(xx, yy)))
            break;
        y = ADD(MUL(MUL(REAL(2), x), y), cy);
        x = ADD(SUB(xx, yy), cx);
    }
    outputs[at] = x;
#elif defined KERNEL_PRODUCT
    uint row = at / size, column = at % size;
    real sum = REAL(0);
    for (uint i = 0; i < size; i++)
        sum = ADD(sum, MUL(inputs[row * size + i], inputs[(size + i) * size + column]));
    outputs[at] = sum;
#elif defined KERNEL_AXPY
    outputs[at] = ADD(MUL(inputs[0], inputs[at]), inputs[size + at]);
#elif defined KERNEL_NBODY
    real x = inputs[3 * at], y = inputs[3 * at + 1], z = inputs[3 * at + 2], pull = REAL(0);
    for (uint i = 0; i < size; i++) {
        real dx = inputs[3 * i] - x, dy = inputs[3 * i + 1] - y, dz = inputs[3 * i + 2] - z;
        real squared = dx * dx + dy * dy + dz * dz + real(0.125);
        pull += dx / (squared * sqrt(squared));
    }
    outputs[at] = pull;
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
