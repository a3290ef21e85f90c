// What every stage does: one product that needs all 53 bits, of a factor and into a place that are
// both specialized. REAL is float in the variant without doubles.
#ifndef REAL
#define REAL double
#endif

layout(constant_id = 0) const REAL FACTOR = 2.0;
layout(constant_id = 1) const int SLOT = 0;
layout(constant_id = 2) const bool ENABLED = false;

layout(std430, binding = 0) buffer Data {
    REAL operand;
    REAL products[];
};

void probe()
{
    if (ENABLED)
        products[SLOT] = operand * FACTOR;
}
