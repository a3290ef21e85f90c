#version 450
// Reports the floats that it gets for its one vertex. test_float_inputs.c has their attributes.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 lacks_three;
layout(location = 2) in mat3x4 columns;
layout(location = 6) in vec3 pair[2];
layout(location = 6, component = 3) in float beside[2];
layout(location = 8) in vec2 half_read;
layout(location = 9) in vec3 unread;
layout(binding = 0) buffer Report { float got[]; };

uint count = 0;

void report(vec4 value)
{
    for (int i = 0; i < 4; i++)
        got[count++] = value[i];
}

void main()
{
    report(vec4(position, half_read.y));
    report(lacks_three);
    for (int i = gl_VertexIndex; i < 3; i++)
        report(columns[i]);
    for (int i = gl_VertexIndex; i < 2; i++)
        report(vec4(pair[i], beside[i]));
    gl_Position = vec4(position, 1);
    gl_PointSize = 1;
}
