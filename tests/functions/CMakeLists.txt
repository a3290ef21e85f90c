find_library(VKREFIT_MPFR mpfr)
if(VKREFIT_MPFR)
    vkrefit_add_test(functions SOURCES test_functions.c arguments.c oracle.c ways.c
                     LIBRARIES ${VKREFIT_MPFR} arithmetic_support DRIVERS swiftshader lavapipe)
    vkrefit_add_test(function_liberties COMMAND test_functions 1280)
    vkrefit_test_shaders(test_functions SOURCES functions.comp
                         FLAGS -I${PROJECT_BINARY_DIR}/share/vkrefit/glsl)
    vkrefit_long_run(conformance functions COMMAND test_functions 1000000
                     DRIVERS swiftshader lavapipe)
    vkrefit_long_run(conformance function-liberties COMMAND test_functions 20000)
else()
    vkrefit_leave_out(functions)
endif()

vkrefit_add_test(function_forms COMMAND test_forms.py Forms DRIVERS swiftshader lavapipe)
vkrefit_add_test(function_tool COMMAND test_forms.py Tool)

if(VKREFIT_HAS_GPU_COMPILERS AND NOT VKREFIT_SANITIZE)
    vkrefit_add_test(function_counts COMMAND test_compilers.py exp sin pow
                     DRIVERS apple adreno CURRENT)
    vkrefit_add_test(function_metal COMMAND test_compilers.py CURRENT)
    vkrefit_long_run(conformance function-counts COMMAND test_compilers.py
                     DRIVERS apple adreno radeon CURRENT)
endif()
