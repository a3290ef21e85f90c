#version 460

struct Item {
    dmat2x3 m;
    int i;
    double d;
};
layout(location = 0) flat in Item item;
layout(binding = 0) buffer Taken { double taken[8]; };

void main()
{
    taken = double[](item.m[0].x, item.m[0].y, item.m[0].z, item.m[1].x, item.m[1].y, item.m[1].z,
                     item.i, item.d);
}
