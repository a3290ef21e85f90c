set(suite test_instructions.py --grammars ${VKREFIT_SPIRV_HEADERS}
    --registry ${VKREFIT_TEST_REGISTRY})
vkrefit_add_test(instructions COMMAND ${suite} DRIVERS swiftshader lavapipe)
vkrefit_long_run(conformance instructions COMMAND ${suite} --long DRIVERS swiftshader lavapipe)
vkrefit_add_test(driverless COMMAND test_driverless.py CURRENT)
