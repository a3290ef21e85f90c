#version 460
#extension GL_GOOGLE_include_directive : require
// Declares only some of the outputs of set 0, and vectors with fewer components than they have.
#include "varyings.glsl"

layout(location = 0, component = 2) flat in double b;
layout(location = 2, component = 2) flat in double d;
layout(location = 3) flat in dvec3 e;
layout(location = 7) flat in double h;
layout(location = 13) flat in i64vec3 k;

void main()
{
    begin(0);
    cursor += 2;
    take(b);
    cursor += 6;
    take(d);
    take(e);
    cursor += 7;
    take(h);
    cursor += 14;
    take(k);
    report_taken(TO_FRAGMENT);
}
