# An application that ships the layer. It is a project of its own; see docs/bundling.md.
cmake_minimum_required(VERSION 3.22)
project(bundled LANGUAGES C)

set(VKREFIT_URL "" CACHE STRING "Build vkrefit from this git URL instead of finding it installed")
set(VKREFIT_TAG main CACHE STRING "The tag or commit to take from VKREFIT_URL")
if(VKREFIT_URL)
    include(FetchContent)
    FetchContent_Declare(vkrefit GIT_REPOSITORY ${VKREFIT_URL} GIT_TAG ${VKREFIT_TAG})
    FetchContent_MakeAvailable(vkrefit)
else()
    find_package(vkrefit 0.1 REQUIRED)
endif()

find_package(Vulkan REQUIRED)
add_custom_command(
    OUTPUT third.h
    COMMAND Vulkan::glslangValidator -V --quiet --vn third_code
            ${CMAKE_CURRENT_SOURCE_DIR}/third.comp -o third.h
    DEPENDS third.comp
    VERBATIM)
add_executable(bundled main.c bundled_layer.c divide.c third.h)
target_include_directories(bundled PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bundled PRIVATE Vulkan::Vulkan)
install(TARGETS bundled DESTINATION bin)

vkrefit_bundle_layer(bundled INSTALL_DESTINATION bin)
