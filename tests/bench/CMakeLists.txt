add_custom_target(benchmarks)
add_library(bench_support STATIC row.c)
target_include_directories(bench_support PUBLIC .)
set_target_properties(bench_support PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# vkrefit_add_benchmark(NAME target|file.py|program [ARG...] [DRIVERS...] [CURRENT])
# Adds to `./dev bench` a program that prints rows, as row.h describes.
function(vkrefit_add_benchmark name program)
    vkrefit_long_run(bench ${name} COMMAND ${program} ${ARGN})
    if(TARGET ${program})
        add_dependencies(benchmarks ${program})
    endif()
endfunction()

set(ggml ${VKREFIT_DEPS_DIR}/ggml/lib/libggml-vulkan.so)
if(NOT EXISTS ${ggml} OR NOT VKREFIT_CURRENT_TOOLCHAIN)
    set(ggml "")
endif()

vkrefit_test_program(bench_rewrite SOURCES bench_rewrite.c
                     LIBRARIES bench_support corpus_support ${CMAKE_DL_LIBS})
vkrefit_add_benchmark(rewrite bench_rewrite ${ggml})

vkrefit_test_program(bench_scaling SOURCES bench_scaling.c
                     LIBRARIES bench_support corpus_support shapes)
vkrefit_add_benchmark(scaling bench_scaling)

vkrefit_test_program(bench_creation SOURCES bench_creation.c LIBRARIES bench_support corpus_support)
if(ggml)
    vkrefit_add_benchmark(creation bench_creation ${ggml} DRIVERS lavapipe swiftshader)
endif()

file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group IN LISTS groups)
    cmake_path(GET group PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
