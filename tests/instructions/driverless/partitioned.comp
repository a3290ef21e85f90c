#version 460
#extension GL_NV_shader_subgroup_partitioned : require

layout(binding = 0) buffer Data { dvec2 v; double x; };

void main()
{
    uvec4 part = subgroupPartitionNV(v);
    x = subgroupPartitionedAddNV(x, part) + subgroupPartitionedInclusiveMulNV(x, part) +
        subgroupPartitionedExclusiveMinNV(x, part);
}
