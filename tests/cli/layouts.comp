#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node {
    Node children[2];
    double weight;
};

struct Inner {
    dvec3 position;
    float packed_behind;
};

layout(binding = 0, std140) uniform Scene {
    float first;
    Inner inner[3];
    layout(row_major) mat2x3 by_rows;
    dmat2x3 by_columns;
    float grid[2][3];
    Node root;
} scene;

void main()
{
    scene.root.children[1].weight = scene.inner[1].position.y;
}
