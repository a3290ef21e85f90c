find_library(VKREFIT_CMOCKA cmocka REQUIRED)
find_package(Threads REQUIRED)
find_file(VKREFIT_TEST_REGISTRY vk.xml HINTS ${VKREFIT_TOOLCHAIN}/share/vulkan/registry REQUIRED)

# A program that was built without the sanitizer needs its runtime first to load our layer.
set(preload "")
if(VKREFIT_SANITIZE MATCHES address)
    set(runtime libasan.so)
    if(CMAKE_C_COMPILER_ID STREQUAL Clang)
        set(runtime libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
    endif()
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${runtime}
                    OUTPUT_VARIABLE preload OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
configure_file(with-driver.in ${VKREFIT_WITH_DRIVER} @ONLY)
set(gpu_libraries ${VKREFIT_GPU_DIR}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
configure_file(launch.in ${PROJECT_BINARY_DIR}/tests/bin/launch @ONLY)
if(VKREFIT_HAS_GPU_COMPILERS)
    configure_file(spirv-cross.in ${PROJECT_BINARY_DIR}/tests/bin/spirv-cross @ONLY)
endif()

add_custom_command(
    OUTPUT feature_structs.inc
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/feature_structs.py
            ${VKREFIT_TEST_REGISTRY} feature_structs.inc
    DEPENDS feature_structs.py ${VKREFIT_TEST_REGISTRY}
    VERBATIM)

add_library(testbed STATIC compute.c cost.c device.c dumps.c graphics.c ray_tracing.c tools.c
            feature_structs.inc)
target_include_directories(testbed PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(testbed SYSTEM PUBLIC ${VKREFIT_SPIRV_HEADERS})
target_compile_definitions(testbed PUBLIC _GNU_SOURCE)
target_link_libraries(testbed PUBLIC Vulkan::Vulkan ${VKREFIT_CMOCKA} Threads::Threads m)
set_target_properties(testbed PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

vkrefit_test_program(compute-runner SOURCES runner.c)
vkrefit_add_test(testbed COMMAND test_testbed.py DRIVERS swiftshader lavapipe)
