#version 460
#extension GL_GOOGLE_include_directive : require
#ifdef AFTER_MESH
#extension GL_EXT_mesh_shader : require
#endif
#define FRAGMENT
#include "varyings.glsl"

INPUTS(SINGLE)
#ifdef AFTER_MESH
layout(location = 16) perprimitiveEXT flat in dvec3 primitive_a;
layout(location = 18) perprimitiveEXT flat in dmat2 primitive_b;
#endif

void main()
{
    TAKE(TO_FRAGMENT, SINGLE)
#if SET == 2
    if (abs(in_in_order.smooth_vertex - 0.75) > 0.01)
        reports[TO_FRAGMENT].wrong = ~0u;
#endif
#ifdef AFTER_MESH
    begin(8);
    EACH(n, 3) take(primitive_a[n]);
    take(primitive_b);
    report_taken(PER_PRIMITIVE);
#endif
}
