#version 460
#extension GL_GOOGLE_include_directive : require
// test_vertices.c lists where each word must land.
#include "link.glsl"

layout(xfb_buffer = 0, xfb_stride = 192) out;
layout(location = 0, xfb_offset = 0) out dvec3 a;
layout(location = 1, component = 2, xfb_offset = 32) out double b;
layout(location = 2, xfb_offset = 24) out uint c;
layout(location = 3, xfb_offset = 40) out dvec3 d[2];
layout(location = 7, xfb_offset = 96) out dmat2x3 e;
layout(location = 11) out dvec2 not_captured;
layout(location = 12, xfb_offset = 152) out dvec4 f;
layout(location = 14, xfb_buffer = 1, xfb_offset = 8, xfb_stride = 192) out Block {
    uint a;
    dvec3 b;
    Item c;
    int64_t d;
} block;

void main()
{
    begin(gl_VertexIndex);
    give(a);
    give(b);
    give(c);
    give(d);
    give(e);
    give(f);
    give(block.a);
    give(block.b);
    give(block.c);
    give(block.d);
    give(not_captured);
    gl_Position = vec4(0);
}
