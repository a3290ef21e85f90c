#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool DRAG = true;
layout(constant_id = 2) const double STEP = 0.01lf;
layout(constant_id = 3) const int TILE = 4;

struct Particle {
    dvec3 position;
    float mass;
    dvec3 velocity;
};
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) uniform Medium { double drag; };
shared float masses[2 * TILE];

void main()
{
    uint i = gl_GlobalInvocationID.x;
    masses[gl_LocalInvocationIndex] = particles[i].mass;
    barrier();
    if (DRAG)
        particles[i].velocity.x *= drag / masses[0];
    particles[i].position += particles[i].velocity * STEP;
}
