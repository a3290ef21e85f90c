/* Valid modules of any size, each large in one way. */
#ifndef SHAPES_H
#define SHAPES_H

#include "testbed.h"

/* `count` is the number of whatever the shape has many of; `width` is that of its floats. */
typedef test_code shape(uint32_t count, uint32_t width);

shape shape_blocks;         /* selections in a row, half of them on a constant */
shape shape_types;          /* each declared twice */
shape shape_functions;      /* each calls the next */
shape shape_nested_control; /* selections and loops inside each other */
shape shape_nested_types;   /* arrays and structs inside each other, copied out of a buffer */
shape shape_constant_chain; /* each specialization constant is made of the one before */
shape shape_groups;         /* `count` decorations, applied as a group to `count` values */
shape shape_twins;          /* a struct with `count` decorations, and as many like it with none */
shape shape_doubling_types; /* each struct holds the one before twice; copied out of a buffer */
shape shape_tiny;           /* instructions of one word */

#endif
