#extension GL_EXT_ray_tracing : require
#include "link.glsl"

const uint TO_HIT = 0, FROM_HIT = 1, TO_MISS = 2, FROM_MISS = 3, TO_CALLABLE = 4, FROM_CALLABLE = 5,
           TO_ANY_HIT = 6, ATTRIBUTES = 7, RECORD = 8;

struct Payload {
    uint a;
    dvec3 b;
    int64_t c;
};
#define PAYLOAD(f) f(x.a); f(x.b); f(x.c);
WHOLE(Payload, PAYLOAD)

struct Attributes {
    dvec2 a;
    uint b;
};
#define ATTRIBUTE_PARTS(f) f(x.a); f(x.b);
WHOLE(Attributes, ATTRIBUTE_PARTS)

#define GIVE(link, x) begin(link); give(x); report_given(link);
#define TAKE(link, x) begin(link); take(x); report_taken(link);
