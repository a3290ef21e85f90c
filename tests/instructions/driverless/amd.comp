#version 460
#extension GL_AMD_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require

layout(binding = 0) buffer Data { double x; i64vec2 i; };

void main()
{
    x = addInvocationsNonUniformAMD(x) + minInvocationsInclusiveScanNonUniformAMD(x) +
        maxInvocationsExclusiveScanNonUniformAMD(x);
    i = addInvocationsNonUniformAMD(i) + minInvocationsNonUniformAMD(i);
    x = addInvocationsAMD(x) + minInvocationsAMD(x) + maxInvocationsAMD(x);
}
