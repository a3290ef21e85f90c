# Ordinary Vulkan programs: they link nothing of vkrefit's.
find_package(Vulkan REQUIRED)
find_package(PNG REQUIRED)
find_package(glfw3 3.3 QUIET)

add_library(sample_common OBJECT common.c)
target_link_libraries(sample_common PUBLIC Vulkan::Vulkan ${PNG_LIBRARY} m)
target_include_directories(sample_common SYSTEM PUBLIC ${PNG_PNG_INCLUDE_DIR})

# Each shader a.vert becomes the array a_vert in a.vert.h.
function(add_sample name)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE sample_common)
    target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    foreach(stage IN LISTS ARGN)
        add_custom_command(OUTPUT ${name}.${stage}.h DEPENDS ${name}.${stage} VERBATIM
            COMMAND ${VKREFIT_GLSLANG} -V --quiet --vn ${name}_${stage}
                    ${CMAKE_CURRENT_SOURCE_DIR}/${name}.${stage} -o ${name}.${stage}.h)
        target_sources(${name} PRIVATE ${name}.${stage}.h)
    endforeach()
endfunction()

add_sample(mandelbrot comp)
add_sample(cube vert frag)
target_sources(cube PRIVATE renderer.c)
if(glfw3_FOUND)
    target_sources(cube PRIVATE window.c)
    target_compile_definitions(cube PRIVATE HAVE_GLFW)
    target_link_libraries(cube PRIVATE glfw)
endif()
