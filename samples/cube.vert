#version 450
// Each face is a grid of tiles. A vertex goes to its place in the world, far from the origin, and
// from there to the camera's space.
layout(constant_id = 0) const bool use_floats = false;
const int tiles = 6;

layout(binding = 0) uniform Scene {
    dmat4 model;
    dmat4 view;
    mat4 projection;
};

layout(location = 0) out vec2 tile_position;
layout(location = 1) out vec3 eye_position;
layout(location = 2) out vec3 colour;

const vec2 corners[6] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
const vec3 colours[3] = {{1.0, 0.42, 0.04}, {0.06, 0.42, 0.72}, {0.92, 0.88, 0.74}};

void main()
{
    int face = gl_InstanceIndex, tile = gl_VertexIndex / 6;
    tile_position = corners[gl_VertexIndex % 6];
    vec2 on_face = (vec2(tile % tiles, tile / tiles) + 0.5 + (tile_position - 0.5) * 0.94) / tiles;
    float side = face < 3 ? 1 : -1;
    vec3 point = vec3(2 * on_face - 1, 1) * vec3(side, 1, side);
    point = face % 3 == 0 ? point : face % 3 == 1 ? point.zxy : point.yzx;

    if (use_floats) {
        precise vec4 world = mat4(model) * vec4(point, 1);
        eye_position = mat3(view) * world.xyz + vec3(view[3]);
    } else {
        dvec4 world = model * dvec4(point, 1);
        eye_position = vec3(view * world);
    }
    gl_Position = projection * vec4(eye_position, 1);
    colour = colours[face % 3];
}
