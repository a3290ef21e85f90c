// Doubles in a stage interface, for the mutator to damage.
#version 460
layout(location = 0) in dvec3 place;
layout(location = 2) in dmat2 turn;
layout(location = 0) out Out { flat dvec4 far; flat double near[2]; vec2 plain; } result;
layout(push_constant) uniform Push { dvec2 origin; int which; };

void main()
{
    result.far = dvec4(turn * origin, place.zy);
    result.near[which] = place[which];
    gl_Position = vec4(place, 1);
}
