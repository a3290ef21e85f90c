#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const bool FLAG = true;
layout(constant_id = 2) const int COUNT = -3;
layout(constant_id = 3) const uint MASK = 7u;
layout(constant_id = 4) const float GAIN = 0.1;
layout(constant_id = 5) const double STEP = 0.1lf;
layout(constant_id = 6) const int64_t BIG = -9007199254740993l;
layout(constant_id = 7) const int8_t TINY = int8_t(-5);
layout(constant_id = 8) const uint16_t SHORT = 9us;
layout(constant_id = 9) const float16_t HALF = 1.5hf;

layout(binding = 0) buffer Results {
    double step;
    int64_t big;
    uint flag;
    int count;
    uint mask;
    float gain;
    float16_t half_;
    uint16_t short_;
    int8_t tiny;
};

void main()
{
    step = STEP, big = BIG, flag = uint(FLAG), count = COUNT, mask = MASK, gain = GAIN;
    half_ = HALF, short_ = SHORT, tiny = TINY;
}
