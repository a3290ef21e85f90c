#version 460
#extension GL_GOOGLE_include_directive : require
#include "varyings.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
INPUTS([])
OUTPUTS(SINGLE)

void main()
{
    EACH(vertex, 3) {
        TAKE(FROM_EVALUATION, [vertex])
        GIVE(TO_FRAGMENT, vertex, SINGLE)
        gl_Position = corner(vertex);
        EmitVertex();
    }
#if SET == 1
    // All the vertices' values in one load.
    dmat2 all[3] = in_a;
    begin(in_vertex[zero + 2]);
    take(all[zero + 2]);
    report_taken(FROM_EVALUATION);
#endif
}
