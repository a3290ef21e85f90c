#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require

// `runs` counts with the driver's own atomics what the other two should.
struct Counters { uint runs; uint64_t most; double sum; };
layout(binding = 0) buffer Data { Counters stages[2]; };

double count(uint stage)
{
    atomicMax(stages[stage].most, uint64_t(atomicAdd(stages[stage].runs, 1) + 1) << 31);
    return atomicAdd(stages[stage].sum, 1.0lf);
}
