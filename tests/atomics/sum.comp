#version 450
#extension GL_EXT_shader_atomic_float : require

layout(binding = 0) buffer Data { double sum; };

void main()
{
    atomicAdd(sum, 1.0lf);
}
