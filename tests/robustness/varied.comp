// A little of everything that the passes and the lowering look at, for the mutator to damage.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool WIDE = true;
layout(constant_id = 2) const int COUNT = 3;
layout(constant_id = 3) const double SCALE = 0.5;

layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; double weight; };
struct Body { dvec3 place; float mass; };
layout(binding = 0) buffer Bodies { uint visits; int64_t big; Body bodies[]; };
layout(binding = 1) uniform View { layout(row_major) dmat2 turn; Node first; };
shared double partial[COUNT + 1];

double pull(Body body, out int exponent)
{
    return frexp(length(body.place), exponent) * body.mass;
}

void main()
{
    double sums[2] = double[](0, SCALE);
    int exponent = COUNT;
    for (int i = 0; i < COUNT && i < bodies.length(); i++) {
        if (WIDE)
            sums[i & 1] += pull(bodies[i], exponent);
        switch (exponent) {
        case 0: continue;
        case 1: big = big / 3 + int64_t(sums[0]);
        default: atomicAdd(visits, 1);
        }
    }
    partial[gl_LocalInvocationIndex] = subgroupAdd(sums[1]) + first.next.weight;
    bodies[0] = Body(dvec3(inverse(turn) * dvec2(partial[1]), 1), 2);
}
