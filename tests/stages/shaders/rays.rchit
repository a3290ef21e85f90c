#version 460
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"

hitAttributeEXT Attributes attributes;
layout(location = 0) rayPayloadInEXT Payload payload;
layout(shaderRecordEXT, std430) buffer Record {
    dvec3 a;
    double b;
    uvec2 c;
    int64_t d;
    dvec2 e;
    layout(row_major) dmat2 f;
} record;

void take_record()
{
    begin(RECORD);
    EACH(n, 3) take(record.a[n]);
    take(record.b);
    take(record.c);
    take(record.d);
    take(record.e);
    take(transpose(record.f));
    report_taken(RECORD);
}

void main()
{
    take_record();
    begin(TO_ANY_HIT);
    EACH(n, 2) take(attributes.a[n]);
    take(attributes.b);
    report_given(ATTRIBUTES);
    report_taken(ATTRIBUTES);
    TAKE(TO_HIT, payload)
    GIVE(FROM_HIT, payload)
}
