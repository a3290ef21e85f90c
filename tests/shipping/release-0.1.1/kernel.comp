#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(constant_id = 0) const double FACTOR = 1;
layout(constant_id = 1) const bool SQUARE = false;
layout(constant_id = 2) const int STEP = 1;
layout(binding = 0) buffer Data { double x; int64_t n; };

void main()
{
    x *= SQUARE ? x : FACTOR;
    n += STEP;
}
