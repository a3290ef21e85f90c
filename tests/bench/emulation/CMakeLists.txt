vkrefit_test_program(bench_emulation SOURCES emulation.c kernels.c LIBRARIES bench_support m)
target_compile_options(bench_emulation PRIVATE -ffp-contract=off)
target_compile_definitions(bench_emulation PRIVATE
                           ZINK_DRIVER="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/dri/zink_dri.so")

vkrefit_add_benchmark(emulation bench_emulation DRIVERS lavapipe swiftshader)
