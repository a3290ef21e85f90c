vkrefit_test_program(bench_emulation SOURCES emulation.c kernels.c LIBRARIES bench_support m)
vkrefit_test_program(write_kernels SOURCES write_kernels.c kernels.c LIBRARIES m)
foreach(program bench_emulation write_kernels)
    target_compile_options(${program} PRIVATE -ffp-contract=off)
    target_compile_definitions(${program} PRIVATE
                               ZINK_DRIVER="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/dri/zink_dri.so")
endforeach()

vkrefit_add_benchmark(emulation bench_emulation DRIVERS lavapipe swiftshader)
vkrefit_add_benchmark(gpu_counts gpu_counts.py ${VKREFIT_TOOLCHAIN} DRIVERS apple adreno CURRENT)
add_dependencies(benchmarks write_kernels compute-runner vkrefit)
