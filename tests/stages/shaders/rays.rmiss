#version 460
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"

layout(location = 0) rayPayloadInEXT Payload payload;

void main()
{
    TAKE(TO_MISS, payload)
    begin(FROM_MISS);
    give(payload.a);
    EACH(n, 3) give(payload.b[n]);
    give(payload.c);
    report_given(FROM_MISS);
}
