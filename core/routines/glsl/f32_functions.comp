#version 450
// The elementary functions of precision=f32 are the device's own.

float F64_RADIANS(float x) { return radians(x); }
float F64_DEGREES(float x) { return degrees(x); }
float F64_SIN(float x) { return sin(x); }
float F64_COS(float x) { return cos(x); }
float F64_TAN(float x) { return tan(x); }
float F64_ASIN(float x) { return asin(x); }
float F64_ACOS(float x) { return acos(x); }
float F64_ATAN(float x) { return atan(x); }
float F64_SINH(float x) { return sinh(x); }
float F64_COSH(float x) { return cosh(x); }
float F64_TANH(float x) { return tanh(x); }
float F64_ASINH(float x) { return asinh(x); }
float F64_ACOSH(float x) { return acosh(x); }
float F64_ATANH(float x) { return atanh(x); }
float F64_ATAN2(float y, float x) { return atan(y, x); }
float F64_POW(float x, float y) { return pow(x, y); }
float F64_EXP(float x) { return exp(x); }
float F64_LOG(float x) { return log(x); }
float F64_EXP2(float x) { return exp2(x); }
float F64_LOG2(float x) { return log2(x); }

void main() {}
