#version 450
#extension GL_GOOGLE_include_directive : require
// The elementary functions for a device that has doubles.

#include "wide.glsl"
#include "binary64.glsl"
#include "elementary/unpacked.glsl"
#include "elementary/double_pairs.glsl"
#include "elementary/native_reals.glsl"
#include "elementary/functions.glsl"

void main() {}
