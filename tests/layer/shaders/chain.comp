#version 450
// Long enough for its table to leave the module once it is compacted.
layout(binding = 0) buffer Data { double operand, result; };

#define STEP(n) x = x * 1.001lf + double(n);
#define TEN(n) STEP(n) STEP(n + 1) STEP(n + 2) STEP(n + 3) STEP(n + 4) \
    STEP(n + 5) STEP(n + 6) STEP(n + 7) STEP(n + 8) STEP(n + 9)

void main()
{
    precise double x = operand;
    TEN(0) TEN(10) TEN(20) TEN(30) TEN(40) TEN(50)
    result = x;
}
