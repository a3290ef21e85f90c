if(NOT VKREFIT_BUILD_SAMPLES)
    return()
endif()
find_package(PNG REQUIRED)
vkrefit_test_program(compare-pictures SOURCES compare_pictures.c LIBRARIES ${PNG_LIBRARY})

vkrefit_add_test(mandelbrot COMMAND test_mandelbrot.py DRIVERS swiftshader swiftshader-system)
vkrefit_add_test(cube COMMAND test_cube.py DRIVERS swiftshader)
