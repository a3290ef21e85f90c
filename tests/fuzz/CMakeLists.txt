add_library(fuzz_support OBJECT exercise.c mutate.c)
target_include_directories(fuzz_support PUBLIC .)
target_include_directories(fuzz_support SYSTEM PRIVATE ${VKREFIT_SPIRV_HEADERS})
target_link_libraries(fuzz_support PUBLIC vkrefit_static)

# Any build compiles the targets, so that they cannot rot; only run.sh's links them.
function(vkrefit_fuzz_target name)
    if(VKREFIT_SANITIZE MATCHES fuzzer)
        add_executable(${name} ${ARGN})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT ${ARGN})
    endif()
endfunction()

foreach(job rewrite reflect)
    vkrefit_fuzz_target(fuzz_${job} fuzz_module.c)
    target_compile_definitions(fuzz_${job} PRIVATE FUZZ_REFLECT=$<STREQUAL:${job},reflect>)
    target_link_libraries(fuzz_${job} PRIVATE fuzz_support)
endforeach()

vkrefit_fuzz_target(fuzz_settings fuzz_settings.c ${PROJECT_SOURCE_DIR}/layer/settings.c
                    ${PROJECT_SOURCE_DIR}/layer/span.c)
target_include_directories(fuzz_settings PRIVATE ${PROJECT_SOURCE_DIR}/layer)
