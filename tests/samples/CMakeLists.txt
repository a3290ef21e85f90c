if(NOT VKREFIT_BUILD_SAMPLES)
    return()
endif()
find_package(PNG REQUIRED)
vkrefit_test_program(compare-pictures SOURCES compare_pictures.c LIBRARIES ${PNG_LIBRARY})

vkrefit_add_test(mandelbrot COMMAND test_mandelbrot.py DRIVERS swiftshader swiftshader-system)
vkrefit_add_test(cube COMMAND test_cube.py DRIVERS swiftshader)

add_library(portability_driver MODULE portability_driver.c)
target_link_libraries(portability_driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
set_target_properties(portability_driver PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
vkrefit_add_test(portability COMMAND test_portability.py CURRENT DRIVERS swiftshader)
