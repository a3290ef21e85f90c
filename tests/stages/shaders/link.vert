#version 460
#extension GL_GOOGLE_include_directive : require
#include "varyings.glsl"

layout(constant_id = 0) const uint link = FROM_VERTEX;
OUTPUTS(SINGLE)

void main()
{
    GIVE(link, gl_VertexIndex, SINGLE)
    gl_Position = corner(gl_VertexIndex);
}
