cmake_minimum_required(VERSION 3.22)
project(vkrefit VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Vulkan layer that specializes shaders and emulates 64-bit types")

option(VKREFIT_BUILD_LAYER "Build the Vulkan layer" ON)
option(VKREFIT_BUILD_CLI "Build the vkrefit tool" ${PROJECT_IS_TOP_LEVEL})
option(VKREFIT_BUILD_SAMPLES "Build the samples" ${PROJECT_IS_TOP_LEVEL})
option(VKREFIT_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(VKREFIT_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(VKREFIT_WERROR "Treat warnings as errors" OFF)
set(VKREFIT_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize= takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of the install tree.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra $<$<BOOL:${VKREFIT_WERROR}>:-Werror>)
if(VKREFIT_SANITIZE)
    add_compile_options(-fsanitize=${VKREFIT_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${VKREFIT_SANITIZE})
endif()

# Android loads a library on a device with 16 KiB pages only if it was linked for them.
set(VKREFIT_ANDROID_LINK_OPTIONS LINKER:-z,max-page-size=16384 LINKER:-z,common-page-size=16384)
if(ANDROID)
    add_link_options(${VKREFIT_ANDROID_LINK_OPTIONS})
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)

add_subdirectory(core)
if(VKREFIT_BUILD_LAYER OR VKREFIT_BUILD_CLI)
    add_subdirectory(layer)
endif()
if(VKREFIT_BUILD_CLI)
    add_subdirectory(cli)
endif()
include(cmake/Targets.cmake)
if(VKREFIT_INSTALL)
    include(cmake/Install.cmake)
endif()

if(VKREFIT_BUILD_SAMPLES)
    add_subdirectory(samples)
endif()
if(VKREFIT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
