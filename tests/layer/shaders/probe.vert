#version 460
#extension GL_GOOGLE_include_directive : require
#include "probe.glsl"

void main()
{
    probe();
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
