// What the linker knows when it copies a routine. It keeps only the side of a condition that these
// choose. library.h says what each one means.

layout(constant_id = 100) const bool FUSED = false;
layout(constant_id = 101) const bool WIDE_PRODUCTS = false;
layout(constant_id = 102) const bool NARROW_WORDS = false;
layout(constant_id = 103) const bool SLOW_CONVERSIONS = false;
layout(constant_id = 104) const bool SHORT_CHAINS = false;

layout(constant_id = 105) const bool FINITE = false;
layout(constant_id = 106) const bool NO_SIGNS = false;
layout(constant_id = 107) const bool MODERATE_TERM = false;
layout(constant_id = 108) const bool TINY_IS_LOST = false;
layout(constant_id = 109) const bool FLOAT_OPERAND = false;
layout(constant_id = 110) const bool ORDINARY_FACTOR = false;
