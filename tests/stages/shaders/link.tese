#version 460
#extension GL_GOOGLE_include_directive : require
#include "varyings.glsl"

layout(triangles) in;
INPUTS([])
OUTPUTS(SINGLE)
layout(location = 16) patch in dvec3 patch_a[2];
layout(location = 20, component = 2) patch in double patch_b;

void main()
{
    uint vertex = uint(gl_TessCoord.y + 2 * gl_TessCoord.z);
    TAKE(FROM_CONTROL, [vertex])
    begin(7);
    EACH(n, 2) take(patch_a[n]);
    take(patch_b);
    report_taken(PER_PATCH);
    GIVE(FROM_EVALUATION, vertex, SINGLE)
}
