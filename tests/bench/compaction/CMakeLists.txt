vkrefit_test_program(compaction-timer SOURCES timer.c LIBRARIES m)
add_dependencies(benchmarks compaction-timer)
vkrefit_add_benchmark(compaction bench.py $<$<TARGET_EXISTS:vkfft>:--vkfft>
                      DRIVERS swiftshader lavapipe apple adreno CURRENT)
