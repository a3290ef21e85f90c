#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_demote_to_helper_invocation : require
#include "count.glsl"

layout(constant_id = 0) const bool DEMOTES = false;

void main()
{
    // The derivative keeps the helpers around the one pixel alive.
    float slope = dFdx(float(count(1)));
    if (DEMOTES)
        demote;
    gl_FragDepth = dFdy(float(count(1)) + slope);
}
