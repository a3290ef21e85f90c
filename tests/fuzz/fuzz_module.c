/* The libFuzzer targets that take a module: reflection if FUZZ_REFLECT is 1, else the rewrite. */
#include "exercise.h"
#include "mutate.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    if (seed % 8 == 0 || size <= HEADER_WORDS * 4 || size > capacity)
        return LLVMFuzzerMutate(bytes, size, capacity);
    return 4 * mutate_module((uint32_t *)bytes, size / 4, capacity / 4, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (FUZZ_REFLECT)
        exercise_reflect(bytes, size);
    else
        vkrefit_output_destroy(exercise_rewrite(bytes, size));
    return 0;
}
