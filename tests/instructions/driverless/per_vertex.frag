#version 460
#extension GL_EXT_fragment_shader_barycentric : require

layout(location = 0) pervertexEXT in dvec3 corners[];
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(corners[2] - corners[gl_SampleID & 1], 1);
}
