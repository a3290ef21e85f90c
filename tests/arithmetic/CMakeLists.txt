add_library(arithmetic_support OBJECT cases.c judge.c machine.c model.c model_lanes.c operations.c
            pitfalls.c)
target_link_libraries(arithmetic_support PUBLIC testbed vkrefit_static m)
target_include_directories(arithmetic_support SYSTEM PUBLIC ${VKREFIT_SPIRV_HEADERS})
# The oracle and the model must round after each operation.
target_compile_options(arithmetic_support PRIVATE -ffp-contract=off)
vkrefit_test_shaders(arithmetic_support SOURCES operations.comp)

vkrefit_add_test(arithmetic SOURCES test_arithmetic.c LIBRARIES arithmetic_support
                 DRIVERS swiftshader lavapipe)
vkrefit_long_run(conformance arithmetic COMMAND test_arithmetic 100000000
                 DRIVERS swiftshader lavapipe)
vkrefit_add_test(liberties SOURCES test_liberties.c LIBRARIES arithmetic_support)
vkrefit_long_run(conformance liberties COMMAND test_liberties 30000)

vkrefit_add_test(routines COMMAND test_routines.py ${PROJECT_SOURCE_DIR}/core/routines/embed.py
                 ${VKREFIT_SPIRV_HEADERS} DRIVERS swiftshader)
vkrefit_add_test(expressions COMMAND test_expressions.py DRIVERS swiftshader)
vkrefit_long_run(conformance expressions COMMAND test_expressions.py 600 DRIVERS swiftshader)
vkrefit_add_test(signedness COMMAND test_signedness.py DRIVERS swiftshader)
