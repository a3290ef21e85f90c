#version 460
#extension GL_GOOGLE_include_directive : require
// test_vertices.c describes the same attributes.
#include "link.glsl"

layout(location = 0) in double a;
layout(location = 1) in dvec3 b;
layout(location = 3) in uint between;
layout(location = 4) in dvec2 c;
layout(location = 5) in dmat2x3 d;
layout(location = 9) in dvec2 start_of_dvec4;
#if INTEGERS
layout(location = 11) in int64_t e;
layout(location = 12) in i64vec3 f;
#else
layout(location = 11) in double e;
layout(location = 12) in dvec3 f;
#endif
layout(location = 14) in dvec4 per_instance;

void main()
{
    begin(gl_VertexIndex);
    take(a);
    take(b);
    take(between);
    cursor++;
    take(c);
    EACH(n, 2) EACH(m, 3) take(d[n][m]);
    take(start_of_dvec4);
    cursor += 4;
    take(e);
    take(f);
    report_taken(0);
    begin(10 + gl_InstanceIndex);
    take(per_instance);
    report_taken(1);
    gl_Position = vec4(0);
}
