#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_structured_descriptor_heap : require
// Copies from a uniform buffer, and from the heap itself, to a storage buffer.

layout(descriptor_heap) uniform Source {
    dvec3 v;
    dvec2 first;
} sources[];
layout(descriptor_heap) buffer Target {
    dvec3 v;
    layout(offset = 32) dvec2 columns[];
} targets[];
layout(buffer_type) buffer Any { uint word; };
resourceheap Heap {
    Any descriptors[2];
    dvec2 last;
} heap;

void main()
{
    targets[1].v = sources[0].v;
    targets[1].columns[0] = sources[0].first;
    targets[1].columns[targets[1].columns.length() - 1] = heap.last;
}
