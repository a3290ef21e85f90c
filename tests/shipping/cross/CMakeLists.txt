# vkrefit and the tests of its API for another platform, which has no Vulkan and no cmocka here.
# cross.py builds and runs this.
cmake_minimum_required(VERSION 3.22)
project(vkrefit_cross LANGUAGES C)

set(VKREFIT_BUILD_CLI ON)
set(VKREFIT_WERROR ON)
add_subdirectory(../../.. vkrefit)

find_package(Threads REQUIRED)
add_executable(test_api ../../api/test_api.c ${CMOCKA_SOURCE}/src/cmocka.c)
set_source_files_properties(${CMOCKA_SOURCE}/src/cmocka.c PROPERTIES COMPILE_OPTIONS -w
    COMPILE_DEFINITIONS "HAVE_SIGNAL_H;HAVE_STRINGS_H;HAVE_INTTYPES_H;HAVE_MALLOC_H")
target_include_directories(test_api PRIVATE ${CMOCKA_SOURCE}/include)
target_link_libraries(test_api PRIVATE vkrefit::shared Threads::Threads)
target_link_options(test_api PRIVATE $<$<PLATFORM_ID:Windows>:-static>)
set_target_properties(test_api PROPERTIES RUNTIME_OUTPUT_DIRECTORY vkrefit/bin)

add_executable(layer_host layer_host.c)
target_include_directories(layer_host SYSTEM PRIVATE ${CMAKE_BINARY_DIR}/vkrefit/layer/include)
target_link_libraries(layer_host PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(layer_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY vkrefit/bin)

# Not linked, for want of a Vulkan loader.
add_library(bundled_layer OBJECT ../../../examples/bundling/bundled_layer.c)
target_compile_options(bundled_layer PRIVATE -Wall -Wextra -Werror)

# Scripts that start each program as if it were native.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
foreach(program vkrefit test_api layer_host)
    file(GENERATE OUTPUT launchers/${program}
         CONTENT "#!/bin/sh\nexec ${emulator} '$<TARGET_FILE:${program}>' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
