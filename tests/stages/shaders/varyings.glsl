// Three sets of inputs and outputs, chosen by SET. Each is declared for a direction and a prefix, and
// visited in two ways that meet the same words in the same order: whole, and piece by piece.
#include "link.glsl"

const uint FROM_VERTEX = 0, FROM_CONTROL = 1, PER_PATCH = 2, FROM_EVALUATION = 3, TO_FRAGMENT = 4,
           FROM_TASK = 5, PER_PRIMITIVE = 6;

layout(constant_id = 1) const bool by_pieces = false;

#if SET == 0 // variables that share locations
#define DECLARE_SET(direction, p, size) \
    layout(location = 0) direction double p##a size; \
    layout(location = 0, component = 2) direction double p##b size; \
    layout(location = 1) direction dvec3 p##c size; \
    layout(location = 2, component = 2) direction double p##d size; \
    layout(location = 3) direction dvec4 p##e size; \
    layout(location = 5) direction uint p##u size; \
    layout(location = 6, component = 2) direction double p##g size[2]; \
    layout(location = 7) direction double p##h size; \
    layout(location = 8) direction dvec3 p##i size[2]; \
    layout(location = 12, component = 2) direction int64_t p##j size; \
    layout(location = 13) direction i64vec3 p##k size;
#define VISIT_WHOLE(f, p, at) \
    f(p##a at); f(p##b at); f(p##c at); f(p##d at); f(p##e at); f(p##u at); f(p##g at); \
    f(p##h at); f(p##i at); f(p##j at); f(p##k at);
#define VISIT_PIECES(f, p, at) \
    f(p##a at); f(p##b at); EACH(n, 3) f(p##c at[n]); f(p##d at); \
    f(p##e at.x); f(p##e at.yz); f(p##e at.w); f(p##u at); EACH(n, 2) f(p##g at[n]); \
    f(p##h at); EACH(n, 2) EACH(m, 3) f(p##i at[n][m]); f(p##j at); EACH(n, 3) f(p##k at[n]);

#elif SET == 1 // matrices and structs
#define DECLARE_SET(direction, p, size) \
    layout(location = 0) direction dmat2 p##a size; \
    layout(location = 2) direction dmat3x4 p##b size; \
    layout(location = 8) direction Item p##c size;
#define VISIT_WHOLE(f, p, at) f(p##a at); f(p##b at); f(p##c at);
#define VISIT_PIECES(f, p, at) \
    EACH(n, 2) f(p##a at[n]); EACH(n, 3) EACH(m, 4) f(p##b at[n][m]); \
    f(p##c at.a); f(p##c at.b); EACH(n, 3) f(p##c at.c[n]); EACH(n, 2) f(p##c at.d[n]);

#else // blocks, one of them with a member that is interpolated
#define DECLARE_SET(direction, p, size) \
    layout(location = 0) BARE_##p InOrder { \
        FLAT_##p dvec3 a; \
        float smooth_vertex; \
        FLAT_##p dmat2x3 b; \
        FLAT_##p uint c; \
    } p##in_order size; \
    BARE_##p Placed { \
        layout(location = 11, component = 2) FLAT_##p double a; \
        layout(location = 8) FLAT_##p dvec4 b; \
        layout(location = 10) FLAT_##p dvec2 c; \
        layout(location = 12) FLAT_##p dvec2 d[2]; \
    } p##placed size;
#define VISIT_WHOLE(f, p, at) \
    f(p##in_order at.a); f(p##in_order at.b); f(p##in_order at.c); \
    f(p##placed at.a); f(p##placed at.b); f(p##placed at.c); f(p##placed at.d);
#define VISIT_PIECES(f, p, at) \
    EACH(n, 3) f(p##in_order at.a[n]); EACH(n, 2) EACH(m, 3) f(p##in_order at.b[n][m]); \
    f(p##in_order at.c); f(p##placed at.a); f(p##placed at.b.xyz); f(p##placed at.b.w); \
    f(p##placed at.c); EACH(n, 2) f(p##placed at.d[n]);
#endif

#define BARE_in_ in
#define BARE_out_ out
#define FLAT_out_
#ifdef FRAGMENT
#define FLAT_in_ flat
#else
#define FLAT_in_
#endif

// The size or the index where a stage has one vertex, not an array of them.
#define SINGLE

// Each vertex carries its number, 0 to 2, from which the next stage knows what to expect.
#define INPUTS(size) \
    DECLARE_SET(FLAT_in_ in, in_, size) layout(location = 15) FLAT_in_ in uint in_vertex size;
#define OUTPUTS(size) DECLARE_SET(out, out_, size) layout(location = 15) out uint out_vertex size;

#if SET == 2
#define GIVE_SMOOTH(vertex, at) out_in_order at.smooth_vertex = float(vertex);
#else
#define GIVE_SMOOTH(vertex, at)
#endif

#define GIVE(link, vertex, at) \
    begin(vertex); \
    if (by_pieces) { VISIT_PIECES(give, out_, at) } else { VISIT_WHOLE(give, out_, at) } \
    out_vertex at = vertex; \
    GIVE_SMOOTH(vertex, at) \
    report_given(link);

// What was given whole is taken piece by piece.
#define TAKE(link, at) \
    begin(in_vertex at); \
    if (by_pieces) { VISIT_WHOLE(take, in_, at) } else { VISIT_PIECES(take, in_, at) } \
    report_taken(link);

// The triangle covers the pixel, with the weights 1/2, 1/4 and 1/4.
vec4 corner(uint vertex)
{
    return vec4(vertex == 1 ? 3 : -1, vertex == 2 ? 3 : -1, 0, 1);
}
