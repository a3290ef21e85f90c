#version 450
#extension GL_GOOGLE_include_directive : require
// The elementary functions in fixed point: all of precision=exact, and pow of precision=fast.

#include "wide.glsl"
#include "binary64.glsl"
#include "elementary/unpacked.glsl"
#include "elementary/fixed_point.glsl"
#include "elementary/fixed_reals.glsl"
#include "elementary/functions.glsl"

void main() {}
