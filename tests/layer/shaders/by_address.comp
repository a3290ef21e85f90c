#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(push_constant) uniform Addresses { Words first, second, counter; };

void main()
{
    counter.at[0] += first.at[0] * second.at[1];
}
