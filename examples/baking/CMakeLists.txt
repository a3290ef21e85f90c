# An application that needs no layer: its shader is rewritten when it is built. It is a project of
# its own, which takes its Vulkan code from the example beside it; see docs/bundling.md.
cmake_minimum_required(VERSION 3.22)
project(baked LANGUAGES C)

find_package(vkrefit REQUIRED)
find_package(Vulkan REQUIRED)

set(shared ${CMAKE_CURRENT_SOURCE_DIR}/../bundling)
add_custom_command(
    OUTPUT third.spv
    COMMAND Vulkan::glslangValidator -V --quiet ${shared}/third.comp -o third.spv
    DEPENDS ${shared}/third.comp
    VERBATIM)
add_executable(baked main.c ${shared}/divide.c)
target_include_directories(baked PRIVATE ${shared})
target_link_libraries(baked PRIVATE Vulkan::Vulkan)
install(TARGETS baked DESTINATION bin)

set(shaders ${CMAKE_CURRENT_BINARY_DIR}/third.spv)
vkrefit_bake_shaders(baked SHADERS ${shaders} FOLDER native PRECISION keep)
vkrefit_bake_shaders(baked SHADERS ${shaders} FOLDER emulated PRECISION exact TARGET portable)
