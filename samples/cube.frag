#version 450
layout(location = 0) in vec2 tile_position;
layout(location = 1) in vec3 eye_position;
layout(location = 2) in vec3 colour;
layout(location = 0) out vec4 result;

void main()
{
    vec3 normal = normalize(cross(dFdy(eye_position), dFdx(eye_position)));
    vec3 to_lamp = vec3(0.6, 2.6, -0.6) - eye_position;
    float light = 0.06 + 26 * abs(dot(normal, normalize(to_lamp))) / dot(to_lamp, to_lamp);
    vec2 from_middle = abs(2 * tile_position - 1);
    float bevel = 1 - 0.45 * smoothstep(0.7, 1.0, max(from_middle.x, from_middle.y));
    result = vec4(colour * light * bevel * (gl_FrontFacing ? 1 : 0.04), 1);
}
