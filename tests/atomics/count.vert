#version 460
#extension GL_GOOGLE_include_directive : require
#include "count.glsl"

void main()
{
    count(0);
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
