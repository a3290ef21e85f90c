#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
layout(constant_id = 0) const bool SHADOWS = true;
layout(constant_id = 1) const int LIGHTS = 2;
layout(constant_id = 2) const bool PRECISE = false;

layout(location = 0) in vec2 uv;
layout(location = 0, component = 2) in float fog;
layout(location = 1) flat in ivec3 cell;
layout(location = 0) out vec4 colour;

layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(set = 0, binding = 1) uniform sampler2DArray shadow_maps[2 * LIGHTS + 1];
layout(set = 0, binding = 2) uniform texture2D bindless[];
layout(set = 0, binding = 3) uniform sampler nearest;
layout(set = 1, binding = 0, r32ui) uniform writeonly uimage3D voxels;
layout(set = 1, binding = 1) uniform samplerBuffer table;
layout(set = 1, binding = 2, r32f) uniform imageBuffer totals;
layout(set = 1, binding = 3, input_attachment_index = 0) uniform subpassInput previous;
layout(set = 1, binding = 4) uniform accelerationStructureEXT scene;
layout(set = 2, binding = 0) uniform Camera { mat4 view; } camera;
layout(set = 2, binding = 1) readonly buffer AsFloats { float values[]; } as_floats;
layout(set = 2, binding = 1) readonly buffer AsDoubles { double values[]; } as_doubles;
layout(push_constant) uniform Push { layout(offset = 16) vec3 tint; } push;

float shadow()
{
    return texture(shadow_maps[cell.x], vec3(uv, 0)).r;
}

float refined()
{
    return float(as_doubles.values[0] * as_doubles.values[1]);
}

void main()
{
    colour = texture(albedo, uv) * vec4(push.tint, gl_FragCoord.z);
    colour.a += texture(sampler2D(bindless[nonuniformEXT(cell.y)], nearest), uv).r;
    if (SHADOWS)
        colour *= shadow();
    if (PRECISE)
        colour *= refined();
    else
        colour *= as_floats.values[0];
}
