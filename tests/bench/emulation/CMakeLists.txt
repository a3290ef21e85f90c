vkrefit_test_program(bench_emulation SOURCES emulation.c kernels.c LIBRARIES bench_support m)
target_compile_options(bench_emulation PRIVATE -ffp-contract=off)
target_compile_definitions(bench_emulation PRIVATE
                           ZINK_DRIVER="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/dri/zink_dri.so")

add_executable(bench_routine_costs routine_costs.c)
target_link_libraries(bench_routine_costs PRIVATE bench_support vkrefit_static)
target_include_directories(bench_routine_costs PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_include_directories(bench_routine_costs SYSTEM PRIVATE ${VKREFIT_SPIRV_HEADERS})

vkrefit_add_benchmark(emulation bench_emulation DRIVERS lavapipe swiftshader)
vkrefit_add_benchmark(routine_costs bench_routine_costs)
