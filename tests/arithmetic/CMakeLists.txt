vkrefit_add_test(arithmetic SOURCES test_arithmetic.c cases.c machine.c operations.c pitfalls.c
                 LIBRARIES vkrefit_static m DRIVERS swiftshader lavapipe)
target_include_directories(test_arithmetic SYSTEM PRIVATE ${VKREFIT_SPIRV_HEADERS})
# The oracle must round after each operation.
target_compile_options(test_arithmetic PRIVATE -ffp-contract=off)
vkrefit_test_shaders(test_arithmetic SOURCES operations.comp)
vkrefit_long_run(conformance arithmetic COMMAND test_arithmetic 100000000
                 DRIVERS swiftshader lavapipe)

vkrefit_add_test(routines COMMAND test_routines.py ${PROJECT_SOURCE_DIR}/core/routines/embed.py
                 ${VKREFIT_SPIRV_HEADERS} DRIVERS swiftshader)
vkrefit_add_test(signedness COMMAND test_signedness.py DRIVERS swiftshader)
