#version 450
#extension GL_GOOGLE_include_directive : require
#include "vkrefit_math.glsl"

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint CHOSEN = 0;
layout(constant_id = 1) const bool IS_CONSTANT = false;
layout(constant_id = 2) const double X = 0;
layout(constant_id = 3) const double Y = 0;
layout(binding = 0) readonly buffer Arguments { dvec2 arguments[]; };
layout(binding = 1) writeonly buffer Results { double results[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    double x = IS_CONSTANT ? X : arguments[i].x, y = IS_CONSTANT ? Y : arguments[i].y;
#define FUNCTION(number, name, call, oracle, domain, bound) if (CHOSEN == number) results[i] = call;
#include "functions.def"
}
