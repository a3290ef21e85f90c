#extension GL_EXT_mesh_shader : require
#include "varyings.glsl"

struct Task {
    uint a;
    Item b;
    int64_t c;
};
taskPayloadSharedEXT Task task;
