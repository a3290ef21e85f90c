#version 450
layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const uint max_iterations = 100;
layout(constant_id = 1) const double escape_squared = 4.0LF;
layout(constant_id = 2) const bool burning_ship = false;

struct Pixel {
    double magnitude_squared;
    uint iterations;
};

layout(std430, binding = 0) buffer Picture {
    dvec2 centre;
    double pixel_size;
    uvec2 size;
    Pixel pixels[];
};

dvec2 fold_into_quadrant(dvec2 z)
{
    return abs(z);
}

void main()
{
    uvec2 at = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(at, size)))
        return;

    // `precise` forbids fusing and reordering, so that every device gives the same bits.
    ivec2 from_centre = ivec2(at) - ivec2(size / 2);
    precise dvec2 c = centre + dvec2(from_centre.x, -from_centre.y) * pixel_size;
    precise dvec2 z = dvec2(0), squares = dvec2(0);
    precise double magnitude_squared = 0;
    uint i = 0;
    for (; i < max_iterations && magnitude_squared <= escape_squared; i++) {
        if (burning_ship)
            z = fold_into_quadrant(z);
        z = dvec2(squares.x - squares.y, 2 * z.x * z.y) + c;
        squares = z * z;
        magnitude_squared = squares.x + squares.y;
    }
    pixels[at.y * size.x + at.x] = Pixel(magnitude_squared, i);
}
