vkrefit_test_program(compaction-timer SOURCES timer.c LIBRARIES m)
add_dependencies(benchmarks compaction-timer)
