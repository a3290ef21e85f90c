// A link is an interface between two stages. One gives it a known sequence of words, the other takes
// them and compares, and both report to the host. link.c has the same sequence.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

struct Report {
    uint given, taken; // words
    uint wrong;        // 0, or 1 + the index of a word that differed
};
layout(binding = 0) buffer Links {
    uint seed;
    uint zero; // keeps loops from being unrolled, and so indices dynamic
    Report reports[];
};

uint base, cursor, wrong;

void begin(uint vertex)
{
    base = seed + vertex * 1024;
    cursor = wrong = 0;
}

void report_given(uint link)
{
    atomicMax(reports[link].given, cursor);
}

void report_taken(uint link)
{
    atomicMax(reports[link].taken, cursor);
    atomicMax(reports[link].wrong, wrong);
}

// Few of these doubles fit a float, and a third are NaNs with a payload.
uint next_word()
{
    uint word = (base + cursor) * 0x9E3779B9u | uint(cursor % 3 == 0) * 0x7FF00000u;
    cursor++;
    return word;
}

uvec2 next_words()
{
    uint low = next_word();
    return uvec2(low, next_word());
}

void give(out uint x) { x = next_word(); }
void give(out double x) { x = packDouble2x32(next_words()); }
void give(out int64_t x) { x = int64_t(packUint2x32(next_words())); }

void take(uint x)
{
    bool differs = x != next_word();
    wrong = mix(wrong, cursor, differs);
}
void take(uvec2 x) { take(x.x); take(x.y); }
void take(double x) { take(unpackDouble2x32(x)); }
void take(int64_t x) { take(unpackUint2x32(uint64_t(x))); }

#define WHOLE(Type, parts) \
    void give(out Type x) { parts(give) } \
    void take(Type x) { parts(take) }
#define TWO(f) f(x[0]); f(x[1]);
#define THREE(f) TWO(f) f(x[2]);
#define FOUR(f) THREE(f) f(x[3]);

struct Item {
    double a;
    uint b;
    dvec3 c;
    dvec2 d[2];
};
#define ITEM(f) f(x.a); f(x.b); f(x.c); f(x.d);

WHOLE(dvec2, TWO)
WHOLE(dvec3, THREE)
WHOLE(dvec4, FOUR)
WHOLE(i64vec3, THREE)
WHOLE(dmat2, TWO)
WHOLE(dmat2x3, TWO)
WHOLE(dmat3x4, THREE)
WHOLE(double[2], TWO)
WHOLE(dvec2[2], TWO)
WHOLE(dvec3[2], TWO)
WHOLE(Item, ITEM)

#define EACH(i, count) for (uint i = zero; i < count; i++)
