// sin, exp, log and the other elementary functions, overloaded for double, dvec2, dvec3 and dvec4.
//
//     #extension GL_GOOGLE_include_directive : require
//     #include "vkrefit_math.glsl"
//
// Each call becomes the usual GLSL.std.450 instruction, which SPIR-V does not allow on doubles. So
// the shader must pass through the vkrefit layer, or `vkrefit rewrite`, before a driver or a
// validator sees it. That is so on a device with doubles too.
#ifndef VKREFIT_MATH_GLSL
#define VKREFIT_MATH_GLSL

#extension GL_EXT_spirv_intrinsics : require

// Once a name is overloaded, glslang no longer converts arguments to fit the built-in function. The
// overloads for integers keep a call such as pow(f, 2) in floats.
#define VKREFIT_UNARY(name, number)                                             \
    spirv_instruction(set = "GLSL.std.450", id = number) double name(double x); \
    spirv_instruction(set = "GLSL.std.450", id = number) dvec2 name(dvec2 x);   \
    spirv_instruction(set = "GLSL.std.450", id = number) dvec3 name(dvec3 x);   \
    spirv_instruction(set = "GLSL.std.450", id = number) dvec4 name(dvec4 x);   \
    float name(int x) { return name(float(x)); }                                \
    float name(uint x) { return name(float(x)); }

#define VKREFIT_MIXED(name, A, B)                             \
    float name(A a, B b) { return name(float(a), float(b)); }

#define VKREFIT_BINARY(name, number)                                                      \
    spirv_instruction(set = "GLSL.std.450", id = number) double name(double a, double b); \
    spirv_instruction(set = "GLSL.std.450", id = number) dvec2 name(dvec2 a, dvec2 b);    \
    spirv_instruction(set = "GLSL.std.450", id = number) dvec3 name(dvec3 a, dvec3 b);    \
    spirv_instruction(set = "GLSL.std.450", id = number) dvec4 name(dvec4 a, dvec4 b);    \
    VKREFIT_MIXED(name, float, int) VKREFIT_MIXED(name, float, uint)                      \
    VKREFIT_MIXED(name, int, float) VKREFIT_MIXED(name, uint, float)                      \
    VKREFIT_MIXED(name, int, int) VKREFIT_MIXED(name, uint, uint)                         \
    VKREFIT_MIXED(name, int, uint) VKREFIT_MIXED(name, uint, int)

VKREFIT_UNARY(radians, 11)
VKREFIT_UNARY(degrees, 12)
VKREFIT_UNARY(sin, 13)
VKREFIT_UNARY(cos, 14)
VKREFIT_UNARY(tan, 15)
VKREFIT_UNARY(asin, 16)
VKREFIT_UNARY(acos, 17)
VKREFIT_UNARY(atan, 18)
VKREFIT_UNARY(sinh, 19)
VKREFIT_UNARY(cosh, 20)
VKREFIT_UNARY(tanh, 21)
VKREFIT_UNARY(asinh, 22)
VKREFIT_UNARY(acosh, 23)
VKREFIT_UNARY(atanh, 24)
VKREFIT_BINARY(atan, 25)
VKREFIT_BINARY(pow, 26)
VKREFIT_UNARY(exp, 27)
VKREFIT_UNARY(log, 28)
VKREFIT_UNARY(exp2, 29)
VKREFIT_UNARY(log2, 30)

#undef VKREFIT_UNARY
#undef VKREFIT_MIXED
#undef VKREFIT_BINARY

#endif
