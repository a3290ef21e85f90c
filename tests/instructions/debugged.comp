#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Doubles wherever debug information describes them. cases/declarations.py has the results.

layout(local_size_x = 32) in;

struct Operands {
    dmat2 m;
    dvec2 v;
    double x;
    uint64_t i;
};
struct Results {
    dvec2 product;
    double size;
    double moved;
    uint64_t sum;
};
layout(binding = 0) readonly buffer Input { Operands operands[]; };
struct Row {
    Results values;
    dvec2 padding;
};
layout(binding = 1) writeonly buffer Output { Row results[]; };
layout(constant_id = 9) const double unused = 0.25lf;

const uint64_t step = 0x100000001ul;
double kept[2];
shared dvec3 staged[32];

dvec2 transform(dmat2 m, dvec2 v, out double size, double x)
{
    size = length(x);
    return m * v;
}

void main()
{
    uint lane = gl_LocalInvocationID.x;
    Operands own = operands[lane];
    Results result;
    result.product = transform(own.m, own.v, result.size, own.x);
    kept[lane & 1] = own.x;
    staged[lane] = dvec3(unused, kept[lane & 1], 1);
    result.moved = staged[lane].y;
    result.sum = own.i + step;
    if (lane == 0)
        debugPrintfEXT("%u %f %v2f %lu", lane, own.x, own.v, own.i);
    results[lane].values = result;
}
