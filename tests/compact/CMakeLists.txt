vkrefit_add_test(compact_choices COMMAND test_choices.py CURRENT)
vkrefit_add_test(compact_kernels COMMAND test_kernels.py
                 DRIVERS swiftshader lavapipe lavapipe-system CURRENT)
vkrefit_add_test(compact_derivatives SOURCES test_derivatives.c DRIVERS swiftshader lavapipe CURRENT)
if(TARGET test_compact_derivatives)
    vkrefit_test_shaders(test_compact_derivatives SOURCES derivatives.vert derivatives.frag)
endif()

vkrefit_add_test(compact_programs COMMAND stirred_programs.py --count 9 DRIVERS swiftshader CURRENT)
vkrefit_add_test(compact_programs COMMAND stirred_programs.py --seed 9 --count 9
                 DRIVERS lavapipe CURRENT)
vkrefit_long_run(conformance compact-programs COMMAND stirred_programs.py --count 1000
                 DRIVERS swiftshader lavapipe CURRENT)
if(VKREFIT_HAS_GPU_COMPILERS)
    if(NOT VKREFIT_SANITIZE)
        vkrefit_add_test(compact_metal COMMAND stirred_programs.py --count 4 CURRENT)
    endif()
    vkrefit_long_run(conformance compact-compilers COMMAND stirred_programs.py --count 200
                     DRIVERS none apple adreno CURRENT)
endif()
