#version 460
#extension GL_GOOGLE_include_directive : require
#include "varyings.glsl"

layout(vertices = 3) out;
INPUTS([])
OUTPUTS([])
layout(location = 16) patch out dvec3 patch_a[2];
layout(location = 20, component = 2) patch out double patch_b;

void main()
{
    TAKE(FROM_VERTEX, [2 - gl_InvocationID])
    GIVE(FROM_CONTROL, gl_InvocationID, [gl_InvocationID])
    if (gl_InvocationID == 0) {
        begin(7);
        give(patch_a);
        give(patch_b);
        report_given(PER_PATCH);
    }
#if SET == 0
    // Outputs can be read here, other invocations' too.
    barrier();
    uint other = (gl_InvocationID + 1) % 3;
    begin(other);
    take(out_a[other]);
    take(out_b[other]);
    take(out_c[other]);
    report_taken(FROM_CONTROL);
#endif
    gl_TessLevelOuter = float[](1, 1, 1, 1);
    gl_TessLevelInner = float[](1, 1);
}
