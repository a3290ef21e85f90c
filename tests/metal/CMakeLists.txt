find_program(VKREFIT_CLANGXX clang++)
if(NOT VKREFIT_HAS_GPU_COMPILERS OR NOT VKREFIT_CLANGXX)
    vkrefit_leave_out(metal)
    return()
endif()

# Under a sanitizer these would repeat what tests/memory checks of our own code.
if(NOT VKREFIT_SANITIZE)
    vkrefit_add_test(metal_cases COMMAND test_cases.py CURRENT)
    vkrefit_add_test(metal_layouts COMMAND test_random_layouts.py --first-seed 275 --layouts 8
                     DRIVERS lavapipe CURRENT)
    vkrefit_add_test(metal_programs COMMAND test_shaders.py --programs 9 CURRENT)
endif()
vkrefit_long_run(conformance metal-layouts COMMAND test_random_layouts.py --layouts 512
                 DRIVERS lavapipe CURRENT)
vkrefit_long_run(conformance metal-shaders COMMAND test_shaders.py --programs 300 --built 1 --suite
                 CURRENT)
