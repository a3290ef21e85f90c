/* What the layer keeps about vertex attributes of doubles; float_inputs.h says why. */
#ifndef VKREFIT_LAYER_ATTRIBUTES_H
#define VKREFIT_LAYER_ATTRIBUTES_H

#include <vkrefit.h>

enum {
    MAX_VERTEX_LOCATIONS = 64, /* no device has more */
    MAX_LIBRARY_INPUTS = 8,
};

/* 0 past the last. */
static inline uint64_t location_bit(uint32_t location)
{
    return location < MAX_VERTEX_LOCATIONS ? UINT64_C(1) << location : 0;
}

/* Those of one vertex input state, in the order of their locations. */
struct double_attributes {
    uint32_t count;
    vkrefit_double_attribute items[MAX_VERTEX_LOCATIONS];
};

/* For a message after the shader is gone. */
struct shader_label {
    uint64_t hash;
    char name[64];
};

/* What a device has seen of dynamic vertex input. The masks are of locations. */
struct dynamic_inputs {
    uint64_t floats, doubles, reported;
    struct shader_label readers[MAX_VERTEX_LOCATIONS]; /* the first of floats */
    uint8_t components[MAX_VERTEX_LOCATIONS];          /* of the first doubles */
};

#endif
